/* The report that a person reads. */
#include "group/core.h"
#include "os/cancel.h"
#include "report/figures.h"

#include <workpool/pool.h>

#include <inttypes.h>

/* A larger pool gets its total alone. */
enum {
	MOST_ROWS = 32
};

/* Each follows "Main loss, N% of the pool's time: ". */
static const char *const explanations[] = {
	[WP_TASKS_TOO_SHORT] = "the tasks are too short for what it costs to queue them.\n"
			       "Give each task more to do, or use a loop, forks or a worklist.",
	[WP_HOT_QUEUE] = "the central queue is hot: every task passes through a master.\n"
			 "Use WPOOL_DISTRIBUTED, or make the tasks longer.",
	[WP_TASKS_BLOCK] = "tasks block, and keep their workers meanwhile.\n"
			   "Put wpool_blocking_begin() and _end() around the waits, and set "
			   "spare_workers.",
	[WP_TOO_FEW_CPUS] =
		"workers had work but waited for a CPU.\n"
		"Other threads or programs are using the CPUs: stop them, or use fewer workers.",
	[WP_SLOW_SERIAL_STAGE] = "a slow serial stage holds up its pipeline.\n"
				 "Move work out of that stage into a parallel one.",
	[WP_LONG_CHAIN] = "a long chain of dependencies leaves workers idle.\n"
			  "Shorten the chain or split its tasks; a trace shows it.",
	[WP_UNEVEN_ON_STATIC] = "the work is uneven, and a static pool cannot move it.\n"
				"Use WPOOL_DISTRIBUTED.",
	[WP_SERIAL_SUBMITTER] = "a serial submitter makes tasks more slowly than they run.\n"
				"Move its work into the tasks, or let tasks spawn the rest.",
	[WP_ONE_LONG_TASK] = "one long task ran while the other workers had nothing to do.\n"
			     "Split it with forks or a loop, or start it first.",
	[WP_TOO_LITTLE_WORK] = "workers had nothing to do.\n"
			       "Move serial work into the pool, or use fewer workers.",
};

static double milliseconds(uint64_t nanoseconds)
{
	return (double)nanoseconds / 1e6;
}

static void write_row(FILE *out, const char *name, const wpool_worker_stats *stats)
{
	fprintf(out, "%-10s %10" PRIu64 " %8" PRIu64 " %9.1f %9.1f %9.1f", name, stats->tasks_run,
		stats->forks_taken + stats->forks_helped,
		milliseconds(stats->working_ns - stats->waiting_ns - stats->blocked_ns),
		milliseconds(stats->waiting_ns), milliseconds(stats->blocked_ns));
	if (stats->cpu_ns + stats->searching_ns + stats->asleep_ns > 0)
		fprintf(out, " %9.1f %9.1f %9.1f", milliseconds(stats->searching_ns),
			milliseconds(stats->asleep_ns), milliseconds(stats->cpu_ns));
	fputc('\n', out);
}

static void write_table(FILE *out, const wpool *pool, const struct wp_figures *figures)
{
	fprintf(out, "%u worker%s on %u CPU%s for %.1f ms; times in ms\n", figures->workers,
		figures->workers == 1 ? "" : "s", figures->cpus, figures->cpus == 1 ? "" : "s",
		milliseconds(figures->pool.elapsed_ns));
	fprintf(out, "%-10s %10s %8s %9s %9s %9s %9s %9s %9s\n", "", "tasks", "forks", "running",
		"waiting", "blocked", "searching", "asleep", "CPU");
	unsigned count = wpool_max_workers(pool), rows = 0;
	for (unsigned i = 0; i < count && figures->workers <= MOST_ROWS && rows < MOST_ROWS; i++) {
		wpool_worker_stats stats = WPOOL_WORKER_STATS_INIT;
		wpool_stats_of_worker(pool, i, &stats);
		if (i >= figures->workers && stats.working_ns == 0)
			continue;
		char name[24];
		snprintf(name, sizeof name, "worker %u", i);
		write_row(out, name, &stats);
		rows++;
	}
	write_row(out, "total", &figures->all_workers);
	if (figures->guests.working_ns > 0)
		write_row(out, "callers", &figures->guests);
}

/* A label is the user's text, and must not act on a terminal. */
static void write_label(FILE *out, const char *label)
{
	for (const unsigned char *at = (const unsigned char *)label; *at; at++)
		fputc(*at < ' ' || *at == 0x7f ? '?' : *at, out);
}

static void write_details(FILE *out, const wpool_pool_stats *pool, uint64_t task_ns)
{
	if (task_ns > 0)
		fprintf(out, "CPU time a task: %.3f microseconds.\n", (double)task_ns / 1e3);
	if (pool->delay_samples > 0)
		fprintf(out,
			"Queues: %" PRIu64 " tasks now, %" PRIu64 " at the deepest sample; "
			"sampled delay %.3f ms on average, %.3f at most.\n",
			pool->queued, pool->deepest_queue,
			milliseconds(pool->delay_total_ns / pool->delay_samples),
			milliseconds(pool->delay_longest_ns));
	if (pool->serial_stage_ns > 0) {
		fputs("Slowest serial stage: \"", out);
		write_label(out, pool->serial_stage);
		fprintf(out, "\", about %.1f ms.\n", milliseconds(pool->serial_stage_ns));
	}
	if (pool->span_ns > 0)
		fprintf(out,
			"Traced futures and stages: work %.1f ms, span %.1f ms, parallelism %.1f. "
			"No number of cores gives a greater speed-up.\n",
			milliseconds(pool->work_ns), milliseconds(pool->span_ns),
			(double)pool->work_ns / (double)pool->span_ns);
}

int wpool_report(const wpool *pool, FILE *out)
{
	int error = out ? wp_pool_check(pool) : -EINVAL;
	if (error)
		return error;
	struct wp_figures figures;
	wp_figures_read(pool, &figures);
	struct wp_diagnosis diagnosis = wp_diagnose(&figures);
	int cancel_state = wp_cancel_defer();
	write_table(out, pool, &figures);
	write_details(out, &figures.pool, diagnosis.task_ns);
	if (diagnosis.cause == WP_NOTHING_WRONG)
		fprintf(out, "Nothing is wrong: %u%% of the pool's time went to work.\n",
			diagnosis.percent);
	else
		fprintf(out, "Main loss, %u%% of the pool's time: %s\n", diagnosis.percent,
			explanations[diagnosis.cause]);
	error = fflush(out) == 0 && !ferror(out) ? 0 : -EIO;
	wp_cancel_restore(cancel_state);
	return error;
}
