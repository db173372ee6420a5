/* The floor for waking a pool: one thread asleep on a bare futex, handed one task at a time. */
#include "runtime.h"

#include <err.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static pthread_t sleeper;
static atomic_uint busy;
static runtime_body *task; /* NULL ends the thread; published by `busy` */

static void *serve(void *unused)
{
	for (;;) {
		while (!atomic_load(&busy))
			syscall(SYS_futex, &busy, FUTEX_WAIT_PRIVATE, 0, NULL, NULL, 0);
		if (!task)
			return unused;
		task(0);
		atomic_store(&busy, 0);
	}
}

static void drain(void)
{
	while (atomic_load(&busy))
		sched_yield();
}

static void submit_each(size_t count, runtime_body *body)
{
	if (count != 1)
		errx(EXIT_FAILURE, "the bare futex takes one task at a time");
	drain();
	task = body;
	atomic_store(&busy, 1);
	syscall(SYS_futex, &busy, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

static void stop(void)
{
	submit_each(1, NULL);
	pthread_join(sleeper, NULL);
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	(void)setup;
	if (pthread_create(&sleeper, NULL, serve, NULL))
		errx(EXIT_FAILURE, "cannot start a thread");
	*offered = (runtime){.submit_each = submit_each, .drain = drain, .close = stop};
}
