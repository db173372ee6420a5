#include "common/table.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/textfile.h"

struct table {
	struct textfile file;
	struct dialect dialect;
	struct splitter splitter;
	struct table_row header;
};

/* How well a row serves as the header. */
struct match {
	size_t line, width;
	size_t named;                       /* columns of the layout that it names */
	const struct table_column *missing; /* a required one that it does not */
	bool below_data;                    /* a row above it is as full as it is */
};

/* What the first rows hold. */
struct survey {
	struct match header;
	size_t rows;
	size_t first_line; /* of the row after those of one cell of text, which are titles */
	bool broken;       /* then the problem is set */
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

static struct survey take_survey(const struct textfile *file, char delimiter,
				 const struct table_layout *layout, struct problem *problem)
{
	struct splitter splitter = {.name = file->name, .delimiter = delimiter};
	struct survey survey = {0};
	struct span sample = file->unread, line;
	size_t fullest = 0;

	for (size_t number = 1;
	     survey.rows < TABLE_SAMPLE_ROWS && !survey.broken && span_next_line(&sample, &line);
	     number++) {
		int status = splitter_feed(&splitter, line, number, problem);

		survey.broken = status < 0;
		if (status <= 0 || !splitter.filled)
			continue;

		struct match match = match_row(&splitter.row, layout);
		struct table_cell first = splitter.row.cells[0];

		match.below_data = fullest > 1 && fullest >= splitter.filled;
		/* A header of one cell may yet prove to be a title. */
		if (!survey.rows++ ||
		    (is_better(match, survey.header) &&
		     !(is_header(survey.header) && survey.header.width > 1 && fullest > 1)))
			survey.header = match;
		fullest = splitter.filled > fullest ? splitter.filled : fullest;
		if (!survey.first_line &&
		    (splitter.filled > 1 || !first.length || table_is_number(first)))
			survey.first_line = survey.rows > 1 ? splitter.row.line : 1;
	}
	splitter_free(&splitter);
	return survey;
}

static bool lacks_header(const char *name, const struct survey *survey,
			 const struct table_layout *layout, struct problem *problem)
{
	const struct table_column *wanted = survey->header.missing;

	if (survey->broken && !survey->header.named)
		return false;
	for (size_t i = 0; !wanted && i < layout->column_count; i++)
		if (layout->columns[i].required)
			wanted = &layout->columns[i];

	const char *names = (wanted ? wanted : layout->columns)->names;

	return problem_at(problem, name, survey->header.named ? survey->header.line : 1,
			  "%s; expected a header with a column named '%.*s'",
			  survey->rows ? "a column is missing" : "the table is empty",
			  (int)strcspn(names, "|"), names);
}

int table_next(struct table *table, struct table_row *row, struct problem *problem)
{
	struct splitter *splitter = &table->splitter;
	size_t width = table->header.count;
	struct span line;
	int status;

	do {
		if (!textfile_line(&table->file, &line))
			return textfile_check(&table->file, splitter_finish(splitter, problem),
					      problem)
				       ? 0
				       : -1;
		status = splitter_feed(splitter, line, table->file.line, problem);
	} while (status == 0 || (status > 0 && !splitter->filled));
	*row = splitter->row;
	if (status < 0 || !splitter_check_utf8(splitter, problem))
		return -1;
	if (!width || row_extent(row) <= width)
		return 1;
	problem_at(problem, table->file.name, row->line,
		   "the row has %zu cells and the header %zu; put quotes around a cell that holds "
		   "the delimiter",
		   row->count, width);
	return -1;
}

static bool read_header(struct table *table, const struct table_layout *layout,
			struct problem *problem)
{
	struct table_row row;

	if (table_next(table, &row, problem) <= 0)
		return false;
	table->header = row_copy(&row);
	for (size_t i = 0; i < layout->column_count; i++) {
		struct table_column *column = &layout->columns[i];
		size_t first = find_column(&row, 0, column);
		size_t second = find_column(&row, first + 1, column);

		if (second < row.count)
			return problem_at(problem, table->file.name, row.line,
					  "columns %zu ('%s') and %zu ('%s') mean the same; rename "
					  "or remove one",
					  first + 1, row.cells[first].text, second + 1,
					  row.cells[second].text);
		column->index = first < row.count ? (int)first : -1;
	}
	return true;
}

/* A header that names the columns shows the delimiter more surely than the rows' widths do. */
static struct survey find_delimiter(struct table *table, const struct table_layout *layout,
				    struct problem *problem)
{
	struct dialect *dialect = &table->dialect;
	struct problem ignored;

	*dialect = (struct dialect){.may_be_typed = layout->may_be_typed,
				    .comments = layout->may_be_typed ? "#%" : NULL};
	dialect_find(dialect, textfile_ahead(&table->file, TABLE_SAMPLE_BYTES));

	struct survey best = take_survey(&table->file, dialect->delimiter, layout, problem);

	for (const char *other = "\t;,"; *other; other++) {
		struct survey survey = take_survey(&table->file, *other, layout, &ignored);

		if (is_better(survey.header, best.header) && is_header(survey.header)) {
			best = survey;
			dialect->delimiter = *other;
		}
	}
	return best;
}

static bool start(struct table *table, const struct table_layout *layout, struct problem *problem)
{
	struct textfile *file = &table->file;
	struct survey survey = find_delimiter(table, layout, problem);
	bool named = is_header(survey.header);
	size_t first_line = named                 ? survey.header.line
			    : layout->keep_titles ? 0
						  : survey.first_line;
	struct span line;

	for (size_t i = 0; i < layout->column_count; i++)
		layout->columns[i].index = -1;
	if (!span_length(file->unread) && !textfile_check(file, true, problem))
		return false;
	if (!named && layout->header_required)
		return lacks_header(file->name, &survey, layout, problem);
	if (named && survey.header.below_data && !layout->header_required)
		return problem_at(problem, file->name, first_line,
				  "this looks like the header, but rows above it look like data; "
				  "remove them, or put a header first");
	if (named && survey.header.width == 1)
		table->dialect.delimiter = NO_DELIMITER;
	else if (!named && table->dialect.is_in_doubt)
		return problem_at(problem, file->name, 0,
				  "the rows split evenly at ',' and at ';'; put quotes around each "
				  "cell that holds one");
	while (file->line + 1 < first_line)
		textfile_line(file, &line);
	dialect_note_marks(&table->dialect, file->unread);
	table->splitter =
		(struct splitter){.name = file->name, .delimiter = table->dialect.delimiter};
	return !named || read_header(table, layout, problem);
}

struct table *table_open(const char *path, const struct table_layout *layout,
			 struct problem *problem)
{
	static const struct table_layout no_header;
	struct table *table = xcalloc(1, sizeof *table);

	if (!textfile_open(&table->file, path, (struct textfile_options){.unpack = true},
			   problem)) {
		free(table);
		return NULL;
	}
	if (start(table, layout ? layout : &no_header, problem))
		return table;
	table_close(table);
	return NULL;
}

void table_close(struct table *table)
{
	if (!table)
		return;
	textfile_close(&table->file);
	splitter_free(&table->splitter);
	free((void *)table->header.cells);
	free(table);
}

const char *table_name(const struct table *table)
{
	return table->file.name;
}

const struct table_row *table_header(const struct table *table)
{
	return table->header.count ? &table->header : NULL;
}

bool table_number(struct table *table, const struct table_row *row, int index, const char *what,
		  struct decimal *number, struct problem *problem)
{
	return dialect_number(&table->dialect, table_cell(row, index), number, table->file.name,
			      row->line, what, problem);
}
