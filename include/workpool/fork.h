/*
 * Fork and join, for recursion at the cost of a function call.
 *
 *	static inline uintptr_t fib(wpool_cursor *at, uintptr_t n)
 *	{
 *		if (n < 2)
 *			return n;
 *		uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
 *		if (!wpool_join(at, &a))
 *			a = fib(at, n - 1);
 *		return a + b;
 *	}
 *
 * A function joins all its forks, newest first, before it returns. Forks are never discarded.
 */
#ifndef WORKPOOL_FORK_H
#define WORKPOOL_FORK_H

#include <workpool/base.h>

WPOOL_BEGIN_DECLS

/* The place of the next fork. It is valid only on the thread that received it. */
typedef struct wpool_cursor wpool_cursor;

typedef uintptr_t wpool_fork_fn(wpool_cursor *at, uintptr_t arg);

/* Private: shown only so that the two calls below can be inline. */
struct wpool_cursor {
	wpool_fork_fn *fn;
	uintptr_t arg;
	const uint32_t *trap;
	uint32_t state;
	uint32_t depth;
};

/* Private: the slow halves of those calls. */
WPOOL_API wpool_cursor *wpool_fork_slow(wpool_cursor *at);
WPOOL_API bool wpool_join_slow(wpool_cursor *at);

/*
 * Run fn(cursor, arg) on the pool, and store its result in *result unless that is NULL.
 *
 * Threads: any outside the pool.
 * Blocks:  until fn has returned.
 *
 * Returns 0; -EDEADLK to a task of the same pool, which has wpool_call(); -EINVAL; or -ENOMEM.
 */
WPOOL_API int wpool_run(wpool *pool, wpool_fork_fn *fn, uintptr_t arg, uintptr_t *result);

/*
 * Call fn(cursor, arg) from a task, and return its result. Forks that are live stay untouched.
 *
 * Threads: the task's thread.
 * Blocks:  only as fn does. Never fails.
 */
WPOOL_API uintptr_t wpool_call(wpool_context *context, wpool_fork_fn *fn, uintptr_t arg);

/*
 * Offer fn(cursor, arg) to idle workers. Returns the cursor to use until wpool_join(at).
 *
 * Threads:   the cursor's thread.
 * Ownership: what arg points to must stay valid until the join.
 * Blocks:    briefly on a lock, when another worker wants work.
 *
 * It cannot fail: without memory the fork is not offered, and its join returns false.
 */
static inline wpool_cursor *wpool_fork(wpool_cursor *at, wpool_fork_fn *fn, uintptr_t arg)
{
	at->arg = arg;
	/* [offer] Pairs with the acquire of a thief that pins the slot: it then sees arg. */
	__atomic_store_n(&at->fn, fn, __ATOMIC_RELEASE);
	/* [trap] Pairs with a sleeper's process-wide barrier: it sees fn, or we see its trap. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(at->trap, __ATOMIC_RELAXED) != 0, 0))
		return wpool_fork_slow(at);
	return at + 1;
}

/*
 * End the fork made at this cursor. Returns true, with its result in *result, if another worker
 * ran it. Returns false if nobody took it: the caller then makes the call itself.
 *
 * Threads: the cursor's thread.
 * Blocks:  until a taken fork has returned. Meanwhile it runs only that fork's descendants.
 */
static inline bool wpool_join(wpool_cursor *at, uintptr_t *result)
{
	__atomic_store_n(&at->fn, (wpool_fork_fn *)0, __ATOMIC_RELAXED);
	/* [withdraw] Pairs with a thief's process-wide barrier: it sees no fn, or we its mark. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(&at->state, __ATOMIC_RELAXED) == 0, 1) ||
	    !wpool_join_slow(at))
		return false;
	*result = at->arg;
	return true;
}

/* As wpool_worker_index(), but -1 for a guest. The cursor's thread; never blocks or fails. */
WPOOL_API int wpool_worker_index_at(const wpool_cursor *at);

/* As wpool_worker_data(), but NULL for a guest. The cursor's thread; never blocks or fails. */
WPOOL_API void *wpool_worker_data_at(const wpool_cursor *at);

/* As wpool_cancelled(), for the group that this work came from; false if it came from none. */
WPOOL_API bool wpool_cancelled_at(const wpool_cursor *at);

WPOOL_END_DECLS

#endif
