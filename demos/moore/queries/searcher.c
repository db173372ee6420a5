/*
 * Vertices wait in a ring of buckets by distance / delta, which is faster than a heap as long as
 * few are scanned twice. If many are, or if weights are negative, this is Dijkstra's algorithm.
 */
#include "moore/queries/searcher.h"

#include <float.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "moore/solve/search.h"

enum {
	ENTRY_BATCH = 128,
	OFFER_BATCH = 256,
	/* Once more than one vertex in this many has a key, clearing them all is faster. */
	TOUCHED_SHARE = 16
};

struct query {
	struct searcher *searcher;
	const struct search_plan *plan;
	uint32_t source;
	struct vertex_list targets; /* whose distances are not yet known to be final */
	double buckets_a_unit;
	int64_t bucket; /* the current one */
	size_t in_ring;
	uint64_t budget; /* of the searcher's relaxations, past which buckets are wasteful */
};

static size_t most_touched(const struct graph *graph)
{
	return graph->vertices / TOUCHED_SHARE;
}

static ALWAYS_INLINE void improve(enum sums sums, const struct query *query, uint32_t vertex,
				  int64_t key)
{
	struct searcher *searcher = query->searcher;

	set_key(sums, &searcher->distances, vertex, key);
	if (searcher->touched_count <= most_touched(query->plan->graph))
		searcher->touched[searcher->touched_count++] = vertex;
}

static ALWAYS_INLINE bool may_leave(const struct query *query, uint32_t vertex)
{
	return vertex >= query->plan->graph->zones || vertex == query->source;
}

static ALWAYS_INLINE int64_t bucket_at(enum sums sums, const struct query *query, int64_t key)
{
	double bucket =
		(sums == SUMS_REAL ? real_of_key(key) : (double)key) * query->buckets_a_unit;

	return bucket <= 0 ? 0 : bucket < 0x1p62 ? (int64_t)bucket : INT64_C(1) << 62;
}

static ALWAYS_INLINE void enqueue(enum sums sums, struct query *query, struct timed entry)
{
	int64_t index = bucket_at(sums, query, entry.time);
	struct bucket *bucket = &query->searcher->ring[(uint64_t)index % SEARCHER_BUCKETS];

	if (index - query->bucket >= SEARCHER_BUCKETS) {
		heap_push(&query->searcher->heap, entry);
		return;
	}
	if (bucket->count == bucket->capacity)
		bucket->entries =
			xgrow(bucket->entries, &bucket->capacity, bucket->count + 1, sizeof entry);
	bucket->entries[bucket->count++] = entry;
	query->in_ring++;
}

static ALWAYS_INLINE void deliver(enum sums sums, struct query *query, const struct timed *offers,
				  const struct timed *end)
{
	for (const struct timed *at = offers; at < end; at++) {
		if (at->time >= key_at(sums, &query->searcher->distances, (uint32_t)at->id))
			continue;
		improve(sums, query, (uint32_t)at->id, at->time);
		enqueue(sums, query, *at);
	}
}

/* Copy out the entries that are not stale, prefetch their arcs, and return the count. */
static ALWAYS_INLINE size_t take_current(enum sums sums, const struct distances *distances,
					 const struct timed *entries, size_t count,
					 struct timed *current)
{
	size_t kept = 0;

	for (size_t i = 0; i < count; i++) {
		prefetch_arcs(sums, distances, (uint32_t)entries[i].id);
		current[kept] = entries[i];
		kept += entries[i].time == key_at(sums, distances, (uint32_t)entries[i].id);
	}
	return kept;
}

