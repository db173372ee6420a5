/* Tables as people save them, read a row at a time. docs/commands.md has the rules. */
#ifndef COMMON_TABLE_H
#define COMMON_TABLE_H

#include "common/table/dialect.h"

/* One thread at a time may use a table. Bad input never exits: it is described in *problem. */
struct table;

/* A column to look for in the header. */
struct table_column {
	const char *names; /* in any letter case; a space or '-' matches '_' */
	bool required;
	int index; /* set by the reader; -1 if the column is absent */
};

/*
 * The header is the first row that names every required column, and at least one column. Rows
 * above it are titles. If there is none, and none is required, every index is -1.
 */
struct table_layout {
	struct table_column *columns;
	size_t column_count;
	bool header_required;
	bool may_be_typed; /* with spaces or bars between its cells */
};

/*
 * Open a file, gzipped or not; "-" is standard input. The path must outlive the table.
 * It waits for the first MiB: to act on each row of a pipe as it arrives, feed a
 * splitter from a textfile instead. Returns NULL on a problem.
 */
struct table *table_open(const char *path, const struct table_layout *layout,
			 struct problem *problem);

void table_close(struct table *table);

/* What messages call the table. */
const char *table_name(const struct table *table);

/* The header, valid until the table is closed, or NULL if none was found. */
const struct table_row *table_header(const struct table *table);

/*
 * Read the next row that is not empty. Its cells are UTF-8, and valid until the next call. Returns
 * 1, 0 at the end, or -1 on a problem.
 */
int table_next(struct table *table, struct table_row *row, struct problem *problem);

/* dialect_number(), for a cell of the table. */
bool table_number(struct table *table, const struct table_row *row, int index, const char *what,
		  struct decimal *number, struct problem *problem);

#endif
