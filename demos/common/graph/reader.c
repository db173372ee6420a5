#include "common/graph/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "common/graph/names.h"
#include "common/graph/scan.h"

enum {
	BYTES_A_VERTEX = 40, /* its row, its distance and a solver's notes of it */
	BATCH_ARCS = 4096
};

bool reader_line(struct reader *reader, const char *comments, struct span *line)
{
	while (textfile_line(&reader->file, line)) {
		line->begin = skip_blanks(line->begin);
		if (span_length(*line) && !strchr(comments, *line->begin))
			return true;
	}
	return false;
}

bool reader_count(struct reader *reader, struct span field, const char *what, uint64_t limit,
		  uint64_t *count)
{
	if (!span_is_digits(field))
		return reader_fail(reader, "found '%.*s'; expected a count of %s", SHOWN(field),
				   what);
	if (scan_digits(field.begin, count) != field.end || *count > limit)
		return reader_fail(reader, "the header declares %.*s %s; the limit is %" PRIu64,
				   SHOWN(field), what, limit);
	return true;
}

static uint32_t vertex_limit(const struct reader *reader)
{
	return reader->options->max_vertices ? reader->options->max_vertices : GRAPH_MAX_VERTICES;
}

bool reader_declare_vertices(struct reader *reader, struct span field)
{
	uint64_t memory = bulk_memory(), count = 0;

	if (!reader_count(reader, field, "vertices", vertex_limit(reader), &count))
		return false;
	if (!count)
		return reader_fail(reader, "the file holds no graph; expected at least one vertex");
	reader->vertices = (uint32_t)count;
	share_fit(&reader->arcs.share, count);
	if (share_rows(reader->arcs.share, reader->vertices) > memory / BYTES_A_VERTEX)
		return reader_fail(
			reader,
			"the header declares %u vertices; this machine's memory holds %" PRIu64,
			reader->vertices, memory / BYTES_A_VERTEX);
	return true;
}

void reader_declare_undirected(struct reader *reader)
{
	if (!reader->options->links.directed && !reader->arcs.mirrored)
		reader->arcs.mirrored = reader->symmetric = true;
}

uint64_t reader_arc_limit(const struct reader *reader)
{
	return reader->arcs.mirrored ? GRAPH_MAX_ARCS / 2 : GRAPH_MAX_ARCS;
}

bool reader_check_arc_count(struct reader *reader, uint64_t found, uint64_t declared)
{
	return found >= declared ||
	       reader_fail(reader,
			   "the file ends after %" PRIu64 " arcs; the header declares %" PRIu64,
			   found, declared);
}

bool reader_store_batch(struct reader *reader)
{
	struct piece *batch = &reader->own_batch;

	reader->listed += batch->count;
	arc_list_store(&reader->arcs, arc_list_extend(&reader->arcs, 1), batch->arcs, batch->count);
	batch->count = 0;
	return reader->listed <= reader_arc_limit(reader) ||
	       reader_fail(reader, "too many arcs; the limit is %" PRIu64,
			   reader_arc_limit(reader));
}

bool reader_add_arc(struct reader *reader, const uint32_t ends[2], const struct decimal *weight,
		    bool is_edge)
{
	bool is_pair = is_edge && ends[0] != ends[1] && !reader->options->links.directed &&
		       !reader->arcs.mirrored;

	for (int way = 0; way <= is_pair; way++) {
		struct listed_arc *arc = piece_add(reader->batch);

		arc->tail = ends[way];
		arc->head = ends[!way];
		if (weight)
			arc_set_weight(arc, weight);
	}
	reader->has_weights |= weight != NULL;
	return reader->own_batch.count < BATCH_ARCS || reader_store_batch(reader);
}

static bool ask_for_weight(struct reader *reader, const char *gap, size_t line)
{
	return problem_at(reader->problem, reader->file.name, line,
			  "the weight is %s%.40s%s; add --no-link '%.40s' if that is no arc, or "
			  "--default-weight W to give it one",
			  *gap ? "'" : "missing, though others have one", gap, *gap ? "'" : "",
			  gap);
}

