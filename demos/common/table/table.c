#include "common/table.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/table/scanner.h"
#include "common/table/survey.h"
#include "common/text.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct table {
	struct scanner scanner;
	struct table_shape shape;
	bool keep_empty_cells;
	struct table_row header;     /* owns its cells and their text */
	bool seen_point, seen_comma; /* as a decimal mark that cannot be a thousands separator */
	int fd;                      /* of a file that table_open() opened, else -1 */
	const char *memory;          /* what is left of table_open_memory()'s bytes */
	size_t memory_size;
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

/* For a number with a mark: whether it has the form of 12,345 or 1.234. */
static bool may_be_thousands(const char *text)
{
	static const char digits[] = "0123456789";

	text += *text == '-' || *text == '+';
	size_t before = strspn(text, digits);

	return before >= 1 && before <= 3 && *text != '0' &&
	       strspn(text + before + 1, digits) == 3 && !text[before + 4];
}

static void note_mark(struct table *table, const char *text, char mark)
{
	bool *seen = mark == '.' ? &table->seen_point : &table->seen_comma;

	if (mark && !*seen)
		*seen = !may_be_thousands(text);
}

/* Look ahead, so that 1.234 in the first row is settled by 1.5 in a later one. */
static void note_marks_in_sample(struct table *table, struct scanner scanner)
{
	struct problem reported_later;
	struct decimal number;
	char mark;

	scanner.read = NULL;
	scanner_start(&scanner, table->shape.delimiter);
	while (scanner_next(&scanner, &reported_later) > 0) {
		/* The end of the sample may have cut the last number short. */
		bool cut = scanner.at == scanner.end && table->scanner.read;

		if (cut || scanner.row.line < table->shape.first_line)
			continue;
		for (size_t i = 0; i < scanner.row.count; i++)
			if (read_number(scanner.row.cells[i], &number, &mark))
				note_mark(table, scanner.row.cells[i].text, mark);
	}
	scanner_stop(&scanner);
}

static bool is_decimal_mark(const struct table *table, char mark)
{
	char delimiter = table->shape.delimiter;

	if (mark == ',')
		return table->seen_comma || (delimiter == ';' && !table->seen_point);
	return table->seen_point || delimiter == ',' || (delimiter != ';' && !table->seen_comma);
}

bool table_number(struct table *table, const struct table_row *row, int index, const char *what,
		  struct decimal *number, struct problem *problem)
{
	struct table_cell cell = table_cell(row, index);
	const char *name = table->scanner.name;
	char mark;

	if (!cell.length)
		return problem_at(problem, name, row->line, "%s is empty; expected a number", what);
	if (!read_number(cell, number, &mark))
		return problem_at(problem, name, row->line,
				  "%s is '%.60s'; expected a finite number, with no unit or "
				  "thousands separator",
				  what, cell.text);
	note_mark(table, cell.text, mark);
	if (mark && !is_decimal_mark(table, mark))
		return problem_at(problem, name, row->line,
				  "%s '%s' is ambiguous, as '%c' may separate thousands; remove "
				  "it, or write %s0 if it marks decimals",
				  what, cell.text, mark, cell.text);
	return true;
}

static bool check_row(const struct table *table, struct problem *problem)
{
	const struct scanner *scanner = &table->scanner;
	const struct table_row *row = &scanner->row;

	for (size_t i = 0; !scanner->ascii && i < row->count; i++)
		if (!utf8_valid(row->cells[i].text))
			return problem_at(problem, scanner->name, row->line,
					  "'%.60s' is not UTF-8; save the file as UTF-8 text",
					  row->cells[i].text);
	for (size_t i = table->header.count; table->header.count && i < row->count; i++)
		if (row->cells[i].length)
			return problem_at(problem, scanner->name, row->line,
					  "the row has %zu cells and the header %zu; put quotes "
					  "around a cell that holds the delimiter",
					  row->count, table->header.count);
	return true;
}

int table_next(struct table *table, struct table_row *row, struct problem *problem)
{
	struct scanner *scanner = &table->scanner;
	int status;

	while ((status = scanner_next(scanner, problem)) > 0) {
		if (scanner->row.line < table->shape.first_line ||
		    (!scanner->filled && !table->keep_empty_cells))
			continue;
		*row = scanner->row;
		return check_row(table, problem) ? 1 : -1;
	}
	return status;
}

static bool read_header(struct table *table, const struct table_layout *layout,
			struct problem *problem)
{
	struct table_row row;
	int status = table_next(table, &row, problem);

	if (status == 0)
		problem_at(problem, table->scanner.name, 0, "the table is empty");
	if (status <= 0)
		return false;
	struct table_cell *cells = xmalloc(row.count, sizeof *cells);

