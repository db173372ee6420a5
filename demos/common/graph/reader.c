#include "common/graph/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "common/graph/names.h"
#include "common/graph/scan.h"

enum {
	BYTES_A_VERTEX = 40, /* its row, its distance and a solver's notes of it */
	MAX_LOOK_AHEAD_BYTES = 8 << 20,
	BATCH_ARCS = 4096
};

bool reader_refill(struct reader *reader)
{
	if (!span_length(reader->unread))
		reader->unread = input_next(&reader->input);
	reader->at_end = !span_length(reader->unread);
	return !reader->at_end;
}

bool reader_peek(struct reader *reader, const char *comments, struct span *line)
{
	for (; reader_refill(reader); reader_take(reader)) {
		line->begin = skip_blanks(reader->unread.begin);
		line->end = line_end(line->begin);
		if (line->begin < line->end && !strchr(comments, *line->begin))
			return true;
	}
	return false;
}

void reader_take(struct reader *reader)
{
	reader->unread.begin = next_line(line_end(reader->unread.begin));
	reader->line++;
}

bool reader_look_ahead(struct reader *reader, size_t *offset, struct span *line)
{
	if (!reader_refill(reader) || *offset > MAX_LOOK_AHEAD_BYTES)
		return false;
	if (*offset == span_length(reader->unread))
		reader->unread = input_extend(&reader->input, reader->unread);
	if (*offset == span_length(reader->unread))
		return false;
	line->begin = skip_blanks(reader->unread.begin + *offset);
	line->end = line_end(line->begin);
	*offset = (size_t)(next_line(line->end) - reader->unread.begin);
	return true;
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

bool reader_declare_vertices(struct reader *reader, struct span field)
{
	uint64_t memory = bulk_memory();
	uint32_t limit = reader->options->max_vertices;
	uint64_t count = 0;

	if (!reader_count(reader, field, "vertices", limit ? limit : GRAPH_MAX_VERTICES, &count))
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
	if (!reader->options->directed && !reader->arcs.mirrored)
		reader->arcs.mirrored = reader->symmetric = true;
}

uint64_t reader_arc_limit(const struct reader *reader)
{
	return reader->arcs.mirrored ? GRAPH_MAX_ARCS / 2 : GRAPH_MAX_ARCS;
}

bool reader_check_arc_count(struct reader *reader, uint64_t declared)
{
	return reader->listed >= declared ||
	       reader_fail(reader,
			   "the file ends after %" PRIu64 " arcs; the header declares %" PRIu64,
			   reader->listed, declared);
}

void reader_store_batch(struct reader *reader)
{
	arc_list_store(&reader->arcs, arc_list_extend(&reader->arcs, 1), reader->batch,
		       reader->batch_count);
	reader->batch_count = 0;
}

bool reader_add_arc(struct reader *reader, uint32_t tail, uint32_t head,
		    const struct decimal *weight, bool is_edge)
{
	if (reader->listed++ == reader_arc_limit(reader))
		return reader_fail(reader, "too many arcs; the limit is %" PRIu64,
				   reader_arc_limit(reader));
	if (!reader->batch)
		reader->batch = xmalloc(BATCH_ARCS, sizeof *reader->batch);

	struct listed_arc *arc = &reader->batch[reader->batch_count++];

	*arc = (struct listed_arc){.tail = tail, .head = head, .digits = 1};
	if (weight)
		arc_set_weight(arc, weight);
	else
		oddity_note(&reader->unweighted, 1, reader->line);
	if (reader->batch_count == BATCH_ARCS)
		reader_store_batch(reader);
	if (!is_edge || tail == head || reader->options->directed || reader->arcs.mirrored)
		return true;
	return reader_add_arc(reader, head, tail, weight, false);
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
	return *vertex != NO_VERTEX || reader_refuse_name(reader);
}

bool reader_weight(struct reader *reader, struct span field, struct decimal *weight)
{
	return decimal_parse(field.begin, span_length(field), '.', weight) ||
	       reader_fail(reader, BAD_WEIGHT, SHOWN(field));
}

void reader_remark(struct reader *reader, const char *format, ...)
{
	char *earlier = reader->remark, remark[512];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(remark, sizeof remark, format, arguments);
	va_end(arguments);
	reader->remark = earlier ? xasprintf("%s; also, %s", earlier, remark) : xstrdup(remark);
	free(earlier);
}

bool reader_refuse_name(struct reader *reader)
{
	if (names_count(reader->names) == GRAPH_MAX_VERTICES)
		return reader_fail(reader, "too many vertices; the limit is %u",
				   GRAPH_MAX_VERTICES);
	return reader_fail(reader, "a vertex's name is not UTF-8; save the file as UTF-8");
}
