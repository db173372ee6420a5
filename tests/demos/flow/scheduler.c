/* The scheduler on a clock of the test's own, and what must hold for any simulated run. */
#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"
#include "flow/schedule/ranking.h"
#include "flow/simulate/network.h"
#include "flow/simulate/simulate.h"

TestSuite(scheduler, .timeout = 90);

static void ignore(void *self, size_t attempt)
{
	(void)self;
	(void)attempt;
}

Test(scheduler, estimate_follows_samples_on_the_logarithm)
{
	static const double seconds[] = {4, 1, 2, 2, 32};
	static const double speeds[] = {2, 4, 4, 4, 2}; /* the last has the least gain, 1/4 */
	struct job jobs[COUNT_OF(seconds)];
	struct platform platform = platform_create(1);
	struct network network;

	for (size_t i = 0; i < COUNT_OF(jobs); i++)
		jobs[i] = (struct job){.work = 8};
	network_open(&network, (struct workload){jobs, COUNT_OF(jobs)}, &platform,
		     (struct strategy){POLICY_AUTO, false, 1},
		     (struct executor){.self = &network, .compute = ignore});
	for (size_t i = 0; i < COUNT_OF(jobs); i++) {
		network_decide(&network);
		network_compute_until(&network, i, network.now + seconds[i]);
		network_advance(&network, network.now + seconds[i]);
		cr_assert_float_eq(scheduler_speed(network.scheduler, 0), speeds[i], 1e-12);
	}

	struct history history = network_close(&network);

	history_free(&history);
	platform_free(&platform);
}

static double by_work(const struct job *job)
{
	return job->work;
}

Test(scheduler, ranking_steps_over_long_gaps)
{
	struct workload workload = {xcalloc(300000, sizeof(struct job)), 300000};
	struct ranking ranking;

	ranking_init(&ranking, workload, by_work);
	for (size_t job = 1; job < workload.count; job++)
		ranking_remove(&ranking, job);
	cr_assert_eq(ranking_next(&ranking, 1), NONE);
	ranking_add(&ranking, 299999);
	cr_assert_eq(ranking_next(&ranking, 0), 0);
	cr_assert_eq(ranking_next(&ranking, 1), 299999);
	ranking_free(&ranking);
	free(workload.jobs);
}

/* Over four decades, and often exactly `usual`, which makes ties. */
static double draw(uint64_t *random, double usual)
{
	return random_below(random, 3) ? pow(10, 4 * random_unit(random) - 2) : usual;
}

/* One change to this value, or none. */
static struct changes draw_change(uint64_t *random, double value)
{
	struct change *change = xmalloc(1, sizeof(*change));

	*change = (struct change){draw(random, 0), value};
	return (struct changes){change, random_below(random, 2)};
}

static struct platform draw_platform(uint64_t *random)
{
	struct platform platform = platform_create(1 + random_below(random, 4));

	for (int way = 0; way < DIRECTIONS; way++) {
		platform.rate[way] = draw(random, INFINITY);
		platform.changes[way] = draw_change(random, lesser(platform.rate[way], 9) / 4);
	}
	for (struct node *node = platform.nodes; node < platform.nodes + platform.node_count;
	     node++) {
		node->slots = 1 + random_below(random, 3);
		node->speed = draw(random, 1);
		node->assumed_speed = draw(random, node->speed);
		for (int way = 0; way < DIRECTIONS; way++)
			node->rate[way] = draw(random, INFINITY);
		node->changes[COMPUTE] = draw_change(random, draw(random, 1));
		for (int way = 0; way < DIRECTIONS; way++)
			node->changes[way] = draw_change(random, lesser(node->rate[way], 9) / 4);
	}
	return platform;
}

static struct workload draw_jobs(uint64_t *random, size_t count)
{
	struct workload workload = {xmalloc(count, sizeof(struct job)), count};