	for (size_t i = 0; i < row.count; i++)
		cells[i] = (struct table_cell){xstrdup(row.cells[i].text), row.cells[i].length};
	table->header = (struct table_row){row.line, row.count, cells};
	return locate_columns(table->scanner.name, &table->header, layout, problem);
}

static bool read_sample(struct scanner *scanner, struct problem *problem)
{
	size_t size = 0, mark_size = strlen(BYTE_ORDER_MARK);

	scanner->buffer_size = SURVEY_BYTES;
	scanner->buffer = xmalloc(SURVEY_BYTES, 1);
	while (scanner->read && size < SURVEY_BYTES) {
		ssize_t got = scanner->read(scanner->context, scanner->buffer + size,
					    SURVEY_BYTES - size, problem);

		if (got < 0)
			return false;
		if (got == 0)
			scanner->read = NULL;
		size += (size_t)got;
	}
	scanner->at = scanner->buffer;
	scanner->end = scanner->buffer + size;
	if (size >= mark_size && memcmp(scanner->at, BYTE_ORDER_MARK, mark_size) == 0)
		scanner->at += mark_size;
	return true;
}

static bool start(struct table *table, const struct table_layout *layout, struct problem *problem)
{
	struct scanner *scanner = &table->scanner;

	table->keep_empty_cells = layout->keep_empty_cells;
	for (size_t i = 0; i < layout->column_count; i++)
		layout->columns[i].index = -1;
	if (!read_sample(scanner, problem) ||
	    !survey_table(scanner->name, scanner->at, (size_t)(scanner->end - scanner->at), layout,
			  &table->shape, problem))
		return false;
	note_marks_in_sample(table, *scanner);
	scanner_start(scanner, table->shape.delimiter);
	return !table->shape.has_header || read_header(table, layout, problem);
}

static struct table *started(struct table *table, const struct table_layout *layout,
			     struct problem *problem)
{
	static const struct table_layout no_header;

	if (start(table, layout ? layout : &no_header, problem))
		return table;
	table_close(table);
	return NULL;
}

/* The context is the table itself, unless the caller changes it. */
static struct table *new_table(const char *name, table_read_fn *reader)
{
	struct table *table = xmalloc(1, sizeof *table);

	*table = (struct table){.scanner = {.name = name, .read = reader, .context = table},
				.fd = -1};
	return table;
}

static ssize_t read_from_file(void *context, char *buffer, size_t size, struct problem *problem)
{
	const struct table *table = context;
	ssize_t got;

	do
		got = read(table->fd < 0 ? STDIN_FILENO : table->fd, buffer, size);
	while (got < 0 && errno == EINTR);
	if (got < 0)
		problem_at(problem, table->scanner.name, 0, "cannot read: %s", strerror(errno));
	return got;
}

static ssize_t read_from_memory(void *context, char *buffer, size_t size, struct problem *problem)
{
	struct table *table = context;

	(void)problem;
	if (!table->memory_size)
		return 0;
	size = size < table->memory_size ? size : table->memory_size;
	memcpy(buffer, table->memory, size);
	table->memory += size;
	table->memory_size -= size;
	return (ssize_t)size;
}

struct table *table_open(const char *path, const struct table_layout *layout,
			 struct problem *problem)
{
	if (strcmp(path, "-") == 0)
		return started(new_table("standard input", read_from_file), layout, problem);

	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0) {
		problem_at(problem, path, 0, "cannot read: %s", strerror(errno));
		return NULL;
	}
	struct table *table = new_table(path, read_from_file);

	table->fd = fd;
	return started(table, layout, problem);
}

struct table *table_open_memory(const char *name, const void *bytes, size_t size,
				const struct table_layout *layout, struct problem *problem)
{
	struct table *table = new_table(name, read_from_memory);

	table->memory = bytes;
	table->memory_size = size;
	return started(table, layout, problem);
}

struct table *table_open_source(const char *name, table_read_fn *reader, void *context,
				const struct table_layout *layout, struct problem *problem)
{
	struct table *table = new_table(name, reader);

	table->scanner.context = context;
	return started(table, layout, problem);
}

void table_close(struct table *table)
{
	if (!table)
		return;
	if (table->fd >= 0)
		close(table->fd);
	for (size_t i = 0; i < table->header.count; i++)
		free((char *)table->header.cells[i].text);
	free((struct table_cell *)table->header.cells);
	scanner_stop(&table->scanner);
	free(table->scanner.buffer);
	free(table);
}

const char *table_name(const struct table *table)
{
	return table->scanner.name;
}

const struct table_row *table_header(const struct table *table)
{
	return table->header.count ? &table->header : NULL;
}
