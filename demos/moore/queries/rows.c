#include "moore/queries/rows.h"

#include <endian.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/text.h"
#include "moore/paths.h"

enum {
	SHORT_TEXT = 16 /* so many bytes are copied at once, even if fewer are needed */
};

static void put_cell(FILE *stream, const struct graph *graph, uint32_t vertex)
{
	struct vertex_text scratch;

	put_csv(stream, graph_vertex_name(graph, vertex, &scratch));
	fputc(',', stream);
}

/* The vertices' cells, one after another, and then SHORT_TEXT spare bytes. */
static char *render_cells(const struct graph *graph, struct vertex_list list, size_t *offsets)
{
	char *cells = NULL;
	size_t size;
	FILE *stream = open_memstream(&cells, &size);

	if (!stream)
		fail_out_of_memory();
	offsets[0] = 0;
	for (size_t i = 0; i < list.count; i++) {
		put_cell(stream, graph, list.vertices[i]);
		offsets[i + 1] = (size_t)ftell(stream);
	}
	fprintf(stream, "%*s", SHORT_TEXT, "");
	if (ferror(stream) || fclose(stream) != 0)
		fail_out_of_memory();
	return cells;
}

struct row_writer row_writer_create(const struct graph *graph, const struct queries *queries,
				    FILE *table, struct totals *totals)
{
	struct row_writer writer = {
		.graph = graph, .queries = queries, .table = table, .totals = totals};

	if (table)
		fputs("source,target,distance\n", table);
	if (table && !queries->are_pairs) {
		writer.offsets = xmalloc(queries->targets.count + 1, sizeof *writer.offsets);
		writer.cells = render_cells(graph, queries->targets, writer.offsets);
	}
	return writer;
}

void row_writer_free(struct row_writer *writer)
{
	free(writer->cells);
	free(writer->offsets);
}

static void add_totals(struct totals *totals, const struct totals *more)
{
	if (more->reached && (!totals->reached || amount_less(totals->greatest, more->greatest)))
		totals->greatest = more->greatest;
	amount_add(&totals->sum, more->sum);
	totals->rows += more->rows;
	totals->reached += more->reached;
}

static ALWAYS_INLINE char *append(char *at, const char *text, size_t length)
{
	if (length <= SHORT_TEXT)
		memcpy(at, text, SHORT_TEXT);
	else
		memcpy(at, text, length);
	return at + length;
}

/* All eight digits at once: halves, quarters and eighths of the number, each in its own bytes. */
static ALWAYS_INLINE char *append_small_number(char *at, uint64_t number)
{
	uint64_t fours = number / 10000 | number % 10000 << 32;
	uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
	uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
	uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
	uint64_t digits = tens | (twos - 10 * tens) << 8;
	int zeros = __builtin_ctzll(digits | UINT64_C(1) << 56) / 8;

	digits = htole64((digits | 0x3030303030303030) >> 8 * zeros);
	memcpy(at, &digits, sizeof digits);
	return at + 8 - zeros;
}

static ALWAYS_INLINE char *append_distance(char *at, const struct graph *graph, enum sums sums,
					   int64_t key)
{
	struct amount_text text;

	if (sums <= SUMS_64 && !graph->places && (uint64_t)key < 100000000)
		return append_small_number(at, (uint64_t)key);
	return stpcpy(at, amount_format(distance_of_key(graph, sums, key), &text));
}

static ALWAYS_INLINE void render_rows(enum sums sums, const struct row_writer *writer,
				      struct row_buffer *buffer, uint32_t source,
				      struct distances distances)
{
	const struct vertex_list targets = writer->queries->targets;
	size_t ends[2], size = 0;
	char *prefix = render_cells(writer->graph, (struct vertex_list){&source, 1}, ends);

	for (size_t i = 0; i < targets.count; i++) {
		size_t length = writer->offsets[i + 1] - writer->offsets[i];
		size_t needed = size + ends[1] + length + sizeof(struct amount_text);
		int64_t key = key_at(sums, &distances, targets.vertices[i]);

		if (needed > buffer->capacity)
			buffer->text = xgrow(buffer->text, &buffer->capacity, needed, 1);

		char *at = append(buffer->text + size, prefix, ends[1]);

		at = append(at, writer->cells + writer->offsets[i], length);
		if (key != unreached(sums))
			at = append_distance(at, writer->graph, sums, key);
		*at++ = '\n';
		size = (size_t)(at - buffer->text);
	}
	buffer->size = size;
	free(prefix);
}

static ALWAYS_INLINE struct totals count_rows(enum sums sums, const struct row_writer *writer,
					      struct distances distances)
{
	const struct vertex_list targets = writer->queries->targets;
	struct totals totals = {.rows = targets.count, .sum = amount_zero(writer->graph)};
	int64_t greatest = INT64_MIN + 1;

	for (size_t i = 0; i < targets.count; i++) {
		int64_t key = key_at(sums, &distances, targets.vertices[i]);

		if (key == unreached(sums))
			continue;
		totals.reached++;
		if (sums == SUMS_REAL)
			totals.sum.real += real_of_key(key);
		else
			totals.sum.digits += key - origin(sums);
		greatest = key > greatest ? key : greatest;
	}
	totals.greatest = distance_of_key(writer->graph, sums, greatest);
	return totals;
}

void rows_from_source(const struct row_writer *writer, struct row_buffer *buffer, uint32_t source,
		      const struct distances *distances)
{
	buffer->totals = WITH_SUMS(distances->sums, count_rows, writer, *distances);
	if (writer->table)
		WITH_SUMS(distances->sums, render_rows, writer, buffer, source, *distances);
}

void rows_write(const struct row_writer *writer, const struct row_buffer *buffers, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		add_totals(writer->totals, &buffers[i].totals);
		if (writer->table)
			fwrite(buffers[i].text, 1, buffers[i].size, writer->table);
	}
}

void rows_write_pairs(const struct row_writer *writer, const int64_t *wide_keys)
{
	const struct graph *graph = writer->graph;
	const struct queries *queries = writer->queries;
	enum sums sums = sums_to_try_first(graph);
	struct amount_text text;

	for (size_t i = 0; i < queries->sources.count; i++) {
		bool reached = wide_keys[i] != unreached(SUMS_64);
		struct amount distance =
			reached ? distance_of_key(graph, sums, wide_keys[i]) : amount_zero(graph);

		add_totals(writer->totals, &(struct totals){.rows = 1,
							    .reached = reached,
							    .sum = distance,
							    .greatest = distance});
		if (!writer->table)
			continue;
		put_cell(writer->table, graph, queries->sources.vertices[i]);
		put_cell(writer->table, graph, queries->targets.vertices[i]);
		fputs(reached ? amount_format(distance, &text) : "", writer->table);
		fputc('\n', writer->table);
	}
}
