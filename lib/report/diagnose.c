/* Splits a pool's time into work and kinds of loss, and finds the cause of the greatest loss. */
#include "report/figures.h"

enum {
	/* A smaller loss is not worth a user's attention. */
	NOTABLE_PERCENT = 15,
	/* Roughly what queueing a task costs, in nanoseconds. Timing that would double it. */
	TASK_COST = 40,
	TASK_COST_WITH_MASTER = 150,
	/* A task is short if it takes less than this, and such tasks come this close together. */
	SHORT_TASK = 500,
	SHORT_INTERVAL = 1000,
	/* Workers that run out this often, and after this few tasks, are being fed too slowly. */
	MANY_TIMES_IDLE = 4,
	FEW_TASKS = 16,
};

/* In nanoseconds. The losses and `work` add up to `capacity`, and `overhead` is part of `work`. */
struct time_split {
	uint64_t cpus, capacity;
	uint64_t work, overhead;
	uint64_t idle, blocked, without_cpu;
	uint64_t task;
};

static uint64_t less(uint64_t amount, uint64_t part)
{
	return amount > part ? amount - part : 0;
}

static uint64_t least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static uint64_t most(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

static uint64_t busy_time(const wpool_worker_stats *stats)
{
	return less(stats->working_ns, stats->waiting_ns);
}

/*
 * A guest takes a worker's place, and a spare a blocked worker's, so neither adds capacity. Nor do
 * workers beyond the number of CPUs.
 */
static struct time_split split_time(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t elapsed = figures->pool.elapsed_ns, in_tasks = busy_time(workers);
	uint64_t busy = in_tasks + busy_time(&figures->guests), off_cpu = workers->blocked_ns;
	if (workers->cpu_ns > 0)
		off_cpu = most(off_cpu, less(in_tasks + workers->searching_ns, workers->cpu_ns));
	off_cpu = least(off_cpu, in_tasks);

	struct time_split split = {.cpus = least(figures->workers, figures->cpus)};
	split.capacity = most(split.cpus * elapsed, 1);
	split.work = least(busy - off_cpu, split.capacity);
	uint64_t lost = split.capacity - split.work;
	split.blocked = least(most(less(off_cpu, figures->ready_ns), workers->blocked_ns), lost);
	split.idle = least(less(figures->workers * elapsed, busy), lost - split.blocked);
	split.without_cpu = lost - split.blocked - split.idle;

	uint64_t cost = figures->has_master && split.cpus > 1 ? TASK_COST_WITH_MASTER : TASK_COST;
	split.overhead = least(workers->lock_wait_ns + workers->tasks_run * cost, split.work);
	if (workers->tasks_run > 0)
		split.task = less(in_tasks - off_cpu, workers->lock_wait_ns) / workers->tasks_run;
	return split;
}

static bool has_long_chain(const struct wp_figures *figures)
{
	uint64_t dependent = figures->all_workers.tasks_dependent;
	if (figures->pool.span_ns > 0)
		return dependent > 0 && figures->pool.span_ns > figures->pool.elapsed_ns / 2;
	return dependent > figures->all_workers.tasks_run / 2;
}

/* Any worker runs out once at the start and once at the end. */
static bool is_fed_slowly(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t times = less(workers->times_idle, figures->workers);
	return times >= MANY_TIMES_IDLE + least(figures->workers, figures->cpus) &&
	       workers->tasks_run >= times / 2 && workers->tasks_run <= times * FEW_TASKS;
}

static enum wp_cause why_idle(const struct wp_figures *figures, const struct time_split *split)
{
	if (has_long_chain(figures))
		return WP_LONG_CHAIN;
	/* Was most of the idle time spent beside a busy thread, or was nobody working? */
	uint64_t busiest = most(figures->busiest_ns, busy_time(&figures->guests));
	bool is_uneven = less(split->cpus * busiest, split->work) > split->idle / 2;
	if (is_uneven && figures->is_static)
		return WP_UNEVEN_ON_STATIC;
	uint64_t longest =
		most(figures->all_workers.longest_run_ns, figures->guests.longest_run_ns);
	bool has_long_task = is_uneven && longest * (split->cpus - 1) > split->idle / 2;
	/* A long task is itself the submitter if the others work in between their idle times. */
	if (is_fed_slowly(figures) && (!has_long_task || figures->gaps_ns > longest / 4))
		return WP_SERIAL_SUBMITTER;
	return has_long_task ? WP_ONE_LONG_TASK : WP_TOO_LITTLE_WORK;
}

static struct wp_diagnosis name(enum wp_cause cause, uint64_t time, const struct time_split *split)
{
	double share = (double)time / (double)split->capacity;
	return (struct wp_diagnosis){cause, (unsigned)(100 * share + 0.5), split->task};
}

struct wp_diagnosis wp_diagnose(const struct wp_figures *figures)
{
	struct time_split split = split_time(figures);
	uint64_t elapsed = figures->pool.elapsed_ns, unused = split.idle + split.blocked;
	uint64_t notable = split.capacity / 100 * NOTABLE_PERCENT;
	if (figures->pool.serial_stage_ns > elapsed / 3 * 2 && unused >= notable && split.cpus > 1)
		return name(WP_SLOW_SERIAL_STAGE, unused, &split);

	/* The maker of short tasks cannot keep up, and takes a CPU from the workers as it tries. */
	uint64_t overhead = split.overhead;
	if (split.task < SHORT_TASK && figures->all_workers.tasks_run > elapsed / SHORT_INTERVAL)
		overhead += split.idle + split.without_cpu;
	uint64_t greatest =
		most(most(split.idle, overhead), most(split.blocked, split.without_cpu));
	if (greatest < notable)
		return name(WP_NOTHING_WRONG, split.work - split.overhead, &split);
	if (greatest == overhead)
		return name(figures->has_master && figures->workers > 1 ? WP_HOT_QUEUE
									: WP_TASKS_TOO_SHORT,
			    overhead, &split);
	if (greatest == split.idle)
		return name(why_idle(figures, &split), greatest, &split);
	return name(greatest == split.blocked ? WP_TASKS_BLOCK : WP_TOO_FEW_CPUS, greatest, &split);
}