/* Scan up to ENTRY_BATCH entries. Their bucket may grow meanwhile, and move. */
static ALWAYS_INLINE bool scan_entries(enum sums sums, struct query *query,
				       const struct timed *entries, size_t count)
{
	const struct distances distances = query->searcher->distances;
	struct timed current[ENTRY_BATCH], offers[OFFER_BATCH], *next = offers;

	count = take_current(sums, &distances, entries, count, current);
	for (size_t i = 0; i < count; i++) {
		uint32_t tail = (uint32_t)current[i].id;
		int64_t key = current[i].time;

		if (!may_leave(query, tail))
			continue;
		if (!has_room(&distances, key))
			return false;
		query->searcher->relaxations += distances.first[tail + 1] - distances.first[tail];
		for (uint32_t arc = distances.first[tail], last = distances.first[tail + 1];
		     arc < last; arc++) {
			uint32_t head = head_of(sums, &distances, arc);

			/* Whether an offer improves its vertex is a coin toss, so no branch asks.
			 */
			*next = (struct timed){extend(sums, &distances, key, arc), (int)head};
			next += next->time < key_at(sums, &distances, head);
			if (next == offers + OFFER_BATCH) {
				deliver(sums, query, offers, next);
				next = offers;
			}
		}
	}
	deliver(sums, query, offers, next);
	return true;
}

/* Go to the next bucket that may hold a vertex, and bring the heap's near entries into the ring. */
static ALWAYS_INLINE void advance(enum sums sums, struct query *query)
{
	struct heap *far = &query->searcher->heap;

	query->bucket = query->in_ring || !far->count
				? query->bucket + 1
				: bucket_at(sums, query, far->entries[0].time);
	while (far->count &&
	       bucket_at(sums, query, far->entries[0].time) - query->bucket < SEARCHER_BUCKETS)
		enqueue(sums, query, heap_pop(far));
}

static ALWAYS_INLINE enum outcome search_by_buckets(enum sums sums, struct query *query)
{
	struct searcher *searcher = query->searcher;
	struct vertex_list *targets = &query->targets;

	enqueue(sums, query, (struct timed){origin(sums), (int)query->source});
	for (; targets->count && (query->in_ring || searcher->heap.count); advance(sums, query)) {
		struct bucket *bucket = &searcher->ring[query->bucket % SEARCHER_BUCKETS];

		for (size_t done = 0, count; done < bucket->count; done += count) {
			count = bucket->count - done < ENTRY_BATCH ? bucket->count - done
								   : ENTRY_BATCH;
			if (!scan_entries(sums, query, bucket->entries + done, count))
				return SEARCH_OVERFLOW;
			if (searcher->relaxations > query->budget)
				return SEARCH_WASTEFUL;
		}
		query->in_ring -= bucket->count;
		bucket->count = 0;
		for (; targets->count; targets->count--) {
			int64_t key = key_at(sums, &searcher->distances,
					     targets->vertices[targets->count - 1]);

			if (key == unreached(sums) || bucket_at(sums, query, key) > query->bucket)
				break;
		}
	}
	return SEARCH_DONE;
}

/* A vertex's place in the heap: its distance less its potential. Returns false if that overflows.
 */
static ALWAYS_INLINE bool find_priority(enum sums sums, const struct query *query, uint32_t vertex,
					int64_t key, int64_t *priority)
{
	const struct distances *potentials = query->plan->potentials;
	int64_t potential = potentials ? key_at(sums, potentials, vertex) : 0;

	if (sums != SUMS_REAL)
		return !__builtin_sub_overflow(key, potential, priority);
	*priority = key_of_real(real_of_key(key) - real_of_key(potential));
	return true;
}

/* Whether the vertex has a key, and the heap has come as far as that. */
static ALWAYS_INLINE bool is_settled(enum sums sums, const struct query *query, uint32_t vertex,
				     int64_t reached_priority)
{
	int64_t key = key_at(sums, &query->searcher->distances, vertex), priority;

	return key != unreached(sums) &&
	       (vertex == query->source || (find_priority(sums, query, vertex, key, &priority) &&
					    priority <= reached_priority));
}

/* A settled vertex stays so, or a cycle that only rounding makes negative would never end. */
static ALWAYS_INLINE bool scan_vertex(enum sums sums, const struct query *query, uint32_t tail,
				      int64_t reached_priority)
{
	const struct distances *distances = &query->searcher->distances;
	int64_t key = key_at(sums, distances, tail), priority;

	if (!has_room(distances, key))
		return false;
	query->searcher->relaxations += distances->first[tail + 1] - distances->first[tail];
	for (uint32_t arc = distances->first[tail]; arc < distances->first[tail + 1]; arc++) {
		uint32_t head = head_of(sums, distances, arc);
		int64_t offered = extend(sums, distances, key, arc);

		if (offered >= key_at(sums, distances, head) ||
		    is_settled(sums, query, head, reached_priority))
			continue;
		if (!find_priority(sums, query, head, offered, &priority))
			return false;
		improve(sums, query, head, offered);
		heap_push(&query->searcher->heap, (struct timed){priority, (int)head});
	}
	return true;
}

