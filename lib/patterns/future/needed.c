/*
 * How a waiter finds the futures that it needs. It walks depth first from what it waits for to the
 * prerequisites, and on the way back claims and runs each future that is ready. So one walk runs
 * all that can run. It marks the rest NEEDED, and whoever makes one of those ready offers it.
 *
 *   1. The mark and the resolving of the last edge change the same word. So either the waiter sees
 *      the future ready, or the resolver sees the mark, and with it the waiter's visit and listing.
 *   2. A future's `visit` names the last walk that came by, which keeps a walk linear. If waiters
 *      share a future they overwrite each other's visits. That is then recorded, and an offer makes
 *      the other waiters walk again. Only one at a time overwrites, or they could undo each
 *      other's work for ever.
 *   3. A waiter that has no memory for an offer walks again too.
 */
#include "patterns/future/waiter.h"

#include "sleep/spin.h"

#include <string.h>

/* A visit is the waiter's number, the number of its walk, and a flag. */
enum {
	SHARED = 1,
	WALK_BITS = 24,
	STEPS_ON_STACK = 32
};

struct step {
	wpool_future *future; /* with a reference */
	uint32_t next_edge;
};

struct walk {
	struct wp_waiter *waiter;
	struct step *path;
	size_t depth, capacity;
	bool lost_steps, holds_mutex;
	struct step few[STEPS_ON_STACK];
};

static uint64_t visitor_of(uint64_t visit)
{
	return visit >> WALK_BITS;
}

static uint64_t visit_of(const struct wp_waiter *waiter)
{
	return waiter->number << WALK_BITS | waiter->walk << 1;
}

static wpool *pool_of(const struct walk *walk)
{
	return walk->waiter->worker->runner.pool;
}

static void hold_mutex(struct walk *walk, bool hold)
{
	if (hold && !walk->holds_mutex)
		pthread_mutex_lock(&pool_of(walk)->futures.traversal);
	else if (!hold && walk->holds_mutex)
		pthread_mutex_unlock(&pool_of(walk)->futures.traversal);
	walk->holds_mutex = hold;
}

/* Returns false if this walk has been here. Relaxed: the mark that follows publishes it. */
static bool visit(struct walk *walk, wpool_future *future)
{
	uint64_t own = visit_of(walk->waiter), changed;
	uint64_t last = atomic_load_explicit(&future->visit, memory_order_relaxed);
	do {
		if ((last & ~(uint64_t)SHARED) == own)
			return false;
		bool is_others = last && visitor_of(last) != walk->waiter->number;
		if (is_others)
			hold_mutex(walk, true);
		changed = own | is_others | (last & SHARED);
	} while (!atomic_compare_exchange_weak_explicit(
		&future->visit, &last, changed, memory_order_relaxed, memory_order_relaxed));
	/* As [state]. */
	atomic_fetch_or_explicit(&future->state, WP_NEEDED, memory_order_acq_rel);
	return true;
}

static void release_path(struct walk *walk)
{
	if (walk->path != walk->few)
		wp_release(&pool_of(walk)->core.memory, walk->path,
			   walk->capacity * sizeof *walk->path);
}

/* Without memory it forgets the older half of its path, and comes back to that from the start. */
static void make_room(struct walk *walk)
{
	struct step *path =
		wp_allocate(&pool_of(walk)->core.memory, 2 * walk->capacity * sizeof *path);
	if (path) {
		memcpy(path, walk->path, walk->depth * sizeof *path);
		release_path(walk);
		walk->path = path;
		walk->capacity *= 2;
		return;
	}
	walk->depth /= 2;
	for (size_t i = 0; i < walk->depth; i++) {
		wpool_future *future = walk->path[i].future;
		/* Walks are numbered from 1, so this one will not know the future again. */
		atomic_fetch_and_explicit(&future->visit, ~UINT64_C(0) << WALK_BITS | SHARED,
					  memory_order_relaxed);
		wp_future_unreference(future, walk->waiter->worker);
		walk->path[i] = walk->path[walk->depth + i];
	}
	walk->lost_steps = true;
}

