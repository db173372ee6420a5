/* The library's barriers, wakes and line transfers on the modelled machine. They repeat exactly. */
#include "trial.h"

#include <criterion/criterion.h>
#include <criterion/parameterized.h>
#include <string.h>

TestSuite(counts, .timeout = 120);

enum {
	WORKERS = 64
};
#define WORK_EACH (2 * MILLISECOND)

/* The bounds leave some room, as compilers report different accesses. */
static struct bounds {
	char workload[24];
	unsigned barriers, wake_depth, sleeps;
	double transfers_a_task;
} table[] = {
	/* clang-format off */
	/* workload         barriers  depth  sleeps  transfers */
	{"even-forks",           120,    40,    110,     1.5},
	{"even-spawns",           96,    16,     98,    0.66},
	{"lopsided-forks",       660,    56,    440,     1.7},
	{"lopsided-spawns",       96,    18,     98,     1.3},
	{"urgent",               160,    20,    480,      24},
	{"uneven-loop",          190,    64,    200,     1.4},
	{"empty-loop",           190,    32,    550,      64},
	{"worklist-both",        210,    10,    200,     8.3},
	{"bounded-submitters",    96,    64,  11000,     130},
	{"start-loop",           190,    64,    190,     310},
	{"start-batch",          200,    64,    200,      94},
	{"start-forks",          120,    64,     98,     220},
	{"start-spawns",          96,    64,     98,      89},
	/* clang-format on */
};

static struct trial run(const char *name, unsigned workers, wpool_topology topology,
			ticks work_each)
{
	struct trial trial = {.workload = workloads,
			      .workers = workers,
			      .topology = topology,
			      .work_each = work_each};

	while (trial.workload->name && strcmp(trial.workload->name, name) != 0)
		trial.workload++;
	cr_assert_not_null(trial.workload->name, "%s is no workload", name);
	trial_set_costs(&trial, MACHINE_SERVER, 1);
	cr_assert(trial_run(&trial), "%s failed on topology %d", name, topology);
	return trial;
}

static void expect_at_most(const char *workload, const char *what, double count, double bound)
{
	cr_expect_leq(count, bound, "%s: %g %s, but the bound is %g", workload, count, what, bound);
}

ParameterizedTestParameters(counts, stay_within_their_bounds)
{
	return cr_make_param_array(struct bounds, table, sizeof table / sizeof *table);
}

ParameterizedTest(const struct bounds *most, counts, stay_within_their_bounds)
{
	const char *name = most->workload;
	struct trial trial = run(name, WORKERS, WPOOL_DISTRIBUTED, WORK_EACH);

	expect_at_most(name, "barriers", (double)trial.counts.barriers, most->barriers);
	expect_at_most(name, "wakes in a chain", trial.counts.wake_depth, most->wake_depth);
	expect_at_most(name, "sleeps", (double)trial.counts.sleeps, most->sleeps);
	expect_at_most(name, "transfers a task",
		       (double)trial.counts.transfers / (double)trial.tasks,
		       most->transfers_a_task);
}

Test(counts, repeat_exactly)
{
	struct trial first = run("submitters", 16, WPOOL_DISTRIBUTED, WORK_EACH);
	struct trial second = run("submitters", 16, WPOOL_DISTRIBUTED, WORK_EACH);

	cr_expect_gt(first.counts.transfers, 0);
	cr_expect_eq(first.counts.transfers, second.counts.transfers);
	cr_expect_eq(first.elapsed, second.elapsed);
}

Test(counts, every_workload_gets_its_answer_on_every_topology)
{
	for (const struct workload *workload = workloads; workload->name; workload++)
		for (wpool_topology topology = 0; topology <= WPOOL_STATIC; topology++)
			if (strcmp(workload->name, "suite-spawn") != 0 ||
			    topology == WPOOL_DISTRIBUTED)
				run(workload->name, 5, topology, WORK_EACH / 4);
}
