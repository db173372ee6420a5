/* The rows source,target,distance, and their totals. Making them can take as long as the search. */
#ifndef MOORE_QUERIES_ROWS_H
#define MOORE_QUERIES_ROWS_H

#include "moore/queries/answer.h"

struct row_writer {
	const struct graph *graph;
	const struct queries *queries;
	FILE *table; /* NULL: rows are only counted */
	struct totals *totals;
	char *cells;     /* each target's name as CSV, with a comma after it */
	size_t *offsets; /* of each in `cells`, and the end of the last */
};

/* The rows of one source. Starts zeroed; the owner frees the text. */
struct row_buffer {
	char *text;
	size_t size, capacity;
	struct totals totals;
};

/* Writes the header. Rows are added to *totals as they are written. */
struct row_writer row_writer_create(const struct graph *graph, const struct queries *queries,
				    FILE *table, struct totals *totals);
void row_writer_free(struct row_writer *writer);

/* Replace the buffer's rows with those from the source to each target. Threads may do so at once.
 */
void rows_from_source(const struct row_writer *writer, struct row_buffer *buffer, uint32_t source,
		      const struct distances *distances);

/* One thread at a time may write. */
void rows_write(const struct row_writer *writer, const struct row_buffer *buffers, size_t count);
void rows_write_pairs(const struct row_writer *writer, const int64_t *wide_keys);

/* A key as 64 bits hold it, whichever width the searcher had come to. */
static inline int64_t wide_key_at(const struct distances *distances, uint32_t vertex)
{
	return is_reached(distances, vertex) ? key_at(distances->sums, distances, vertex)
					     : unreached(SUMS_64);
}

#endif
