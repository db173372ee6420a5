/* Lines to rows of cells. The caller feeds it, so it never reads and never blocks. */
#ifndef COMMON_TABLE_SPLITTER_H
#define COMMON_TABLE_SPLITTER_H

#include <csv.h>

#include "common/error.h"
#include "common/span.h"

enum {
	TABLE_MAX_ROW_BYTES = 16 << 20,
	TABLE_MAX_COLUMNS = 1 << 16
};

/* Delimiters that stand for more than their character. */
enum {
	SPACES = ' ',       /* any run of spaces and tabs, outside quotes and brackets */
	MARKDOWN = '\1',    /* bars, with rules and prose around the table */
	NO_DELIMITER = '\n' /* a row is one cell, which may be quoted */
};

struct table_cell {
	const char *text; /* ends in NUL; without the quotes or the spaces around it */
	size_t length;
};

struct table_row {
	size_t line; /* on which it starts, from 1 */
	size_t count;
	const struct table_cell *cells;
};

/* Set the first three members and zero the rest. One thread at a time may use it. */
struct splitter {
	const char *name; /* for messages */
	char delimiter;
	bool (*is_unit)(const char *word); /* or NULL; among SPACES, "30 ms" is one cell */

	struct table_row row; /* valid until the next line is fed */
	size_t filled;        /* of its cells, those that are not empty */
	bool within_quotes;   /* the row goes on in the next line */

	/* Private. */
	struct csv_parser parser;
	bool has_parser, seen_rule;
	size_t row_bytes;
	struct table_cell *cells;
	size_t cell_capacity;
	char *text; /* the cells, one after the other, each with its NUL */
	size_t text_size, text_capacity;
};

/* A line without its end. Returns 1 if it completes a row, 0 if not, or -1 on a problem. */
int splitter_feed(struct splitter *splitter, struct span line, size_t number,
		  struct problem *problem);

/* After the last line. Returns false if a quote is left open. */
bool splitter_finish(const struct splitter *splitter, struct problem *problem);

void splitter_free(struct splitter *splitter);

/* A cell of the row; empty if index is -1 or the row is shorter. */
static inline struct table_cell table_cell(const struct table_row *row, int index)
{
	struct table_cell empty = {"", 0};

	return index >= 0 && (size_t)index < row->count ? row->cells[index] : empty;
}

/* The count of cells, up to the last that is not empty. */
size_t row_extent(const struct table_row *row);

/* A copy in one block, which the caller frees by its `cells`. */
struct table_row row_copy(const struct table_row *row);

/* The same for the items of an option's value, such as: a,b,"c, d". A bad quote fails the program.
 */
struct table_row row_of_list(const char *list);

/* Whether it is a line such as |---|--:|, which parts a header from its rows. */
bool is_markdown_rule(struct span line);

#endif
