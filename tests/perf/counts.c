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
	{"even-forks",             4,     6,     98,     1.3},
	{"even-spawns",            4,     6,     98,     0.6},
	{"lopsided-forks",         4,     6,    300,     4.2},
	{"lopsided-spawns",        4,     6,     98,     1.3},
	{"urgent",                 4,     7,   4800,      36},
	{"uneven-loop",            4,     6,    120,     0.6},
	{"empty-loop",             4,     6,     20,     0.1},
	{"worklist-both",          4,     7,    190,     4.8},
	{"bounded-submitters",     4,    64,   1000,      90},
	{"futures",                4,     7,    130,      45},
	{"serial-groups",          4,     7,    120,      22},
	{"start-loop",             4,     6,     98,     160},
	{"start-batch",            4,     6,     98,     120},
	{"start-forks",            4,     6,     98,     120},
	{"start-spawns",           4,     6,     98,      85},
	/* clang-format on */
};

static struct trial run(const char *name, unsigned workers, wpool_topology topology,
			ticks work_each)
{
	struct trial trial = {.workload = workloads, .workers = workers, .topology = topology};

	while (trial.workload->name && strcmp(trial.workload->name, name) != 0)
		trial.workload++;
	cr_assert_not_null(trial.workload->name, "%s is no workload", name);
	/* A workload that is slow to simulate gets less work by default, and less here too. */
	trial.work_each = (ticks)((double)work_each * trial.workload->milliseconds / LONG_RUN);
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

Test(counts, owners_on_256_workers_do_not_queue_for_memory)
{
	struct trial trial = run("worklist-owners", 256, WPOOL_DISTRIBUTED, 3 * MILLISECOND);

	expect_at_most("worklist-owners", "sleeps", (double)trial.counts.sleeps, 3000);
}

/* Helpers that enter a loop only to look for work keep it open, and so draw in more of them. */
Test(counts, empty_loops_do_not_make_each_helper_read_every_range)
{
	for (unsigned workers = 200; workers <= 232; workers += 32) {
		struct trial trial = run("empty-loop", workers, WPOOL_DISTRIBUTED, WORK_EACH);

		expect_at_most("empty-loop", "transfers a task",
			       (double)trial.counts.transfers / (double)trial.tasks, 20);
	}
}

Test(counts, serial_groups_on_256_workers_do_not_queue_for_one_lock)
{
	struct trial trial = run("serial-groups", 256, WPOOL_DISTRIBUTED, 3 * MILLISECOND);

	expect_at_most("serial-groups", "sleeps", (double)trial.counts.sleeps, 1000);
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
			if (strncmp(workload->name, "suite-", 6) != 0 ||
			    topology == WPOOL_DISTRIBUTED)
				run(workload->name, 5, topology, WORK_EACH / 4);
}
