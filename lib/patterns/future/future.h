/*
 * The inside of a future.
 *
 * An *edge* leads from a prerequisite to a future that comes after it. It lives in that successor,
 * and is linked into the prerequisite's list. When a future ends it *resolves* each edge in its
 * list, and a successor whose last edge is resolved is queued. state.h has the rest of its life.
 */
#ifndef WP_PATTERNS_FUTURE_FUTURE_H
#define WP_PATTERNS_FUTURE_FUTURE_H

#include "patterns/future/state.h"
#include "pool/pool.h"

#include <workpool/future.h>

/* Their count must fit the state word, and their size a size_t. */
#define WP_MOST_EDGES (SIZE_MAX > UINT32_MAX ? UINT32_MAX - 1 : SIZE_MAX / sizeof(struct wp_edge))

/* For a trace: where and when a future ended; 0 if it was not traced. See traced.c. */
typedef uint64_t wp_trail;

struct wp_edge {
	_Atomic(wpool_future *) prerequisite; /* NULL once it is resolved */
	union {
		struct {
			struct wp_edge *next;
			wpool_future *successor;
		};
		wp_trail trail; /* the prerequisite's, once it is resolved */
	};
};

enum {
	WP_INLINE_EDGES = 2
};

struct wpool_future {
	struct wp_cell cell; /* its `next` is for whoever has claimed it */
	wp_state state;
	struct wp_lock lock; /* for its successors, its marks and `deaths_before_pruning` */
	int status;
	_Atomic(struct wp_edge *) successors; /* WP_ENDED once it has ended */
	wpool_group *group;
	union {
		struct {
			wpool_task_fn *fn;
			void *arg;
		};
		wp_trail trail; /* once it has ended */
	};
	struct wp_mark *marks;
	uint32_t edge_count, deaths_before_pruning;
	union {
		struct wp_edge few[WP_INLINE_EDGES];
		struct wp_edge *many;
		struct wp_link in_open_promises;
	};
};

_Static_assert(sizeof(wpool_future) <= WP_CELL_SIZE, "a future must fit its cell");

#define WP_ENDED ((struct wp_edge *)1)

static inline struct wp_edge *wp_future_edges(wpool_future *future)
{
	return future->edge_count > WP_INLINE_EDGES ? future->many : future->few;
}

static inline uint64_t wp_future_state(const wpool_future *future)
{
	return wp_state_read(&future->state);
}

static inline void wp_future_reference(wpool_future *future)
{
	wp_state_reference(&future->state);
}

static inline bool wp_future_has_ended(wpool_future *future)
{
	/* Pairs with [end]: the result, and all that the task wrote, come with it. */
	if (atomic_load_explicit(&future->successors, memory_order_acquire) != WP_ENDED)
		return false;
	wp_tsan_acquire(&future->successors);
	return true;
}

/* In all of these, `worker` is the calling thread's worker in the future's pool, or NULL. */

static inline struct wp_worker *wp_worker_in(const wpool *pool)
{
	return wp_worker_of_runner(wp_runner_in(pool));
}

/* cells.c */

/* The state is not open, and the rest is uninitialised. NULL without memory. */
wpool_future *wp_future_allocate_slowly(wpool_group *group, struct wp_worker *worker);

static inline wpool_future *wp_future_allocate(wpool_group *group, struct wp_worker *worker)
{
	struct wp_cell *cell =
		worker && worker->present.group == group ? worker->present.free_cells : NULL;
	if (!cell)
		return wp_future_allocate_slowly(group, worker);
	worker->present.free_cells = cell->next;
	worker->present.free_cell_count--;
	return (wpool_future *)cell;
}

/* For more edges than fit in the future. False without memory. */
bool wp_future_allocate_edges(wpool_future *future, struct wp_worker *worker, size_t count);
void wp_future_free(wpool_future *future, struct wp_worker *worker);

static inline void wp_future_unreference(wpool_future *future, struct wp_worker *worker)
{
	wp_tsan_release(future);
	if (wp_state_unreference(&future->state))
		wp_future_free(future, worker);
}

/* The group's next open future after `after`, with a new reference; or NULL. Releases `after`. */
wpool_future *wp_future_next_open(wpool_group *group, wpool_future *after,
				  struct wp_worker *worker);

/* create.c */

/* The first step of making a future or a promise, which counts it as pending. Returns its error. */
int wp_future_begin(wpool_future **future, wpool_group *group, struct wp_worker *worker);

