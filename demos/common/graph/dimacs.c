/* DIMACS: the shortest-path format of its 9th Challenge, and the undirected one of its 2nd. */
#include "common/graph/body.h"

struct dimacs {
	uint32_t vertices;
	bool has_edges;
};

static const char *scan_other_line(const struct dimacs *dimacs, struct piece *piece, const char *at)
{
	struct span word = field_at(at);

	/* Among edges, an 'n' line gives a vertex a weight or a colour. */
	if (*at == 'c' || *at == '\n' || (dimacs->has_edges && span_is(word, "n")))
		return line_end(at);
	return piece_fail(piece, "found '%.*s'; expected '%s' or a 'c' comment", SHOWN(word),
			  dimacs->has_edges ? "e VERTEX VERTEX" : "a FROM TO WEIGHT");
}

static ALWAYS_INLINE const char *scan_line(const void *format, struct piece *piece, const char *at)
{
	const struct dimacs *dimacs = format;

	at = skip_blanks(at);
	if (at[0] != (dimacs->has_edges ? 'e' : 'a') || !is_blank(at[1]))
		return scan_other_line(dimacs, piece, at);

	struct listed_arc *arc = piece_add(piece);

	at = scan_vertex(piece, skip_blanks(at + 2), dimacs->vertices, &arc->tail);
	at = at ? scan_vertex(piece, at, dimacs->vertices, &arc->head) : NULL;
	if (at && dimacs->has_edges && *at == '\n')
		return at;
	at = at ? scan_weight(piece, at, arc) : NULL;
	return at ? scan_nothing_more(piece, at) : NULL;
}

static void parse(const void *format, struct piece *piece)
{
	scan_lines(format, piece, scan_line);
}

bool read_dimacs(struct reader *reader)
{
	struct dimacs dimacs;
	struct body body = {.format = &dimacs, .parse = parse, .declared = true};
	struct span line, fields[4];

	if (!reader_line(reader, "c", &line))
		return reader_fail(reader,
				   "the file holds no graph; expected 'p sp VERTICES ARCS'");
	if (split_fields(line, fields, 4) != 4 || !span_is(fields[0], "p") ||
	    !span_is(fields[1], "sp|" DIMACS_EDGE_PROBLEMS))
		return reader_fail(
			reader,
			"found '%.*s'; expected 'p sp VERTICES ARCS' or 'p edge VERTICES EDGES'",
			SHOWN(line));
	dimacs.has_edges = !span_is(fields[1], "sp");
	if (dimacs.has_edges)
		reader_declare_undirected(reader);
	if (!reader_declare_vertices(reader, fields[2]) ||
	    !reader_count(reader, fields[3], "arcs", reader_arc_limit(reader), &body.most_arcs))
		return false;
	dimacs.vertices = reader->vertices;
	body.least_arcs = body.most_arcs;
	return read_body(reader, &body);
}
