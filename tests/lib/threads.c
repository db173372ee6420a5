/* The workers as threads of someone else's process. */
#include "support/tasks.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

TestSuite(threads, .timeout = TIMEOUT);

static void run_on_each_worker(const struct trial *trial, wpool_task_fn *fn, void *arg)
{
	wpool_group *group = make_group(trial->pool, NULL);
	for (unsigned i = 0; i < trial->workers; i++)
		CHECK_OK(submit_to(group, i, fn, arg));
	FINISH(group, 0);
}

struct hooks {
	atomic_long started, stopped, wrong;
	long failing;
};

struct worker_data {
	pthread_t thread;
	unsigned index;
};

static int on_start(unsigned worker, void **data, void *arg)
{
	struct hooks *hooks = arg;
	if ((long)worker == hooks->failing)
		return 33;
	struct worker_data *own = malloc(sizeof *own);
	*own = (struct worker_data){pthread_self(), worker};
	*data = own;
	hooks->started++;
	return 0;
}

static bool is_own(const struct worker_data *data, int worker)
{
	return pthread_equal(data->thread, pthread_self()) && (int)data->index == worker;
}

static void on_stop(unsigned worker, void *data, void *arg)
{
	struct hooks *hooks = arg;
	hooks->wrong += !is_own(data, (int)worker);
	hooks->stopped++;
	free(data);
}

static uintptr_t has_own_data(wpool_cursor *at, uintptr_t unused)
{
	(void)unused;
	return is_own(wpool_worker_data_at(at), wpool_worker_index_at(at));
}

static int check_data(wpool_context *context, void *unused)
{
	(void)unused;
	return !is_own(wpool_worker_data(context), wpool_worker_index(context)) ||
	       !wpool_call(context, has_own_data, 0);
}

Test(threads, run_their_hooks_once_and_keep_their_data)
{
	struct hooks hooks = {.failing = -1};
	FOR_POOLS(trial, ALL_POOLS, .on_start = on_start, .on_stop = on_stop, .hook_arg = &hooks) {
		CHECK_EQ(hooks.started - hooks.stopped, trial.workers);
		run_on_each_worker(&trial, check_data, NULL);
	}
	CHECK_EQ(hooks.started, hooks.stopped);
	CHECK_EQ(hooks.wrong, 0);
}

Test(threads, a_start_hook_that_fails_fails_the_pool_or_the_resize)
{
	struct hooks hooks = {0};
	FOR_OPTIONS(trial, ALL_POOLS, .on_start = on_start, .on_stop = on_stop,
		    .hook_arg = &hooks) {
		hooks.failing = trial.workers / 2;
		CHECK_EQ(wpool_create(&trial.pool, &trial.options), 33);
		CHECK(trial.pool == NULL);
		CHECK_EQ(hooks.started, hooks.stopped);
	}
	hooks.failing = 18;
	FOR_POOLS(trial, MOVING_POOLS, .max_workers = 20, .on_start = on_start, .on_stop = on_stop,
		  .hook_arg = &hooks) {
		CHECK_EQ(wpool_resize(trial.pool, 20), 33);
		CHECK_EQ(wpool_workers(trial.pool), trial.workers);
		CHECK_OK(wpool_resize(trial.pool, 18));
		CHECK_OK(wpool_run(trial.pool, fib, 15, NULL));
	}
	CHECK_EQ(hooks.started, hooks.stopped);
}

static int use_a_megabyte(wpool_context *context, void *unused)
{
	(void)context;
	(void)unused;
	volatile char bytes[1 << 20];
	for (size_t i = 0; i < sizeof bytes; i += 512)
		bytes[i] = 0;
	return bytes[0];
}

static int check_stack_size(wpool_context *context, void *expected)
{
	(void)context;
	pthread_attr_t attributes;
	size_t size = 0;
	pthread_getattr_np(pthread_self(), &attributes);
	pthread_attr_getstacksize(&attributes, &size);
	pthread_attr_destroy(&attributes);
	return size < (size_t)expected;
}

Test(threads, have_roomy_stacks_or_the_size_asked_for)
{
	FOR_POOLS(trial, ALL_POOLS)
		run_on_each_worker(&trial, use_a_megabyte, NULL);
	FOR_POOLS(trial, TWO_WORKERS, .stack_size = 20 << 20)
		run_on_each_worker(&trial, check_stack_size, (void *)(20 << 20));
}

static int check_signals(wpool_context *context, void *unused)
{
	(void)context;
	(void)unused;
	sigset_t mask;
	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	const int blocked[] = {SIGINT, SIGTERM, SIGHUP, SIGCHLD, SIGALRM, SIGUSR1, SIGRTMIN};
	for (size_t i = 0; i < sizeof blocked / sizeof *blocked; i++)
		if (!sigismember(&mask, blocked[i]))
			return blocked[i];
	return sigismember(&mask, SIGPROF) || sigismember(&mask, SIGSEGV);
}

Test(threads, block_the_hosts_signals_but_not_the_profilers)
{
	FOR_POOLS(trial, ALL_POOLS) {
		run_on_each_worker(&trial, check_signals, NULL);
		CHECK_EQ(check_signals(NULL, NULL), SIGINT);
	}
}

