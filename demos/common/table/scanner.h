/* Bytes to rows, by libcsv, for a known delimiter. It keeps count of lines. */
#ifndef COMMON_TABLE_SCANNER_H
#define COMMON_TABLE_SCANNER_H

#include <csv.h>

#include "common/table.h"

enum {
	NO_DELIMITER = '\0'
};

struct scanner {
	/* Set by the caller. */
	const char *name;
	const char *at, *end; /* bytes not yet scanned */
	table_read_fn *read;  /* fills `buffer` when they run out; NULL: there are no more */
	void *context;
	char *buffer;
	size_t buffer_size;

	/* About the latest row. */
	struct table_row row;
	size_t filled; /* cells that are not empty */
	bool ascii;

	/* Private. */
	struct csv_parser parser;
	size_t line, row_bytes;
	bool after_cr, row_ended;
	struct table_cell *cells;
	size_t cell_capacity;
	char *text; /* the cells, one after the other, each with its NUL */
	size_t text_size, text_capacity;
};

void scanner_start(struct scanner *scanner, char delimiter);
void scanner_stop(struct scanner *scanner);

/* Scan a row, skipping blank lines. Returns 1, 0 at the end, or -1 on a problem. */
int scanner_next(struct scanner *scanner, struct problem *problem);

#endif
