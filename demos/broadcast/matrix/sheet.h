/* A matrix's file as rows of cells, before it is known whether its top and side are names. */
#ifndef BROADCAST_SHEET_H
#define BROADCAST_SHEET_H

#include "broadcast/network.h"
#include "common/table.h"

/* digits * 10^-places. Packed, as there may be a hundred million. */
struct __attribute__((packed)) entry {
	int64_t digits;
	int16_t places; /* or one of the values below */
};

enum {
	EMPTY_ENTRY = -1,
	DASH_ENTRY = -2
};

struct sheet_row {
	size_t line;
	size_t empty_above;    /* how many of the sheet's empty rows come before it */
	int count;             /* cells */
	int extent;            /* cells up to the last that is not empty */
	char *first;           /* the text of the first cell */
	struct entry *entries; /* by column, up to the extent; the first is left to the caller */
};

struct sheet {
	struct table *table;
	char **top; /* the text of the first row, whose entries are left to the caller too */
	int top_count;
	struct sheet_row *rows; /* at least one */
	int row_count;
	size_t row_capacity;
	size_t empty_rows; /* rows such as ",,", which are not among those */
	int text_column;   /* the first with text below the top and right of the side; 0: none */
	struct problem text_problem; /* stands unless that column proves to hold notes */
};

/* "-" is standard input. Free the sheet whether or not this succeeds. */
bool sheet_read(struct sheet *sheet, const char *path, struct problem *problem);
void sheet_free(struct sheet *sheet);

/* Read a cell as a cost, as nothing, or as the dash that people put on the diagonal. */
bool sheet_entry(const struct sheet *sheet, const char *text, size_t line, int column,
		 struct entry *entry, struct problem *problem);

/* Whether a cell can only be a name: it is not empty, a dash or a number. */
bool is_text(const char *cell);

#endif
