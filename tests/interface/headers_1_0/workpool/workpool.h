/* The headers of release 1.0, in one and without their comments. They are frozen. */
#ifndef WORKPOOL_WORKPOOL_H
#define WORKPOOL_WORKPOOL_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define WPOOL_API __attribute__((visibility("default")))
#define WPOOL_SIZED(type)            \
	{                            \
		.size = sizeof(type) \
	}

#define WPOOL_FOREVER (-1)
#define WPOOL_ANY_WORKER (-1)
typedef struct wpool wpool;
typedef struct wpool_context wpool_context;

typedef struct wpool_deque wpool_deque;
typedef enum wpool_steal_result {
	WPOOL_STOLEN,
	WPOOL_EMPTY,
	WPOOL_LOST_RACE,
} wpool_steal_result;
WPOOL_API int wpool_deque_create(wpool_deque **deque);
WPOOL_API void wpool_deque_destroy(wpool_deque *deque);
WPOOL_API int wpool_deque_push(wpool_deque *deque, void *item);
WPOOL_API void *wpool_deque_pop(wpool_deque *deque);
WPOOL_API wpool_steal_result wpool_deque_steal(wpool_deque *deque, void **item);
WPOOL_API void wpool_deque_reclaim(wpool_deque *deque);

#define WPOOL_MAX_WORKERS 1024
#define WPOOL_MAX_STATIC_WORKERS 65536
typedef enum wpool_topology {
	WPOOL_DISTRIBUTED,
	WPOOL_CENTRAL,
	WPOOL_TREE,
	WPOOL_LINE,
	WPOOL_STATIC,
} wpool_topology;
typedef enum wpool_polling {
	WPOOL_POLL_RANDOM,
	WPOOL_POLL_ROUND_ROBIN,
} wpool_polling;
typedef struct wpool_options {
	size_t size;
	unsigned workers;
	unsigned max_workers;
	wpool_topology topology;
	wpool_polling polling;
	unsigned fanout;
	bool pin_workers;
	bool no_guests;
	size_t stack_size;
	const char *name;
	int (*on_start)(unsigned worker, void **worker_data, void *hook_arg);
	void (*on_stop)(unsigned worker, void *worker_data, void *hook_arg);
	void *hook_arg;
	void *(*allocate)(size_t size, size_t alignment, void *allocator_arg);
	void (*release)(void *block, size_t size, void *allocator_arg);
	void *allocator_arg;
} wpool_options;
#define WPOOL_OPTIONS_INIT WPOOL_SIZED(wpool_options)
WPOOL_API int wpool_create(wpool **pool, const wpool_options *options);
WPOOL_API int wpool_destroy(wpool *pool);
WPOOL_API int wpool_resize(wpool *pool, unsigned workers);
WPOOL_API unsigned wpool_workers(const wpool *pool);
WPOOL_API unsigned wpool_max_workers(const wpool *pool);
WPOOL_API unsigned wpool_usable_cpus(void);
WPOOL_API int wpool_worker_index(const wpool_context *context);
WPOOL_API void *wpool_worker_data(const wpool_context *context);

typedef struct wpool_group wpool_group;
typedef int wpool_task_fn(wpool_context *context, void *arg);
typedef enum wpool_priority {
	WPOOL_PRIORITY_LOW = -1,
	WPOOL_PRIORITY_NORMAL = 0,
	WPOOL_PRIORITY_HIGH = 1,
} wpool_priority;
typedef struct wpool_group_options {
	size_t size;
	size_t max_queued;
	wpool_priority priority;
	bool keep_going;
	bool collect;
	const char *label;
	void (*on_discard)(wpool_task_fn *fn, void *arg, void *discard_arg);
	void *discard_arg;
} wpool_group_options;
#define WPOOL_GROUP_OPTIONS_INIT WPOOL_SIZED(wpool_group_options)
typedef struct wpool_submit_options {
	size_t size;
	int64_t timeout_ns;
	int64_t worker;
} wpool_submit_options;
#define WPOOL_SUBMIT_OPTIONS_INIT                                             \
	{                                                                     \
		sizeof(wpool_submit_options), WPOOL_FOREVER, WPOOL_ANY_WORKER \
	}
typedef struct wpool_completion {
	wpool_task_fn *fn;
	void *arg;
	int status;
	bool discarded;
} wpool_completion;
WPOOL_API int wpool_group_create(wpool_group **group, wpool *pool,
				 const wpool_group_options *options);
WPOOL_API int wpool_group_destroy(wpool_group *group);
WPOOL_API int wpool_submit(wpool_group *group, wpool_task_fn *fn, void *arg);
WPOOL_API int wpool_submit_with(wpool_group *group, wpool_task_fn *fn, void *arg,
				const wpool_submit_options *options);
WPOOL_API int wpool_spawn(wpool_context *context, wpool_task_fn *fn, void *arg);
WPOOL_API int wpool_group_wait(wpool_group *group);
WPOOL_API int wpool_group_wait_for(wpool_group *group, int64_t timeout_ns, int *status);
WPOOL_API void wpool_group_cancel(wpool_group *group);
WPOOL_API bool wpool_cancelled(const wpool_context *context);
WPOOL_API int wpool_group_fd(const wpool_group *group, int *fd);
WPOOL_API int wpool_group_collect(wpool_group *group, wpool_completion *completions,
				  size_t capacity, size_t *count);

