#include "common/table.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/text.h"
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
	size_t named;        /* columns of the layout that it names */
	const char *missing; /* a required one that it does not */
	bool below_data;     /* a row above it is as full as it is */
};

static int folded(char letter)
{
	return letter == ' ' || letter == '-' ? '_' : tolower((unsigned char)letter);
}

/* Returns row->count if no cell from `first` on names the column. */
static size_t find_column(const struct table_row *row, size_t first,
			  const struct table_column *column)
{
	for (; first < row->count; first++) {
		const char *name = column->names, *cell = row->cells[first].text;

		for (; *name && folded(*name) == folded(*cell); name++)
			cell++;
		if (!*name && !*cell)
			break;
	}
	return first;
}

static struct match match_row(const struct table_row *row, const struct table_layout *layout)
{
	struct match match = {.line = row->line, .width = row->count};

	for (size_t i = 0; i < layout->column_count; i++) {
		if (find_column(row, 0, &layout->columns[i]) < row->count)
			match.named++;
		else if (layout->columns[i].required && !match.missing)
			match.missing = layout->columns[i].names;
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

/* The best of the first rows. Returns false if they cannot be read as far as a header. */
static bool find_header(const struct table *table, const struct table_layout *layout,
			struct match *best, struct problem *problem)
{
	struct splitter splitter = table->splitter;
	struct span sample = table->file.unread, line;
	size_t fullest = 0, rows = 0;
	int status = 0;

	*best = match_row(&(struct table_row){.line = 1}, layout);
	for (size_t number = 1;
	     rows < TABLE_SAMPLE_ROWS && status >= 0 && span_next_line(&sample, &line); number++) {
		status = splitter_feed(&splitter, line, number, problem);
		if (status <= 0 || !splitter.filled)
			continue;

		struct match match = match_row(&splitter.row, layout);

		match.below_data = fullest > 1 && fullest >= splitter.filled;
		/* A header of one cell may yet prove to be a title. */
		if (is_better(match, *best) && !(is_header(*best) && best->width > 1))
			*best = match;
		fullest = splitter.filled > fullest ? splitter.filled : fullest;
		rows++;
	}
	splitter_free(&splitter);
	return is_header(*best) || !layout->header_required ||
	       (status >= 0 &&
		problem_at(problem, splitter.name, best->line,
			   "%s; expected a header with a column named '%s'",
			   rows ? "a column is missing" : "the table is empty", best->missing));
}

static bool check_row(const struct table *table, const struct table_row *row,
		      struct problem *problem)
{
	const char *name = table->file.name;

	for (size_t i = 0; i < row->count; i++)
		if (!utf8_valid(row->cells[i].text))
			return problem_at(problem, name, row->line, NOT_UTF8, row->cells[i].text);
	return !table->header.count || row_extent(row) <= table->header.count ||
	       problem_at(problem, name, row->line,
			  "the row has %zu cells and the header %zu; put quotes around a cell that "
			  "holds the delimiter",
			  row->count, table->header.count);
}

int table_next(struct table *table, struct table_row *row, struct problem *problem)
{
	struct splitter *splitter = &table->splitter;

	for (struct span line; textfile_line(&table->file, &line);) {
		int status = splitter_feed(splitter, line, table->file.line, problem);

		*row = splitter->row;
		if (status < 0 || (status > 0 && splitter->filled))
			return status > 0 && check_row(table, row, problem) ? 1 : -1;
	}
	return textfile_check(&table->file, splitter_finish(splitter, problem), problem) ? 0 : -1;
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

static bool start(struct table *table, const struct table_layout *layout, struct problem *problem)
{
	struct textfile *file = &table->file;
	struct dialect *dialect = &table->dialect;
	struct match header;
	struct span line;

	for (size_t i = 0; i < layout->column_count; i++)
		layout->columns[i].index = -1;
	*dialect = (struct dialect){.may_be_typed = layout->may_be_typed,
				    .comments = layout->may_be_typed ? "#%" : NULL};
	dialect_find(dialect, textfile_ahead(file, TABLE_SAMPLE_BYTES));
	table->splitter = (struct splitter){.name = file->name, .delimiter = dialect->delimiter};
	if (!textfile_check(file, find_header(table, layout, &header, problem), problem))
		return false;
	if (is_header(header) && header.below_data && !layout->header_required)
		return problem_at(problem, file->name, header.line,
				  "this looks like the header, but rows above it look like data; "
				  "remove them, or put a header first");
	if (is_header(header) && header.width == 1)
		table->splitter.delimiter = dialect->delimiter = NO_DELIMITER;
	while (is_header(header) && file->line + 1 < header.line)
		textfile_line(file, &line);
	dialect_note_marks(dialect, file->unread);
	if (is_header(header))
		return read_header(table, layout, problem);
	return !dialect->is_in_doubt || problem_at(problem, file->name, 0,
						   "the rows split evenly at ',' and at ';'; put "
						   "quotes around each cell that holds one");
}

struct table *table_open(const char *path, const struct table_layout *layout,
			 struct problem *problem)
{
	struct table *table = xcalloc(1, sizeof *table);
	struct textfile_options options = {.unpack = true};

	if (!textfile_open(&table->file, path, options, problem))
		free(table);
	else if (!start(table, layout, problem))
		table_close(table);
	else
		return table;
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
