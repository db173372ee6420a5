/* METIS: line i lists the neighbours of vertex i, so each edge appears from both of its ends. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/graph/body.h"
#include "common/random.h"

enum {
	JUDGED_BYTES = 32 << 10
};

struct adjacency {
	uint32_t vertices;
	uint64_t edges;
	uint64_t leading_fields; /* a vertex's size and weights, of no use here */
	bool edge_weights;
	uint64_t lines_read;
};

static ALWAYS_INLINE const char *scan_line(const void *format, struct piece *piece, const char *at)
{
	const struct adjacency *adjacency = format;

	at = skip_blanks(at);
	if (*at == '%')
		return line_end(at);
	for (uint64_t i = 0; i < adjacency->leading_fields && *at != '\n'; i++) {
		struct span field = field_at(at);

		if (!scan_decimal(field, &(struct listed_arc){0}))
			return piece_fail(piece, "found '%.*s'; expected a vertex's size or weight",
					  SHOWN(field));
		at = skip_blanks(field.end);
	}
	while (at && *at != '\n') {
		struct listed_arc *arc = piece_add(piece);

		arc->tail = piece->records;
		at = scan_vertex(piece, at, adjacency->vertices, &arc->head);
		at = at && adjacency->edge_weights ? scan_weight(piece, at, arc) : at;
	}
	piece->records++;
	return at;
}

static void parse(const void *format, struct piece *piece)
{
	scan_lines(format, piece, scan_line);
}

/* A piece numbers its tails from its own first line. */
static bool merge(struct reader *reader, void *format, struct piece *piece)
{
	struct adjacency *adjacency = format;

	for (size_t i = 0; i < piece->count; i++) {
		piece->arcs[i].tail += adjacency->lines_read;
		if (piece->arcs[i].tail >= reader->vertices) {
			reader->file.line += piece->arcs[i].line + 1;
			return reader_fail(reader,
					   "too many lines; the header declares %u vertices",
					   reader->vertices);
		}
	}
	adjacency->lines_read += piece->records;
	return true;
}

/* Up to three binary digits: vertex sizes, vertex weights and edge weights. */
static bool read_flags(struct reader *reader, struct adjacency *adjacency,
		       const struct span *fields, size_t count)
{
	uint64_t flags = 0, vertex_weights = 1;

	if (count > 0 &&
	    (!span_is_digits(fields[0]) || scan_digits(fields[0].begin, &flags) != fields[0].end ||
	     flags > 111 || flags % 10 > 1 || flags / 10 % 10 > 1))
		return reader_fail(
			reader,
			"the weight flags are '%.*s'; expected up to three digits, each 0 or 1",
			SHOWN(fields[0]));
	if (count > 1 &&
	    !reader_count(reader, fields[1], "vertex weights", UINT32_MAX, &vertex_weights))
		return false;
	adjacency->edge_weights = flags % 10;
	adjacency->leading_fields =
		flags / 100 + flags / 10 % 10 * (vertex_weights ? vertex_weights : 1);
	return true;
}

static bool read_header(struct reader *reader, struct adjacency *adjacency, struct span line)
{
	struct span fields[4];
	size_t count = split_fields(line, fields, 4);

	if (count < 2 || count > 4)
		return reader_fail(reader,
				   "found '%.*s'; expected 'VERTICES EDGES [FLAGS [WEIGHTS]]'",
				   SHOWN(line));
	if (!reader_declare_vertices(reader, fields[0]) ||
	    !reader_count(reader, fields[1], "edges", reader_arc_limit(reader) / 2,
			  &adjacency->edges))
		return false;
	adjacency->vertices = reader->vertices;
	return read_flags(reader, adjacency, fields + 2, count - 2);
}

bool read_metis(struct reader *reader)
{
	struct adjacency adjacency = {0};
	struct body body = {.format = &adjacency, .parse = parse, .merge = merge, .declared = true};
	struct span line;

	if (!reader_line(reader, "%", &line))
		return reader_fail(reader, "the file holds no graph; expected 'VERTICES EDGES'");
	if (!read_header(reader, &adjacency, line))
		return false;
	body.most_arcs = 2 * adjacency.edges;
	if (!read_body(reader, &body))
		return false;

	/* A loop is listed once. With every edge there, only blank last lines can be missing. */
	if (reader->listed + arc_list_totals(&reader->arcs).loops < body.most_arcs)
		return reader_fail(reader,
				   "the file ends after %" PRIu64
				   " arcs; the header declares %" PRIu64
				   " edges, each expected from both ends",
				   reader->listed, adjacency.edges);
	return true;
}

/* Whether the lines differ in length, and the vertices that have one list each other in return. */
static bool is_ragged_and_symmetric(const struct piece *sample)
{
	uint64_t imbalance = 0;
	size_t first_degree = 0, degree = 0;
	bool ragged = false;

	for (size_t i = 0; i < sample->count; i++) {
		const struct listed_arc *arc = &sample->arcs[i];

		if (arc->head < sample->records)
			imbalance += random_stream(arc->tail, arc->head) -
				     random_stream(arc->head, arc->tail);
		degree++;
		if (i + 1 < sample->count && arc[1].tail == arc->tail)
			continue;
		first_degree = first_degree ? first_degree : degree;
		ragged |= degree != first_degree;
		degree = 0;
	}
	return ragged && !imbalance;
}

bool looks_like_metis(struct span header, struct span rest)
{
	struct problem ignored;
	struct reader trial = {.options = &(struct graph_options){0}, .problem = &ignored};
	struct adjacency adjacency = {0};
	struct piece sample = {.text = rest};

	if (span_length(rest) > JUDGED_BYTES)
		sample.text.end = line_end(rest.begin + JUDGED_BYTES) + 1;
	if (!read_header(&trial, &adjacency, header))
		return false;
	parse(&adjacency, &sample);

	bool fits = !sample.fault[0] && sample.count <= 2 * adjacency.edges &&
		    is_ragged_and_symmetric(&sample);

	free(sample.arcs);
	return fits;
}
