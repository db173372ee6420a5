/* A table, or lines of words, as rows of cells. The first rows can be studied before they are read.
 */
#ifndef COMMON_GRAPH_ROWS_H
#define COMMON_GRAPH_ROWS_H

#include "common/graph/scan.h"
#include "common/table.h"

enum {
	HEAD_ROWS = 20
};

struct sample {
	struct table_row rows[HEAD_ROWS]; /* none is a comment or empty */
	size_t blanks_above[HEAD_ROWS];   /* rows such as ",,", which count in a matrix */
	size_t blanks_below;              /* if it is whole */
	size_t count;
	bool is_whole;            /* there are no more rows */
	bool starts_with_header;  /* for certain */
	bool is_quoted;           /* the first row starts with a quote, as R writes it */
	struct table_row caption; /* the comment just above the first row; it may have no cells */
};

struct rows {
	struct reader *reader;
	struct table *table; /* NULL if cells are split at spaces and tabs */
	struct sample sample;
	size_t taken;  /* rows */
	size_t blanks; /* rows such as ",," between the last two calls of rows_next() */

	char *text; /* of the current line of words */
	struct table_cell *cells;
	size_t text_capacity, cell_capacity;
};

/* Take the sample. Whether or not these succeed, the caller closes the rows. */
bool rows_open_table(struct rows *rows, struct reader *reader);
void rows_open_words(struct rows *rows, struct reader *reader);
void rows_close(struct rows *rows);

/*
 * The next row, starting with those of the sample; it sets reader->line. Returns 1, 0 at the end,
 * or -1 on a problem. Lines of words stay unread until then, so read_body() can take over.
 */
int rows_next(struct rows *rows, struct table_row *row);

/* Read a cell of the current row as a weight. Returns false on a problem. */
bool rows_weight(struct rows *rows, const struct table_row *row, int index, struct decimal *weight);

static inline struct span cell_span(const struct table_row *row, int index)
{
	struct table_cell cell = table_cell(row, index);

	return (struct span){cell.text, cell.text + cell.length};
}

static inline bool cell_is_word(const struct table_row *row, int index)
{
	return table_cell(row, index).length && !table_is_number(table_cell(row, index));
}

/* The count of cells, up to the last that is not empty. */
size_t row_width(const struct table_row *row);

/* Whether the rows are to be read as an adjacency matrix. If so, read_matrix() does it. */
bool is_matrix(const struct rows *rows);
bool read_matrix(struct rows *rows);

#endif
