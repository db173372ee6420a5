/* What a thread gets from the one that started it, or that handed it work. */
#include "support/futures.h"

#include <fenv.h>
#include <float.h>
#include <sched.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(inherit, .timeout = TIMEOUT);

static void flush_to_zero(bool on)
{
#ifdef __SSE2_MATH__
	unsigned flag = 0x8000, control = __builtin_ia32_stmxcsr();
	__builtin_ia32_ldmxcsr(on ? control | flag : control & ~flag);
#else
	(void)on;
#endif
}

static void use_odd_mode(bool on)
{
	fesetround(on ? FE_UPWARD : FE_TONEAREST);
	flush_to_zero(on);
}

/* One number for the mode in which this thread really computes. */
static int mode_in_use(void)
{
	volatile double one = 1, tiny = DBL_MIN, sum = one + tiny, quarter = tiny / 4;
	return (sum > 1) + 2 * (quarter == 0) + 4 * (fegetround() == FE_UPWARD);
}

static int wanted_mode;
static atomic_long arrived, strays;

/* No participant leaves before another has come, so the caller cannot do it all. */
static void meet_in_mode(long parties)
{
	arrived++;
	await_count(&arrived, parties);
	strays += mode_in_use() != wanted_mode;
}

static uintptr_t check_fork(wpool_cursor *at, uintptr_t more)
{
	if (more)
		wpool_fork(at, check_fork, 0);
	meet_in_mode(2);
	return more && !wpool_join(at, NULL);
}

static int check_span(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at, (void)span, (void)unused;
	meet_in_mode(2);
	return 0;
}

static int two_tokens(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = token->number == 2;
	return 0;
}

static int check_token(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)token;
	return check_span(at, NULL, unused);
}

static int check_task(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	return mode_in_use() != wanted_mode;
}

static void check_each_worker(wpool *pool)
{
	wpool_group *group = make_group(pool, NULL);
	for (unsigned worker = 0; worker < wpool_workers(pool); worker++)
		CHECK_OK(submit_to(group, worker, check_task, NULL));
	FINISH(group, 0);
}

Test(inherit, helpers_compute_in_the_callers_mode_and_get_their_own_back)
{
	const wpool_stage stages[] = {{two_tokens}, {check_token, true}};
	for (int no_guests = 0; no_guests < 2; no_guests++) {
		FOR_POOLS(trial, TWO_WORKERS, .no_guests = no_guests) {
			use_odd_mode(true);
			wanted_mode = mode_in_use();
			arrived = 0;
			CHECK_OK(wpool_for(trial.pool, 0, 2, 1, check_span, NULL));
			if (!trial.is_static) {
				arrived = 0;
				CHECK_OK(wpool_invoke(trial.pool, check_fork, 1));
				arrived = 0;
				CHECK_OK(wpool_pipeline(trial.pool, stages, 2, NULL, 0, 2, NULL));
			}
			CHECK_EQ(strays, 0);
			CHECK_EQ(mode_in_use(), wanted_mode);
			use_odd_mode(false);
			CHECK(mode_in_use() != wanted_mode);
			wanted_mode = mode_in_use();
			check_each_worker(trial.pool);
		}
	}
}

static int note_cpus(unsigned worker, void **data, void *masks)
{
	(void)data;
	return sched_getaffinity(0, sizeof(cpu_set_t), (cpu_set_t *)masks + worker);
}

Test(inherit, a_later_worker_gets_the_pools_cpus_and_mode)
{
	static cpu_set_t masks[2];
	wpool *pool;
	wanted_mode = mode_in_use();
	CHECK_OK(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .workers = 1,
						      .max_workers = 2, .on_start = note_cpus,
						      .hook_arg = masks}));
	use_odd_mode(true);
	confine_to_one_cpu();
	CHECK_OK(wpool_resize(pool, 2));
	check_each_worker(pool);
