/* A host that refuses membarrier by seccomp, before or after it has made a pool. */
#include "support/futures.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

TestSuite(sandbox, .timeout = TIMEOUT);

/* For every thread of this process, which runs one test. */
static void refuse_membarrier(int error)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (unsigned)error),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	CHECK_OK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0));
	CHECK_OK(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC,
			 &(struct sock_fprog){4, steps}));
	CHECK(syscall(SYS_membarrier, 0, 0, 0) == -1 && errno == error);
}

static atomic_long started;

static uintptr_t count_start(wpool_cursor *at, uintptr_t unused)
{
	(void)at, (void)unused;
	return (uintptr_t)++started;
}

static uintptr_t fork_and_block(wpool_cursor *at, uintptr_t count)
{
	if (count == 0) {
		await_count(&started, 7);
		return 0;
	}
	uintptr_t stolen = fork_and_block(wpool_fork(at, count_start, 0), count - 1);
	return stolen + wpool_join(at, NULL);
}

static int outgrow_the_ring(wpool_context *context, void *ran)
{
	for (int i = 0; i < 20000; i++)
		wpool_spawn(context, count_task, ran);
	return 0;
}

static long times_asleep(void)
{
	struct rusage usage;
	getrusage(RUSAGE_SELF, &usage);
	return usage.ru_nvcsw;
}

/* Quick forks that nobody wants would turn private, and no thief could force the last one. */
static uintptr_t fork_quickly_then_block(wpool_cursor *at, uintptr_t hold)
{
	fib(at, 20);
	started = 0;
	wpool_fork(at, count_start, 0);
	((struct hold *)hold)->released = 1;
	await_count(&started, 1);
	return wpool_join(at, NULL);
}

/* The burst needs a barrier to end, and a grace period to give its ring back. */
static void check_pool(wpool *pool)
{
	atomic_long ran = 0;
	CHECK_EQ(wpool_invoke(pool, fib, 24), 46368);
	CHECK_OK(run_task(pool, outgrow_the_ring, &ran));
	CHECK_EQ(ran, 20000);
	nap_microseconds(30000);
	await_asleep(pool);
	for (int round = 0; round < 3; round++) {
		uintptr_t stolen = 0;
		started = 0;
		CHECK_OK(wpool_run(pool, fork_and_block, 7, &stolen));
		CHECK_EQ(stolen, 7);
	}
	/* After forks that nobody wanted, going to sleep needs a barrier, and so meets the refusal.
	 */
	struct hold hold;
	hold_workers(&hold, pool, wpool_workers(pool));
	CHECK_EQ(wpool_invoke(pool, fib, 24), 46368);
	release_workers(&hold);
	await_asleep(pool);
	hold_workers(&hold, pool, wpool_workers(pool));
	CHECK(wpool_invoke(pool, fork_quickly_then_block, (uintptr_t)&hold));
	release_workers(&hold);
	/* A pool that still tried the barrier would wake every few milliseconds, for good. */
	for (long before = -100; times_asleep() - before > 8; nap_microseconds(100000))
		before = times_asleep();
}

Test(sandbox, entered_before_the_pool_is_made_changes_nothing)
{
	refuse_membarrier(ENOSYS);
	FOR_POOLS(trial, SHARING_POOLS)
		check_pool(trial.pool);
}

Test(sandbox, entered_later_aborts_nothing_and_strands_no_new_fork)
{
	wpool *pools[10];
	int count = 0;
	FOR_OPTIONS(trial, SHARING_POOLS)
		CHECK_OK(wpool_create(&pools[count++], &trial.options));
	for (int i = 0; i < count; i++)
		await_asleep(pools[i]);
	refuse_membarrier(EPERM);
	while (count-- > 0) {
		check_pool(pools[count]);
		CHECK_OK(wpool_destroy(pools[count]));
	}
}
