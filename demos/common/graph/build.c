/*
 * A counting sort of listed arcs by tail. Each thread has a range of rows and picks its arcs out
 * of the blocks, so it needs no atomics, and the graph is the same for any number of threads.
 */
#include "common/graph/arcs.h"
#include "common/graph/bulk.h"

enum {
	PICK_SIZE = 1024,
	ARCS_AHEAD = 16,
	CACHED_ROWS = 1 << 13,
	MAX_RANGES = 16, /* each range may have to look at every tail */
	ARCS_A_RANGE = 1 << 14
};

struct builder {
	struct graph *graph;
	const struct arc_list *list;
	uint32_t bounds[MAX_RANGES + 1];
	bool placing; /* false while it counts */
};

/* Some arcs of a block, in one direction, that leave the rows of one range. */
struct pick {
	const struct arc_block *block;
	int tail_end; /* 1 for the reverse arcs */
	uint32_t low, high;
	size_t count;
	uint32_t index[PICK_SIZE], row[PICK_SIZE];
};

/* Without branches, as in an unsorted file each test is a toss of a coin. */
static inline void pick_arcs(struct pick *pick, struct graph_share share, uint32_t begin,
			     uint32_t end)
{
	const uint32_t *tails = pick->block->ends[pick->tail_end];
	const uint32_t *heads = pick->block->ends[!pick->tail_end];
	uint32_t low = pick->low, width = pick->high - low;
	bool forward = !pick->tail_end;
	size_t count = 0;

	for (uint32_t i = begin; i < end; i++) {
		uint32_t tail = tails[i], row = share_row(share, tail);
		bool wanted = forward || tail != heads[i];

		pick->index[count] = i;
		pick->row[count] = row;
		count += (row - low < width) & wanted & share_keeps(share, tail);
	}
	pick->count = count;
}

static int64_t final_weight(const struct graph *graph, const struct arc_block *block, uint32_t i)
{
	int64_t digits = block->narrow ? block->narrow[i] : block->wide[i];

	if (graph->kind == WEIGHTS_REAL)
		return real_to_bits(weight_to_real(digits, block->weights.places));
	if (graph->places != block->weights.places)
		decimal_shift(digits, graph->places - block->weights.places, &digits);
	return digits;
}

/* In an unsorted file a row's count and its next arc are both cache misses, one after the other. */
static ALWAYS_INLINE void prefetch_place(const struct graph *graph, const struct pick *pick,
					 size_t k)
{
	const uint32_t *next = graph->first + 1;
	size_t soon = k + ARCS_AHEAD, later = soon + ARCS_AHEAD;

	if (later >= pick->count)
		return;
	__builtin_prefetch(&next[pick->row[later]], 1);
	if (graph->kind == WEIGHTS_NARROW)
		__builtin_prefetch(&graph->narrow[next[pick->row[soon]]], 1);
	else
		__builtin_prefetch(&graph->wide[next[pick->row[soon]]], 1);
}

static void place_arcs(struct graph *graph, const struct pick *pick)
{
	const struct arc_block *block = pick->block;
	const uint32_t *heads = block->ends[!pick->tail_end];
	uint32_t *next = graph->first + 1;
	struct vertex_range tails = block->span[pick->tail_end];
	bool scattered = tails.greatest - tails.least > CACHED_ROWS;

	if (graph->kind == WEIGHTS_NARROW && graph->places == block->weights.places) {
		for (size_t k = 0; k < pick->count; k++) {
			if (scattered)
				prefetch_place(graph, pick, k);
			graph->narrow[next[pick->row[k]]++] = (struct narrow_arc){
				heads[pick->index[k]], block->narrow[pick->index[k]]};
		}
		return;
	}
	for (size_t k = 0; k < pick->count; k++) {
		uint32_t i = pick->index[k], arc = next[pick->row[k]]++;
		int64_t weight = final_weight(graph, block, i);

		if (scattered)
			prefetch_place(graph, pick, k);
		if (graph->kind == WEIGHTS_NARROW)
			graph->narrow[arc] = (struct narrow_arc){heads[i], (int32_t)weight};
		else
			graph->wide[arc] = (struct wide_arc){.head = heads[i], .weight = weight};
	}
}

