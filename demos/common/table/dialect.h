/* How a table is written, as its first MiB shows: its delimiter, and its decimal mark. */
#ifndef COMMON_TABLE_DIALECT_H
#define COMMON_TABLE_DIALECT_H

#include "common/decimal.h"
#include "common/table/splitter.h"

enum {
	TABLE_SAMPLE_ROWS = 100,
	TABLE_SAMPLE_BYTES = 1 << 20
};

struct dialect {
	/* Set by the caller. */
	char delimiter;                    /* 0: find it */
	bool may_be_typed;                 /* with spaces or bars, and not only saved as CSV */
	const char *comments;              /* characters that start a line to pass over; or NULL */
	bool (*is_unit)(const char *word); /* as in struct splitter */

	bool is_in_doubt;            /* commas fit as well as the semicolons that were found */
	size_t prose_lines;          /* above a Markdown table */
	bool seen_point, seen_comma; /* as a decimal mark that cannot be a thousands separator */
};

/* Choose the delimiter that gives the most rows one width. The sample is whole lines. */
void dialect_find(struct dialect *dialect, struct span sample);

/* Look ahead, so that 1.234 in the first row is settled by 1.5 in a later one. */
void dialect_note_marks(struct dialect *dialect, struct span rows);

/* Whether a number such as 1.234, with that mark, would be read as a decimal. */
bool dialect_has_mark(const struct dialect *dialect, char mark);

/* Whether a cell is written as a number, with either decimal mark. */
bool table_is_number(struct table_cell cell);

/*
 * Read a cell as a number. Returns false if it is empty, is no number, or may hold a thousands
 * separator; the problem is on that line of `name`, and calls the cell `what`, as in "weight".
 */
bool dialect_number(struct dialect *dialect, struct table_cell cell, struct decimal *number,
		    const char *name, size_t line, const char *what, struct problem *problem);

#endif
