/*
 * Fork and join, for recursion at the cost of a function call.
 *
 *	static WPOOL_RECURSIVE uintptr_t split(wpool_cursor *at, uintptr_t n);
 *
 *	static inline uintptr_t fib(wpool_cursor *at, uintptr_t n)
 *	{
 *		return n < 2 ? n : split(at, n);
 *	}
 *
 *	static uintptr_t split(wpool_cursor *at, uintptr_t n)
 *	{
 *		uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
 *		if (!wpool_join(at, &a))
 *			a = fib(at, n - 1);
 *		return a + b;
 *	}
 *
 * A function joins all its forks, newest first, before it returns. Forks are never discarded.
 * Build with -DWPOOL_CHECK to catch a stale cursor or a forgotten join. In C++, an exception must
 * not pass a fork that is live; one that reaches wpool_fork_each() ends the program.
 */
#ifndef WORKPOOL_FORK_H
#define WORKPOOL_FORK_H

#include <workpool/check.h>

WPOOL_BEGIN_DECLS

typedef uintptr_t wpool_fork_fn(wpool_cursor *at, uintptr_t arg);

/*
 * For the recursive case of a forked function whose base case is tested inline, as above. gcc is
 * fastest if it may inline the recursion into itself, and clang if it inlines only the test.
 */
#define WPOOL_RECURSIVE WPOOL_RECURSIVE_

#ifdef __clang__
#define WPOOL_RECURSIVE_ __attribute__((noinline))
#define WPOOL_UNROLL_
#else
#define WPOOL_RECURSIVE_ inline
#define WPOOL_UNROLL_ _Pragma("GCC unroll 16") /* clang gains nothing by it */
#endif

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
 * Call fn(cursor, arg) from anywhere, and return its result. The caller runs it, as a guest if it
 * is outside the pool, and idle workers take its forks. It is not cancelled with the calling task.
 *
 * Threads: any, tasks and other pools' threads included.
 * Blocks:  only as fn does; or, outside a pool with no_guests, until a worker has run it.
 *
 * It cannot fail. With a NULL pool, an inherited one or no memory, no fork is offered.
 */
WPOOL_API uintptr_t wpool_invoke(wpool *pool, wpool_fork_fn *fn, uintptr_t arg);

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
	/* [fork] Pairs with the acquire of the thread that steals the fork: it sees arg. */
	__atomic_store_n(&at->fn, fn, __ATOMIC_RELEASE);
	/* Pairs with an idle worker's process-wide barrier: it sees fn, or we see it ask. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(at->trap, __ATOMIC_RELAXED) != 0, 0))
		return wpool_fork_slow(at);
	return at + 1;
}

/*
 * End the fork made at this cursor. Returns true if another thread ran it, and stores its result in
 * *result unless that is NULL. Returns false if nobody took it: the caller then makes the call.
 * While a trace is on, the join may make that call itself, and return true.
 *
 * Threads: the cursor's thread.
 * Blocks:  until a taken fork has returned. Meanwhile it runs only that fork's descendants.
 */
static inline bool wpool_join(wpool_cursor *at, uintptr_t *result)
{
	__atomic_store_n(&at->fn, (wpool_fork_fn *)0, __ATOMIC_RELAXED);
	/* [withdraw] Pairs with the barrier before a steal: that sees no fn, or we see a state. */
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(&at->state, __ATOMIC_RELAXED) == 0, 1) ||
	    !wpool_join_slow(at))
		return false;
	if (result)
		*result = at->arg;
	return true;
}

/* Private: the parts of wpool_fork_each(). It forks a few elements one by one, and halves more. */
#define WPOOL_FEW_ 16
struct wpool_each {
	wpool_fork_fn *fn;
	uintptr_t first;
	size_t size, count;
};

/* Private. */
static inline uintptr_t wpool_call_element(wpool_cursor *at, wpool_fork_fn *fn, uintptr_t element)
{
	uintptr_t result = fn(at, element);
#ifdef WPOOL_CHECK
	(void)WPOOL_CURSOR_(RETURN, at);
#endif
	return result;
}