static void visit_block(const struct builder *builder, struct pick *pick)
{
	struct graph *graph = builder->graph;
	struct vertex_range tails = pick->block->span[pick->tail_end];
	uint32_t kept = pick->block->kept;

	if (share_rows(graph->share, tails.least) >= pick->high ||
	    share_rows(graph->share, tails.greatest + 1) <= pick->low)
		return;
	for (uint32_t begin = 0; begin < kept; begin += PICK_SIZE) {
		uint32_t end = kept - begin > PICK_SIZE ? begin + PICK_SIZE : kept;

		if (graph->share.parts > 1)
			pick_arcs(pick, graph->share, begin, end);
		else
			pick_arcs(pick, (struct graph_share){0}, begin, end);
		if (builder->placing)
			place_arcs(graph, pick);
		else
			for (size_t k = 0; k < pick->count; k++)
				graph->first[pick->row[k] + 1]++;
	}
}

static void visit_range(void *arg, size_t range)
{
	const struct builder *builder = arg;
	const struct arc_list *list = builder->list;
	struct pick pick = {.low = builder->bounds[range], .high = builder->bounds[range + 1]};

	if (!builder->placing)
		memset(builder->graph->first + 1 + pick.low, 0,
		       (pick.high - pick.low) * sizeof(uint32_t));
	/* Reverse arcs come after all others, as where a block ends depends on the pool. */
	for (pick.tail_end = 0; pick.tail_end <= list->mirrored; pick.tail_end++) {
		for (size_t i = 0; i < list->count; i++) {
			pick.block = &list->blocks[i];
			visit_block(builder, &pick);
		}
	}
}

static void choose_weight_kind(struct graph *graph, const struct arc_list *list)
{
	struct weight_range range = {0};
	bool any = false;

	for (size_t i = 0; i < list->count; i++) {
		const struct arc_block *block = &list->blocks[i];

		if (!block->listed)
			continue;
		range = any ? weight_range_join(range, block->weights) : block->weights;
		any = true;
	}
	if (range.places == WEIGHT_INEXACT) {
		graph->kind = WEIGHTS_REAL;
		graph->lightest = real_from_bits(range.least);
		graph->heaviest = real_from_bits(range.greatest);
		return;
	}
	graph->kind = weight_range_is_narrow(range) ? WEIGHTS_NARROW : WEIGHTS_WIDE;
	graph->places = range.places;
	graph->lightest = (double)range.least;
	graph->heaviest = (double)range.greatest;
}

/* Turn the count in first[row + 1] into the row's start, which placing its arcs makes its end. */
static uint32_t counts_to_starts(struct graph *graph)
{
	uint32_t arcs = graph->first[0] = 0;

	for (uint32_t *entry = graph->first + 1, *end = entry + graph->rows; entry < end; entry++) {
		uint32_t count = *entry;

		*entry = arcs;
		arcs += count;
	}
	return arcs;
}

static uint32_t first_row_from(const struct graph *graph, uint64_t arc)
{
	uint32_t low = 0, high = graph->rows;

	while (low < high) {
		uint32_t middle = low + (high - low) / 2;

		if (graph->first[middle + 1] < arc)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

void graph_build(struct graph *graph, const struct arc_list *list, uint32_t vertices,
		 struct wpool *pool)
{
	struct builder builder = {.graph = graph, .list = list};

	*graph = (struct graph){.vertices = vertices,
				.listed_arcs = arc_list_totals(list).listed,
				.share = list->share,
				.symmetric = list->mirrored,
				.rows = share_rows(list->share, vertices)};
	choose_weight_kind(graph, list);

	uint64_t ranges = graph->listed_arcs / ARCS_A_RANGE + 1;

	ranges = ranges < bulk_width(pool) ? ranges : bulk_width(pool);
	ranges = ranges < MAX_RANGES ? ranges : MAX_RANGES;
	for (size_t i = 1; i <= ranges; i++)
		builder.bounds[i] = (uint32_t)(graph->rows * i / ranges);
	graph->first = bulk_alloc((size_t)graph->rows + 1, sizeof *graph->first);
	bulk_for(pool, ranges, visit_range, &builder);

	uint32_t arcs = counts_to_starts(graph);

	if (graph->kind == WEIGHTS_NARROW) {
		graph->narrow = bulk_alloc((size_t)arcs + GRAPH_SPARE_ARCS, sizeof *graph->narrow);
		memset(graph->narrow + arcs, 0, GRAPH_SPARE_ARCS * sizeof *graph->narrow);
	} else {
		graph->wide = bulk_alloc(arcs, sizeof *graph->wide);
	}
	for (size_t i = 1; i < ranges; i++)
		builder.bounds[i] = first_row_from(graph, arcs * i / ranges);
	builder.placing = true;
	bulk_for(pool, ranges, visit_range, &builder);
}
