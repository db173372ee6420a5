/* Small cases whose answers were worked out on paper. */
#include <criterion/criterion.h>
#include <math.h>
#include <workpool/pool.h>

#include "common/alloc.h"
#include "flow/simulate/simulate.h"

static struct job jobs[16];
static struct platform platform;
static struct scenario scenario = {{jobs, 0}, &platform, {POLICY_AUTO, false, 1}};
static struct history history;

static void release(void)
{
	history_free(&history);
	platform_free(&platform);
}

TestSuite(worked, .fini = release, .timeout = 90);

static void add_jobs(size_t count, double work, double input, double output)
{
	while (count--)
		jobs[scenario.workload.count++] = (struct job){work, work, {input, output}};
}

static void set_speed(size_t node, double speed)
{
	platform.nodes[node].speed = platform.nodes[node].assumed_speed = speed;
}

static void change_speed(size_t node, double time, double speed)
{
	struct change *change = xmalloc(1, sizeof(*change));

	*change = (struct change){time, speed};
	platform.nodes[node].changes[COMPUTE] = (struct changes){change, 1};
}

static double makespan(enum policy policy)
{
	scenario.strategy.policy = policy;
	history_free(&history);
	history = simulate(&scenario);
	return history.makespan;
}

static double saving(enum resource resource)
{
	double savings[RESOURCES];
	wpool *pool;

	scenario.strategy.policy = POLICY_AUTO;
	history_free(&history);
	cr_assert_eq(wpool_create(&pool, NULL), 0);
	history = what_if(pool, &scenario, savings, NULL, 0);
	cr_assert_eq(wpool_destroy(pool), 0);
	return savings[resource];
}

static void near(double got, double wanted)
{
	cr_assert(fabs(got - wanted) < 1e-9, "got %.12g, wanted %.12g", got, wanted);
}

static void bound_is(double wanted)
{
	near(lower_bound(scenario.workload, &platform), wanted);
}

Test(worked, end_game_search_beats_greedy_placing)
{
	platform = platform_create(2);
	add_jobs(2, 3, 0, 0);
	add_jobs(3, 2, 0, 0);
	bound_is(6);
	near(makespan(POLICY_FIFO), 7);
	near(makespan(POLICY_LPT), 7);
	scenario.strategy.lambda = 3;
	near(makespan(POLICY_AUTO), 6);
}

Test(worked, transfers_overlap_computing)
{
	platform = platform_create(1);
	platform.rate[SEND] = platform.rate[RETURN] = 1;
	add_jobs(3, 3, 2, 1);
	bound_is(12);
	near(makespan(POLICY_FIFO), 18);
	near(makespan(POLICY_LPT), 12);
	near(makespan(POLICY_AUTO), 12);
}

Test(worked, shared_send_limit_is_the_bottleneck)
{
	platform = platform_create(2);
	platform.rate[SEND] = 1;
	add_jobs(2, 1, 4, 0);
	bound_is(9);
	near(makespan(POLICY_FIFO), 9);
	near(history.attempts[0].began[COMPUTING], 8); /* shared fairly */
	near(makespan(POLICY_AUTO), 9);
	near(history.attempts[0].began[COMPUTING], 4); /* oldest first */
	cr_assert_eq(history_bottleneck_at(&history, 0), SEND);
	near(saving(SEND), 4);
	near(saving(COMPUTE), 0.5);
	near(saving(RETURN), 0);
}

Test(worked, shared_return_limit_is_the_bottleneck)
{
	platform = platform_create(2);
	platform.rate[RETURN] = 1;
	add_jobs(2, 1, 0, 4);
	bound_is(9);
	for (enum policy policy = POLICY_RR; policy < POLICIES; policy++)
		near(makespan(policy), 9);
	cr_assert_eq(history_bottleneck_at(&history, 0), RETURN);
	near(saving(RETURN), 4);
}

Test(worked, slow_node_is_left_idle)
{
	platform = platform_create(2);
	set_speed(1, 4);
	add_jobs(2, 4, 0, 0);
	bound_is(1.6);
	near(makespan(POLICY_RR), 4);
	near(makespan(POLICY_FIFO), 4);
	near(makespan(POLICY_LPT), 2);
	near(makespan(POLICY_AUTO), 2);
}

Test(worked, copy_rescues_a_job_from_a_node_that_slows)
{
	platform = platform_create(2);
	change_speed(1, 1, 0.1);
	add_jobs(2, 4, 0, 0);
	bound_is(71.0 / 11);
	near(makespan(POLICY_FIFO), 31);
	near(makespan(POLICY_AUTO), 31);
	scenario.strategy.copies = true;
	near(makespan(POLICY_AUTO), 13.765625);
	cr_assert_eq(history.copies, 1);
	near(history.attempts[2].began[COMPUTING], 4 * pow(1.25, 4));
	cr_assert_eq(history.attempts[1].outcome, CANCELLED);
}

/* Job 3 waits behind job 1, which ends at 31. At time 8 the other slot is empty. */
Test(worked, waiting_job_is_moved_without_copies)
{
	platform = platform_create(2);
	change_speed(1, 1, 0.1);
	add_jobs(4, 4, 0, 0);
	near(makespan(POLICY_LPT), 71);
	near(makespan(POLICY_AUTO), 31);
	cr_assert_eq(history.moves, 1);
	cr_assert_eq(history.copies, 0);
}

/* The small link gets its 1, and the other the 3 that are left: then 4, from time 2. */
Test(worked, fair_shares_are_max_min)
{
	platform = platform_create(2);
	platform.rate[SEND] = 4;
	platform.nodes[0].rate[SEND] = 1;
	add_jobs(1, 1, 2, 0);
	add_jobs(1, 1, 10, 0);
	near(makespan(POLICY_FIFO), 4);
	near(history.attempts[0].began[COMPUTING], 2);
}

Test(worked, heaviest_jobs_bound_the_makespan)
{
	platform = platform_create(3);
	set_speed(0, 4);
	add_jobs(2, 10, 0, 0);
	bound_is(20.0 / 5);
}

Test(worked, ramp_starts_light_and_keeps_the_lightest_for_the_end)
{
	platform = platform_create(1);
	for (int work = 1; work <= 6; work++)
		add_jobs(1, work, 0, 0);
	near(makespan(POLICY_EFFECTIVE), 21);
	cr_assert_eq(history.attempts[0].job, 1);
	cr_assert_eq(history.attempts[1].job, 2);
	cr_assert_eq(history.attempts[5].job, 0);
	near(makespan(POLICY_AUTO), 21);
	cr_assert_eq(history.attempts[0].job, 5);
}

Test(worked, return_bound_run_starts_with_most_output_per_work)
{
	platform = platform_create(1);
	platform.rate[RETURN] = 1;
	add_jobs(2, 5, 0, 10);
	add_jobs(1, 1, 0, 10);
	near(makespan(POLICY_AUTO), 31);
	cr_assert_eq(history.attempts[0].job, 2);
}

/* Both slots are sent an input at once. `complete` shares the total, and `effective` does not. */
Test(worked, feed_test_makes_switch_order_transfers_when_slots_starve)
{
	platform = platform_create(2);
	platform.rate[SEND] = 1;
	add_jobs(12, 1, 4, 0);
	makespan(POLICY_COMPLETE);
	near(history.attempts[0].began[WAITING], 16);
	near(makespan(POLICY_SWITCH), 49);
	near(history.attempts[0].began[WAITING], 4);
}
