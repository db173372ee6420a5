#include "common/table/dialect.h"

#include <ctype.h>

#include "common/alloc.h"

#define DIGITS "0123456789"

/* The first rows, as one delimiter splits them. */
struct trial {
	char delimiter;
	size_t widths[TABLE_SAMPLE_ROWS], rows; /* of the rows that it splits */
	size_t width, score; /* the commonest, and how well the rows keep to it */
	size_t strays;       /* other delimiters within cells, with no excuse */
	bool ends_with_number, has_numbers;
};

static bool read_number(struct table_cell cell, struct decimal *number, char *mark)
{
	const char *found = strpbrk(cell.text, ".,");

	*mark = *(found ? found : "");
	return decimal_parse(cell.text, cell.length, *mark == ',' ? ',' : '.', number);
}

bool table_is_number(struct table_cell cell)
{
	struct decimal number;
	char mark;

	return read_number(cell, &number, &mark);
}

/* Excuses are a decimal comma, a space after it as in prose, and brackets around a tuple. */
static size_t count_strays(const char *cell, char delimiter)
{
	size_t whole = strspn(cell, "+-." DIGITS), strays = strstr(cell, " #") != NULL;

	if (*cell && strchr("([{", *cell) && strpbrk(cell, ")]}"))
		return 0;
	if (whole && cell[whole] == ',' && isdigit(cell[whole + 1] & 0xff) &&
	    !strchr(cell + whole + 1, ','))
		cell += whole + 1;
	for (; (cell = strpbrk(cell, ",;\t|")); cell++)
		strays += *cell != delimiter && cell[1] != ' ';
	return strays;
}

static void add_row(struct trial *trial, const struct table_row *row, bool has_quotes)
{
	size_t strays = 0, same = 0;

	for (size_t i = 0; i < row->count; i++)
		strays += count_strays(row->cells[i].text, trial->delimiter);
	trial->strays += strays;
	/* Spaces split "New York,Rome,5" too, but are no delimiter there. */
	if (row->count < 2 ||
	    (trial->delimiter == SPACES && !has_quotes && strays >= row->count - 1))
		return;
	trial->ends_with_number = table_is_number(row->cells[row->count - 1]);
	/* Of the words above the first numbers, all but the header are prose. */
	if (trial->delimiter == SPACES && trial->ends_with_number && !trial->has_numbers &&
	    trial->rows > 1) {
		trial->widths[0] = trial->widths[trial->rows - 1];
		trial->rows = trial->score = 1;
	}
	trial->has_numbers |= trial->ends_with_number;
	trial->widths[trial->rows++] = row->count;
	for (size_t i = 0; i < trial->rows; i++)
		same += trial->widths[i] == row->count;
	if (same >= trial->score) {
		trial->score = same;
		trial->width = row->count;
	}
}

static bool has_comma_and_space(struct span line)
{
	return memmem(line.begin, span_length(line), ", ", 2);
}

static void run_trial(struct trial *trial, const struct dialect *dialect, struct span sample)
{
	struct splitter splitter = {.delimiter = trial->delimiter, .is_unit = dialect->is_unit};
	struct problem ignored;
	struct span line, last = {"", ""};
	bool starts_as_prose = false;

	for (int rows = 0, status = 0;
	     rows < TABLE_SAMPLE_ROWS && status >= 0 && span_next_line(&sample, &line);) {
		if (!splitter.within_quotes && dialect->comments &&
		    strchr(dialect->comments, *skip_blanks(line.begin)))
			continue;
		status = splitter_feed(&splitter, line, 1, &ignored);
		if (status <= 0 || !splitter.filled)
			continue;
		starts_as_prose |= !rows++ && has_comma_and_space(line);
		last = line;
		add_row(trial, &splitter.row, *line.begin == '"');
	}
	trial->score += trial->rows;
	/* A title such as "Costs, roughly" is no row, whatever its width. */
	if (trial->delimiter == ',' && starts_as_prose && trial->rows > 1 &&
	    !has_comma_and_space(last))
		trial->score -= 1 + (trial->widths[0] == trial->width);
	splitter_free(&splitter);
}

/* A header has bars, and a rule or a row of bars beneath it. Returns its line, or 0. */
static size_t find_markdown_header(struct span sample)
{
	struct span line;

	for (size_t number = 1, above = 0;
	     number <= TABLE_SAMPLE_ROWS && span_next_line(&sample, &line); number++) {
		if (!span_length(span_trimmed(line)))
			continue;
		if (above &&
		    (is_markdown_rule(line) || (*line.begin == '|' && line.end[-1] == '|')))
			return above;
		above = memchr(line.begin, '|', span_length(line)) ? number : 0;
	}
	return 0;
}