static void ignore(int signal)
{
	(void)signal;
}

static int interrupt_waiter(wpool_context *context, void *waiter)
{
	(void)context;
	for (int i = 0; i < 10; i++) {
		nap_microseconds(200);
		pthread_kill(*(pthread_t *)waiter, SIGUSR1);
	}
	return 9;
}

Test(threads, a_wait_survives_signals)
{
	sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore}, NULL);
	pthread_t self = pthread_self();
	FOR_POOLS(trial, ALL_POOLS) {
		int status = 0;
		wpool_group *group = GROUP(trial.pool, .keep_going = true);
		CHECK_OK(wpool_submit(group, interrupt_waiter, &self));
		CHECK_EQ(wpool_group_wait(group), 9);
		CHECK_OK(wpool_submit(group, interrupt_waiter, &self));
		CHECK_OK(wpool_group_wait_for(group, INT64_C(1000000000000), &status));
		CHECK_EQ(status, 9);
		CHECK_OK(wpool_group_destroy(group));
	}
}

Test(threads, ten_thousand_pools_come_and_go_and_so_do_256_idle_workers)
{
	for (int i = 0; i < SCALED(10000); i++) {
		wpool *pool;
		wpool_options options = {sizeof options, .workers = 1 + (i % 7 == 0),
					 .topology = (wpool_topology)(i % 5)};
		CHECK_OK(wpool_create(&pool, &options));
		CHECK_OK(wpool_destroy(pool));
	}
	FOR_OPTIONS(trial, ONE_WORKER, .stack_size = 1) {
		trial.options.workers = 256;
		trial_start(&trial);
		await_asleep(trial.pool);
	}
}

/* Returns whether every call succeeded, and left cancellation on. */
static void *use_pool_with_a_cancel_pending(void *trace)
{
	wpool_options options = {sizeof options, .workers = 1, .max_workers = 2};
	wpool_group_options collecting = {sizeof collecting, .collect = true};
	wpool *pool;
	wpool_group *group;
	wpool_completion done;
	size_t count;
	pthread_cancel(pthread_self());
	bool failed = wpool_create(&pool, &options) || wpool_trace_start(pool, 8) ||
		      wpool_resize(pool, 2) || wpool_group_create(&group, pool, &collecting) ||
		      wpool_submit(group, status_task, NULL) || wpool_group_wait(group) ||
		      wpool_group_collect(group, &done, 1, &count) || wpool_group_destroy(group) ||
		      wpool_trace_stop(pool, trace) || wpool_destroy(pool);
	int state;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return (void *)(intptr_t)(!failed && state == PTHREAD_CANCEL_ENABLE);
}

Test(threads, of_the_host_are_never_cancelled_inside_a_call)
{
	FILE *trace = tmpfile();
	CHECK(trace);
	CHECK_EQ(join_thread(start_thread(use_pool_with_a_cancel_pending, trace)), true);
	CHECK_OK(fclose(trace));
}

#ifdef WP_LINUX

static int check_name(wpool_context *context, void *unused)
{
	(void)unused;
	char name[16], expected[32];
	int index = wpool_worker_index(context);
	snprintf(expected, sizeof expected, index < 10 ? "a-long-nameé-%d" : "a-long-name-%d",
		 index);
	pthread_getname_np(pthread_self(), name, sizeof name);
	return strcmp(name, expected) != 0;
}

Test(threads, have_names_that_keep_their_index_and_whole_characters)
{
	FOR_POOLS(trial, ALL_POOLS, .name = "a-long-nameé-cut")
		run_on_each_worker(&trial, check_name, NULL);
}

static int check_pinned(wpool_context *context, void *arg)
{
	const cpu_set_t *allowed = arg;
	cpu_set_t own;
	sched_getaffinity(0, sizeof own, &own);
	int place = 0, cpu = 0;
	for (; !CPU_ISSET(cpu, &own); cpu++)
		place += CPU_ISSET(cpu, allowed) != 0;
	return CPU_COUNT(&own) != 1 || place != wpool_worker_index(context) % CPU_COUNT(allowed);
}

Test(threads, can_be_pinned_to_the_allowed_cpus_in_turn)
{
	cpu_set_t allowed;
	CHECK_OK(sched_getaffinity(0, sizeof allowed, &allowed));
	FOR_POOLS(trial, ALL_POOLS, .pin_workers = true)
		run_on_each_worker(&trial, check_pinned, &allowed);
}

Test(threads, are_by_default_as_many_as_the_affinity_mask_allows)
{
	confine_to_one_cpu();
	wpool *pool;
	CHECK_OK(wpool_create(&pool, NULL));
	CHECK_EQ(wpool_usable_cpus(), 1);
	CHECK_EQ(wpool_workers(pool), 1);
	CHECK_OK(wpool_destroy(pool));
}

#else

Test(threads, cannot_be_pinned)
{
	wpool *pool;
	CHECK_EQ(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .pin_workers = true}),
		 -ENOTSUP);
}

#endif
