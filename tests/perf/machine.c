/* The modelled machine itself, on cases whose results can be worked out by hand. */
#include "machine/caches.h"
#include "trial.h"

#include <criterion/criterion.h>
#include <criterion/redirect.h>

TestSuite(machine, .timeout = 60);

enum {
	THREADS = 8,
	MANY_THREADS = 64,
	INCREMENTS = 1000
};

static _Alignas(LINE_SIZE) int word;

static bool run(struct trial *trial, void (*body)(struct setting))
{
	static struct workload workload = {.name = "test"};

	workload.run = body;
	*trial = (struct trial){.workload = &workload, .workers = 1};
	trial->costs[COST_NEAR] = 100 * NANOSECOND;
	trial->costs[COST_COPY] = 10 * NANOSECOND;
	trial->costs[COST_PAUSE] = trial->costs[COST_CLOCK] = NANOSECOND;
	trial->costs[COST_BARRIER] = 10 * MICROSECOND;
	trial->costs[COST_INTERRUPT] = MICROSECOND;
	return trial_run(trial);
}

static void *(*thread_body)(void *);
static unsigned thread_count = THREADS;

static void start_and_join(struct setting setting)
{
	struct thread *threads[MANY_THREADS] = {0};

	(void)setting;
	cache_access(&word, WRITE);
	trial_start();
	for (uintptr_t i = 0; i < thread_count; i++)
		threads[i] = thread_start(thread_body, (void *)i);
	for (unsigned i = 0; i < thread_count; i++)
		thread_join(threads[i]);
	trial_stop(0, 1);
}

static struct trial on_each_thread(void *(*body)(void *))
{
	struct trial trial;

	thread_body = body;
	cr_assert(run(&trial, start_and_join));
	return trial;
}

static void *write_word(void *index)
{
	cache_access(&word, LOCKED_WRITE);
	return index;
}

Test(machine, writers_get_a_line_one_at_a_time)
{
	struct trial trial = on_each_thread(write_word);

	cr_expect_eq(trial.counts.transfers, THREADS);
	cr_expect_eq(trial.elapsed, 100 * NANOSECOND * THREADS);
}

static void *read_word_twice(void *index)
{
	cache_access(&word, ATOMIC_READ);
	cache_access(&word, ATOMIC_READ);
	return index;
}

Test(machine, readers_keep_their_copies)
{
	struct trial trial = on_each_thread(read_word_twice);

	cr_expect_eq(trial.counts.transfers, THREADS);
	/* One transfer from the writer, six turns, and the last reader's own transfer. */
	cr_expect_eq(trial.elapsed, (100 + 6 * 10 + 100) * NANOSECOND);
}

static ticks step;

static void *increment_word(void *index)
{
	for (int i = 0; i < INCREMENTS; i++) {
		cache_access(&word, READ);
		cache_access(&word, WRITE);
		spend(WORKING, step);
	}
	return index;
}

/* Nothing here is atomic, so only the bound on running ahead makes the threads meet. */
Test(machine, plain_increments_of_one_line_do_not_scale)
{
	thread_count = MANY_THREADS;
	for (step = 10 * NANOSECOND; step <= 130 * NANOSECOND; step += 20 * NANOSECOND) {
		double efficiency = (double)(step * INCREMENTS) /
				    (double)on_each_thread(increment_word).elapsed;

		cr_expect_lt(efficiency, 0.05, "%.2f with steps of %ld ps", efficiency, step);
	}
}

/* Thread 0 runs for 100 µs, and the others each ask for a barrier. */
static void *run_or_interrupt(void *index)
{
	if (index)
		kernel_barrier();
	else
		spend(WORKING, 100 * MICROSECOND);
	return index;
}

Test(machine, barriers_interrupt_a_running_thread)
{
	struct trial trial = on_each_thread(run_or_interrupt);

	cr_expect_eq(trial.counts.barriers, THREADS - 1);
	cr_expect_eq(trial.elapsed, (100 + THREADS - 1) * MICROSECOND);
}

static void *keep_own_value(void *index)
{
	static _Thread_local void *volatile own;

	own = index;
	spend(WORKING, MICROSECOND);
	thread_catch_up();
	trial_check(own == index, "a thread-local was shared");
	return index;
}

Test(machine, threads_have_their_own_thread_locals)
{
	cr_expect_eq(on_each_thread(keep_own_value).elapsed, MICROSECOND);
}

static void repeat_one_task_and_lose_another(struct setting setting)
{
	(void)setting;
	trial_start();
	trial_work(0, 0);
	trial_work(0, 0);
	trial_stop(2, 1);
}

static void sleep_for_good(struct setting setting)
{
	(void)setting;
	kernel_sleep(&word, NEVER);
}

Test(machine, a_wrong_answer_or_a_deadlock_fails_the_trial, .init = cr_redirect_stderr)
{
	struct trial trial;

	cr_expect_not(run(&trial, repeat_one_task_and_lose_another));
	cr_expect_not(run(&trial, sleep_for_good));
}
