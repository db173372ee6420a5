#include "common/table/scanner.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

#define STRICT (CSV_STRICT | CSV_STRICT_FINI)
#define NO_BREAK_SPACE "\xc2\xa0"

enum {
	PARSER_GROWTH_BYTES = 64 << 10
};

static void *grow_parser(void *buffer, size_t size)
{
	return xrealloc(buffer, 1, size);
}

void scanner_start(struct scanner *scanner, char delimiter)
{
	csv_init(&scanner->parser, STRICT);
	csv_set_delim(&scanner->parser, (unsigned char)delimiter);
	csv_set_realloc_func(&scanner->parser, grow_parser);
	csv_set_blk_size(&scanner->parser, PARSER_GROWTH_BYTES);
	scanner->line = 1;
}

void scanner_stop(struct scanner *scanner)
{
	csv_free(&scanner->parser);
	free(scanner->cells);
	free(scanner->text);
}

/* libcsv trims only outside quotes, and only ASCII. */
static struct table_cell trimmed(const char *text, size_t length)
{
	for (;;) {
		if (length && text[length - 1] == ' ') {
			length--;
		} else if (length && *text == ' ') {
			text++;
			length--;
		} else if (length >= 2 && memcmp(text + length - 2, NO_BREAK_SPACE, 2) == 0) {
			length -= 2;
		} else if (length >= 2 && memcmp(text, NO_BREAK_SPACE, 2) == 0) {
			text += 2;
			length -= 2;
		} else {
			return (struct table_cell){text, length};
		}
	}
}

static void add_cell(void *bytes, size_t length, void *context)
{
	struct scanner *scanner = context;
	struct table_cell cell = trimmed(bytes, length);
	size_t index = scanner->row.count++, end = scanner->text_size + cell.length;

	if (index >= TABLE_MAX_COLUMNS)
		return;
	if (index >= scanner->cell_capacity)
		scanner->cells =
			xgrow(scanner->cells, &scanner->cell_capacity, index + 1, sizeof cell);
	if (end >= scanner->text_capacity)
		scanner->text = xgrow(scanner->text, &scanner->text_capacity, end + 1, 1);
	memcpy(scanner->text + scanner->text_size, cell.text, cell.length);
	scanner->text[end] = '\0';
	scanner->text_size = end + 1;
	scanner->cells[index].length = cell.length;
	scanner->filled += cell.length > 0;
}

static void end_row(int terminator, void *context)
{
	(void)terminator;
	((struct scanner *)context)->row_ended = true;
}

/* Strictly, but for a quote within an unquoted cell, as in: echo "hi". That is plain text. */
static bool parse(struct scanner *scanner, const char *bytes, size_t size)
{
	struct csv_parser *parser = &scanner->parser;

	for (size_t done = 0;;) {
		done += csv_parse(parser, bytes + done, size - done, add_cell, end_row, scanner);
		if (done == size)
			return true;
		if (parser->quoted)
			return false;
		csv_set_opts(parser, 0);
		done += csv_parse(parser, bytes + done, 1, add_cell, end_row, scanner);
		csv_set_opts(parser, STRICT);
	}
}

/* Feed the parser no further than the end of a line, so that it yields one row at most. */
static bool scan_line(struct scanner *scanner, struct problem *problem)
{
	const char *start = scanner->at, *at = start;
	unsigned char all_bits = 0, last;

	do {
		last = (unsigned char)*at++;
		all_bits |= last;
	} while (at < scanner->end && (last > '\r' || (last != '\n' && last != '\r' && last)));
	scanner->at = at;
	scanner->ascii &= all_bits < 0x80;
	scanner->row_bytes += (size_t)(at - start);

	if (!last)
		return problem_at(problem, scanner->name, scanner->line,
				  "found a NUL byte; save the file as UTF-8 text");
	if (scanner->row_bytes > TABLE_MAX_ROW_BYTES)
		return problem_at(problem, scanner->name, scanner->row.line,
				  "the row is over the limit of %d MiB; is a quote left open?",
				  TABLE_MAX_ROW_BYTES >> 20);
	if (!parse(scanner, start, (size_t)(at - start)))
		return problem_at(problem, scanner->name, scanner->row.line,
				  "text follows a closing quote; quote the whole cell, and double "
				  "each quote within it");

	bool rest_of_crlf = scanner->after_cr && *start == '\n';

	scanner->line += (last == '\n' || last == '\r') && !rest_of_crlf;
	scanner->after_cr = last == '\r';
	return true;
}

static ssize_t refill(struct scanner *scanner, struct problem *problem)
{
	if (!scanner->read)
		return 0;
	ssize_t size =
		scanner->read(scanner->context, scanner->buffer, scanner->buffer_size, problem);

	if (size <= 0) {
		scanner->read = NULL;
		return size;
	}
	scanner->at = scanner->buffer;
	scanner->end = scanner->buffer + size;
	return size;
}

static int finish_row(struct scanner *scanner, struct problem *problem)
{
	const char *text = scanner->text;

	if (scanner->row.count > TABLE_MAX_COLUMNS) {
		problem_at(problem, scanner->name, scanner->row.line,
			   "the row has %zu cells; the limit is %d", scanner->row.count,
			   TABLE_MAX_COLUMNS);
		return -1;
	}
	for (size_t i = 0; i < scanner->row.count; i++) {
		scanner->cells[i].text = text;
		text += scanner->cells[i].length + 1;
	}
	scanner->row.cells = scanner->cells;
	return 1;
}

int scanner_next(struct scanner *scanner, struct problem *problem)
{
	scanner->row.count = scanner->filled = scanner->text_size = 0;
	scanner->row_ended = false;
	scanner->ascii = true;

	while (!scanner->row_ended) {
		if (scanner->row.count == 0 && !scanner->parser.quoted &&
		    !scanner->parser.entry_pos) {
			scanner->row.line = scanner->line;
			scanner->row_bytes = 0;
		}
		ssize_t available = scanner->at < scanner->end ? 1 : refill(scanner, problem);

		if (available < 0 || (available && !scan_line(scanner, problem)))
			return -1;
		if (available)
			continue;
		if (csv_fini(&scanner->parser, add_cell, end_row, scanner) != 0) {
			problem_at(problem, scanner->name, scanner->row.line,
				   "a quote is never closed; is the file cut off?");
			return -1;
		}
		if (!scanner->row_ended)
			return 0;
	}
	return finish_row(scanner, problem);
}
