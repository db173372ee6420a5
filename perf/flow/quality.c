/* How good the scheduler's decisions are. These are simulations, so the figures repeat exactly. */
#include <math.h>
#include <stdio.h>
#include <workpool/pool.h>

#include "bench.h"
#include "common/error.h"
#include "instances.h"

static const struct strategy auto_with_copies = {POLICY_AUTO, true, 1};

static uint64_t instance_count(const perf_harness *harness)
{
	return harness->quick ? 2 : 100;
}

struct contestant {
	enum kind kind;
	struct strategy strategy;
	uint64_t instances;
};

static bool mean_over_bound(void *arg, perf_trial *trial)
{
	const struct contestant *contestant = arg;
	double least = INFINITY;

	trial->value = 0;
	for (uint64_t seed = 1; seed <= contestant->instances; seed++) {
		struct instance instance = instance_create(contestant->kind, seed);
		struct scenario scenario = {instance.workload, &instance.platform,
					    contestant->strategy};
		double ratio = simulate_makespan(&scenario) /
			       lower_bound(instance.workload, &instance.platform);

		least = lesser(least, ratio);
		trial->value += ratio / (double)contestant->instances;
		instance_free(&instance);
	}
	return least >= 1 - 1e-9;
}

static double makespan_limit(enum kind kind)
{
	bool is_predictable = kind == KIND_COMPUTE || kind == KIND_RETURN ||
			      kind == KIND_MIXED_SPEEDS || kind == KIND_HEAVY_TAIL;

	return is_predictable ? 1.03 : 1.10;
}

/* A figure that repeats needs only one round. */
static void compare_once(perf_harness *harness, const char *row, perf_contender *contenders,
			 size_t count)
{
	unsigned rounds = harness->rounds;

	harness->rounds = 1;
	perf_compare(harness, row, PERF_NUMBER, contenders, count);
	harness->rounds = rounds;
}

void bench_makespans(perf_harness *harness)
{
	for (enum kind kind = 0; kind < KINDS; kind++) {
		uint64_t count = instance_count(harness);
		struct contestant contestants[] = {{kind, {POLICY_FIFO, false, 1}, count},
						   {kind, {POLICY_AUTO, false, 1}, count},
						   {kind, auto_with_copies, count}};
		perf_contender all[] = {
			{.name = "fifo", .run = mean_over_bound, .arg = &contestants[0]},
			{.name = "auto", .run = mean_over_bound, .arg = &contestants[1]},
			{.name = "auto+copy", .run = mean_over_bound, .arg = &contestants[2]}};
		char row[64];

		snprintf(row, sizeof(row), "makespan/%s", kind_names[kind]);
		compare_once(harness, row, all, 3);
		perf_target(harness, "mean makespan of auto+copy over the lower bound",
			    all[2].median, PERF_AT_MOST, makespan_limit(kind));
	}
}

struct votes {
	uint64_t instances; /* of each kind */
	size_t clear, agreed;
	wpool *pool;
};

/* An instance counts if one saving leads both others by a tenth of the makespan. */
static void vote(const struct scenario *scenario, struct votes *votes)
{
	double savings[RESOURCES], runner_up = -INFINITY;
	struct history history = what_if(votes->pool, scenario, savings, NULL, 0);
	enum resource leader = greatest_resource(savings);

	for (enum resource other = SEND; other <= COMPUTE; other++)
		if (other != leader)
			runner_up = greater(runner_up, savings[other]);
	if (savings[leader] - runner_up >= history.makespan / 10) {
		votes->clear++;
		votes->agreed += history_bottleneck_at(&history, history.makespan / 4) == leader;
	}
	history_free(&history);
}

static bool share_agreed(void *arg, perf_trial *trial)
{
	struct votes *votes = arg;

	for (enum kind kind = 0; kind < KINDS; kind++) {
		for (uint64_t seed = 1; seed <= votes->instances; seed++) {
			struct instance instance = instance_create(kind, seed);

			vote(&(struct scenario){instance.workload, &instance.platform,
						auto_with_copies},
			     votes);
			instance_free(&instance);
		}
	}
	trial->value = (double)votes->agreed / (double)votes->clear;
	return votes->clear > 0;
}

void bench_load_test(perf_harness *harness)
{
	struct votes votes = {.instances = instance_count(harness)};
	perf_contender share = {.name = "agreement", .run = share_agreed, .arg = &votes};

	must(wpool_create(&votes.pool, NULL), "start a pool");
	compare_once(harness, "load-test", &share, 1);
	must(wpool_destroy(votes.pool), "stop the pool");
	if (votes.clear)
		printf("  in %zu of the %zu instances with a clear bottleneck\n", votes.agreed,
		       votes.clear);
	perf_target(harness, "share in which the load test agrees with the what-if test",
		    share.median, PERF_AT_LEAST, 0.95);
}