#ifdef WP_LINUX
	CHECK(CPU_EQUAL(&masks[0], &masks[1]));
#endif
	CHECK_OK(wpool_destroy(pool));
}

static bool is_blocked(int number)
{
	sigset_t mask;
	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	return sigismember(&mask, number);
}

static void block_only(int number)
{
	sigset_t mask;
	sigemptyset(&mask);
	sigaddset(&mask, number);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

static int check_a_childs_mask(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	int status = -1;
	pid_t child = fork();
	if (child == 0)
		_exit(!is_blocked(SIGUSR1) || is_blocked(SIGUSR2) || is_blocked(SIGTERM));
	return waitpid(child, &status, 0) != child || status != 0 || !is_blocked(SIGTERM);
}

static int make_a_pool(wpool_context *context, void *pool)
{
	(void)context;
	return wpool_create(pool, NULL);
}

Test(inherit, a_tasks_child_gets_the_signal_mask_of_the_pools_maker)
{
	wpool *pool, *inner;
	block_only(SIGUSR1);
	CHECK_OK(wpool_create(
		&pool, &(wpool_options){sizeof(wpool_options), .workers = 1, .max_workers = 2}));
	block_only(SIGUSR2);
	CHECK_OK(wpool_resize(pool, 2));
	CHECK_OK(run_task(pool, make_a_pool, &inner));
	wpool_group *group = make_group(pool, NULL);
	for (unsigned worker = 0; worker < 2; worker++)
		CHECK_OK(submit_to(group, worker, check_a_childs_mask, NULL));
	FINISH(group, 0);
	CHECK_OK(wpool_destroy(pool));
	CHECK_OK(run_task(inner, check_a_childs_mask, NULL));
	CHECK_OK(wpool_destroy(inner));
}

#ifdef WP_LINUX
static atomic_long scheduled;

static int note_scheduling(unsigned worker, void **data, void *each)
{
	(void)data;
	((int *)each)[worker] = sched_getscheduler(0) * 100 + getpriority(PRIO_PROCESS, 0);
	scheduled++;
	return 0;
}

static int start_a_spare(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	int error = sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){0});
	wpool_blocking_begin();
	await_count(&scheduled, 3);
	wpool_blocking_end();
	return error;
}

static void *make_a_background_pool(void *each)
{
	wpool *pool = NULL;
	if (setpriority(PRIO_PROCESS, 0, 19) == 0 &&
	    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) == 0)
		wpool_create(&pool,
			     &(wpool_options){sizeof(wpool_options), .workers = 1, .max_workers = 2,
					      .spare_workers = 1, .on_start = note_scheduling,
					      .hook_arg = each});
	return pool;
}

/* All of these changes are allowed without privilege. */
Test(inherit, a_later_worker_and_a_spare_get_the_pools_nice_value_and_policy)
{
	int each[3];
	wpool *pool = (wpool *)join_thread(start_thread(make_a_background_pool, each));
	CHECK_OK(wpool_resize(pool, 2));
	CHECK_OK(run_task(pool, start_a_spare, NULL));
	for (int i = 0; i < 3; i++)
		CHECK_EQ(each[i], SCHED_BATCH * 100 + 19);
	CHECK_OK(wpool_destroy(pool));
}

enum {
	STACK = 256 << 10
};

/* glibc takes this out of each thread's stack. */
static _Thread_local volatile char hosts_own[STACK - 4096];

static int fill_the_stack(wpool_context *context, void *unused)
{
	(void)context, (void)unused;
	volatile char room[STACK - 4096];
	for (size_t i = sizeof room; i-- > 0;)
		room[i] = hosts_own[i];
	return room[0];
}

Test(inherit, a_task_gets_its_stack_whatever_thread_locals_the_host_has)
{
	FOR_POOLS(trial, ONE_WORKER, .stack_size = STACK)
		CHECK_OK(run_task(trial.pool, fill_the_stack, NULL));
}
#endif
