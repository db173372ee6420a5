/* The process's one pool. */
#include "support/futures.h"

#include <sys/wait.h>
#include <unistd.h>

TestSuite(shared, .timeout = TIMEOUT);

enum {
	CALLERS = 8
};

static void *ask_with_the_others(void *arrived)
{
	count_task(NULL, arrived);
	await_count(arrived, CALLERS);
	return wpool_shared();
}

static int destroy_shared(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	return wpool_destroy(wpool_shared()) != -EINVAL;
}

Test(shared, is_the_same_for_all_and_cannot_be_destroyed)
{
	atomic_long arrived = 0;
	pthread_t callers[CALLERS];
	for (int i = 0; i < CALLERS; i++)
		callers[i] = start_thread(ask_with_the_others, &arrived);
	for (int i = 0; i < CALLERS; i++) {
		intptr_t theirs = join_thread(callers[i]);
		CHECK(theirs && theirs == (intptr_t)wpool_shared());
	}
	CHECK_EQ(wpool_workers(wpool_shared()), wpool_usable_cpus());
	CHECK_EQ(wpool_destroy(wpool_shared()), -EINVAL);
	CHECK_OK(run_task(wpool_shared(), destroy_shared, NULL));
}

/* Under a sanitizer or an emulator, the child of a threaded process cannot be used. */
#if SLOWDOWN == 1
Test(shared, is_new_in_a_forked_child)
{
	wpool *parents = wpool_shared();
	pid_t child = fork();
	if (child == 0) {
		uintptr_t result = 0;
		_exit(wpool_run(wpool_shared(), fib, 20, &result) != 0 || result != 6765 ||
		      wpool_destroy(wpool_shared()) != -EINVAL ||
		      wpool_destroy(parents) != -ECHILD);
	}
	int status = -1;
	CHECK_EQ(waitpid(child, &status, 0), child);
	CHECK_EQ(status, 0);
	CHECK(wpool_shared() == parents);
}
#endif
