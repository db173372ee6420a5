/* The rows of a table. Its head, the first few, can be looked over before any is taken. */
#ifndef BROADCAST_ROWS_H
#define BROADCAST_ROWS_H

#include "broadcast/input/source.h"

enum {
	HEAD_ROWS = 32
};

struct row {
	size_t line;
	size_t empty_above; /* rows such as ",," so far, which are not delivered */
	int count;          /* cells */
	int extent;         /* cells up to the last that is not empty; at least 1 */
	const struct table_cell *cells;
};

struct rows {
	struct source source;
	struct table *table;
	struct row head[HEAD_ROWS];
	int head_count; /* at least 1; below HEAD_ROWS, the head is the whole table */
	int next;       /* in the head; the caller may set it, to skip rows */
	size_t empty_rows;
};

/* "-" is standard input. Close the rows whether or not this succeeds, and do not move them. */
bool rows_open(struct rows *rows, const char *path, struct problem *problem);
void rows_close(struct rows *rows);

/* Returns 1, 0 at the end, or -1 on a problem. The row is valid until the next call. */
int rows_next(struct rows *rows, struct row *row, struct problem *problem);

/* Empty where the row has no such column. */
static inline const char *row_cell(const struct row *row, int column)
{
	return column >= 0 && column < row->count ? row->cells[column].text : "";
}

/* What to add to a message about cells that are out of place: advice, or nothing. */
const char *rows_advice(const struct rows *rows);

#endif
