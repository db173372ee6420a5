/* Pajek's networks: "*Vertices N", their labels, and then sections of arcs and edges. */
#include "common/graph/scan.h"

/* How a line is drawn. One of these may stand where the weight would. */
#define DRAWING_PARAMETERS "w|c|p|s|a|ap|l|lp|lr|lphi|lc|la|fos|font|h1|h2|a1|a2|k1|k2"

enum section {
	SECTION_VERTICES,
	SECTION_PAIRS,
	SECTION_LISTS,
	SECTION_MATRIX,
	SECTION_IGNORED, /* all that follows the first network of a project file */
};

struct pajek {
	struct reader *reader;
	enum section section;
	bool has_edges;      /* the section has, not arcs */
	uint32_t first_mode; /* the vertices on one side of a two-mode network, or 0 */
	uint64_t cells;      /* of a matrix, that have been read */
};

static struct span next_field(struct span field)
{
	return field_at(skip_blanks(field.end));
}

static bool read_label(struct pajek *pajek, struct span id)
{
	struct span text = next_field(id);
	uint32_t vertex;

	if (!reader_vertex_id(pajek->reader, id, &vertex))
		return false;
	if (*text.begin == '"') {
		text.begin++;
		text.end = text.begin + strcspn(text.begin, "\"\n");
	}
	if (span_length(text))
		reader_add_label(pajek->reader, vertex, text);
	return true;
}

static bool read_pair(struct pajek *pajek, struct span first)
{
	first = first.end[-1] == ':' ? next_field(first) : first; /* the number of a relation */

	struct reader *reader = pajek->reader;
	struct span second = next_field(first), third = next_field(second);
	bool has_weight = span_length(third) && *third.begin != '[' && *third.begin != '%' &&
			  !span_is(third, DRAWING_PARAMETERS);
	uint32_t ends[2];

	return reader_vertex_id(reader, first, &ends[0]) &&
	       reader_vertex_id(reader, second, &ends[1]) &&
	       (has_weight ? reader_add_written(reader, ends, third, pajek->has_edges)
			   : reader_add_arc(reader, ends, NULL, pajek->has_edges));
}

/* In a list, a negative id means its absolute value. */
static bool read_list(struct pajek *pajek, struct span field)
{
	uint32_t ends[2];

	for (int end = 0; span_length(field); field = next_field(field), end = 1) {
		field.begin += *field.begin == '-';
		if (!reader_vertex_id(pajek->reader, field, &ends[end]) ||
		    (end && !reader_add_arc(pajek->reader, ends, NULL, pajek->has_edges)))
			return false;
	}
	return true;
}

/* A two-mode network's matrix has a row for each vertex of one side, and holds edges. */
static uint64_t matrix_cells(const struct pajek *pajek)
{
	uint64_t columns = pajek->reader->vertices - pajek->first_mode;

	return columns * (pajek->first_mode ? pajek->first_mode : columns);
}

static bool read_cells(struct pajek *pajek, struct span field)
{
	struct reader *reader = pajek->reader;
	uint32_t columns = reader->vertices - pajek->first_mode;
	struct decimal weight;

	for (; span_length(field); field = next_field(field), pajek->cells++) {
		if (pajek->cells == matrix_cells(pajek))
			return reader_fail(reader,
					   "the matrix has more cells than the vertices need");

		uint32_t ends[] = {(uint32_t)(pajek->cells / columns),
				   pajek->first_mode + (uint32_t)(pajek->cells % columns)};
		bool is_zero = decimal_parse(field.begin, span_length(field), '.', &weight) &&
			       weight.value == 0;

		if (!is_zero && !reader_add_written(reader, ends, field, pajek->first_mode > 0))
			return false;
	}
	return true;
}

static bool end_section(struct pajek *pajek)
{
	return pajek->section != SECTION_MATRIX || pajek->cells == matrix_cells(pajek) ||
	       reader_fail(pajek->reader, "the matrix ends early; expected a row for each vertex");
}

static bool start_section(struct pajek *pajek, struct span word)
{
	static const char *const words[] = {[SECTION_PAIRS] = "*Arcs|*Edges",
					    [SECTION_LISTS] = "*Arcslist|*Edgeslist",
					    [SECTION_MATRIX] = "*Matrix",
					    [SECTION_IGNORED] = PAJEK_OBJECTS};

	if (!end_section(pajek))
		return false;
	pajek->has_edges = span_starts_with(word, "*Edges");
	pajek->cells = 0;
	for (pajek->section = SECTION_PAIRS; pajek->section < COUNT_OF(words); pajek->section++)
		if (span_is(word, words[pajek->section]))
			return true;
	return reader_fail(pajek->reader,
			   "found '%.*s'; expected *Arcs, *Edges, *Arcslist, *Edgeslist or *Matrix",
			   SHOWN(word));
}

static bool read_header(struct pajek *pajek)
{
	struct reader *reader = pajek->reader;
	struct span line, fields[3];
	uint64_t first_mode = 0;

	/* In a project file, partitions and the like have a *Vertices of their own. */
	for (bool in_network = true, found = false; !found;) {
		if (!reader_line(reader, "%#", &line))
			return reader_fail(reader,
					   "the file holds no graph; expected '*Vertices COUNT'");
		found = in_network && !span_is(field_at(line.begin), PAJEK_OBJECTS);
		in_network = span_is(field_at(line.begin), "*Network");
	}

	size_t count = split_fields(line, fields, 3);

	if (count < 2 || !span_is(fields[0], "*Vertices"))
		return reader_fail(reader, "found '%.*s'; expected '*Vertices COUNT'", SHOWN(line));
	if (!reader_declare_vertices(reader, fields[1]) ||
	    (count > 2 && span_is_digits(fields[2]) &&
	     !reader_count(reader, fields[2], "vertices of one mode", reader->vertices,
			   &first_mode)))
		return false;
	pajek->first_mode = (uint32_t)first_mode;
	return true;
}

static bool read_sections(struct pajek *pajek)
{
	static bool (*const read_line[])(struct pajek *, struct span) = {
		[SECTION_VERTICES] = read_label,
		[SECTION_PAIRS] = read_pair,
		[SECTION_LISTS] = read_list,
		[SECTION_MATRIX] = read_cells,
	};
	char **remark = &pajek->reader->choice.remark;
	struct span line;

	while (reader_line(pajek->reader, "%#", &line)) {
		struct span word = field_at(line.begin);

		if (pajek->section != SECTION_IGNORED) {
			if (!(*line.begin == '*' ? start_section : read_line[pajek->section])(pajek,
											      word))
				return false;
		} else if (span_is(word, "*Arcs|*Edges|*Arcslist|*Edgeslist|*Matrix") && !*remark) {
			remark_add(remark, "only the first network was read, not line %zu",
				   pajek->reader->file.line);
		}
	}
	if (pajek->section == SECTION_VERTICES)
		return reader_fail(pajek->reader, "the file ends early; expected *Arcs or *Edges");
	return end_section(pajek);
}

bool read_pajek(struct reader *reader)
{
	struct pajek pajek = {.reader = reader};
	bool sound = read_header(&pajek) && read_sections(&pajek);

	reader->names = sound ? reader_take_labels(reader) : NULL;
	return sound;
}