static ALWAYS_INLINE enum outcome search_by_heap(enum sums sums, struct query *query)
{
	struct searcher *searcher = query->searcher;
	struct vertex_list *targets = &query->targets;
	int64_t reached = INT64_MIN, priority;

	if (!scan_vertex(sums, query, query->source, reached))
		return SEARCH_OVERFLOW;
	while (targets->count && searcher->heap.count) {
		struct timed entry = heap_pop(&searcher->heap);
		uint32_t vertex = (uint32_t)entry.id;

		find_priority(sums, query, vertex, key_at(sums, &searcher->distances, vertex),
			      &priority);
		reached = entry.time > reached ? entry.time : reached;
		if (priority == entry.time && may_leave(query, vertex) &&
		    !scan_vertex(sums, query, vertex, reached))
			return SEARCH_OVERFLOW;
		while (targets->count &&
		       is_settled(sums, query, targets->vertices[targets->count - 1], reached))
			targets->count--;
	}
	return SEARCH_DONE;
}

static void forget_last_search(struct searcher *searcher, const struct graph *graph)
{
	enum sums sums = searcher->distances.sums;

	if (searcher->touched_count > most_touched(graph))
		distances_clear(&searcher->distances, graph->vertices);
	else
		for (size_t i = 0; i < searcher->touched_count; i++)
			set_key(sums, &searcher->distances, searcher->touched[i], unreached(sums));
	searcher->touched_count = searcher->heap.count = 0;
	for (size_t i = 0; i < SEARCHER_BUCKETS; i++)
		searcher->ring[i].count = 0;
}

/* Whether a target may be unreached only because its sums were too great to hold. */
static bool lost_a_target(const struct query *query)
{
	const struct graph *graph = query->plan->graph;
	const struct distances *distances = &query->searcher->distances;

	return query->targets.count && distances_lack_a_vertex(graph, distances, query->source);
}

static enum outcome attempt(struct searcher *searcher, const struct search_plan *plan,
			    uint32_t source, struct vertex_list targets)
{
	const struct graph *graph = plan->graph;
	enum sums sums = searcher->distances.sums;
	struct query query = {searcher,
			      plan,
			      source,
			      targets,
			      .buckets_a_unit = 1 / fmax(plan->delta, DBL_MIN),
			      .budget = searcher->relaxations +
					2 * (uint64_t)graph->first[graph->rows]};

	forget_last_search(searcher, graph);
	improve(sums, &query, source, origin(sums));

	enum outcome outcome = plan->potentials || searcher->avoids_buckets
				       ? WITH_SUMS(sums, search_by_heap, &query)
				       : WITH_SUMS(sums, search_by_buckets, &query);

	return outcome == SEARCH_DONE && lost_a_target(&query) ? SEARCH_OVERFLOW : outcome;
}

bool searcher_run(struct searcher *searcher, const struct search_plan *plan, uint32_t source,
		  struct vertex_list targets)
{
	if (!searcher->touched) {
		searcher->distances = distances_create(plan->graph, plan->sums);
		searcher->touched = xmalloc(most_touched(plan->graph) + 1, sizeof source);
	}
	for (enum outcome outcome;
	     (outcome = attempt(searcher, plan, source, targets)) != SEARCH_DONE;) {
		if (outcome == SEARCH_WASTEFUL) {
			searcher->avoids_buckets = true;
		} else if (searcher->distances.sums == SUMS_32) {
			free(searcher->distances.keys);
			searcher->distances = distances_create(plan->graph, SUMS_64);
		} else {
			return false;
		}
	}
	return true;
}

void searcher_free(struct searcher *searcher)
{
	for (size_t i = 0; i < SEARCHER_BUCKETS; i++)
		free(searcher->ring[i].entries);
	free(searcher->heap.entries);
	free(searcher->touched);
	free(searcher->distances.keys);
	*searcher = (struct searcher){0};
}