/* Takes the caller's reference. */
static void push(struct walk *walk, wpool_future *future)
{
	if (walk->depth == walk->capacity)
		make_room(walk);
	walk->path[walk->depth++] = (struct step){future, 0};
}

/* The prerequisite, with a new reference, or NULL if the edge is resolved. */
static wpool_future *follow(wpool_future *future, struct wp_edge *edge)
{
	if (!atomic_load_explicit(&edge->prerequisite, memory_order_relaxed))
		return NULL;
	/* As [state]. The prerequisite cannot be freed before it has counted this edge. */
	while (atomic_fetch_or_explicit(&future->state, WP_INSPECTED, memory_order_acq_rel) &
	       WP_INSPECTED)
		wp_give_way(true);
	wpool_future *prerequisite =
		atomic_load_explicit(&edge->prerequisite, memory_order_relaxed);
	if (prerequisite)
		wp_future_reference(prerequisite);
	atomic_fetch_and_explicit(&future->state, ~WP_INSPECTED, memory_order_acq_rel);
	return prerequisite;
}

static void leave_future(struct walk *walk, wpool_future *future)
{
	struct wp_waiter *waiter = walk->waiter;
	if (wp_future_claim_to_run(future)) {
		hold_mutex(walk, false);
		wp_waiter_run(waiter, future);
	} else if (atomic_load_explicit(&future->worker, memory_order_relaxed) == waiter->worker &&
		   !wp_future_has_ended(future)) {
		waiter->error = -EDEADLK;
	}
}

static void take_step(struct walk *walk)
{
	struct step *step = &walk->path[walk->depth - 1];
	wpool_future *future = step->future;
	if (wp_future_state(future) & WP_OPEN && step->next_edge < future->edge_count) {
		wpool_future *before = follow(future, &wp_future_edges(future)[step->next_edge++]);
		if (before && visit(walk, before))
			push(walk, before);
		else if (before)
			wp_future_unreference(before, walk->waiter->worker);
		return;
	}
	walk->depth--;
	leave_future(walk, future);
	wp_future_unreference(future, walk->waiter->worker);
}

/* The caller has a reference. The root is looked at even if this walk has been there. */
static void walk_from(struct wp_waiter *waiter, wpool_future *root)
{
	struct walk walk = {.waiter = waiter, .capacity = STEPS_ON_STACK};
	walk.path = walk.few;
	do {
		walk.lost_steps = false;
		visit(&walk, root);
		wp_future_reference(root);
		push(&walk, root);
		while (walk.depth > 0 && !wp_waiter_is_done(waiter))
			take_step(&walk);
	} while (walk.lost_steps && walk.depth == 0);
	hold_mutex(&walk, false);
	while (walk.depth > 0)
		wp_future_unreference(walk.path[--walk.depth].future, waiter->worker);
	release_path(&walk);
}

static void walk_everywhere(struct wp_waiter *waiter)
{
	waiter->walk = waiter->walk % ((1 << (WALK_BITS - 1)) - 1) + 1;
	if (waiter->future) {
		walk_from(waiter, waiter->future);
		return;
	}
	wpool_future *future = wp_future_next_open(waiter->group, NULL);
	for (wpool_future *next; future; future = next) {
		walk_from(waiter, future);
		next = waiter->error ? NULL : wp_future_next_open(waiter->group, future);
		wp_future_unreference(future, waiter->worker);
	}
}

/* With the lock held. The caller gets the offer's reference. */
static wpool_future *take_offer(struct wp_waiter *waiter)
{
	return waiter->offers.count > 0 ? wp_ring_pop(&waiter->offers).future : NULL;
}