/* edges.c. The caller has a reference to the future. */

/* The edge's prerequisite, with a new reference; or NULL if the edge is resolved. */
wpool_future *wp_future_follow(wpool_future *future, uint32_t edge);

/* For a discarded future: has its edges taken out of the lists of prerequisites that stay open. */
void wp_future_drop_edges(wpool_future *future, struct wp_worker *worker);

/* For an urgent future: makes all that it needs urgent too. */
void wp_future_raise_prerequisites(wpool_future *future, struct wp_worker *worker);

/* queued.c */

/* Does WP_QUEUE_IT for a future in that state. False, with the reference kept, without memory. */
bool wp_future_queue(wpool_future *future, struct wp_worker *worker, uint64_t state);

/* For a thread that has claimed a runnable future by other means than its entry. */
void wp_future_note_dead_entry(wpool_future *future, struct wp_worker *worker);

/* If the task is a dead entry, gives up its reference and returns true. */
bool wp_entry_end_if_dead(const struct wp_task *task);

/* run.c */

/* The task of an entry. */
int wp_future_run_entry(wpool_context *context, void *arg);

/* For a waiter: runs or discards a runnable future. False if another thread was quicker. */
bool wp_future_run_in_wait(wpool_future *future, struct wp_worker *worker);

/* Whether the future is running further down this thread's stack, or any that `test` accepts. */
bool wp_future_runs_below(const wpool_future *future,
			  bool (*test)(wpool_future *running, void *arg), void *arg);

/* end.c */

/* What the end of one future leads to. */
struct wp_aftermath {
	struct wp_worker *worker;
	bool between_tasks;     /* the worker has just run it, and holds its group's credits */
	bool defers_discards;   /* see wp_discards_are_deferred() */
	bool may_go_on;         /* to a successor, if the worker's turns allow */
	wpool_future *next;     /* that successor, claimed */
	struct wp_cell *doomed; /* futures that this thread has claimed, to discard them */
};

static inline struct wp_aftermath wp_aftermath_on(struct wp_worker *worker)
{
	return (struct wp_aftermath){.worker = worker,
				     .defers_discards = wp_discards_are_deferred()};
}

/* For a future that the caller has claimed, and has a reference to. Its group may be gone after. */
void wp_future_end(wpool_future *future, int status, struct wp_aftermath *aftermath);
void wp_future_discard(wpool_future *future, struct wp_aftermath *aftermath);

/* Resolves an edge that is in no list, whose prerequisite has ended. */
void wp_future_resolve(struct wp_edge *edge, const wpool_future *ended,
		       struct wp_aftermath *aftermath);

/* Discards the futures in `doomed`. Call it after any of the three functions above. */
void wp_discard_doomed(struct wp_aftermath *aftermath);

/* wpool_future_cancel(), for a caller that has a reference besides the handle's. */
bool wp_future_cancel(wpool_future *future, struct wp_worker *worker);

/* promise.c */

void wp_promise_unlist(wpool_future *promise);

/* For wpool_destroy(): cancels the promises that are open now. Returns whether there was any. */
bool wp_promises_cancel_all(wpool *pool);

/* Whether every worker is parked, and no promise is left that could give one work. */
bool wp_pool_is_drained(wpool *pool);

/* traced.c, for use while a trace is on */

/* Before a future is opened; when a future with a trail resolves an edge; before a promise ends. */
void wp_future_trace_making(wpool_future *future, wpool_future *const *after);
void wp_future_trace_edge(const wpool_future *ended, wpool_future *successor);
void wp_promise_trace_end(wpool_future *promise);

/* wp_worker_call() for the future's task. It leaves the trail. */
int wp_future_call_traced(wpool_future *future, struct wp_worker *worker);

/* Returns wait(future, timeout). If that is 0, the caller's path follows the future. */
int wp_future_wait_traced(wpool_future *future, int64_t timeout,
			  int (*wait)(wpool_future *future, int64_t timeout));

/* waiter.c */

/* A wait's `announce`: from now on the future's end wakes its key. */
void wp_future_announce_sleeper(void *future, bool sleeps);

/*
 * A worker's wait for a future or, if that is NULL, for a joinable group. It runs what that needs.
 * Returns 0, -ETIMEDOUT or -EDEADLK.
 */
int wp_wait_as_worker(struct wp_worker *worker, wpool_future *future, wpool_group *group,
		      int64_t deadline);

#endif