bool reader_add_gap(struct reader *reader, const uint32_t ends[2], const char *gap, size_t line,
		    bool is_edge)
{
	if (reader->options->has_default_weight)
		return reader_add_arc(reader, ends, &reader->options->default_weight, is_edge);
	reader->unweighted_line = reader->unweighted_line ? reader->unweighted_line : line;
	return *gap ? ask_for_weight(reader, gap, line)
		    : reader_add_arc(reader, ends, NULL, is_edge);
}

bool reader_add_written(struct reader *reader, const uint32_t ends[2], struct span weight,
			bool is_edge)
{
	const struct links_options *options = &reader->options->links;
	struct decimal number;
	char text[48];

	if (decimal_parse(weight.begin, span_length(weight), '.', &number))
		return no_link_has(options, NULL, &number.value) ||
		       (options->zeros == ZEROS_NONE && number.value == 0) ||
		       reader_add_arc(reader, ends, &number, is_edge);
	snprintf(text, sizeof text, "%.*s", SHOWN(weight));
	if (word_is(text, INFINITE_WORDS) || no_link_has(options, text, NULL))
		return true;
	return word_is(text, "|" GAP_WORDS)
		       ? reader_add_gap(reader, ends, text, reader->file.line, is_edge)
		       : reader_fail(reader, BAD_WEIGHT, SHOWN(weight));
}

bool reader_check_weights(struct reader *reader)
{
	return !reader->unweighted_line || !reader->has_weights ||
	       ask_for_weight(reader, "", reader->unweighted_line);
}

bool reader_vertex_id(struct reader *reader, struct span field, uint32_t *vertex)
{
	struct piece piece = {0};
	uint64_t found;

	if (!scan_vertex(&piece, field.begin, reader->vertices, &found))
		return reader_fail(reader, "%s", piece.fault);
	*vertex = (uint32_t)found;
	return true;
}

bool reader_vertex_name(struct reader *reader, struct span name, uint32_t *vertex)
{
	*vertex = names_add_text(reader->names, name.begin, span_length(name));
	return reader_check_name(reader, *vertex, reader->file.line);
}

bool reader_check_name(struct reader *reader, uint32_t vertex, size_t line)
{
	if (vertex < vertex_limit(reader))
		return true;
	if (names_count(reader->names) >= vertex_limit(reader))
		return problem_at(reader->problem, reader->file.name, line,
				  "too many vertices; the limit is %u", vertex_limit(reader));
	return problem_at(reader->problem, reader->file.name, line,
			  "a vertex's name is not UTF-8; save the file as UTF-8 text");
}

void reader_add_label(struct reader *reader, uint32_t vertex, struct span label)
{
	size_t known = reader->label_capacity;

	reader->labels =
		xgrow(reader->labels, &reader->label_capacity, (size_t)vertex + 1, sizeof(char *));
	memset(reader->labels + known, 0, (reader->label_capacity - known) * sizeof(char *));
	free(reader->labels[vertex]);
	reader->labels[vertex] = xstrndup(label.begin, span_length(label));
}

struct vertex_names *reader_take_labels(struct reader *reader)
{
	struct vertex_names *names = reader->labels ? names_create() : NULL;
	struct graph ids = {.names = reader->names};
	struct vertex_text scratch;

	for (uint32_t vertex = 0; names && vertex < reader->vertices; vertex++) {
		const char *name = vertex < reader->label_capacity ? reader->labels[vertex] : NULL;

		name = name ? name : graph_vertex_name(&ids, vertex, &scratch);
		if (names_add_text(names, name, strlen(name)) == vertex)
			continue;
		remark_add(&reader->choice.remark,
			   "the label '%.60s' comes twice or is not UTF-8, so all vertices go by "
			   "their ids",
			   name);
		names_free(names);
		names = NULL;
	}
	return names;
}
