/*
 * A fork stack: one thread's live forks, each at a *cursor*, with the oldest at depth 0.
 *
 *	[0, oldest)      taken by thieves
 *	[oldest, split)  shared: a thief may take them, and the owner joins them under the lock
 *	[split, top)     private: forked and joined inline, with no fence and no lock
 *
 * A cursor is live while its fn is set, so the top is stored nowhere. Each inline fork reads the
 * stack's split request. While that is set, the fork takes the slow path, which shares it and all
 * older ones. A thief that finds only private forks sets the request. If the owner does not answer,
 * the thief forces the split itself, and pays for a process-wide barrier.
 *
 * Cursors come in segments that double in size. The last cursor of each points to a request that is
 * always set, so that the slow path can step to the next segment. So does the sentinel, which
 * stands for all cursors when memory has run out.
 */
#ifndef WP_DEQUE_FORK_STACK_H
#define WP_DEQUE_FORK_STACK_H

#include "os/fp_mode.h"
#include "os/lock.h"
#include "os/memory.h"

#include <workpool/fork.h>
#include <workpool/group.h>

#ifndef WP_FIRST_FORK_CURSORS
#define WP_FIRST_FORK_CURSORS 128U
#endif
#define WP_FORK_SEGMENTS 24

/* A cursor's state. The inline join relies on PRIVATE being 0. */
enum {
	WP_FORK_PRIVATE,
	WP_FORK_BEING_FORCED,
	WP_FORK_SHARED,
	WP_FORK_DONE,
	WP_FORK_TAKEN /* or more: see wp_fork_taken_by() */
};

/* A split request. Only the owner clears it or makes it EAGER. */
enum {
	WP_REQUEST_CLEAR, /* new forks stay private */
	WP_REQUEST_ASKED, /* another thread has set it, and the owner may not have seen that yet */
	WP_REQUEST_EAGER  /* the owner has shared all its forks, and will share each new one */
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

/*
 * A frame says on whose behalf the forks from depth `base` on are made. A thread enters one when it
 * starts on a stolen fork, a loop, or a task that it runs while it waits. The frame lives on that
 * thread's C stack. Following `parent` leads through every frame that waits for this one, on
 * whichever thread, so all of those stay alive for as long as this one does.
 */
struct wp_frame {
	alignas(WP_CACHE_LINE) wpool_group *group; /* whose cancel applies here, or NULL */
	wp_fp_mode fp_mode;                        /* that of the loop's caller, or 0 */
	struct wp_frame *parent;
	struct wp_frame *outer;       /* the frame below it on the same stack */
	const wpool_cursor *stolen;   /* the cursor of the fork that it runs, or NULL */
	struct wp_fork_stack *joiner; /* where that cursor is */
	uint32_t base, level;         /* `level` counts its parents */
};

struct wp_fork_stack {
	alignas(WP_CACHE_LINE) struct wp_split_request request;
	struct wp_split_request always_set;
	_Atomic int64_t asked_at;
	const struct wp_memory *memory; /* NULL: it has no cursors, and shares nothing */