	for (struct job *job = workload.jobs; job < workload.jobs + count; job++) {
		job->work = draw(random, (double)random_below(random, 2));
		job->true_work = draw(random, job->work);
		for (int way = 0; way < DIRECTIONS; way++)
			job->bytes[way] = draw(random, 0);
	}
	return workload;
}

static bool at_least(double time, double least)
{
	return time >= least * (1 - 1e-9);
}

static bool obeys_physics(const struct scenario *scenario, const struct attempt *attempt)
{
	const struct platform *platform = scenario->platform;
	const struct node *node = &platform->nodes[attempt->node];
	const struct job *job = &scenario->workload.jobs[attempt->job];
	const double *began = attempt->began;
	double least[DIRECTIONS];

	for (int way = 0; way < DIRECTIONS; way++)
		least[way] = job->bytes[way] / lesser(node->rate[way], platform->rate[way]);
	return at_least(began[WAITING], began[SENDING] + least[SEND]) &&
	       began[COMPUTING] >= began[WAITING] &&
	       began[RETURNING] == node_finish_time(node, began[COMPUTING], job->true_work) &&
	       at_least(attempt->ended, began[RETURNING] + least[RETURN]);
}

static bool is_in(const struct attempt *attempt, enum stage first, enum stage last, double time)
{
	return attempt->stage >= first && attempt->began[first] <= time &&
	       time < attempt_left(attempt, last);
}

static bool crowds_its_slot(const struct history *history, const struct attempt *attempt)
{
	size_t held = 0, computing = 0;

	for (const struct attempt *other = history->attempts;
	     other < history->attempts + history->attempt_count; other++) {
		if (other->slot != attempt->slot)
			continue;
		held += is_in(other, SENDING, COMPUTING, attempt->began[SENDING]);
		computing += is_in(other, COMPUTING, COMPUTING, attempt->began[COMPUTING]);
	}
	return held > 2 || computing > 1;
}

/* The first rule that a run breaks, or NULL. */
static const char *broken_rule(const struct scenario *scenario, const struct history *history)
{
	for (size_t job = 0; job < scenario->workload.count; job++) {
		size_t attempts = 0, starts = 0, successes = 0;

		for (size_t i = 0; i < history->attempt_count; i++) {
			const struct attempt *attempt = &history->attempts[i];

			if (attempt->job != job)
				continue;
			attempts++;
			starts += attempt->stage >= COMPUTING;
			successes += attempt->outcome == SUCCEEDED;
			if (attempt->outcome == SUCCEEDED && !obeys_physics(scenario, attempt))
				return "no stage is faster than its node";
			if (attempt->outcome == UNDER_WAY || crowds_its_slot(history, attempt))
				return "a slot computes one job, holds two, and ends them";
		}
		if (successes != 1)
			return "each job succeeds once";
		if (starts > 1U + scenario->strategy.copies || attempts > 3)
			return "a job is moved once, and copied once if that is allowed";
	}
	return at_least(history->makespan, lower_bound(scenario->workload, scenario->platform))
		       ? NULL
		       : "nothing beats the lower bound";
}

Test(scheduler, every_policy_obeys_the_model_on_odd_scenarios)
{
	size_t moves = 0, copies = 0;

	for (unsigned seed = 0; seed < (SANITIZED ? 30 : 200); seed++) {
		uint64_t random = seed;
		struct platform platform = draw_platform(&random);
		struct workload workload = draw_jobs(&random, seed % 40);

		for (unsigned i = 0; i < 2 * POLICIES; i++) {
			struct scenario scenario = {workload, &platform, {i / 2, i % 2, seed % 3}};
			struct history history = simulate(&scenario);
			const char *rule = broken_rule(&scenario, &history);

			cr_assert_null(rule, "seed %u, %s: %s", seed, policy_names[i / 2], rule);
			moves += history.moves;
			copies += history.copies;
			history_free(&history);
		}
		free(workload.jobs);
		platform_free(&platform);
	}
	cr_assert(moves && copies);
}

