/* A host that uses liburcu's mb flavour, as the public deque does. */
#include "support/futures.h"
#include "support/ledger.h"

#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>
#include <urcu/urcu-mb.h>

TestSuite(liburcu, .timeout = TIMEOUT);

enum {
	BURST = 20000
};

static wpool_deque *full_deque(void)
{
	wpool_deque *deque = NULL;
	CHECK_OK(wpool_deque_create(&deque));
	for (int i = 0; i < BURST; i++)
		CHECK_OK(wpool_deque_push(deque, deque));
	return deque;
}

static int steal_twice(wpool_context *context, void *deque)
{
	(void)context;
	for (int stolen = 0; stolen < 2;)
		stolen += wpool_deque_steal(deque, &(void *){NULL}) == WPOOL_STOLEN;
	return 0;
}

static int empty_and_reclaim(wpool_context *context, void *deque)
{
	(void)context;
	while (wpool_deque_pop(deque))
		continue;
	wpool_deque_reclaim(deque);
	return 0;
}

static int outgrow_the_ring(wpool_context *context, void *unused)
{
	(void)unused;
	for (int i = 0; i < BURST; i++)
		wpool_spawn(context, status_task, NULL);
	return 0;
}

/* Each worker steals from the deque, and has the chance to steal from the others. */
static void let_workers_steal(wpool *pool, wpool_deque *deque)
{
	wpool_group *group = make_group(pool, NULL);
	for (unsigned i = 0; i < wpool_workers(pool); i++) {
		CHECK_OK(submit_to(group, i, steal_twice, deque));
		CHECK_OK(submit_to(group, i, outgrow_the_ring, NULL));
	}
	FINISH(group, 0);
}

Test(liburcu, a_reader_holds_up_neither_tasks_nor_the_freeing_of_rings)
{
	static struct ledger ledger;
	urcu_mb_register_thread();
	urcu_mb_read_lock();
	FOR_POOLS(trial, TWO_WORKERS, WITH_LEDGER(&ledger)) {
		long at_rest = ledger.bytes;
		CHECK_OK(run_task(trial.pool, outgrow_the_ring, NULL));
		while (ledger.bytes > at_rest + (128 << 10))
			nap_microseconds(1000);

		wpool_deque *deque = full_deque();
		steal_twice(NULL, deque);
		CHECK_OK(run_task(trial.pool, empty_and_reclaim, deque));
		wpool_deque_reclaim(deque);
		wpool_deque_destroy(deque);
	}
	urcu_mb_read_unlock();
	urcu_mb_unregister_thread();
}

/* liburcu aborts if the thread is registered already. */
static int be_a_reader(wpool_context *context, void *deque)
{
	urcu_mb_register_thread();
	steal_twice(context, deque);
	urcu_mb_unregister_thread();
	return 0;
}

Test(liburcu, a_task_may_register_its_thread)
{
	wpool_deque *deque = full_deque();
	FOR_POOLS(trial, TWO_WORKERS) {
		let_workers_steal(trial.pool, deque);
		wpool_group *group = make_group(trial.pool, NULL);
		for (unsigned i = 0; i < trial.workers; i++)
			CHECK_OK(submit_to(group, i, be_a_reader, deque));
		FINISH(group, 0);
	}
	wpool_deque_destroy(deque);
}

/* Under a sanitizer or an emulator, the child of a threaded process cannot be used. */
#if SLOWDOWN == 1
/* It gets a lost worker's stack, and so that worker's place in liburcu's registry, if it had one.
 */
static int read_and_synchronize(unsigned worker, void **data, void *unused)
{
	(void)worker, (void)data, (void)unused;
	urcu_mb_register_thread();
	urcu_mb_synchronize_rcu();
	urcu_mb_unregister_thread();
	return 0;
}

Test(liburcu, a_forked_child_may_use_it)
{
	wpool_deque *deque = full_deque();
	FOR_POOLS(trial, TWO_WORKERS) {
		let_workers_steal(trial.pool, deque);
		pid_t child = fork();
		if (child == 0) {
			alarm(TIMEOUT / 6);
			trial.options.on_start = read_and_synchronize;
			_exit(wpool_create(&trial.pool, &trial.options) != 0);
		}
		int status = -1;
		CHECK_EQ(waitpid(child, &status, 0), child);
		CHECK_EQ(status, 0);
	}
	wpool_deque_destroy(deque);
}
#endif

/* A sanitizer has an allocator of its own. */
#if SLOWDOWN == 1 && defined(__GLIBC__)
Test(liburcu, old_rings_are_freed_by_a_task_and_by_another_thread)
{
	FOR_POOLS(trial, TWO_WORKERS)
		for (int by_tasks = 0; by_tasks < 2; by_tasks++) {
			wpool_deque *deque = full_deque();
			CHECK_OK(by_tasks ? run_task(trial.pool, steal_twice, deque)
					  : steal_twice(NULL, deque));
			size_t before = mallinfo2().uordblks;
			CHECK_OK(by_tasks ? run_task(trial.pool, empty_and_reclaim, deque)
					  : empty_and_reclaim(NULL, deque));
			/* The rings below 128 KiB come from malloc(), and take that much in all. */
			CHECK(mallinfo2().uordblks + (64 << 10) < before);
			wpool_deque_destroy(deque);
		}
}
#endif
