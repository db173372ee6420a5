/*
 * A future's state word, and every change of it. No other file does arithmetic on the word.
 *
 * A future is *open* until one thread *claims* it, to run it or to discard it. It is *runnable*
 * while it is open and either *ready*, with all its edges resolved, or *doomed*: it will never run,
 * and only waits for somebody to discard it. The change that makes it runnable says WP_QUEUE_IT, so
 * each runnable future has an *entry* in a queue. If another thread claims it, the entry is *dead*.
 *
 * The word also counts references: one for the handle; one for all unresolved edges together; one
 * for each entry; and one for each thread that is working on the future. A change that says to
 * queue, run or discard it gives the caller a reference for that.
 */
#ifndef WP_PATTERNS_FUTURE_STATE_H
#define WP_PATTERNS_FUTURE_STATE_H

#include "os/spin.h"
#include "util/invariant.h"

#define WP_OPEN (UINT64_C(1) << 0)
#define WP_DOOMED (UINT64_C(1) << 1)
#define WP_DISCARDED (UINT64_C(1) << 2) /* it was claimed to be discarded */
#define WP_INSPECTED (UINT64_C(1) << 3) /* a thread is reading an edge, so none may be resolved */
#define WP_AWAITED (UINT64_C(1) << 4)   /* a thread has slept for it */
#define WP_MARKED (UINT64_C(1) << 5)    /* it has, or has had, a mark; see need.h */
#define WP_URGENT (UINT64_C(1) << 6)    /* and so is all that it needs */
#define WP_PROMISE (UINT64_C(1) << 7)
#define WP_IN_OWN_QUEUE (UINT64_C(1) << 8) /* its entry is in its group's own queue */
#define WP_REFERENCE (UINT64_C(1) << 9)
#define WP_UNRESOLVED (UINT64_C(1) << 32)

typedef _Atomic uint64_t wp_state;

/* What a change leaves for its caller to do. */
enum wp_duty {
	WP_NOTHING,
	WP_RELEASE_IT, /* give up the edges' reference */
	WP_QUEUE_IT,
	WP_RUN_IT,
	WP_DISCARD_IT
};

/* A hint, unless a change of it follows. */
static inline uint64_t wp_state_read(const wp_state *word)
{
	return atomic_load_explicit(word, memory_order_relaxed);
}

static inline bool wp_state_has_edges(uint64_t state)
{
	return state >= WP_UNRESOLVED;
}

static inline bool wp_state_is_runnable(uint64_t state)
{
	return state & WP_OPEN &&
	       (state & WP_DOOMED || !(wp_state_has_edges(state) || state & WP_PROMISE));
}

static inline uint64_t wp_state_references(uint64_t state)
{
	return state % WP_UNRESOLVED / WP_REFERENCE;
}

static inline bool wp_state_change(wp_state *word, uint64_t *state, uint64_t changed)
{
	wp_assert(wp_state_references(*state) > 0);
	wp_assert(!(changed & WP_OPEN && changed & WP_DISCARDED));
	/* [state] Pairs with itself: each thread that changes the word sees the others' work. */
	return atomic_compare_exchange_weak_explicit(word, state, changed, memory_order_acq_rel,
						     memory_order_relaxed);
}

/*
 * Opens a new future, with a reference for its handle and, unless it is a promise, one for its
 * edges or its entry. `flags` are of WP_URGENT, WP_PROMISE and WP_IN_OWN_QUEUE.
 */
static inline void wp_state_open(wp_state *word, uint32_t unresolved, uint64_t flags)
{
	wp_assert(!(wp_state_read(word) & WP_OPEN));
	uint64_t references = flags & WP_PROMISE ? 1 : 2;
	/* Pairs with [state] in a thread that finds it among the group's cells. */
	atomic_store_explicit(
		word, WP_OPEN + flags + references * WP_REFERENCE + unresolved * WP_UNRESOLVED,
		memory_order_release);
}

/* What the resolver of an edge does with the future, if that becomes runnable. */
enum wp_resolution {
	WP_QUEUE_IF_READY,
	WP_RUN_IF_READY,
	WP_DOOM,   /* the prerequisite did not succeed */
	WP_DISCARD /* the same, and the resolver will discard it */
};

static inline enum wp_duty wp_state_after_edge(uint64_t *state, enum wp_resolution how)
{
	*state -= WP_UNRESOLVED;
	bool was_last = !wp_state_has_edges(*state);
	if ((*state & (WP_OPEN | WP_DOOMED)) != WP_OPEN)
		return was_last ? WP_RELEASE_IT : WP_NOTHING;
	if (how >= WP_DOOM) {
		*state += was_last ? 0 : WP_REFERENCE;
		*state += how == WP_DOOM ? WP_DOOMED : WP_DISCARDED - WP_OPEN;
		return how == WP_DOOM ? WP_QUEUE_IT : WP_DISCARD_IT;
	}
	if (!was_last)
		return WP_NOTHING;
	*state -= how == WP_RUN_IF_READY ? WP_OPEN : 0;
	return how == WP_RUN_IF_READY ? WP_RUN_IT : WP_QUEUE_IT;
}

