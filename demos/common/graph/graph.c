#include "common/graph/graph.h"

#include <stdlib.h>

#include "common/graph/bulk.h"
#include "common/graph/names.h"
#include "common/graph/weight.h"

void share_fit(struct graph_share *share, uint64_t vertices)
{
	uint64_t stripes = (uint64_t)share->stripes_a_part * share->parts;

	if (!stripes)
		return;
	vertices = vertices < GRAPH_MAX_VERTICES ? vertices : GRAPH_MAX_VERTICES;
	for (share->stripe_bits = 0; stripes << share->stripe_bits < vertices;)
		share->stripe_bits++;
}

uint32_t share_rows(struct graph_share share, uint32_t vertices)
{
	if (share.parts <= 1)
		return vertices;

	uint32_t stripes = vertices >> share.stripe_bits, last_part = stripes % share.parts;
	uint32_t rows = (stripes / share.parts + (last_part > share.part)) << share.stripe_bits;

	return last_part == share.part ? rows + vertices - (stripes << share.stripe_bits) : rows;
}

const char *graph_vertex_name(const struct graph *graph, uint32_t vertex,
			      struct vertex_text *scratch)
{
	if (graph->names)
		return names_text(graph->names, vertex, scratch);
	return number_to_name((uint64_t)vertex + 1, scratch);
}

const char *graph_vertex_label(const struct graph *graph, uint32_t vertex,
			       struct vertex_text *scratch)
{
	struct vertex_text name;
	const char *label = graph->labels ? names_text(graph->labels, vertex, scratch) : NULL;

	return label && strcmp(label, graph_vertex_name(graph, vertex, &name)) != 0 ? label : NULL;
}

uint32_t graph_find_vertex(const struct graph *graph, const char *name)
{
	uint64_t id;
	uint32_t vertex = graph->names ? names_find(graph->names, name, strlen(name)) : NO_VERTEX;

	if (!graph->names && name_to_number(name, strlen(name), &id) && id - 1 < graph->vertices)
		return (uint32_t)id - 1;
	return vertex == NO_VERTEX && graph->labels ? names_find(graph->labels, name, strlen(name))
						    : vertex;
}

void graph_make_real(struct graph *graph)
{
	uint32_t arcs = graph->first[graph->rows];
	bool is_narrow = graph->kind == WEIGHTS_NARROW;
	struct wide_arc *wide = is_narrow ? bulk_alloc(arcs, sizeof *wide) : graph->wide;
	double unit = weight_to_real(1, graph->places);

	for (uint32_t arc = 0; arc < arcs; arc++) {
		double real = weight_to_real(graph_weight(graph, arc), graph->places);

		wide[arc] = (struct wide_arc){.head = graph_head(graph, arc), .real = real};
	}
	if (is_narrow)
		free(graph->narrow);
	graph->wide = wide;
	graph->kind = WEIGHTS_REAL;
	graph->places = 0;
	graph->lightest *= unit;
	graph->heaviest *= unit;
}

void graph_close_zones(struct graph *graph, uint32_t source)
{
	uint32_t kept = 0, arc = 0;

	if (!graph->zones)
		return;
	for (uint32_t row = 0; row < graph->rows; row++) {
		uint32_t tail = share_vertex(graph->share, row);

		for (; arc < graph->first[row + 1]; arc++) {
			if ((tail < graph->zones && tail != source) ||
			    (source < graph->zones && graph_head(graph, arc) == source))
				continue;
			if (graph->kind == WEIGHTS_NARROW)
				graph->narrow[kept++] = graph->narrow[arc];
			else
				graph->wide[kept++] = graph->wide[arc];
		}
		graph->first[row + 1] = kept;
	}
	graph->symmetric = false;
}

void graph_free(struct graph *graph)
{
	free(graph->first);
	free(graph->kind == WEIGHTS_NARROW ? (void *)graph->narrow : graph->wide);
	names_free(graph->names);
	names_free(graph->labels);
	for (int role = 0; role < ROLE_COUNT; role++)
		free(graph->columns[role]);
	free(graph->remark);
	*graph = (struct graph){0};
}