static bool fits_better(const struct trial *trial, const struct trial *best)
{
	if (trial->score != best->score)
		return trial->score > best->score;
	if (trial->strays != best->strays)
		return trial->score && trial->strays < best->strays;
	/* "a b<tab>5" is an arc with its weight. */
	return trial->delimiter == SPACES && best->delimiter == '\t' && best->width == 2 &&
	       trial->width == 3 && trial->ends_with_number;
}

void dialect_find(struct dialect *dialect, struct span sample)
{
	/* Of those that fit alike, the first is the least likely to be part of a cell. */
	struct trial trials[] = {{.delimiter = '\t'},
				 {.delimiter = SPACES},
				 {.delimiter = ';'},
				 {.delimiter = ','},
				 {.delimiter = '|'}};
	const struct trial *best = trials;
	size_t header = dialect->may_be_typed ? find_markdown_header(sample) : 0;

	if (header && (!dialect->delimiter || dialect->delimiter == '|')) {
		dialect->delimiter = MARKDOWN;
		dialect->prose_lines = header - 1;
	}
	if (dialect->delimiter)
		return;
	for (struct trial *trial = trials; trial < trials + COUNT_OF(trials); trial++) {
		if (!dialect->may_be_typed && strchr(" |", trial->delimiter))
			continue;
		run_trial(trial, dialect, sample);
		if (fits_better(trial, best)) {
			best = trial;
			dialect->is_in_doubt = false;
		} else if (trial->strays && !fits_better(best, trial) && best->delimiter == ';') {
			dialect->is_in_doubt |= trial->delimiter == ',';
		}
	}
	dialect->delimiter = (char)(best->score ? best->delimiter : ',');
}

/* Whether the number around a mark has the form of 12,345 or 1.234. */
static bool may_be_thousands(const char *start, const char *mark)
{
	start += *start == '-' || *start == '+';
	return mark > start && mark - start <= 3 && *start != '0' &&
	       strspn(mark + 1, DIGITS) == 3 && mark[4] != 'e' && mark[4] != 'E';
}

/* It goes from mark to mark, as splitting a MiB into cells would take as long as loading it. */
static bool has_decimal(struct span rows, char mark, char delimiter)
{
	const char edges[] = {'\n', '"', (char)(delimiter == MARKDOWN ? '|' : delimiter), '\0'};

	if (mark == delimiter && !memchr(rows.begin, '"', span_length(rows)))
		return false;
	for (const char *at = rows.begin; (at = memchr(at, mark, (size_t)(rows.end - at))); at++) {
		const char *start = at, *end = at + 1 + strspn(at + 1, DIGITS), *before;

		while (start > rows.begin && strchr("+-" DIGITS, start[-1]))
			start--;
		for (before = start; before > rows.begin && is_blank(before[-1]) &&
				     before[-1] != delimiter && delimiter != SPACES;)
			before--;

		bool starts_cell = before == rows.begin || strchr(edges, before[-1]) ||
				   (delimiter == SPACES && before[-1] == '\t');
		bool goes_on = (*end == '.' || *end == ',') && *end != delimiter;

		if (starts_cell && !goes_on && end > at + 1 && !may_be_thousands(start, at) &&
		    (mark != delimiter || (start > rows.begin && start[-1] == '"' && start < at)))
			return true;
	}
	return false;
}

void dialect_note_marks(struct dialect *dialect, struct span rows)
{
	dialect->seen_point = has_decimal(rows, '.', dialect->delimiter);
	dialect->seen_comma = has_decimal(rows, ',', dialect->delimiter);
}

bool dialect_has_mark(const struct dialect *dialect, char mark)
{
	char delimiter = dialect->delimiter;

	if (mark == ',')
		return dialect->seen_comma || (delimiter == ';' && !dialect->seen_point);
	return dialect->seen_point || delimiter == ',' ||
	       (delimiter != ';' && !dialect->seen_comma);
}

bool dialect_number(struct dialect *dialect, struct table_cell cell, struct decimal *number,
		    const char *name, size_t line, const char *what, struct problem *problem)
{
	char mark;

	if (!cell.length)
		return problem_at(problem, name, line, "%s is empty; expected a number", what);
	if (!read_number(cell, number, &mark))
		return problem_at(problem, name, line,
				  "%s is '%.60s'; expected a finite number, with no unit or "
				  "thousands separator",
				  what, cell.text);
	if (mark && !may_be_thousands(cell.text, strchr(cell.text, mark)))
		*(mark == '.' ? &dialect->seen_point : &dialect->seen_comma) = true;
	return !mark || dialect_has_mark(dialect, mark) ||
	       problem_at(problem, name, line,
			  "%s '%s' is ambiguous, as '%c' may separate thousands; remove it, or "
			  "write %s0 if it marks decimals",
			  what, cell.text, mark, cell.text);
}
