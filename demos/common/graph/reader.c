#include "common/graph/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "common/graph/names.h"
#include "common/graph/scan.h"

enum {
	BYTES_A_VERTEX = 40 /* its row, its distance and a solver's notes of it */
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

uint64_t reader_arc_limit(const struct reader *reader)
{
	return reader->arcs.mirrored ? GRAPH_MAX_ARCS / 2 : GRAPH_MAX_ARCS;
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

void reader_note_unweighted(struct reader *reader, uint64_t count, size_t line)
{
	if (!reader->unweighted)
		reader->first_unweighted_line = line;
	reader->unweighted += count;
}

bool reader_refuse_name(struct reader *reader)
{
	if (names_count(reader->names) == GRAPH_MAX_VERTICES)
		return reader_fail(reader, "too many vertices; the limit is %u",
				   GRAPH_MAX_VERTICES);
	return reader_fail(reader, "a vertex's name is not UTF-8; save the file as UTF-8");
}
