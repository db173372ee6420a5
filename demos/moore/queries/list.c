#include "moore/queries/list.h"

#include "common/alloc.h"
#include "common/links/words.h"
#include "common/table.h"

struct list_reader {
	const struct graph *graph;
	struct table *table;
	struct problem *problem;
	struct vertex_list *lists[2]; /* by enum role; NULL for an end that the file lacks */
	size_t capacities[2];
	size_t ends;  /* in a row */
	int index[2]; /* of their columns */
	bool has_header;
};

/* A header may put the vertices in other columns than the first. */
static bool take_header(struct list_reader *reader, const struct table_row *row)
{
	enum role end = reader->lists[ROLE_FROM] ? ROLE_FROM : ROLE_TO;
	int index[ROLE_COUNT] = {-1, -1};

	if (find_ends(row, index) == UNKNOWN && reader->ends == 1)
		for (size_t i = row->count; i-- > 0;)
			index[end] =
				is_vertex_list_name(row->cells[i].text, end) ? (int)i : index[end];
	reader->has_header = index[end] >= 0;
	if (reader->has_header)
		memcpy(reader->index, index, sizeof reader->index);
	return reader->has_header;
}

static bool take_vertices(struct list_reader *reader, const struct table_row *row)
{
	const char *file = table_name(reader->table);
	uint32_t vertices[2];
	struct vertex_text scratch;

	if (!reader->has_header && (reader->ends == 1 ? row_extent(row) != 1 : row_extent(row) < 2))
		return problem_at(reader->problem, file, row->line,
				  "the row has %zu cells; expected %zu, or a header",
				  row_extent(row), reader->ends);
	for (int end = 0; end < 2; end++) {
		const char *name = table_cell(row, reader->index[end]).text;

		vertices[end] = reader->lists[end] ? graph_find_vertex(reader->graph, name) : 0;
		if (vertices[end] == NO_VERTEX)
			return problem_at(
				reader->problem, file, row->line,
				"'%.60s' is not in the graph; expected a vertex such as '%.60s'",
				name, graph_vertex_name(reader->graph, 0, &scratch));
	}
	for (int end = 0; end < 2; end++) {
		struct vertex_list *list = reader->lists[end];

		if (!list)
			continue;
		list->vertices = xgrow(list->vertices, &reader->capacities[end], list->count + 1,
				       sizeof *list->vertices);
		list->vertices[list->count++] = vertices[end];
	}
	return true;
}

/* A row that holds no vertices may be a comment, the header, or a title if a header follows. */
static bool read_list(struct list_reader *reader)
{
	const struct vertex_list *list = reader->lists[!reader->lists[ROLE_FROM]];
	struct problem above_header = {""};
	struct table_row row;
	int status = 1;

	while (status > 0 && (status = table_next(reader->table, &row, reader->problem)) > 0) {
		bool is_comment = *row.cells[0].text == '#' || *row.cells[0].text == '%';
		bool is_early = !list->count && !reader->has_header;

		if (take_vertices(reader, &row) || is_comment)
			status = *above_header.text && list->count ? -1 : 1;
		else if (!is_early)
			status = -1;
		else if (take_header(reader, &row))
			*above_header.text = '\0';
		else if (!*above_header.text)
			above_header = *reader->problem;
	}
	if (*above_header.text)
		*reader->problem = above_header;
	return status == 0 && !*above_header.text &&
	       (list->count || problem_at(reader->problem, table_name(reader->table), 0,
					  "the file lists no vertex; expected at least one"));
}

bool read_vertex_lists(const char *path, const struct graph *graph, struct vertex_list *sources,
		       struct vertex_list *targets, struct problem *problem)
{
	struct table_layout layout = {.may_be_typed = sources && targets};
	struct list_reader reader = {
		.graph = graph,
		.table = table_open(path, &layout, problem),
		.problem = problem,
		.lists = {sources, targets},
		.ends = sources && targets ? 2 : 1,
		.index = {0, sources != NULL},
	};
	bool sound = reader.table && read_list(&reader);

	table_close(reader.table);
	return sound;
}
