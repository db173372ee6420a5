/* What fifo, buckets and owner share: a worklist, the loop over arcs, and the watch for cycles. */
#ifndef MOORE_TEAM_H
#define MOORE_TEAM_H

#include <pthread.h>
#include <stdalign.h>

#include "moore/solve/search.h"

enum {
	CHUNK_ITEMS = 512, /* at most */
	OFFER_BATCH = 256
};

/* One worker's counts. */
struct worker_counts {
	alignas(128) uint64_t relaxations;
	uint64_t at_cycle_check;    /* relaxations, when it last looked for a cycle */
	uint64_t at_progress_check; /* and when it last checked how full its chunks are */
	uint64_t offers_sent;       /* to another owner */
	uint32_t chunks;
};

struct team {
	struct search *search;
	wpool_worklist *list;
	struct worker_counts *per_worker;
	double buckets_a_unit;         /* 1 / delta */
	uint64_t buckets_a_unit_fixed; /* the same with 32 bits of fraction, for SUMS_32 */
	_Atomic uint32_t *parents;     /* NULL unless a weight is negative */
	/* SEARCH_DONE, or why to stop early. Relaxed: a worker that sees it late only does more. */
	_Atomic int stop_reason;
	pthread_mutex_t lock; /* for the search's frontier and cycle */
};

/* Make the worklist, whose chunks go to fn with `arg`. Then add the frontier to it. */
void team_start(struct team *team, struct search *search, size_t item_size, uint64_t window,
		wpool_chunk_fn *fn, void *arg);
void team_add(struct team *team, const void *items, size_t count, int64_t priority);

/* Wait for the worklist, and release all. */
enum outcome team_finish(struct team *team);

/* Only release all, and count the relaxations, for a caller that has waited itself. */
void team_release(struct team *team);

/* The result for the worklist, after a chunk that relaxed this many arcs. */
int team_count(struct team *team, wpool_context *context, uint64_t relaxations);

/* Put vertices back on the search's frontier, in place of scanning them. */
void team_return_to_frontier(struct team *team, const struct offer *vertices, size_t count);

static inline bool team_is_stopping(const struct team *team)
{
	return atomic_load_explicit(&team->stop_reason, memory_order_relaxed) != SEARCH_DONE;
}

static ALWAYS_INLINE void note_parent(enum sums sums, const struct team *team, struct offer offer)
{
	/* Relaxed, and apart from the key: cycle_among_parents() weighs what it finds. */
	if (sums != SUMS_32 && team->parents)
		atomic_store_explicit(&team->parents[offer.vertex], offer.from,
				      memory_order_relaxed);
}

/* Deals with offers that looked like improvements a moment ago. */
typedef void deliver_fn(enum sums sums, void *solver, wpool_chunk *chunk,
			const struct offer *offers, size_t count);

/*
 * For a share of a graph. Sends an offer to the process that keeps its vertex and returns false,
 * or else turns the vertex into its row.
 */
typedef bool route_fn(enum sums sums, void *solver, wpool_chunk *chunk, struct offer *offer);

/* Whether an offer improves its vertex is a coin toss, so there is no branch on it. */
static ALWAYS_INLINE size_t keep_improving(enum sums sums, const struct distances *distances,
					   struct offer *offers, const struct offer *end)
{
	struct offer *kept = offers;

	for (const struct offer *at = offers; at < end; at++) {
		bool improves = at->key < key_at(sums, distances, at->vertex);

		*kept = *at;
		kept += improves;
	}
	return (size_t)(kept - offers);
}

/*
 * Relax the arcs of up to CHUNK_ITEMS vertices, and return the chunk's result.
 *
 * The inner loop writes down every offer and only prefetches the key that it must beat, so that
 * the cache misses of a whole batch overlap. `route` is NULL for a whole graph.
 */
static ALWAYS_INLINE int relax_all(enum sums sums, struct team *team, wpool_context *context,
				   wpool_chunk *chunk, const struct offer *vertices, size_t count,
				   route_fn *route, deliver_fn *deliver, void *solver)
{
	const struct distances distances = team->search->distances;
	struct offer offers[2 * OFFER_BATCH], *next = offers;
	uint64_t relaxations = 0;

	if (team_is_stopping(team)) {
		team_return_to_frontier(team, vertices, count);
		return 0;
	}
	for (size_t i = 0; i < count; i++)
		prefetch_arcs(sums, &distances, vertices[i].vertex);
	for (size_t i = 0; i < count; i++) {
		uint32_t tail = vertices[i].vertex;
		uint32_t arc = distances.first[tail], end = distances.first[tail + 1];
		int64_t key = vertices[i].key;

		if (!has_room(&distances, key))
			return SEARCH_OVERFLOW;
		relaxations += end - arc;
		while (arc < end) {
			for (uint32_t stop = end - arc > OFFER_BATCH ? arc + OFFER_BATCH : end;
			     arc < stop; arc++) {
				uint32_t head = head_of(sums, &distances, arc);
				int64_t offered = extend(sums, &distances, key, arc);

				next->vertex = head;
				next->key = offered;
				if (sums != SUMS_32)
					next->from = tail;
				if (route && !route(sums, solver, chunk, next))
					continue;
				__builtin_prefetch(key_address(sums, &distances, next->vertex));
				next++;
			}
			if (next >= offers + OFFER_BATCH) {
				deliver(sums, solver, chunk, offers,
					keep_improving(sums, &distances, offers, next));
				next = offers;
			}
		}
	}
	deliver(sums, solver, chunk, offers, keep_improving(sums, &distances, offers, next));
	return team_count(team, context, relaxations);
}

#endif
