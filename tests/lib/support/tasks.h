/* Tasks, and ways to wait for them, that many tests use. No wait has a limit but the test's. */
#ifndef TESTS_TASKS_H
#define TESTS_TASKS_H

#include "support/pools.h"

#include <pthread.h>

void nap_microseconds(long count);
void await_count(atomic_long *count, long least);
double seconds_on(clockid_t clock);

/* Adds one to the atomic_long that arg points to. */
int count_task(wpool_context *context, void *arg);

/* Returns arg. */
int status_task(wpool_context *context, void *arg);

/* Spawns a binary tree of depth arg, and counts each of its nodes in tree_nodes. */
int tree_task(wpool_context *context, void *arg);
extern atomic_long tree_nodes;

uintptr_t fib(wpool_cursor *at, uintptr_t n);

/* Adds the span's length to the atomic_long that arg points to. */
int count_span(wpool_cursor *at, const wpool_span *span, void *arg);

/* Counts the discard in the atomic_long that discard_arg points to. */
void count_discard(wpool_task_fn *fn, void *arg, void *discard_arg);

/* Keeps workers [0, count) inside a task, until they are released. */
struct hold {
	wpool_group *group;
	atomic_long arrived, released;
};
void hold_workers(struct hold *hold, wpool *pool, unsigned count);
void release_workers(struct hold *hold);

pthread_t start_thread(void *(*body)(void *), void *arg);
intptr_t join_thread(pthread_t thread);

/* The calling thread, and those that it starts from now on. */
void confine_to_one_cpu(void);

#endif
