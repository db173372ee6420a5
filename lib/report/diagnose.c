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
	/* A span through fewer tasks than this is no chain. */
	LONG_CHAIN = 4,
	/* Below this, small losses add up to something wrong. */
	GOOD_PERCENT = 70,
};

/* In nanoseconds. The losses and `work` add up to `capacity`, and `overhead` is part of `work`. */
struct time_split {
	uint64_t cpus, capacity;
	uint64_t work, overhead;
	uint64_t idle, blocked, without_cpu;
	uint64_t unoccupied; /* the time of all workers without work, even past `capacity` */
	uint64_t task;
};

static uint64_t busy_time(const wpool_worker_stats *stats)
{
	return wp_less(stats->working_ns, stats->waiting_ns);
}

/* The part of a thread's busy time that it spent on no CPU, if the system says. */
static uint64_t time_off_cpu(const wpool_worker_stats *stats)
{
	uint64_t busy = busy_time(stats);
	uint64_t unseen =
		stats->cpu_ns > 0 ? wp_less(busy + stats->searching_ns, stats->cpu_ns) : 0;
	return wp_least(wp_most(stats->blocked_ns, unseen), busy);
}

/*
 * A guest takes a worker's place, and a spare a blocked worker's, so neither adds capacity. Nor do
 * workers beyond the number of CPUs.
 */
static struct time_split split_time(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t elapsed = figures->pool.elapsed_ns, in_tasks = busy_time(workers);
	uint64_t busy = in_tasks + busy_time(&figures->guests), off_cpu = time_off_cpu(workers);
	uint64_t guests_off_cpu = time_off_cpu(&figures->guests);
	uint64_t blocked = wp_most(wp_less(off_cpu, figures->ready_ns), workers->blocked_ns);
	/* Nothing says why a guest was off its CPU, but it ran the same code as the workers. */
	if (off_cpu > guests_off_cpu / 4)
		blocked += (uint64_t)((double)guests_off_cpu * (double)blocked / (double)off_cpu);

	struct time_split split = {.cpus = wp_least(figures->workers, figures->cpus)};
	split.capacity = wp_most(split.cpus * elapsed, 1);
	split.work = wp_least(busy - off_cpu - guests_off_cpu, split.capacity);
	split.unoccupied = wp_less(figures->workers * elapsed, busy);
	uint64_t lost = split.capacity - split.work;
	split.blocked = wp_least(blocked, lost);
	split.idle = wp_least(split.unoccupied, lost - split.blocked);
	split.without_cpu = lost - split.blocked - split.idle;

	uint64_t cost = figures->has_master && split.cpus > 1 ? TASK_COST_WITH_MASTER : TASK_COST;
	/* A trace has measured that, and adds much to it. */
	const struct wp_trace_totals *traced = &figures->trace.totals;
	split.overhead = wp_least(workers->lock_wait_ns +
					  wp_most(workers->tasks_run * cost, traced->overhead),
				  split.work);
	/* Workers' time in a guest's loop is no task's. */
	if (workers->tasks_run > 0 && busy_time(&figures->guests) <= in_tasks / 10)
		split.task = wp_less(in_tasks - off_cpu, workers->lock_wait_ns + traced->overhead) /
			     workers->tasks_run;
	return split;
}

/* Without a trace, the sign of a chain is that one future or another ran nearly all the time. */
static bool has_long_chain(const struct wp_figures *figures, const struct time_split *split)
{
	const struct wp_trace_summary *trace = &figures->trace;
	uint64_t dependent = figures->all_workers.tasks_dependent;
	if (trace->span[WP_SPAN_TIMED] == 0)
		return dependent > figures->all_workers.tasks_run / 2 &&
		       split->idle > split->capacity / 4 &&
		       busy_time(&figures->all_workers) > figures->pool.elapsed_ns / 5 * 4 &&
		       figures->quiet_ns < figures->pool.elapsed_ns / 5;
	return dependent > 0 && trace->handovers >= LONG_CHAIN &&
	       wp_less(trace->span[WP_SPAN_FLOOR], trace->without_worker) >
		       figures->pool.elapsed_ns / 2;
}

/* Loops, pipelines, teams, forks and worklists keep a worker for long, and are not tasks that wait.
 */
static bool ran_plain_tasks(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	return !figures->had_worklist && !figures->had_crew &&
	       workers->forks_taken + workers->forks_helped == 0 &&
	       busy_time(&figures->guests) <= busy_time(workers) / 10;
}

/* Any worker runs out once at the start and once at the end. */
static bool is_fed_slowly(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t times = wp_less(workers->times_idle, figures->workers);
	return times >= MANY_TIMES_IDLE + wp_least(figures->workers, figures->cpus) &&
	       workers->tasks_run >= times / 2 && workers->tasks_run <= times * FEW_TASKS;
}

/* For how long nobody worked at all: as a trace has seen, or while every worker slept. */
static uint64_t time_without_work(const struct wp_figures *figures)
{
	uint64_t guests = busy_time(&figures->guests),
		 busy = guests + busy_time(&figures->all_workers);
	uint64_t surely = wp_less(figures->pool.elapsed_ns, busy);
	if (figures->all_workers.tasks_run + guests == 0)
		return surely;
	return wp_most(figures->trace.serial, wp_least(surely, wp_less(figures->quiet_ns, guests)));
}