typedef struct wpool_cursor wpool_cursor;
typedef uintptr_t wpool_fork_fn(wpool_cursor *at, uintptr_t arg);
struct wpool_cursor {
	wpool_fork_fn *fn;
	uintptr_t arg;
	const uint32_t *trap;
	uint32_t state;
	uint32_t depth;
};
WPOOL_API wpool_cursor *wpool_fork_slow(wpool_cursor *at);
WPOOL_API bool wpool_join_slow(wpool_cursor *at);
WPOOL_API int wpool_run(wpool *pool, wpool_fork_fn *fn, uintptr_t arg, uintptr_t *result);
WPOOL_API uintptr_t wpool_call(wpool_context *context, wpool_fork_fn *fn, uintptr_t arg);
static inline wpool_cursor *wpool_fork(wpool_cursor *at, wpool_fork_fn *fn, uintptr_t arg)
{
	at->arg = arg;
	__atomic_store_n(&at->fn, fn, __ATOMIC_RELEASE);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(at->trap, __ATOMIC_RELAXED) != 0, 0))
		return wpool_fork_slow(at);
	return at + 1;
}
static inline bool wpool_join(wpool_cursor *at, uintptr_t *result)
{
	__atomic_store_n(&at->fn, (wpool_fork_fn *)0, __ATOMIC_RELAXED);
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	if (__builtin_expect(__atomic_load_n(&at->state, __ATOMIC_RELAXED) == 0, 1) ||
	    !wpool_join_slow(at))
		return false;
	*result = at->arg;
	return true;
}
WPOOL_API int wpool_worker_index_at(const wpool_cursor *at);
WPOOL_API void *wpool_worker_data_at(const wpool_cursor *at);
WPOOL_API bool wpool_cancelled_at(const wpool_cursor *at);

typedef struct wpool_span {
	int64_t begin, end;
	unsigned participant;
	void *partial;
} wpool_span;
typedef int wpool_loop_fn(wpool_cursor *at, const wpool_span *span, void *arg);
typedef void wpool_combine_fn(void *into, const void *from, void *arg);
WPOOL_API int wpool_for(wpool *pool, int64_t begin, int64_t end, uint64_t grain,
			wpool_loop_fn *body, void *arg);
WPOOL_API int wpool_for_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
			   wpool_loop_fn *body, void *arg);
WPOOL_API int wpool_reduce(wpool *pool, int64_t begin, int64_t end, uint64_t grain,
			   wpool_loop_fn *body, wpool_combine_fn *combine, void *arg, void *value,
			   size_t value_size);
WPOOL_API int wpool_reduce_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
			      wpool_loop_fn *body, wpool_combine_fn *combine, void *arg,
			      void *value, size_t value_size);

#define WPOOL_MAX_ITEM_SIZE 4096
#define WPOOL_MAX_CHUNK_ITEMS 65536
typedef struct wpool_worklist wpool_worklist;
typedef struct wpool_chunk {
	const void *items;
	size_t count;
	int64_t priority;
	int owner;
} wpool_chunk;
typedef int wpool_chunk_fn(wpool_context *context, wpool_chunk *chunk, void *arg);
typedef struct wpool_worklist_options {
	size_t size;
	unsigned chunk_items;
	bool oldest_first;
	uint64_t window;
	const char *label;
} wpool_worklist_options;
#define WPOOL_WORKLIST_OPTIONS_INIT WPOOL_SIZED(wpool_worklist_options)
WPOOL_API int wpool_worklist_create(wpool_worklist **list, wpool *pool, size_t item_size,
				    wpool_chunk_fn *fn, void *arg,
				    const wpool_worklist_options *options);
WPOOL_API int wpool_worklist_destroy(wpool_worklist *list);
WPOOL_API unsigned wpool_worklist_owners(const wpool_worklist *list);
WPOOL_API int wpool_worklist_add(wpool_worklist *list, const void *items, size_t count,
				 int64_t priority, int owner);
WPOOL_API void *wpool_emit(wpool_chunk *chunk, int64_t priority, int owner);
WPOOL_API int wpool_worklist_wait(wpool_worklist *list);
WPOOL_API int wpool_worklist_wait_for(wpool_worklist *list, int64_t timeout_ns, int *status);
WPOOL_API void wpool_worklist_cancel(wpool_worklist *list);

typedef struct wpool_worker_stats {
	size_t size;
	uint64_t tasks_run;
	uint64_t tasks_discarded;
	uint64_t tasks_addressed;
	uint64_t forks_taken;
	uint64_t forks_helped;
	uint64_t polls_tried;
	uint64_t polls_won;
	uint64_t sleeps;
	uint64_t working_ns;
	uint64_t searching_ns;
	uint64_t asleep_ns;
} wpool_worker_stats;
#define WPOOL_WORKER_STATS_INIT WPOOL_SIZED(wpool_worker_stats)
typedef struct wpool_link_stats {
	size_t size;
	unsigned from, to;
	uint64_t transfers;
} wpool_link_stats;
#define WPOOL_LINK_STATS_INIT WPOOL_SIZED(wpool_link_stats)
WPOOL_API int wpool_stats_of_worker(const wpool *pool, unsigned worker, wpool_worker_stats *stats);
WPOOL_API size_t wpool_links(const wpool *pool);
WPOOL_API int wpool_stats_of_link(const wpool *pool, size_t link, wpool_link_stats *stats);

#define WPOOL_MAX_LABEL 39
WPOOL_API int wpool_trace_start(wpool *pool, size_t max_events);
WPOOL_API int wpool_trace_stop(wpool *pool, FILE *out);
WPOOL_API void wpool_trace_label(wpool_context *context, const char *label);

#endif