/* Long walks pass the slow node over, and must come back to the others. */
Test(scheduler, useless_node_does_not_hold_up_the_rest)
{
	struct workload workload = {xmalloc(3000, sizeof(struct job)), 3000};
	struct platform platform = platform_create(3);

	platform.nodes[0].speed = platform.nodes[0].assumed_speed = 1e-6;
	for (size_t i = 0; i < workload.count; i++)
		workload.jobs[i] = (struct job){.work = 1, .true_work = 1};
	cr_assert_eq(
		simulate_makespan(&(struct scenario){workload, &platform, {POLICY_AUTO, false, 1}}),
		1500);
	free(workload.jobs);
	platform_free(&platform);
}

static double between(uint64_t *random, double least, double most)
{
	return least + (most - least) * random_unit(random);
}

/* Bytes in the `heavy` direction are ten times larger, unless that is COMPUTE. */
static struct workload draw_even_jobs(size_t count, enum resource heavy)
{
	struct workload workload = {xmalloc(count, sizeof(struct job)), count};
	uint64_t random = 1;

	for (struct job *job = workload.jobs; job < workload.jobs + count; job++) {
		job->work = job->true_work = between(&random, 5, 100);
		for (enum resource way = SEND; way <= RETURN; way++)
			job->bytes[way] = between(&random, 1e6, 1e7) * (way == heavy ? 10 : 1);
	}
	return workload;
}

/* Speeds go round from 1 to 4. */
static struct platform linked_platform(size_t nodes, double total)
{
	struct platform platform = platform_create(nodes);

	platform.rate[SEND] = platform.rate[RETURN] = total;
	for (size_t i = 0; i < nodes; i++) {
		platform.nodes[i].speed = platform.nodes[i].assumed_speed = (double)(1 + i % 4);
		platform.nodes[i].rate[SEND] = platform.nodes[i].rate[RETURN] = 8e6;
	}
	return platform;
}

static double over_bound(struct workload workload, const struct platform *platform)
{
	return simulate_makespan(&(struct scenario){workload, platform, {POLICY_AUTO, false, 1}}) /
	       lower_bound(workload, platform);
}

Test(scheduler, auto_stays_near_the_bound_when_a_link_drops_to_a_quarter)
{
	for (enum resource way = SEND; way <= RETURN; way++) {
		struct workload workload = draw_even_jobs(160, way);

		for (size_t link = 0; link <= 8; link++) {
			struct platform platform = linked_platform(8, 12e6);
			struct changes *changes =
				link < 8 ? platform.nodes[link].changes : platform.changes;
			double half = lower_bound(workload, &platform) / 2;

			changes[way] = (struct changes){xmalloc(1, sizeof(struct change)), 1};
			changes[way].list[0] = (struct change){half, link < 8 ? 2e6 : 3e6};
			cr_assert_lt(over_bound(workload, &platform), 1.05, "%s %zu",
				     resource_names[way], link);
			platform_free(&platform);
		}
		free(workload.jobs);
	}
}

/* Such plans are costly, so slots follow each for many events. */
Test(scheduler, large_platform_keeps_the_rules_and_a_good_schedule)
{
	for (enum resource heavy = SEND; heavy <= COMPUTE; heavy++) {
		struct workload workload = draw_even_jobs(SANITIZED ? 1500 : 3000, heavy);
		struct platform platform =
			linked_platform(SANITIZED ? 150 : 300, heavy == COMPUTE ? INFINITY : 1e8);
		struct scenario scenario = {workload, &platform, {POLICY_AUTO, true, 1}};
		struct history history = simulate(&scenario);
		const char *rule = broken_rule(&scenario, &history);

		cr_assert_null(rule, "%s", rule);
		cr_assert_lt(over_bound(workload, &platform), 1.04, "%s", resource_names[heavy]);
		history_free(&history);
		platform_free(&platform);
		free(workload.jobs);
	}
}