	alignas(WP_CACHE_LINE) struct wp_lock lock;
	_Atomic uint32_t oldest, split, capacity;
	bool forcing; /* a thief is between the two halves of wp_forks_force() */
	_Atomic bool was_forced;
	_Atomic(struct wp_frame *) frame;
	wpool_cursor *segments[WP_FORK_SEGMENTS];
	wpool_cursor sentinel;
	struct wp_frame bottom;
};

/* A fork in a thief's hands, and the frame in which to run it. */
struct wp_stolen_fork {
	struct wp_frame frame;
	wpool_fork_fn *fn;
	uintptr_t arg;
	wpool_cursor *cursor;
};

/* Who steals. A thread that waits in a join may take only descendants of the fork it waits for. */
struct wp_thief {
	uint32_t mark;               /* from wp_fork_taken_by() */
	const wpool_cursor *awaited; /* or NULL */
	uint32_t level;              /* of the frame that made that fork */
};

/* A taken cursor's state names the thief, and roughly where on the thief's stack its forks begin.
 */
enum {
	WP_BASE_BITS = 12,
	WP_MOST_THIEVES = (1 << (32 - WP_BASE_BITS)) - 1
};

static inline uint32_t wp_fork_taken_by(unsigned thief, uint32_t base)
{
	uint32_t deepest = (1 << WP_BASE_BITS) - 1;
	return WP_FORK_TAKEN + (thief << WP_BASE_BITS) + (base < deepest ? base : deepest);
}

static inline unsigned wp_fork_thief(uint32_t state)
{
	return (state - WP_FORK_TAKEN) >> WP_BASE_BITS;
}

static inline uint32_t wp_fork_thiefs_base(uint32_t state)
{
	return (state - WP_FORK_TAKEN) % (1 << WP_BASE_BITS);
}

void wp_forks_init(struct wp_fork_stack *stack, const struct wp_memory *memory, uint32_t request);
void wp_forks_destroy(struct wp_fork_stack *stack);

static inline struct wp_fork_stack *wp_forks_of(const wpool_cursor *at)
{
	return wp_container_of(at->trap, const struct wp_split_request, word)->stack;
}

/* The owner's calls. */

/* The number of live forks. */
uint32_t wp_forks_depth(struct wp_fork_stack *stack);

/* The cursor at a depth up to that number, and the one after `at`. The sentinel, without memory. */
wpool_cursor *wp_forks_cursor(struct wp_fork_stack *stack, uint32_t depth);
wpool_cursor *wp_forks_above(struct wp_fork_stack *stack, wpool_cursor *at);

static inline wpool_cursor *wp_forks_top(struct wp_fork_stack *stack)
{
	return wp_forks_cursor(stack, wp_forks_depth(stack));
}

static inline struct wp_frame *wp_forks_frame(struct wp_fork_stack *stack)
{
	/* Relaxed: only the owner changes it. */
	return atomic_load_explicit(&stack->frame, memory_order_relaxed);
}

/* Sets the frame's `outer` and `base`, and returns the first free cursor. */
wpool_cursor *wp_forks_enter(struct wp_fork_stack *stack, struct wp_frame *frame);
void wp_forks_leave(struct wp_fork_stack *stack);

/* Shares the forks up to `at`, the newest. The caller then fences and wakes. */
void wp_forks_share(struct wp_fork_stack *stack, wpool_cursor *at);

/* Relaxed: it is followed by a fence, or by step D2 of sleep/sleep.h. */
static inline void wp_forks_set_request(struct wp_fork_stack *stack, uint32_t request)
{
	__atomic_store_n(&stack->request.word, request, __ATOMIC_RELAXED);
}

/* Ends a join whose cursor is not private. False if a thief has it: wait, then wp_forks_drop(). */
bool wp_forks_withdraw(struct wp_fork_stack *stack, wpool_cursor *at);
void wp_forks_drop(struct wp_fork_stack *stack, wpool_cursor *at);

/* Whether there is more than the first segment. Trimming, with no fork live, frees the rest. */
bool wp_forks_are_oversized(struct wp_fork_stack *stack);
void wp_forks_trim(struct wp_fork_stack *stack);

/* Any thread's calls. */

static inline uint32_t wp_fork_state(const wpool_cursor *cursor)
{
	/* Pairs with the release in wp_fork_finish(): DONE comes with all that the fork wrote. */
	return __atomic_load_n(&cursor->state, __ATOMIC_ACQUIRE);
}

/* Relaxed: whoever relies on the value has fenced. */
static inline uint32_t wp_forks_request(const struct wp_fork_stack *stack)
{
	return __atomic_load_n(&stack->request.word, __ATOMIC_RELAXED);
}

/* The state of the oldest untaken fork. One that its owner is about to share counts as none. */
enum wp_forks_seen wp_forks_peek(struct wp_fork_stack *stack);

/* Sets the split request, unless it is set. Returns for how long it has been asked. */
int64_t wp_forks_ask(struct wp_fork_stack *stack, int64_t now);

/* Shares the private forks without the owner's help. Returns false if the barrier failed. */
bool wp_forks_force(struct wp_fork_stack *stack);

/* Whether the owner is running a descendant of the fork that this thief waits for. */
bool wp_forks_are_needed(struct wp_fork_stack *stack, const struct wp_thief *thief);

/* A hint: the state of a random fork, at `base` or deeper, that a thief is running. Or 0. */
uint32_t wp_forks_pick_taken(struct wp_fork_stack *stack, uint32_t base, uint64_t *random);

/*
 * Takes the oldest shared fork, if there is one and this thief may have it. It gives up if the lock
 * is held, since thieves that queue for it would keep the owner from making more.
 */
bool wp_forks_take(struct wp_fork_stack *stack, const struct wp_thief *thief,
		   struct wp_stolen_fork *fork);

/* Fills in a stolen fork from its cursor, which `stack`'s owner made in the frame `parent`. */
void wp_fork_read(struct wp_stolen_fork *fork, wpool_cursor *cursor, struct wp_fork_stack *stack,
		  struct wp_frame *parent);

/* Hands the result back. The cursor is the owner's again at once. */
void wp_fork_finish(wpool_cursor *cursor, uintptr_t result);

#endif
