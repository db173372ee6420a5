/* What a thread gets from the one that started it, or that handed it work. */
#include "support/futures.h"

#include <fenv.h>
#include <float.h>
#include <sched.h>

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

#ifdef WP_LINUX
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