/* Counts one edge as resolved, and stores the new state. */
static inline enum wp_duty wp_state_resolve(wp_state *word, enum wp_resolution how, uint64_t *after)
{
	struct wp_spin spin = {0};
	for (uint64_t state = wp_state_read(word);;) {
		wp_assert(wp_state_has_edges(state));
		if (wp_unlikely(state & WP_INSPECTED)) {
			wp_give_way(&spin);
			state = wp_state_read(word);
			continue;
		}
		*after = state;
		enum wp_duty duty = wp_state_after_edge(after, how);
		if (wp_state_change(word, &state, *after))
			return duty;
	}
}

/*
 * The three claims, for a caller that has a reference. None gives it another.
 *
 * The first claims a runnable future. Whether it is to run is decided in the same change, so a
 * cancel that comes too late can tell.
 */
static inline enum wp_duty wp_state_claim_runnable(wp_state *word, bool group_has_stopped)
{
	for (uint64_t state = wp_state_read(word); wp_state_is_runnable(state);) {
		bool discards = group_has_stopped || state & WP_DOOMED;
		if (wp_state_change(word, &state, state - WP_OPEN + (discards ? WP_DISCARDED : 0)))
			return discards ? WP_DISCARD_IT : WP_RUN_IT;
	}
	return WP_NOTHING;
}

/* Stores the state that it found, whether or not that was open. */
static inline bool wp_state_claim_to_discard(wp_state *word, uint64_t *before)
{
	for (*before = wp_state_read(word); *before & WP_OPEN;)
		if (wp_state_change(word, before, *before - WP_OPEN + WP_DISCARDED))
			return true;
	return false;
}

static inline bool wp_state_claim_to_complete(wp_state *word, uint64_t *before)
{
	for (*before = wp_state_read(word); *before & WP_OPEN;) {
		wp_assert(*before & WP_PROMISE);
		if (wp_state_change(word, before, *before - WP_OPEN))
			return true;
	}
	return false;
}

/* Dooms it if it is open, and stores the new state. One that was runnable has its entry already. */
static inline enum wp_duty wp_state_doom(wp_state *word, uint64_t *after)
{
	for (uint64_t state = *after = wp_state_read(word); state & WP_OPEN; *after = state) {
		wp_assert(!(state & WP_PROMISE));
		bool needs_entry = !wp_state_is_runnable(state);
		*after = (state | WP_DOOMED) + (needs_entry ? WP_REFERENCE : 0);
		if (wp_state_change(word, &state, *after))
			return needs_entry ? WP_QUEUE_IT : WP_NOTHING;
	}
	return WP_NOTHING;
}

static inline bool wp_state_will_never_run(uint64_t state)
{
	return state & (WP_DOOMED | WP_DISCARDED);
}

/*
 * Makes it urgent, unless it is that already or is not open, and then returns true. A runnable one
 * needs a second entry, among the urgent tasks, and the caller gets a reference for that.
 */
static inline bool wp_state_raise(wp_state *word, enum wp_duty *duty)
{
	for (uint64_t state = wp_state_read(word); (state & (WP_OPEN | WP_URGENT)) == WP_OPEN;) {
		*duty = wp_state_is_runnable(state) ? WP_QUEUE_IT : WP_NOTHING;
		if (wp_state_change(word, &state,
				    state + WP_URGENT + (*duty == WP_QUEUE_IT ? WP_REFERENCE : 0)))
			return true;
	}
	return false;
}

/* Sets WP_AWAITED or WP_MARKED. A later change sees it, or the caller sees that change. */
static inline void wp_state_ask_for_news(wp_state *word, uint64_t flag)
{
	/* As [state]. */
	atomic_fetch_or_explicit(word, flag, memory_order_acq_rel);
}

/* Between these two no edge is counted, so an unresolved edge's prerequisite cannot be freed. */
static inline void wp_state_begin_inspection(wp_state *word)
{
	struct wp_spin spin = {0};
	/* As [state]. */
	while (atomic_fetch_or_explicit(word, WP_INSPECTED, memory_order_acq_rel) & WP_INSPECTED)
		wp_give_way(&spin);
}

static inline void wp_state_end_inspection(wp_state *word)
{
	/* As [state]. */
	atomic_fetch_and_explicit(word, ~WP_INSPECTED, memory_order_acq_rel);
}

/* The caller keeps it from being freed meanwhile, so this need order nothing. */
static inline void wp_state_reference(wp_state *word)
{
	uint64_t before = atomic_fetch_add_explicit(word, WP_REFERENCE, memory_order_relaxed);
	wp_assert(wp_state_references(before) > 0);
	(void)before; /* only the assertion reads it */
}

/* For a cell that may be free: that is never open, and an open future always has a reference. */
static inline bool wp_state_reference_if_open(wp_state *word)
{
	for (uint64_t state = wp_state_read(word); state & WP_OPEN;)
		if (wp_state_change(word, &state, state + WP_REFERENCE))
			return true;
	return false;
}

/* Returns true if it was the last reference. The caller then frees the future. */
static inline bool wp_state_unreference(wp_state *word)
{
	/*
	 * Both pair with [state]: the last holder frees it after the others' last use. A sole
	 * holder need not count, since nobody else can reach a future that has ended.
	 */
	uint64_t state = atomic_load_explicit(word, memory_order_acquire);
	if (wp_state_references(state) > 1)
		state = atomic_fetch_sub_explicit(word, WP_REFERENCE, memory_order_acq_rel);
	wp_assert(wp_state_references(state) > (state & WP_OPEN || wp_state_has_edges(state)));
	return wp_state_references(state) == 1;
}

#endif
