/* Pajek's networks: "*Vertices N", their labels, and then sections of arcs and edges. */
#include <stdlib.h>

#include "common/graph/names.h"
#include "common/graph/scan.h"
#include "common/text.h"

/* How a line is drawn. One of these may stand where the weight would. */
#define DRAWING_PARAMETERS "w|c|p|s|a|ap|l|lp|lr|lphi|lc|la|fos|font|h1|h2|a1|a2|k1|k2"

enum section {
	SECTION_VERTICES,
	SECTION_PAIRS,
	SECTION_LISTS,
	SECTION_MATRIX,
	SECTION_IGNORED, /* all that follows the first network of a project file */
};

struct label {
	uint32_t vertex;
	char *text;
};

struct pajek {
	struct reader *reader;
	enum section section;
	bool has_edges;      /* the section has, not arcs */
	uint32_t first_mode; /* the vertices on one side of a two-mode network, or 0 */
	uint64_t cells;      /* of a matrix, that have been read */
	struct label *labels;
	size_t label_count, label_capacity;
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
		text.end = memchr(text.begin, '"', (size_t)(line_end(text.begin) - text.begin));
		if (!text.end)
			return reader_fail(pajek->reader, "the label has no closing quote");
	}
	if (!span_length(text))
		return true;
	pajek->labels = xgrow(pajek->labels, &pajek->label_capacity, pajek->label_count + 1,
			      sizeof *pajek->labels);

	struct label *label = &pajek->labels[pajek->label_count++];

	*label = (struct label){vertex, xstrndup(text.begin, span_length(text))};
	return utf8_valid(label->text) ||
	       reader_fail(pajek->reader, "the label is not UTF-8; save the file as UTF-8");
}

static bool read_pair(struct pajek *pajek, struct span first)
{
	struct reader *reader = pajek->reader;
	struct span second = next_field(first), third = next_field(second);
	bool has_weight = span_length(third) && *third.begin != '[' && *third.begin != '%' &&
			  !column_is_called(third, DRAWING_PARAMETERS);
	struct decimal weight;
	uint32_t tail, head;

	return reader_vertex_id(reader, first, &tail) && reader_vertex_id(reader, second, &head) &&
	       (!has_weight || reader_weight(reader, third, &weight)) &&
	       reader_add_arc(reader, tail, head, has_weight ? &weight : NULL, pajek->has_edges);
}

static bool read_list(struct pajek *pajek, struct span field)
{
	struct reader *reader = pajek->reader;
	uint32_t tail, head;

	if (!reader_vertex_id(reader, field, &tail))
		return false;
	for (field = next_field(field); span_length(field); field = next_field(field))
		if (!reader_vertex_id(reader, field, &head) ||
		    !reader_add_arc(reader, tail, head, NULL, pajek->has_edges))
			return false;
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
		if (!reader_weight(reader, field, &weight) ||
		    (weight.value != 0 &&
		     !reader_add_arc(reader, (uint32_t)(pajek->cells / columns),
				     pajek->first_mode + (uint32_t)(pajek->cells % columns),
				     &weight, pajek->first_mode > 0)))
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
	if (!end_section(pajek))
		return false;
	pajek->has_edges = span_starts_with(word, "*Edges");
	pajek->cells = 0;
	if (column_is_called(word, "*Arcs|*Edges")) {
		pajek->section = SECTION_PAIRS;
	} else if (column_is_called(word, "*Arcslist|*Edgeslist")) {
		pajek->section = SECTION_LISTS;
	} else if (column_is_called(word, "*Matrix")) {
		pajek->section = SECTION_MATRIX;
	} else if (column_is_called(word, "*Network|*Partition|*Vector|*Permutation|*Cluster")) {
		pajek->section = SECTION_IGNORED;
		reader_remark(pajek->reader, "only the first network was read, up to line %zu",
			      pajek->reader->line);
	} else {
		return reader_fail(
			pajek->reader,
			"found '%.*s'; expected *Arcs, *Edges, *Arcslist, *Edgeslist or *Matrix",
			SHOWN(word));
	}
	return true;
}

static bool read_header(struct pajek *pajek)
{
	struct reader *reader = pajek->reader;
	struct span line, fields[3];
	uint64_t first_mode = 0;

	do {
		if (!reader_peek(reader, "%#", &line))
			return reader_fail(reader,
					   "the file holds no graph; expected '*Vertices COUNT'");
		reader_take(reader);
	} while (column_is_called(field_at(line.begin), "*Network"));

	size_t count = split_fields(line, fields, 3);

	if (count < 2 || !column_is_called(fields[0], "*Vertices"))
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
	struct span line;

	while (reader_peek(pajek->reader, "%#", &line)) {
		reader_take(pajek->reader);
		if (pajek->section != SECTION_IGNORED &&
		    !(*line.begin == '*' ? start_section
					 : read_line[pajek->section])(pajek, field_at(line.begin)))
			return false;
	}
	if (pajek->section == SECTION_VERTICES)
		return reader_fail(pajek->reader, "the file ends early; expected *Arcs or *Edges");
	return end_section(pajek);
}

/* A vertex without a label goes by its number. So do all, if two would have one name. */
static void name_vertices(const struct pajek *pajek)
{
	struct reader *reader = pajek->reader;
	const char **labels = xcalloc(reader->vertices, sizeof *labels);
	struct vertex_text scratch;

	for (size_t i = 0; i < pajek->label_count; i++)
		labels[pajek->labels[i].vertex] = pajek->labels[i].text;
	reader->names = names_create();
	for (uint32_t vertex = 0; reader->names && vertex < reader->vertices; vertex++) {
		const char *name =
			labels[vertex] ? labels[vertex] : number_to_name(vertex + 1, &scratch);

		if (names_add_text(reader->names, name, strlen(name)) == vertex)
			continue;
		reader_remark(reader,
			      "two vertices have the label '%.60s', so all go by their numbers",
			      name);
		names_free(reader->names);
		reader->names = NULL;
	}
	free(labels);
}

bool read_pajek(struct reader *reader)
{
	struct pajek pajek = {.reader = reader};
	bool sound = read_header(&pajek) && read_sections(&pajek);

	if (sound && pajek.label_count)
		name_vertices(&pajek);
	for (size_t i = 0; i < pajek.label_count; i++)
		free(pajek.labels[i].text);
	free(pajek.labels);
	return sound;
}
