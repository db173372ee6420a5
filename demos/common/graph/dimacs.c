/* The shortest-path format of the 9th DIMACS Implementation Challenge. */
#include "common/graph/body.h"

static ALWAYS_INLINE const char *scan_line(const void *format, struct piece *piece, const char *at)
{
	uint32_t vertices = *(const uint32_t *)format;

	if (at[0] != 'a' || !is_blank(at[1])) {
		struct span word = field_at(at);

		if (*at == 'c' || is_line_end(*at))
			return line_end(at);
		return piece_fail(piece,
				  "found '%.*s'; expected 'a FROM TO WEIGHT' or a 'c' comment",
				  SHOWN(word));
	}

	struct listed_arc *arc = piece_add(piece);

	at = scan_vertex(piece, skip_blanks(at + 2), vertices, &arc->tail);
	at = at ? scan_vertex(piece, at, vertices, &arc->head) : NULL;
	at = at ? scan_weight(piece, at, arc) : NULL;
	return at ? scan_nothing_more(piece, at) : NULL;
}

static void parse(const void *format, struct piece *piece)
{
	scan_lines(format, piece, scan_line);
}

bool read_dimacs(struct reader *reader)
{
	struct body body = {.format = &reader->vertices, .parse = parse, .declared = true};
	struct span line, fields[4];

	if (!reader_peek(reader, "c", &line))
		return reader_fail(reader,
				   "the file holds no graph; expected 'p sp VERTICES ARCS'");
	reader_take(reader);
	if (split_fields(line, fields, 4) != 4 || !column_is_called(fields[0], "p") ||
	    !column_is_called(fields[1], "sp"))
		return reader_fail(reader, "found '%.*s'; expected 'p sp VERTICES ARCS'",
				   SHOWN(line));
	if (!reader_declare_vertices(reader, fields[2]) ||
	    !reader_count(reader, fields[3], "arcs", reader_arc_limit(reader), &body.most_arcs))
		return false;
	body.least_arcs = body.most_arcs;
	return read_body(reader, &body);
}
