#include "common/graph/arcs.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"

enum {
	FIRST_SLAB_BYTES = 32 << 10,
	LARGEST_SLAB_BYTES = 32 << 20
};

/* Blocks are cut from slabs, so that they lie on huge pages and go back to the system together. */
struct slab {
	struct slab *older;
	size_t size, used;
	int64_t words[];
};

void arc_list_init(struct arc_list *list, struct graph_share share, bool mirrored)
{
	*list = (struct arc_list){
		.share = share, .mirrored = mirrored, .slab_lock = PTHREAD_MUTEX_INITIALIZER};
}

void arc_list_free(struct arc_list *list)
{
	while (list->slabs) {
		struct slab *slab = list->slabs;

		list->slabs = slab->older;
		free(slab);
	}
	free(list->blocks);
	pthread_mutex_destroy(&list->slab_lock);
}

size_t arc_list_extend(struct arc_list *list, size_t blocks)
{
	size_t first = list->count;

	list->count += blocks;
	list->blocks = xgrow(list->blocks, &list->capacity, list->count, sizeof *list->blocks);
	memset(list->blocks + first, 0, blocks * sizeof *list->blocks);
	return first;
}

static int64_t *take_words(struct arc_list *list, size_t words)
{
	pthread_mutex_lock(&list->slab_lock);
	struct slab *slab = list->slabs;
	size_t bytes = words * sizeof(int64_t);

	if (!slab || slab->size - slab->used < bytes) {
		size_t size = slab ? 32 * slab->size : FIRST_SLAB_BYTES;

		size = size < LARGEST_SLAB_BYTES ? size : LARGEST_SLAB_BYTES;
		size = size > bytes ? size : bytes;
		slab = bulk_alloc(1, sizeof *slab + size);
		*slab = (struct slab){.older = list->slabs, .size = size};
		list->slabs = slab;
	}
	int64_t *taken = slab->words + slab->used / sizeof(int64_t);

	slab->used += bytes;
	pthread_mutex_unlock(&list->slab_lock);
	return taken;
}

static bool shift_range(struct weight_range *range, int places)
{
	int shift = places - range->places;

	if (range->places == WEIGHT_INEXACT)
		return false;
	range->places = places;
	return decimal_shift(range->least, shift, &range->least) &&
	       decimal_shift(range->greatest, shift, &range->greatest);
}

struct weight_range weight_range_join(struct weight_range a, struct weight_range b)
{
	int places = a.places > b.places ? a.places : b.places;
	struct weight_range x = a, y = b;

	if (shift_range(&x, places) && shift_range(&y, places))
		return (struct weight_range){places, x.least < y.least ? x.least : y.least,
					     x.greatest > y.greatest ? x.greatest : y.greatest};

	double least = fmin(weight_to_real(a.least, a.places), weight_to_real(b.least, b.places));
	double greatest =
		fmax(weight_to_real(a.greatest, a.places), weight_to_real(b.greatest, b.places));

	return (struct weight_range){WEIGHT_INEXACT, real_to_bits(least), real_to_bits(greatest)};
}

static struct weight_range range_of(const struct listed_arc *arc)
{
	return (struct weight_range){arc->places, arc->digits, arc->digits};
}

/* Give the weights one number of places, or else make them all doubles. */
static struct weight_range align_weights(struct listed_arc *arcs, size_t count)
{
	struct weight_range range = range_of(arcs);

	for (size_t i = 1; i < count; i++)
		range = weight_range_join(range, range_of(&arcs[i]));
	for (struct listed_arc *arc = arcs; arc < arcs + count; arc++)
		if (range.places == WEIGHT_INEXACT)
			arc->digits = real_to_bits(weight_to_real(arc->digits, arc->places));
		else
			decimal_shift(arc->digits, range.places - arc->places, &arc->digits);
	return range;
}

static void survey(struct arc_block *block, struct listed_arc *arcs, size_t count)
{
	struct weight_range range = range_of(arcs);
	int32_t other_places = 0;
	uint32_t loops = 0;

	for (const struct listed_arc *arc = arcs; arc < arcs + count; arc++) {
		range.least = arc->digits < range.least ? arc->digits : range.least;
		range.greatest = arc->digits > range.greatest ? arc->digits : range.greatest;
		other_places |= arc->places ^ range.places;
		loops += arc->tail == arc->head;
	}
	if (other_places || range.places == WEIGHT_INEXACT)
		range = align_weights(arcs, count);
	block->weights = range;
	block->listed = (uint32_t)count;
	block->loops = loops;
}

static size_t keep_share(const struct arc_list *list, struct listed_arc *arcs, size_t count)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++)
		if (share_keeps(list->share, (uint32_t)arcs[i].tail) ||
		    (list->mirrored && share_keeps(list->share, (uint32_t)arcs[i].head)))
			arcs[kept++] = arcs[i];
	return kept;
}

static inline uint32_t widen(struct vertex_range *range, uint64_t vertex)
{
	range->least = vertex < range->least ? (uint32_t)vertex : range->least;
	range->greatest = vertex > range->greatest ? (uint32_t)vertex : range->greatest;
	return (uint32_t)vertex;
}

static void pack(struct arc_list *list, struct arc_block *block, const struct listed_arc *arcs)
{
	size_t count = block->kept;
	bool is_narrow = weight_range_is_narrow(block->weights);
	int64_t *words = take_words(list, count + (is_narrow ? (count + 1) / 2 : count));
	uint32_t *tails = (uint32_t *)words, *heads = tails + count;
	int32_t *narrow = is_narrow ? (int32_t *)(words + count) : NULL;
	int64_t *wide = is_narrow ? NULL : words + count;
	struct vertex_range tail_span = {NO_VERTEX, 0}, head_span = tail_span;

	for (size_t i = 0; i < count; i++) {
		tails[i] = widen(&tail_span, arcs[i].tail);
		heads[i] = widen(&head_span, arcs[i].head);
		if (is_narrow)
			narrow[i] = (int32_t)arcs[i].digits;
		else
			wide[i] = arcs[i].digits;
	}
	block->ends[0] = tails;
	block->ends[1] = heads;
	block->span[0] = tail_span;
	block->span[1] = head_span;
	block->narrow = narrow;
	block->wide = wide;
}

struct arc_block arc_list_pack(struct arc_list *list, struct listed_arc *arcs, size_t count)
{
	struct arc_block block = {0};

	if (!count)
		return block;
	for (size_t i = 0; list->reversed && i < count; i++) {
		uint64_t tail = arcs[i].tail;

		arcs[i].tail = arcs[i].head;
		arcs[i].head = tail;
	}
	survey(&block, arcs, count);
	block.kept = (uint32_t)(list->share.parts > 1 ? keep_share(list, arcs, count) : count);
	if (block.kept)
		pack(list, &block, arcs);
	return block;
}

void arc_list_store(struct arc_list *list, size_t block, struct listed_arc *arcs, size_t count)
{
	list->blocks[block] = arc_list_pack(list, arcs, count);
}

struct arc_totals arc_list_totals(const struct arc_list *list)
{
	struct arc_totals totals = {0};

	for (size_t i = 0; i < list->count; i++) {
		totals.listed += list->blocks[i].listed;
		totals.loops += list->blocks[i].loops;
	}
	return totals;
}