static enum wp_cause why_idle(const struct wp_figures *figures, const struct time_split *split)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	if (figures->held_tasks_back)
		return WP_IDLE_SOMEHOW;
	if (time_without_work(figures) * split->cpus > split->idle / 2)
		return WP_TOO_LITTLE_WORK;
	if (has_long_chain(figures, split))
		return WP_LONG_CHAIN;
	/* Was most of the idle time spent beside a busy thread? */
	uint64_t busiest = wp_most(figures->busiest_ns, busy_time(&figures->guests));
	bool is_uneven =
		wp_less(split->cpus * busiest, split->work + split->blocked) > split->idle / 2;
	if (is_uneven && figures->is_static)
		return WP_UNEVEN_ON_STATIC;
	/* Tasks that wait for each other, or send each other messages, leave workers idle too. */
	if (!ran_plain_tasks(figures) || workers->tasks_dependent > 0 ||
	    workers->tasks_addressed > workers->tasks_run / 2 ||
	    figures->trace.handovers >= LONG_CHAIN)
		return WP_IDLE_SOMEHOW;
	uint64_t longest = workers->longest_run_ns;
	bool has_long_task = is_uneven && longest * (split->cpus - 1) > split->idle / 2;
	/*
	 * A long task is itself the submitter if the others work in between their idle times. An
	 * outside submitter that keeps workers busy for most of the time may only be waiting for
	 * their results.
	 */
	if (is_fed_slowly(figures) &&
	    (has_long_task ? figures->gaps_ns > longest / 4 : split->idle > split->capacity / 2))
		return WP_SERIAL_SUBMITTER;
	return has_long_task ? WP_ONE_LONG_TASK : WP_IDLE_SOMEHOW;
}

/* Spares help only if tasks wait while every thread has one. They take no part in loops. */
static enum wp_cause why_blocked(const struct wp_figures *figures, const struct time_split *split)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t threads = wp_most(figures->threads, figures->workers);
	if (!ran_plain_tasks(figures) || workers->tasks_run <= threads ||
	    busy_time(workers) < threads * figures->pool.elapsed_ns / 3 * 2)
		return WP_BLOCKED_SOMEHOW;
	if (workers->blocked_ns < split->blocked / 2)
		return figures->spares > 0 ? WP_UNMARKED_BLOCKS : WP_TASKS_BLOCK;
	if (figures->spares == 0)
		return WP_NO_SPARES;
	return threads == figures->workers + figures->spares ? WP_TOO_FEW_SPARES
							     : WP_BLOCKED_SOMEHOW;
}

/* A serial stage that holds a loop can take all the time, and yet keep the workers busy. */
static bool has_slow_stage(const struct wp_figures *figures, const struct time_split *split)
{
	uint64_t elapsed = figures->pool.elapsed_ns, span = figures->trace.span[WP_SPAN_TIMED];
	if (split->cpus == 1 || figures->pool.serial_stage_ns <= elapsed / 3 * 2)
		return false;
	return span > 0 ? figures->trace.span[WP_SPAN_FLOOR] > elapsed / 2
			: !figures->had_nested_crew &&
				  split->unoccupied >=
					  figures->workers * elapsed / 100 * NOTABLE_PERCENT &&
				  figures->all_workers.forks_taken == 0;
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
	if (unused >= notable && has_slow_stage(figures, &split))
		return name(WP_SLOW_SERIAL_STAGE, unused, &split);

	/* The maker of short tasks cannot keep up, and takes a CPU from the workers as it tries. */
	uint64_t overhead = split.overhead;
	if (split.task < SHORT_TASK &&
	    busy_time(&figures->guests) <= busy_time(&figures->all_workers) / 10 &&
	    figures->all_workers.tasks_run > elapsed / SHORT_INTERVAL)
		overhead += split.idle + split.without_cpu;
	uint64_t greatest =
		wp_most(wp_most(split.idle, overhead), wp_most(split.blocked, split.without_cpu));
	uint64_t useful = split.work - split.overhead;
	if (greatest < notable && useful >= split.capacity / 100 * GOOD_PERCENT)
		return name(WP_NOTHING_WRONG, useful, &split);
	if (greatest < notable || (greatest == overhead && figures->had_worklist))
		return name(WP_LOST_SOMEHOW, split.capacity - useful, &split);
	if (greatest == overhead)
		return name(figures->has_master && figures->workers > 1 ? WP_HOT_QUEUE
									: WP_TASKS_TOO_SHORT,
			    overhead, &split);
	if (greatest == split.idle)
		return name(why_idle(figures, &split), greatest, &split);
	if (greatest == split.blocked)
		return name(why_blocked(figures, &split), greatest, &split);
	return name(figures->ready_ns > greatest / 4 ? WP_TOO_FEW_CPUS : WP_LOST_SOMEHOW, greatest,
		    &split);
}
