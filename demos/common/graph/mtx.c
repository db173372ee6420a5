/* Matrix Market's coordinate form: the entry in row i and column j is an arc from i to j. */
#include <inttypes.h>

#include "common/graph/body.h"

#define BANNER "%%%%MatrixMarket matrix coordinate FIELD SYMMETRY"

struct mtx {
	uint32_t size;
	bool pattern, skew;
};

static void add_opposite(struct piece *piece)
{
	struct listed_arc *opposite = piece_add(piece), *arc = opposite - 1;

	*opposite = (struct listed_arc){arc->head, arc->tail, 0, arc->places, arc->line};
	if (arc->places != WEIGHT_INEXACT && arc->digits != INT64_MIN) {
		opposite->digits = -arc->digits;
	} else {
		opposite->digits = real_to_bits(-weight_to_real(arc->digits, arc->places));
		opposite->places = WEIGHT_INEXACT;
	}
}

static ALWAYS_INLINE const char *scan_line(const void *format, struct piece *piece, const char *at)
{
	const struct mtx *matrix = format;

	at = skip_blanks(at);
	if (*at == '%' || *at == '\n')
		return line_end(at);

	struct listed_arc *arc = piece_add(piece);

	at = scan_vertex(piece, at, matrix->size, &arc->tail);
	at = at ? scan_vertex(piece, at, matrix->size, &arc->head) : NULL;
	at = at && !matrix->pattern ? scan_weight(piece, at, arc) : at;
	if (at && matrix->skew) {
		if (arc->tail == arc->head)
			return piece_fail(piece, "found a diagonal entry; a skew-symmetric matrix "
						 "is expected to list none");
		add_opposite(piece);
	}
	return at ? scan_nothing_more(piece, at) : NULL;
}

static void parse(const void *format, struct piece *piece)
{
	scan_lines(format, piece, scan_line);
}

static bool read_banner(struct reader *reader, struct mtx *matrix)
{
	static const char *const expected[] = {MTX_MARKS, "matrix", "coordinate",
					       "real|integer|pattern|double",
					       "general|symmetric|skew-symmetric"};
	struct span line, words[COUNT_OF(expected)];

	if (!reader_line(reader, "", &line))
		return reader_fail(reader, "the file holds no graph; expected '" BANNER "'");
	if (split_fields(line, words, COUNT_OF(words)) != COUNT_OF(words))
		return reader_fail(reader, "found '%.*s'; expected '" BANNER "'", SHOWN(line));
	for (size_t i = 0; i < COUNT_OF(words); i++)
		if (!span_is(words[i], expected[i]))
			return reader_fail(reader, "the banner has '%.*s'; expected %s",
					   SHOWN(words[i]), expected[i]);
	matrix->pattern = span_is(words[3], "pattern");
	matrix->skew = span_is(words[4], "skew-symmetric");
	reader->symmetric = !reader->options->links.directed && span_is(words[4], "symmetric");
	reader->arcs.mirrored |= reader->symmetric;
	return true;
}

bool read_mtx(struct reader *reader)
{
	struct mtx matrix = {0};
	struct span line, sizes[3];
	uint64_t columns, entries;

	if (!read_banner(reader, &matrix))
		return false;
	if (!reader_line(reader, "%", &line))
		return reader_fail(reader,
				   "the file holds no graph; expected 'ROWS COLUMNS ENTRIES'");
	if (split_fields(line, sizes, 3) != 3)
		return reader_fail(reader, "found '%.*s'; expected 'ROWS COLUMNS ENTRIES'",
				   SHOWN(line));

	uint64_t arcs_an_entry = matrix.skew ? 2 : 1;

	if (!reader_declare_vertices(reader, sizes[0]) ||
	    !reader_count(reader, sizes[1], "columns", GRAPH_MAX_VERTICES, &columns) ||
	    !reader_count(reader, sizes[2], "entries", reader_arc_limit(reader) / arcs_an_entry,
			  &entries))
		return false;
	if (columns != reader->vertices)
		return reader_fail(reader, "the matrix is %u by %" PRIu64 "; expected a square one",
				   reader->vertices, columns);
	matrix.size = reader->vertices;
	return read_body(reader, &(struct body){.format = &matrix,
						.parse = parse,
						.least_arcs = entries * arcs_an_entry,
						.most_arcs = entries * arcs_an_entry,
						.declared = true});
}
