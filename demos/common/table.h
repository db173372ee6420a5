/* Tables as people save them, read a row at a time. docs/commands.md has the rules. */
#ifndef COMMON_TABLE_H
#define COMMON_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "common/decimal.h"
#include "common/error.h"

enum {
	TABLE_MAX_ROW_BYTES = 16 << 20,
	TABLE_MAX_COLUMNS = 1 << 16
};

/* One thread at a time may use a table. Bad input never exits: it is described in *problem. */
struct table;

struct table_cell {
	const char *text; /* UTF-8, ends in NUL; without the quotes or the spaces around it */
	size_t length;
};

/* Valid until the next call of table_next(). */
struct table_row {
	size_t line; /* on which it starts, from 1 */
	size_t count;
	const struct table_cell *cells;
};

/* A column to look for in the header. */
struct table_column {
	const char *names; /* "from|source", in any letter case; a space or '-' matches '_' */
	bool required;
	int index; /* set by the reader; -1 if the column is absent */
};

/*
 * The header is the first row that names every required column, and at least one column. Rows
 * above it are titles. If there is none, and none is required, every index is -1, and rows start
 * at the first that is not a title: they may then begin with a header of unknown names.
 */
struct table_layout {
	struct table_column *columns;
	size_t column_count;
	bool header_required;
	bool keep_empty_cells; /* also deliver rows such as ",,", which a matrix may need */
	bool keep_titles;      /* without a header: in a list of names, they are no titles */
};

/*
 * Open a file ("-" is standard input), or bytes that messages call `name`. The path, name and
 * bytes must outlive the table. layout may be NULL. Returns NULL on a problem.
 */
struct table *table_open(const char *path, const struct table_layout *layout,
			 struct problem *problem);
struct table *table_open_memory(const char *name, const void *bytes, size_t size,
				const struct table_layout *layout, struct problem *problem);

/* The same from a callback, which returns a count of bytes, 0 at the end, or -1 on a problem. */
typedef ssize_t table_read_fn(void *context, char *buffer, size_t size, struct problem *problem);
struct table *table_open_source(const char *name, table_read_fn *reader, void *context,
				const struct table_layout *layout, struct problem *problem);

void table_close(struct table *table);

/* What messages call the table. */
const char *table_name(const struct table *table);

/* The header, valid until the table is closed, or NULL if none was found. */
const struct table_row *table_header(const struct table *table);

/* Read the next row that is not empty. Returns 1, 0 at the end, or -1 on a problem. */
int table_next(struct table *table, struct table_row *row, struct problem *problem);

/* A cell of the row; empty if index is -1 or the row is shorter. */
static inline struct table_cell table_cell(const struct table_row *row, int index)
{
	struct table_cell empty = {"", 0};

	return index >= 0 && (size_t)index < row->count ? row->cells[index] : empty;
}

/* Whether a cell is written as a number, with either decimal mark. */
bool table_is_number(struct table_cell cell);

/*
 * Read a cell as a number, with a decimal point or comma. Returns false if it is empty, is no
 * number, or may hold a thousands separator; the problem calls it `what`, as in "weight".
 */
bool table_number(struct table *table, const struct table_row *row, int index, const char *what,
		  struct decimal *number, struct problem *problem);

#endif
