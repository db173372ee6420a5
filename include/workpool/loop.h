/* Parallel loops and reductions over a range of integers. Uneven iterations balance themselves. */
#ifndef WORKPOOL_LOOP_H
#define WORKPOOL_LOOP_H

#include <workpool/fork.h>

WPOOL_BEGIN_DECLS

/* The iterations that one call of a body performs. Read-only; valid during that call. */
typedef struct wpool_span {
	int64_t begin, end;   /* begin < end, and end is left out */
	unsigned participant; /* below wpool_max_workers(); no two threads in one loop share one */
	void *partial;        /* in a reduction, the value to add these iterations to */
} wpool_span;

/* A nonzero result stops the loop: spans that have not begun are skipped. */
typedef int wpool_loop_fn(wpool_cursor *at, const wpool_span *span, void *arg);

/* Adds `from` to `into`, which holds earlier iterations. It need not be commutative. */
typedef void wpool_combine_fn(void *into, const void *from, void *arg);

/*
 * Call body on spans that together cover [begin, end) once. With a grain, each span is that many
 * iterations, but for the last. With grain 0 the library chooses. If end <= begin, nothing runs.
 *
 * A caller outside the pool takes part, and is then called a guest. At most workers - 1 others join
 * it, and it never waits for one to become free. They may leave between two spans for other tasks,
 * and come back. Any number of threads can be guests at once. With
 * no_guests it only waits. On WPOOL_STATIC each participant gets one equal block, and a loop called
 * from inside the pool runs serially. Every body runs in the caller's floating-point mode.
 *
 * Threads: any, tasks and loop bodies included.
 * Blocks:  until every span that began has ended. Meanwhile it runs only this loop's work.
 *
 * Returns 0; the first nonzero result of a body; -ECANCELED if the caller is a task of this pool
 * whose group was cancelled or failed before the end; or, with nothing run, -EINVAL or -ENOMEM. A
 * loop on another pool than the calling task's is not cancelled with that task.
 */
WPOOL_API int wpool_for(wpool *pool, int64_t begin, int64_t end, uint64_t grain,
			wpool_loop_fn *body, void *arg);

/* wpool_for() for a caller that has a cursor, on that cursor's thread. */
WPOOL_API int wpool_for_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
			   wpool_loop_fn *body, void *arg);

/*
 * wpool_for() with a result of value_size bytes. On entry *value is the identity, such as 0 for a
 * sum. Each of at most 1,024 partials starts as a copy of it, aligned to 64 bytes, and they are
 * combined from left to right. Which iterations share a partial depends on the range and the grain
 * alone, so a floating-point result repeats, on any pool.
 *
 * Threads, blocking and results are as for wpool_for(). Unless it returns 0, *value is unchanged.
 */
WPOOL_API int wpool_reduce(wpool *pool, int64_t begin, int64_t end, uint64_t grain,
			   wpool_loop_fn *body, wpool_combine_fn *combine, void *arg, void *value,
			   size_t value_size);

/* wpool_reduce() for a caller that has a cursor, on that cursor's thread. */
WPOOL_API int wpool_reduce_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
			      wpool_loop_fn *body, wpool_combine_fn *combine, void *arg,
			      void *value, size_t value_size);

/*
 * Call fn(index, participant, arg) once for each index below count. It is wpool_for() for a library
 * whose work must be complete when it returns: it is not cancelled with the calling task.
 *
 * Threads: any, tasks and other pools' threads included.
 * Blocks:  as wpool_for() does.
 *
 * It cannot fail. With a NULL pool, an inherited one or no memory, it runs serially as participant
 * 0.
 */
WPOOL_API void wpool_apply(wpool *pool, size_t count,
			   void (*fn)(size_t index, unsigned participant, void *arg), void *arg);

/*
 * wpool_apply() on at most `most` threads, so that every participant is below that. 0 sets no
 * limit. Threads and blocking are the same, and it cannot fail.
 */
WPOOL_API void wpool_apply_limited(wpool *pool, unsigned most, size_t count,
				   void (*fn)(size_t index, unsigned participant, void *arg),
				   void *arg);

WPOOL_END_DECLS

#ifdef WPOOL_CHECK
#define wpool_for_at(at, ...) wpool_for_at(WPOOL_CURSOR_(NEXT_CURSOR, at), __VA_ARGS__)
#define wpool_reduce_at(at, ...) wpool_reduce_at(WPOOL_CURSOR_(NEXT_CURSOR, at), __VA_ARGS__)
#endif

#endif
