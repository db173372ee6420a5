/* wpool-broadcast's targets: how good auto's plans are, and how the planners scale. */
#include <math.h>
#include <stdio.h>

#include "broadcast/study.h"
#include "common/alloc.h"
#include "harness.h"

#define LEAST_TRIAL_SECONDS 0.15

struct bench {
	perf_harness harness;
	wpool *pools[2]; /* of one worker, and of two */
	struct random_model model;
};

struct row_name {
	char text[128];
};

static struct row_name row_name(const struct bench *bench, const char *kind, const char *detail)
{
	struct row_name name;

	snprintf(name.text, sizeof name.text, "%s/%s/%s", kind,
		 bench->model.symmetric ? "symmetric" : "asymmetric", detail);
	return name;
}

/* Whether, on each matrix, auto equalled the optimum and was no worse than any other. */
static bool auto_leads(const struct study *study)
{
	const double *own = study->completions[AUTO];

	for (int id = 0; id < AUTO; id++)
		for (size_t i = 0; study->runs[id] && i < study->matrices; i++)
			if (own[i] > study->completions[id][i] ||
			    (id == OPTIMUM && own[i] != study->completions[id][i]))
				return false;
	return true;
}

static bool run_study(void *arg, perf_trial *trial)
{
	struct study *study = arg;
	wpool *pool;

	if (wpool_create(&pool, NULL) != 0)
		return false;
	study_run(study, pool);
	bool leads = auto_leads(study);

	trial->value = study_ratio(study, AUTO).value;
	study_free(study);
	return wpool_destroy(pool) == 0 && leads;
}

/* A least_gain of NAN sets no target: the row then only checks auto against the others. */
static void measure_gain(struct bench *bench, int nodes, size_t matrices, double least_gain)
{
	struct row_name row = row_name(bench, "gain", decimal_format(nodes, 0).text);
	struct study study = {
		.nodes = nodes,
		.matrices = bench->harness.quick ? 1 : matrices,
		.first_seed = 1,
		.model = bench->model,
	};
	perf_contender contender = {
		.name = "auto's mean over lookahead's", .run = run_study, .arg = &study};
	unsigned rounds = bench->harness.rounds;

	for (int id = 0; id < ALGORITHM_COUNT; id++)
		study.runs[id] = nodes <= algorithms[id].quick_nodes;
	bench->harness.rounds = 1; /* the result repeats */
	if (perf_compare(&bench->harness, row.text, PERF_NUMBER, &contender, 1) &&
	    !isnan(least_gain))
		perf_target(&bench->harness, "gain, %", 100 * (1 - contender.best), PERF_AT_LEAST,
			    least_gain);
	bench->harness.rounds = rounds;
}

static void measure_gains(struct bench *bench)
{
	for (int nodes = 4; nodes <= 12; nodes++)
		measure_gain(bench, nodes, 500, nodes <= 5 ? 4 : 6);
	if (bench->harness.quick)
		return;
	measure_gain(bench, OPTIMUM_QUICK_NODES, 5, NAN);
	measure_gain(bench, 20, 100, 4.5);
	measure_gain(bench, 50, 50, 3);
	measure_gain(bench, REFINED_QUICK_NODES, 5, NAN);
}

static bool run_optimum(void *planning, perf_trial *trial)
{
	struct schedule schedule = plan_optimum(planning);

	trial->answer = (uint64_t)schedule.completion;
	schedule_free(&schedule);
	return true;
}

static void measure_optimum(struct bench *bench)
{
	int nodes = bench->harness.quick ? 10 : 16;
	struct network network = network_random(nodes, 1, bench->model);
	struct planning one = {.network = &network, .pool = bench->pools[0]};
	struct planning two = {.network = &network, .pool = bench->pools[1]};
	perf_contender all[] = {{.name = "1 worker", .run = run_optimum, .arg = &one},
				{.name = "2 workers", .run = run_optimum, .arg = &two}};

	perf_compare(&bench->harness,
		     row_name(bench, "optimum", decimal_format(nodes, 0).text).text, PERF_SECONDS,
		     all, COUNT_OF(all));
	perf_target(&bench->harness, "speed-up", all[0].median / all[1].median, PERF_AT_LEAST, 1.7);
	network_free(&network);
}

struct greedy_run {
	enum algorithm_id rule;
	int nodes;
	struct random_model model;
};

/* The rules rely on each row being ranked, so the time includes that, and drawing the matrix. */
static bool plans_all_nodes(const struct greedy_run *run)
{
	struct network network = network_random(run->nodes, 1, run->model);
	struct schedule schedule =
		algorithms[run->rule].plan(&(struct planning){.network = &network});
	bool complete = schedule.count == run->nodes - 1;

	schedule_free(&schedule);
	network_free(&network);
	return complete;
}

/* Small sizes repeat, or their trials would slip between a noisy machine's slow spells. */
static bool run_greedy(void *run, perf_trial *trial)
{
	double began = perf_now();
	int plans = 0;

	do {
		if (!plans_all_nodes(run))
			return false;
		plans++;
	} while (perf_now() - began < LEAST_TRIAL_SECONDS);
	trial->value = (perf_now() - began) / plans;
	return true;
}

static void measure_greedy(struct bench *bench, enum algorithm_id rule)
{
	static const char *const names[] = {"500 nodes", "1,000 nodes", "2,000 nodes",
					    "4,000 nodes"};
	size_t count = bench->harness.quick ? 1 : COUNT_OF(names);
	struct greedy_run runs[COUNT_OF(names)];
	perf_contender all[COUNT_OF(names)];
	double steepest = NAN;

	for (size_t i = 0; i < count; i++) {
		runs[i] = (struct greedy_run){rule, 500 << i, bench->model};
		all[i] = (perf_contender){.name = names[i], .run = run_greedy, .arg = &runs[i]};
	}
	perf_compare(&bench->harness, row_name(bench, "greedy", algorithms[rule].name).text,
		     PERF_SECONDS, all, count);
	for (size_t i = 1; i < count; i++)
		steepest = fmax(steepest, all[i].median / all[i - 1].median);
	perf_target(&bench->harness, "greatest cost of doubling", steepest, PERF_AT_MOST, 5);
}

int main(int argc, char **argv)
{
	struct bench bench = {0};
	wpool_options options = WPOOL_OPTIONS_INIT;

	perf_init(&bench.harness, argc, argv, NULL, NULL);
	options.no_guests = true; /* or the caller would work beside the one worker */
	for (options.workers = 1; options.workers <= COUNT_OF(bench.pools); options.workers++)
		must(wpool_create(&bench.pools[options.workers - 1], &options), "start a pool");
	for (int symmetric = 0; symmetric <= 1; symmetric++) {
		bench.model = (struct random_model){symmetric, DEFAULT_MESSAGE_BYTES};
		measure_gains(&bench);
		measure_optimum(&bench);
		for (int rule = FEF; rule <= IMPROVED; rule++)
			measure_greedy(&bench, rule);
	}
	for (size_t i = 0; i < COUNT_OF(bench.pools); i++)
		must(wpool_destroy(bench.pools[i]), "stop a pool");
	return perf_finish(&bench.harness);
}
