/*
 * The diagnosis, on figures that were recorded from programs with a planted cause, so that no test
 * depends on timing. `perf/run diagnosis --quick --record` prints new rows.
 */
#include "report/figures.h"
#include "support/pools.h"
#include "support/tasks.h"

TestSuite(diagnosis, .timeout = TIMEOUT);

static const struct recording {
	const char *name;
	enum wp_cause cause;
	struct wp_figures figures;
} recordings[] = {
#include "recordings.inc"
};

Test(diagnosis, names_each_planted_cause)
{
	for (size_t i = 0; i < sizeof recordings / sizeof *recordings; i++) {
		struct wp_diagnosis found = wp_diagnose(&recordings[i].figures);
		cr_assert_eq(found.cause, recordings[i].cause, "%s: cause %d", recordings[i].name,
			     found.cause);
		CHECK(found.percent >= 15 && found.percent <= 100);
	}
}

Test(diagnosis, says_that_an_unused_pool_had_nothing_to_do)
{
	struct wp_figures figures = {.workers = 4, .cpus = 4, .pool.elapsed_ns = 1000000};
	struct wp_diagnosis found = wp_diagnose(&figures);
	CHECK_EQ(found.cause, WP_TOO_LITTLE_WORK);
	CHECK_EQ(found.percent, 100);
}

/* Eight threads' worth of marked blocking for a second, from that many tasks. */
static enum wp_cause cause_of_blocking(unsigned workers, unsigned spares, uint64_t tasks)
{
	struct wp_figures figures = {.workers = workers,
				     .spares = spares,
				     .threads = 8,
				     .cpus = 2,
				     .pool.elapsed_ns = 1000000000,
				     .all_workers = {.tasks_run = tasks,
						     .working_ns = 7990000000,
						     .blocked_ns = 7980000000,
						     .cpu_ns = 10000000}};
	return wp_diagnose(&figures).cause;
}

Test(diagnosis, advises_spares_only_where_tasks_lacked_them)
{
	CHECK_EQ(cause_of_blocking(8, 0, 800), WP_NO_SPARES);
	CHECK_EQ(cause_of_blocking(1, 7, 800), WP_TOO_FEW_SPARES);
	CHECK_EQ(cause_of_blocking(1, 7, 8), WP_BLOCKED_SOMEHOW);
	CHECK_EQ(cause_of_blocking(1, 20, 800), WP_BLOCKED_SOMEHOW);
}

static struct wp_figures recorded(const char *name)
{
	const struct recording *recording = recordings;
	while (strcmp(recording->name, name) != 0)
		recording++;
	return recording->figures;
}

static enum wp_cause cause_of(struct wp_figures figures)
{
	return wp_diagnose(&figures).cause;
}

Test(diagnosis, names_no_cause_that_something_else_explains_as_well)
{
	struct wp_figures figures = recorded("stage-busy");
	figures.had_nested_crew = true;
	CHECK_EQ(cause_of(figures), WP_IDLE_SOMEHOW);

	figures = recorded("long-first");
	figures.had_crew = true;
	CHECK_EQ(cause_of(figures), WP_IDLE_SOMEHOW);

	figures = recorded("submitter-sleeping");
	figures.all_workers.tasks_addressed = figures.all_workers.tasks_run;
	CHECK_EQ(cause_of(figures), WP_IDLE_SOMEHOW);

	figures = recorded("submitter-sleeping");
	figures.held_tasks_back = true;
	CHECK_EQ(cause_of(figures), WP_IDLE_SOMEHOW);

	figures = recorded("submitter-sleeping");
	figures.all_workers.working_ns = figures.all_workers.cpu_ns =
		figures.pool.elapsed_ns / 2 * 3;
	CHECK_EQ(cause_of(figures), WP_IDLE_SOMEHOW);

	figures = recorded("chain");
	figures.quiet_ns = figures.pool.elapsed_ns / 2;
	CHECK_EQ(cause_of(figures), WP_IDLE_SOMEHOW);
}

static bool holds_back(unsigned max_running, int64_t delay)
{
	wpool *pool;
	struct hold hold;
	struct wp_figures figures;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.delay_ns = delay;
	CHECK_OK(wpool_create(&pool, NULL));
	wpool_group *group = GROUP(pool, .max_running = max_running);
	hold_workers(&hold, pool, wpool_workers(pool));
	for (int i = 0; i < 2; i++)
		CHECK_OK(wpool_submit_with(group, status_task, NULL, &options));
	release_workers(&hold);
	FINISH(group, 0);
	wp_figures_read(pool, &figures);
	CHECK_OK(wpool_destroy(pool));
	return figures.held_tasks_back;
}

/* A worker that runs a serial group's tasks in a row looks like one that runs a long task. */
Test(diagnosis, knows_that_a_limit_or_a_delay_held_tasks_back)
{
	CHECK(holds_back(1, 0));
	CHECK(holds_back(0, 1000));
	CHECK(!holds_back(2, 0));
	CHECK(!holds_back(0, 0));
}