/* Private. Inlined into fn, it would make fn's leaves save registers that only it needs. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
static inline __attribute__((noinline)) uintptr_t wpool_fork_few(wpool_cursor *at,
								 wpool_fork_fn *fn, uintptr_t first,
								 size_t size,
								 size_t count) WPOOL_NOEXCEPT_
{
	wpool_cursor *forks[WPOOL_FEW_];
	WPOOL_UNROLL_
	for (size_t i = count - 1; i > 0; i--) {
		forks[i] = at;
		at = wpool_fork(at, fn, first + i * size);
	}
	uintptr_t result, sum = wpool_call_element(at, fn, first);
	WPOOL_UNROLL_
	for (size_t i = 1; i < count; i++)
		sum += wpool_join(forks[i], &result)
			       ? result
			       : wpool_call_element(forks[i], fn, first + i * size);
	return sum;
}
#pragma GCC diagnostic pop

/* Private. */
static inline uintptr_t wpool_fork_halves(wpool_cursor *at, uintptr_t arg)
{
	const struct wpool_each *all = (const struct wpool_each *)arg;
	if (all->count <= WPOOL_FEW_)
		return wpool_fork_few(at, all->fn, all->first, all->size, all->count);
	size_t half = all->count / 2;
	struct wpool_each low = {all->fn, all->first, all->size, half};
	struct wpool_each high = {all->fn, all->first + half * all->size, all->size,
				  all->count - half};
	uintptr_t rest, sum = wpool_fork_halves(wpool_fork(at, wpool_fork_halves, (uintptr_t)&high),
						(uintptr_t)&low);
	return sum + (wpool_join(at, &rest) ? rest : wpool_fork_halves(at, (uintptr_t)&high));
}

/*
 * Fork fn on the address of each of `count` elements of `size` bytes, and join them all. Returns
 * the sum of the results. Threads and blocking are as for the two calls above. It cannot fail.
 */
static inline uintptr_t wpool_fork_each(wpool_cursor *at, wpool_fork_fn *fn, const void *array,
					size_t size, size_t count)
{
	if (count <= WPOOL_FEW_)
		return count > 0 ? wpool_fork_few(at, fn, (uintptr_t)array, size, count) : 0;
	struct wpool_each all = {fn, (uintptr_t)array, size, count};
	return wpool_fork_halves(at, (uintptr_t)&all);
}

/* The cursor's pool, as given to the call that made it. The cursor's thread; never blocks or fails.
 */
WPOOL_API wpool *wpool_pool_at(const wpool_cursor *at);

/*
 * As wpool_worker_index(), but -1 for a guest: an outside thread that takes part in its own loop,
 * pipeline or invoke. The cursor's thread; never blocks or fails.
 */
WPOOL_API int wpool_worker_index_at(const wpool_cursor *at);

/* As wpool_worker_data(), but NULL for a guest. The cursor's thread; never blocks or fails. */
WPOOL_API void *wpool_worker_data_at(const wpool_cursor *at);

/* As wpool_cancelled(), for the group that this work came from; false if it came from none. */
WPOOL_API bool wpool_cancelled_at(const wpool_cursor *at);

WPOOL_END_DECLS

#ifdef WPOOL_CHECK
#define wpool_call(context, ...) wpool_call(WPOOL_CONTEXT_(context), __VA_ARGS__)
#define wpool_fork(at, ...) wpool_fork(WPOOL_CURSOR_(FORK, at), __VA_ARGS__)
#define wpool_join(at, ...) wpool_join(WPOOL_CURSOR_(JOIN, at), __VA_ARGS__)
#define wpool_fork_each(at, ...) wpool_fork_each(WPOOL_CURSOR_(NEXT_CURSOR, at), __VA_ARGS__)
#define wpool_pool_at(at) wpool_pool_at(WPOOL_CURSOR_(CURSOR, at))
#define wpool_worker_index_at(at) wpool_worker_index_at(WPOOL_CURSOR_(CURSOR, at))
#define wpool_worker_data_at(at) wpool_worker_data_at(WPOOL_CURSOR_(CURSOR, at))
#define wpool_cancelled_at(at) wpool_cancelled_at(WPOOL_CURSOR_(CURSOR, at))
#endif

#endif
