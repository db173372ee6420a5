#include "support/tasks.h"

#include <sched.h>
#include <time.h>

atomic_long tree_nodes;

void nap_microseconds(long count)
{
	nanosleep(&(struct timespec){count / 1000000, count % 1000000 * 1000}, NULL);
}

void await_count(atomic_long *count, long least)
{
	for (long pause = 20; *count < least; pause += pause < 2000 ? pause / 4 : 0)
		nap_microseconds(pause);
}

double seconds_on(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

int count_task(wpool_context *context, void *arg)
{
	(void)context;
	++*(atomic_long *)arg;
	return 0;
}

int status_task(wpool_context *context, void *arg)
{
	(void)context;
	return (int)(intptr_t)arg;
}

int tree_task(wpool_context *context, void *arg)
{
	tree_nodes++;
	for (int child = 0; arg && child < 2; child++)
		wpool_spawn(context, tree_task, (void *)((uintptr_t)arg - 1));
	return 0;
}

uintptr_t fib(wpool_cursor *at, uintptr_t n)
{
	if (n < 2)
		return n;
	uintptr_t a, b = fib(wpool_fork(at, fib, n - 1), n - 2);
	if (!wpool_join(at, &a))
		a = fib(at, n - 1);
	return a + b;
}

int count_span(wpool_cursor *at, const wpool_span *span, void *arg)
{
	(void)at;
	*(atomic_long *)arg += span->end - span->begin;
	return 0;
}

void count_discard(wpool_task_fn *fn, void *arg, void *discard_arg)
{
	(void)fn;
	(void)arg;
	++*(atomic_long *)discard_arg;
}

static int stay(wpool_context *context, void *arg)
{
	(void)context;
	struct hold *hold = arg;
	hold->arrived++;
	await_count(&hold->released, 1);
	return 0;
}

void hold_workers(struct hold *hold, wpool *pool, unsigned count)
{
	*hold = (struct hold){.group = make_group(pool, NULL)};
	for (unsigned i = 0; i < count; i++)
		CHECK_OK(submit_to(hold->group, i, stay, hold));
	await_count(&hold->arrived, count);
}

void release_workers(struct hold *hold)
{
	hold->released = 1;
	FINISH(hold->group, 0);
}

pthread_t start_thread(void *(*body)(void *), void *arg)
{
	pthread_t thread;
	CHECK_OK(pthread_create(&thread, NULL, body, arg));
	return thread;
}

intptr_t join_thread(pthread_t thread)
{
	void *result;
	CHECK_OK(pthread_join(thread, &result));
	return (intptr_t)result;
}

void confine_to_one_cpu(void)
{
	cpu_set_t one;
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	CHECK_OK(sched_setaffinity(0, sizeof one, &one));
}