bool wp_waiter_run_needed(struct wp_waiter *waiter)
{
	if (!wp_waiter_has_news(waiter))
		return false;
	wpool *pool = waiter->worker->runner.pool;
	wp_lock(&pool->futures.lock);
	wpool_future *offer = waiter->must_walk_again ? NULL : take_offer(waiter);
	waiter->must_walk_again = false;
	atomic_store_explicit(&waiter->has_news, waiter->offers.count > 0, memory_order_relaxed);
	wp_ring_trim(&waiter->offers, &pool->core.memory, waiter->offers.count);
	wp_unlock(&pool->futures.lock);
	if (!offer) {
		walk_everywhere(waiter);
		return true;
	}
	if (wp_future_state(offer) & WP_OPEN)
		walk_from(waiter, offer);
	wp_future_unreference(offer, waiter->worker);
	return true;
}

void wp_waiter_list(struct wp_waiter *waiter)
{
	struct wp_future_lists *lists = &waiter->worker->runner.pool->futures;
	waiter->is_listed = waiter->must_walk_again = true;
	atomic_store_explicit(&waiter->has_news, true, memory_order_relaxed);
	wp_lock(&lists->lock);
	waiter->number = ++lists->waits;
	cds_list_add(&waiter->in_waiters, &lists->waiters);
	atomic_fetch_add_explicit(&lists->waiter_count, 1, memory_order_relaxed);
	wp_unlock(&lists->lock);
	/* [listed] Pairs with [offer]: a joinable group's new future is seen, or is offered. */
	wp_full_fence();
}

void wp_waiter_unlist(struct wp_waiter *waiter)
{
	struct wp_future_lists *lists = &waiter->worker->runner.pool->futures;
	wp_lock(&lists->lock);
	cds_list_del(&waiter->in_waiters);
	atomic_fetch_sub_explicit(&lists->waiter_count, 1, memory_order_relaxed);
	wp_unlock(&lists->lock);
	for (wpool_future *offer; (offer = take_offer(waiter));)
		wp_future_unreference(offer, waiter->worker);
	wp_ring_destroy(&waiter->offers, wp_group_memory(waiter->group));
}

/* With the lock held. Returns whether the waiter must be woken. */
static bool tell(struct wp_waiter *waiter, wpool_future *future, uint64_t last_visit)
{
	bool needs_it = visitor_of(last_visit) == waiter->number ||
			(!waiter->future && waiter->group == future->group);
	if (waiter->must_walk_again || !(needs_it || last_visit & SHARED))
		return false;
	struct wp_task_ring *offers = &waiter->offers;
	if (needs_it &&
	    wp_ring_reserve(offers, wp_group_memory(future->group), offers->count + 1)) {
		wp_future_reference(future);
		wp_ring_push(offers, (union wp_ring_entry){.future = future});
	} else {
		waiter->must_walk_again = true;
	}
	bool knew = wp_waiter_has_news(waiter);
	atomic_store_explicit(&waiter->has_news, true, memory_order_relaxed);
	return !knew && wp_this_runner != &waiter->worker->runner;
}

void wp_future_offer(wpool_future *future)
{
	wpool *pool = future->group->pool;
	/* [offer] Pairs with [listed]. */
	wp_full_fence();
	if (atomic_load_explicit(&pool->futures.waiter_count, memory_order_relaxed) == 0)
		return;
	uint64_t last_visit = atomic_load_explicit(&future->visit, memory_order_relaxed);
	unsigned events = 0;
	struct wp_waiter *waiter;
	wp_lock(&pool->futures.lock);
	cds_list_for_each_entry(waiter, &pool->futures.waiters, in_waiters)
		if (tell(waiter, future, last_visit))
			events |= 1U << (waiter->group->event - pool->core.events);
	wp_unlock(&pool->futures.lock);
	for (; events; events &= events - 1)
		wp_event_signal(&pool->core.events[__builtin_ctz(events)]);
}
