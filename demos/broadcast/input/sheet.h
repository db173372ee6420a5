/* A matrix's file as rows of cells, before it is known whether its top and side are names. */
#ifndef BROADCAST_SHEET_H
#define BROADCAST_SHEET_H

#include "broadcast/input/values.h"

struct sheet_row {
	size_t line;
	size_t empty_above;    /* how many of the sheet's empty rows come before it */
	int count;             /* cells */
	int extent;            /* cells up to the last that is not empty */
	char *first;           /* the text of the first cell */
	struct entry *entries; /* by column, up to the extent; the first is left to the caller */
};

struct sheet {
	const struct rows *source;
	const struct values *values;
	const struct row *top;  /* the first row as text; its entries are left to the caller too */
	struct sheet_row *rows; /* at least one */
	int row_count;
	size_t row_capacity;
};

/* Free the sheet whether or not this succeeds. */
bool sheet_read(struct sheet *sheet, struct rows *rows, struct values *values,
		struct problem *problem);
void sheet_free(struct sheet *sheet);

static inline struct entry sheet_entry(const struct sheet_row *row, int column)
{
	return column < row->extent ? row->entries[column] : empty_entry();
}

#endif
