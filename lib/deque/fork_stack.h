/*
 * A fork stack: one thread's live forks, a slot for each, oldest at depth 0.
 *
 *	[0, oldest)      taken by thieves
 *	[oldest, split)  shared: a thief may take them, and the owner joins them under the lock
 *	[split, top)     private: forked and joined inline, with no fence and no lock
 *
 * A slot is live while its fn is set, so the top is stored nowhere. A thief that finds only private
 * forks springs the trap, and the owner's next fork shares them all. If the owner does not answer,
 * the thief moves the split itself, and pays for a process-wide barrier.
 *
 * Slots come in segments that double in size. The last slot of each, and the sentinel that stands
 * for all slots when memory has run out, point to a trap that is always sprung.
 */
#ifndef WP_DEQUE_FORK_STACK_H
#define WP_DEQUE_FORK_STACK_H

#include "os/lock.h"
#include "os/memory.h"

#include <workpool/fork.h>

#ifndef WP_FIRST_FORK_SLOTS
#define WP_FIRST_FORK_SLOTS 128U
#endif
#define WP_FORK_SEGMENTS 24

/* A slot's state. The inline join relies on PRIVATE being 0. */
enum {
	WP_FORK_PRIVATE,
	WP_FORK_SHARED,
	WP_FORK_DONE,
	WP_FORK_TAKEN_BY /* + the thief's id */
};

/* A trap's word. WATCHED is a sleeper's: a barrier and a look at the private slots follow it. */
enum {
	WP_REQUEST_CLEAR,
	WP_REQUEST_ASKED,
	WP_REQUEST_WATCHED
};

enum wp_forks_seen {
	WP_NO_FORKS,
	WP_PRIVATE_FORKS,
	WP_SHARED_FORKS
};

struct wp_split_request {
	uint32_t word;
	struct wp_fork_stack *stack;
};

struct wp_fork_stack {
	alignas(WP_CACHE_LINE) struct wp_split_request request;
	struct wp_split_request edge;
	bool fenced; /* there is no process-wide barrier: the trap stays sprung, so all is shared */
	const struct wp_memory *memory;

	alignas(WP_CACHE_LINE) struct wp_lock lock;
	_Atomic uint32_t oldest, split, capacity;
	void *scope; /* passes to a thief; the owner sets it while it has no forks */
	wpool_cursor *segments[WP_FORK_SEGMENTS];
	wpool_cursor sentinel;
};

/* A fork in a thief's hands. */
struct wp_taken_fork {
	wpool_fork_fn *fn;
	uintptr_t arg;
	wpool_cursor *slot;
	void *scope;
};

void wp_forks_init(struct wp_fork_stack *stack, const struct wp_memory *memory, bool fenced);
void wp_forks_destroy(struct wp_fork_stack *stack);

static inline struct wp_fork_stack *wp_forks_of(const wpool_cursor *at)
{
	return wp_container_of(at->trap, const struct wp_split_request, word)->stack;
}

/* The owner's calls. */

/* The first free slot, and the slot after `at`. Either is the sentinel if there is no memory. */
wpool_cursor *wp_forks_top(struct wp_fork_stack *stack);
wpool_cursor *wp_forks_above(struct wp_fork_stack *stack, wpool_cursor *at);

/* Shares the forks up to `at`, the newest, and clears the trap. The caller fences and wakes. */
void wp_forks_share(struct wp_fork_stack *stack, wpool_cursor *at);

/* Ends a join whose slot is marked. False if a thief has it: await it, then wp_forks_drop(). */
bool wp_forks_withdraw(struct wp_fork_stack *stack, wpool_cursor *at);
void wp_forks_drop(struct wp_fork_stack *stack, wpool_cursor *at);

/* Whether there is more than the first segment; trimming, with no fork live, frees the rest. */
bool wp_forks_are_oversized(struct wp_fork_stack *stack);
void wp_forks_trim(struct wp_fork_stack *stack);

/* Any thread's calls. */

static inline uint32_t wp_fork_state(const wpool_cursor *slot)
{
	/* Pairs with the release in wp_fork_finish(): DONE comes with all that the fork wrote. */
	return __atomic_load_n(&slot->state, __ATOMIC_ACQUIRE);
}

/* Relaxed: whoever relies on the value has fenced. */
static inline uint32_t wp_forks_request(const struct wp_fork_stack *stack)
{
	return __atomic_load_n(&stack->request.word, __ATOMIC_RELAXED);
}

enum wp_forks_seen wp_forks_peek(struct wp_fork_stack *stack);
void wp_forks_ask(struct wp_fork_stack *stack);
void wp_forks_watch(struct wp_fork_stack *stack);

/* Shares the private forks without the owner's help. */
void wp_forks_force(struct wp_fork_stack *stack);

/*
 * Takes the oldest shared fork. A thief that waits in a join passes the slot that it waits for, and
 * gets nothing once that is done: what the stack holds then is unrelated work.
 */
bool wp_forks_take(struct wp_fork_stack *stack, unsigned thief, const wpool_cursor *awaited,
		   struct wp_taken_fork *fork);

/* Hands the result back. The slot is the owner's again at once. */
void wp_fork_finish(const struct wp_taken_fork *fork, uintptr_t result);

#endif
