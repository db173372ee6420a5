#include "common/table/survey.h"

#include <ctype.h>
#include <string.h>

#include "common/alloc.h"
#include "common/table/scanner.h"

/* How well a row serves as the header. */
struct match {
	size_t line, width;
	size_t named;                       /* columns of the layout that it names */
	const struct table_column *missing; /* a required one that it does not */
	bool below_data;                    /* a row above it is as full as it is */
};

/* The first rows, as one delimiter splits them. */
struct trial {
	char delimiter;
	size_t rows, split_rows;
	size_t titles, first_line; /* the leading rows of one cell of text, and the row after */
	size_t padded_rows;        /* "a,<tab>b": the tab only aligns */
	struct match header;
	bool broken;
	struct problem problem; /* if broken */
};

static int folded(char letter)
{
	return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

static bool names_column(struct table_cell cell, const struct table_column *column)
{
	const char *name = column->names;

	do {
		size_t length = strcspn(name, "|"), same = 0;

		while (same < length && folded(name[same]) == folded(cell.text[same]))
			same++;
		if (same == length && length == cell.length)
			return true;
		name += length;
	} while (*name++);
	return false;
}

/* Returns row->count if no cell from `first` on names the column. */
static size_t find_column(const struct table_row *row, size_t first,
			  const struct table_column *column)
{
	while (first < row->count && !names_column(row->cells[first], column))
		first++;
	return first;
}

bool locate_columns(const char *name, const struct table_row *header,
		    const struct table_layout *layout, struct problem *problem)
{
	for (size_t i = 0; i < layout->column_count; i++) {
		struct table_column *column = &layout->columns[i];
		size_t first = find_column(header, 0, column);

		if (first == header->count)
			continue;
		size_t second = find_column(header, first + 1, column);

		if (second < header->count)
			return problem_at(problem, name, header->line,
					  "columns %zu ('%s') and %zu ('%s') mean the same; rename "
					  "or remove one",
					  first + 1, header->cells[first].text, second + 1,
					  header->cells[second].text);
		column->index = (int)first;
	}
	return true;
}

static struct match match_row(const struct table_row *row, const struct table_layout *layout)
{
	struct match match = {.line = row->line, .width = row->count};

	for (size_t i = 0; i < layout->column_count; i++) {
		if (find_column(row, 0, &layout->columns[i]) < row->count)
			match.named++;
		else if (layout->columns[i].required && !match.missing)
			match.missing = &layout->columns[i];
	}
	return match;
}

static bool is_header(struct match match)
{
	return match.named && !match.missing;
}

static bool is_better(struct match match, struct match best)
{
	return is_header(match) != is_header(best) ? is_header(match) : match.named > best.named;
}

static void count_row(struct trial *trial, const struct scanner *scanner)
{
	struct table_cell first = scanner->row.cells[0];
	bool lone_text = scanner->filled == 1 && first.length && !table_is_number(first);

	if (!trial->first_line && lone_text)
		trial->titles++;
	else if (!trial->first_line)
		trial->first_line = scanner->row.line;
	trial->rows++;
	if (scanner->row.count > 1 && trial->first_line) {
		trial->split_rows++;
		trial->padded_rows += first.length && strchr(",;", first.text[first.length - 1]);
	}
}

static void run_trial(struct trial *trial, struct scanner scanner,
		      const struct table_layout *layout)
{
	size_t fullest = 0;
	int status = 0;

	scanner_start(&scanner, trial->delimiter);
	while (trial->rows < SURVEY_ROWS &&
	       (status = scanner_next(&scanner, &trial->problem)) > 0) {
		if (!scanner.filled)
			continue;
		struct match match = match_row(&scanner.row, layout);

		match.below_data = fullest > 1 && fullest >= scanner.filled;
		/* A header of one cell may yet prove to be a title. */
		if (is_better(match, trial->header) &&
		    !(is_header(trial->header) && trial->header.width > 1 && fullest > 1))
			trial->header = match;
		fullest = scanner.filled > fullest ? scanner.filled : fullest;
		count_row(trial, &scanner);
	}
	trial->broken = status < 0;
	if (trial->padded_rows == trial->split_rows)
		trial->split_rows = 0;
	scanner_stop(&scanner);
}

/* Trials come in the order in which their delimiters are unlikely to be part of a cell. */
static const struct trial *best_without_header(const struct trial *trials, size_t count)
{
	const struct trial *best = &trials[count - 1];

	for (size_t i = 0; i < count; i++)
		if (trials[i].split_rows + trials[i].titles == trials[i].rows &&
		    trials[i].split_rows > trials[i].titles)
			return &trials[i];
	for (size_t i = count; i-- > 0;)
		if (trials[i].split_rows && trials[i].split_rows >= best->split_rows)
			best = &trials[i];
	return best;
}

static bool lacks_header(const char *name, const struct trial *trial,
			 const struct table_layout *layout, struct problem *problem)
{
	const struct table_column *wanted = trial->header.missing;

	if (trial->broken && !trial->header.named) {
		*problem = trial->problem;
		return false;
	}
	for (size_t i = 0; !wanted && i < layout->column_count; i++)
		if (layout->columns[i].required)
			wanted = &layout->columns[i];
	const char *names = (wanted ? wanted : layout->columns)->names;

	return problem_at(problem, name, trial->header.named ? trial->header.line : 1,
			  "%s; expected a header with a column named '%.*s'",
			  trial->rows ? "a column is missing" : "the table is empty",
			  (int)strcspn(names, "|"), names);
}

bool survey_table(const char *name, const char *sample, size_t size,
		  const struct table_layout *layout, struct table_shape *shape,
		  struct problem *problem)
{
	struct trial trials[] = {{.delimiter = '\t'}, {.delimiter = ';'}, {.delimiter = ','}};
	struct scanner scanner = {.name = name, .at = sample, .end = sample + size};

	for (size_t i = 0; i < COUNT_OF(trials); i++)
		run_trial(&trials[i], scanner, layout);

	const struct trial *plain = best_without_header(trials, COUNT_OF(trials)), *best = plain;

	for (size_t i = 0; i < COUNT_OF(trials); i++)
		if (is_better(trials[i].header, best->header))
			best = &trials[i];
	struct match header = best->header;

	if (!is_header(header)) {
		*shape = (struct table_shape){
			plain->delimiter,
			plain->titles && !layout->keep_titles ? plain->first_line : 0, false};
		return !layout->header_required || lacks_header(name, best, layout, problem);
	}
	if (header.below_data && !layout->header_required)
		return problem_at(problem, name, header.line,
				  "this looks like the header, but rows above it look like data; "
				  "remove them, or put a header first");
	*shape = (struct table_shape){best->delimiter, header.line, true};
	if (header.width == 1)
		shape->delimiter = NO_DELIMITER;
	return true;
}
