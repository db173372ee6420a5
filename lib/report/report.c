/* The report that a person reads. */
#include "group/core.h"
#include "os/cancel.h"
#include "report/text.h"

#include <workpool/pool.h>

#include <inttypes.h>

/* A larger pool gets its total alone. */
enum {
	MOST_ROWS = 32
};

#define NO_CAUSE "The figures do not single out a cause."

/* Each follows "Main loss, N% of the pool's time: ". */
static const char *const explanations[] = {
	[WP_TASKS_TOO_SHORT] = "the tasks are too short for what it costs to queue them.\n"
			       "Give each task more to do, or use a loop, forks or a worklist.",
	[WP_HOT_QUEUE] = "the central queue is hot: every task passes through a master.\n"
			 "Use WPOOL_DISTRIBUTED, or make the tasks longer.",
	[WP_TASKS_BLOCK] = "tasks block, and keep their workers meanwhile.\n"
			   "Put wpool_blocking_begin() and _end() around the waits, and set "
			   "spare_workers.",
	[WP_UNMARKED_BLOCKS] = "tasks block outside marked regions, so no spare stands in.\n"
			       "Put wpool_blocking_begin() and _end() around those waits.",
	[WP_NO_SPARES] = "tasks block in marked regions, and the pool has no spares.\n"
			 "Give it spare_workers.",
	[WP_TOO_FEW_SPARES] = "tasks block in marked regions, more at once than there are spares.\n"
			      "Raise spare_workers.",
	[WP_TOO_FEW_CPUS] =
		"workers had work but waited for a CPU.\n"
		"Stop other programs or use fewer workers. On an idle machine, try pin_workers.",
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
	[WP_TOO_LITTLE_WORK] = "the pool had nothing to do.\n"
			       "If the program computes meanwhile, move that into the pool.",
	[WP_BLOCKED_SOMEHOW] = "the work was blocked, and used no CPU.\n"
			       "The figures do not show that other work had to wait for it.",
	[WP_IDLE_SOMEHOW] = "workers were idle.\n" NO_CAUSE,
	[WP_LOST_SOMEHOW] = "it did not go to work on a CPU.\n" NO_CAUSE,
};

static void write_row(FILE *out, const char *name, const wpool_worker_stats *stats)
{
	fprintf(out, "%-10s %10" PRIu64 " %8" PRIu64 " %9.1f %9.1f %9.1f", name, stats->tasks_run,
		stats->forks_taken + stats->forks_helped,
		wp_milliseconds(stats->working_ns - stats->waiting_ns - stats->blocked_ns),
		wp_milliseconds(stats->waiting_ns), wp_milliseconds(stats->blocked_ns));
	if (stats->searching_ns + stats->asleep_ns > 0)
		fprintf(out, " %9.1f %9.1f", wp_milliseconds(stats->searching_ns),
			wp_milliseconds(stats->asleep_ns));
	else
		fprintf(out, " %9s %9s", "", "");
	fprintf(out, " %9.1f\n", wp_milliseconds(stats->cpu_ns));
}

static wpool_worker_stats total_of(const struct wp_figures *figures)
{
	wpool_worker_stats total = figures->all_workers;
	const wpool_worker_stats *guests = &figures->guests;
	total.forks_taken += guests->forks_taken + guests->forks_helped;
	total.working_ns += guests->working_ns;
	total.waiting_ns += guests->waiting_ns;
	total.cpu_ns += guests->cpu_ns;
	return total;
}

static void write_table(FILE *out, const wpool *pool, const struct wp_figures *figures)
{
	fprintf(out, "%u worker%s on %u CPU%s for %.1f ms; times in ms\n", figures->workers,
		figures->workers == 1 ? "" : "s", figures->cpus, figures->cpus == 1 ? "" : "s",
		wp_milliseconds(figures->pool.elapsed_ns));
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
	if (figures->guests.working_ns > 0)
		write_row(out, "callers", &figures->guests);
	wpool_worker_stats total = total_of(figures);
	write_row(out, "total", &total);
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
			wp_milliseconds(pool->delay_total_ns / pool->delay_samples),
			wp_milliseconds(pool->delay_longest_ns));
	if (pool->serial_stage_ns > 0) {
		fputs("Slowest serial stage: ", out);
		wp_write_label(out, pool->serial_stage);
		fprintf(out, ", about %.1f ms.\n", wp_milliseconds(pool->serial_stage_ns));
	}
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
	wp_write_span(out, &figures);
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
