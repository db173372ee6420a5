/* Pools: a set of worker threads, and the links along which tasks move between them. */
#ifndef WORKPOOL_POOL_H
#define WORKPOOL_POOL_H

#include <workpool/check.h>

WPOOL_BEGIN_DECLS

#define WPOOL_MAX_WORKERS 1024
#define WPOOL_MAX_STATIC_WORKERS 65536

typedef enum wpool_topology {
	WPOOL_DISTRIBUTED, /* a deque a worker; idle workers poll the others and steal */
	WPOOL_CENTRAL,     /* one master's queue, served oldest first */
	WPOOL_TREE,        /* a root master above sub-masters, which refill in batches */
	WPOOL_LINE,        /* tasks shift from a master down a line of one-task buffers */
	WPOOL_STATIC,      /* tasks are dealt to the workers in turn, and never move */
} wpool_topology;

typedef enum wpool_polling {
	WPOOL_POLL_RANDOM,
	WPOOL_POLL_ROUND_ROBIN,
} wpool_polling;

/*
 * Zero selects each default. The hooks and the allocator run while the pool is starting, stopping
 * or holding a lock, so they must not use that pool, its groups or its futures.
 */
typedef struct wpool_options {
	size_t size;
	unsigned workers;     /* 0: wpool_usable_cpus(), but at most max_workers */
	unsigned max_workers; /* the most that wpool_resize() may ask for; 0: workers */
	wpool_topology topology;
	wpool_polling polling; /* how an idle worker chooses another to steal from */
	unsigned fanout;       /* tree: children of a master, 2 or more (4); line: successors (1) */
	bool pin_workers;      /* bind worker i to the i-th CPU that the creator may use */
	bool no_guests;        /* an outside thread that calls a loop does not take part in it */
	size_t stack_size;     /* bytes of stack that a task can use; 0: 8 MiB */
	const char *name;      /* threads are called NAME-INDEX; copied; NULL: "wpool" */

	/*
	 * Run on each worker's thread, before its first task and after its last. What on_start
	 * stores in *worker_data, tasks get from wpool_worker_data(). If it returns nonzero, so
	 * does the wpool_create() or wpool_resize() that began the thread, and on_stop is skipped
	 * for it.
	 */
	int (*on_start)(unsigned worker, void **worker_data, void *hook_arg);
	void (*on_stop)(unsigned worker, void *worker_data, void *hook_arg);
	void *hook_arg;

	/*
	 * Both or neither. Any thread may call them, at the same time. The alignment is a power of
	 * two, at most 128, that divides the size. allocate may return NULL.
	 */
	void *(*allocate)(size_t size, size_t alignment, void *allocator_arg);
	void (*release)(void *block, size_t size, void *allocator_arg);
	void *allocator_arg;

	/*
	 * Threads that may stand in for workers that are blocked; see wpool_blocking_begin(). They
	 * start on demand, run the hooks, and have the indices from max_workers on. One whose start
	 * hook fails is tried again when a worker next blocks. 0: none.
	 */
	unsigned spare_workers;
	unsigned reserved; /* must be 0 */
} wpool_options;

#define WPOOL_OPTIONS_INIT WPOOL_SIZED(wpool_options)

/*
 * Start a pool. NULL options select the defaults.
 *
 * Threads:   any.
 * Ownership: the caller destroys *pool. The options are copied.
 * Blocks:    until every worker has run its start hook.
 *
 * Returns 0; -EINVAL for a bad option, such as spares on WPOOL_STATIC; -ENOMEM; -EAGAIN when
 * threads run out; -ENOTSUP if this platform cannot pin; or what a start hook returned.
 */
WPOOL_API int wpool_create(wpool **pool, const wpool_options *options);

/*
 * The process's one pool, so that libraries need not each start their own. The first call starts
 * it with the default options, as does a forked child's first call.
 *
 * Threads:   any, tasks included.
 * Ownership: the library's. Each copy of the library has its own, and its threads stay, so a
 *            plug-in that holds a copy must be linked with `-z nodelete`.
 * Blocks:    while the pool starts.
 *
 * Returns NULL if it cannot start; the next call tries again.
 */
WPOOL_API wpool *wpool_shared(void);

/*
 * Finish all queued work, and all that it makes, then join every thread. Promises that are
 * still open once no task can go on are cancelled. NULL is ignored.
 *
 * Threads:   any outside the pool, once no other outside thread is in a call on it.
 * Ownership: groups and worklists that remain refuse new work, and must still be destroyed.
 * Blocks:    until the work is done.
 *
 * Returns 0; -EINVAL for wpool_shared(); or -EDEADLK from one of the pool's own tasks.
 */
WPOOL_API int wpool_destroy(wpool *pool);

/*
 * Change the number of workers, from 1 to max_workers, while work runs. A retired worker finishes
 * its task, and from then on wakes only for tasks that are addressed to it.
 *
 * Threads: any, tasks included.
 * Blocks:  for the start hooks of new workers.
 *
 * Returns 0; -EINVAL; -ENOTSUP on WPOOL_STATIC; -ENOMEM; -EAGAIN; or what a start hook returned.
 */
WPOOL_API int wpool_resize(wpool *pool, unsigned workers);

/* The present number of workers, spares aside. Any thread; never blocks or fails. */
WPOOL_API unsigned wpool_workers(const wpool *pool);

/*
 * The bound on worker indices and loop participants: max_workers plus spare_workers. Any thread;
 * never blocks or fails.
 */
WPOOL_API unsigned wpool_max_workers(const wpool *pool);

/*
 * The CPUs that the calling thread may use, by its affinity mask and its cgroup's quota, rounded
 * up: at least 1. Any thread; reads a few files under /proc and /sys; never fails.
 */
WPOOL_API unsigned wpool_usable_cpus(void);

/* The index of the worker that runs this task. The task's thread; never blocks or fails. */
WPOOL_API int wpool_worker_index(const wpool_context *context);

/* What that worker's start hook stored, or NULL. The task's thread; never blocks or fails. */
WPOOL_API void *wpool_worker_data(const wpool_context *context);

/* The pool that runs this task. The task's thread; never blocks or fails. */
WPOOL_API wpool *wpool_pool_of(const wpool_context *context);

/*
 * Enclose code that blocks, such as a read or a sleep, so that a spare worker can run other tasks
 * meanwhile. The pairs nest, and do nothing on a thread that is no worker. The library's own waits
 * need no such pair.
 *
 * Threads: any.
 * Blocks:  briefly, to start a spare's thread, but never for a start hook.
 *
 * They never fail: if no spare is left or can be started, the pool is a worker short meanwhile.
 */
WPOOL_API void wpool_blocking_begin(void);
WPOOL_API void wpool_blocking_end(void);

WPOOL_END_DECLS

#ifdef WPOOL_CHECK
#define wpool_worker_index(context) wpool_worker_index(WPOOL_CONTEXT_(context))
#define wpool_worker_data(context) wpool_worker_data(WPOOL_CONTEXT_(context))
#define wpool_pool_of(context) wpool_pool_of(WPOOL_CONTEXT_(context))
#endif

#endif
