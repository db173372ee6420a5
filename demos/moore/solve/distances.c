#include "moore/solve/distances.h"

#include <float.h>

#include "common/graph/bulk.h"

enum {
	/* Paths of this many of the heaviest arc must fit, or 32 bits are not worth a try. */
	LIKELY_HOPS = 64
};

enum sums sums_to_try_first(const struct graph *graph)
{
	if (graph->kind != WEIGHTS_NARROW)
		return graph->kind == WEIGHTS_WIDE ? SUMS_WIDE : SUMS_REAL;
	return graph->lightest >= 0 && graph->heaviest * LIKELY_HOPS < UINT32_MAX ? SUMS_32
										  : SUMS_64;
}

bool sums_widen(struct graph *graph, enum sums *sums)
{
	if (*sums == SUMS_REAL)
		return false;
	*sums = *sums == SUMS_32 ? SUMS_64 : SUMS_REAL;
	if (*sums == SUMS_REAL)
		graph_make_real(graph);
	return true;
}

bool sums_may_saturate(const struct graph *graph, enum sums sums)
{
	return sums > SUMS_64 &&
	       graph->heaviest * graph->vertices >= (sums == SUMS_REAL ? 0x1p1023 : 0x1p62);
}

bool distances_lack_a_vertex(const struct graph *graph, const struct distances *distances,
			     uint32_t source)
{
	if (!sums_may_saturate(graph, distances->sums))
		return false;
	for (uint32_t tail = 0; tail < graph->vertices; tail++)
		for (uint32_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++)
			if (is_reached(distances, tail) &&
			    (tail >= graph->zones || tail == source) &&
			    !is_reached(distances, graph_head(graph, arc)))
				return true;
	return false;
}

void distances_clear(const struct distances *distances, uint32_t rows)
{
	if (distances->sums == SUMS_32)
		memset(distances->keys, 0xff, rows * sizeof(uint32_t));
	else
		for (uint32_t row = 0; row < rows; row++)
			set_key(SUMS_64, distances, row, unreached(SUMS_64));
}

struct distances distances_create(const struct graph *graph, enum sums sums)
{
	struct distances distances = {
		.sums = sums,
		.keys = bulk_alloc(graph->rows,
				   sums == SUMS_32 ? sizeof(uint32_t) : sizeof(int64_t)),
		.first = graph->first,
		.arcs = sums <= SUMS_64 ? (const void *)graph->narrow : graph->wide,
		.round_up = graph->lightest < 0,
		.lowest = sums == SUMS_REAL ? key_of_real(-DBL_MAX) : INT64_MIN + 1,
		.highest = INT64_MAX,
	};

	if (sums <= SUMS_64) {
		distances.lowest = INT64_MIN - INT32_MIN;
		distances.highest = unreached(sums) - 1 - (int64_t)fmax(graph->heaviest, 0);
	}
	distances_clear(&distances, graph->rows);
	return distances;
}
