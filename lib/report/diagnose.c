/* Splits the workers' time into work and kinds of loss, and finds the cause of the greatest loss.
 */
#include "report/figures.h"

enum {
	/* A smaller loss is not worth a user's attention. */
	NOTABLE_PERCENT = 15,
	/* Roughly what making and taking a task costs, in nanoseconds. Measuring it would double
	 * it. */
	TASK_COST = 40,
	/* Below this, one thread cannot make tasks fast enough to keep a few workers busy. */
	SHORT_TASK = 500,
	/* Workers that run out this often, and after this few tasks, are being fed too slowly. */
	MANY_TIMES_IDLE = 16,
	TASKS_A_STINT = 8,
};

struct losses {
	uint64_t capacity, idle, blocked, without_cpu, overhead;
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

/* A guest takes a worker's place, and a spare a blocked worker's, so neither adds capacity. */
static struct losses split_time(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t in_tasks = less(workers->working_ns, workers->waiting_ns);
	uint64_t busy = in_tasks + less(figures->guests.working_ns, figures->guests.waiting_ns);
	uint64_t off_cpu = workers->blocked_ns;
	if (workers->cpu_ns > 0)
		off_cpu = most(off_cpu, less(in_tasks + workers->searching_ns, workers->cpu_ns));
	off_cpu = least(off_cpu, in_tasks);

	struct losses losses = {.capacity = most(figures->workers * figures->pool.elapsed_ns, 1)};
	uint64_t unused = less(losses.capacity, busy - off_cpu);
	losses.idle = less(losses.capacity, busy);
	losses.blocked = least(most(less(off_cpu, figures->ready_ns), workers->blocked_ns), unused);
	losses.without_cpu = less(least(off_cpu, unused), losses.blocked);
	losses.overhead = least(workers->lock_wait_ns + workers->tasks_run * TASK_COST, in_tasks);
	return losses;
}

static enum wp_cause why_idle(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	const wpool_pool_stats *pool = &figures->pool;
	bool has_wide_graph =
		pool->span_ns > 0 && pool->work_ns / pool->span_ns >= figures->workers;
	if (workers->tasks_dependent > workers->tasks_run / 2 && !has_wide_graph)
		return WP_LONG_CHAIN;
	if (figures->is_static &&
	    most(figures->busiest_ns, figures->guests.working_ns) > pool->elapsed_ns / 4 * 3)
		return WP_UNEVEN_ON_STATIC;
	if (workers->times_idle >= MANY_TIMES_IDLE + 2 * (uint64_t)figures->workers &&
	    workers->tasks_run >= workers->times_idle / 2 &&
	    workers->tasks_run <= workers->times_idle * TASKS_A_STINT)
		return WP_SERIAL_SUBMITTER;
	return workers->longest_run_ns > pool->elapsed_ns / 3 ? WP_ONE_LONG_TASK
							      : WP_TOO_LITTLE_WORK;
}

static struct wp_diagnosis name(enum wp_cause cause, uint64_t loss, const struct losses *losses)
{
	double share = (double)least(loss, losses->capacity) / (double)losses->capacity;
	return (struct wp_diagnosis){cause, (unsigned)(100 * share + 0.5), 0};
}

static struct wp_diagnosis find_main_loss(const struct wp_figures *figures, bool tasks_are_short)
{
	struct losses losses = split_time(figures);
	uint64_t notable = losses.capacity / 100 * NOTABLE_PERCENT;
	uint64_t unused = losses.idle + losses.blocked;
	if (figures->pool.serial_stage_ns > figures->pool.elapsed_ns / 3 * 2 && unused >= notable &&
	    figures->workers > 1)
		return name(WP_SLOW_SERIAL_STAGE, unused, &losses);

	/* Short tasks also leave workers idle, because their maker cannot keep up. */
	uint64_t busy_share = less(losses.capacity, losses.idle);
	uint64_t overhead =
		losses.overhead + (tasks_are_short && busy_share >= notable / 8 ? losses.idle : 0);
	uint64_t greatest =
		most(most(losses.idle, overhead), most(losses.blocked, losses.without_cpu));
	if (greatest < notable)
		return name(WP_NOTHING_WRONG,
			    less(busy_share, losses.overhead + losses.blocked + losses.without_cpu),
			    &losses);
	if (greatest == overhead)
		return name(figures->has_master && figures->workers > 1 ? WP_HOT_QUEUE
									: WP_TASKS_TOO_SHORT,
			    overhead, &losses);
	if (greatest == losses.idle)
		return name(why_idle(figures), greatest, &losses);
	return name(greatest == losses.blocked ? WP_TASKS_BLOCK : WP_TOO_FEW_CPUS, greatest,
		    &losses);
}

struct wp_diagnosis wp_diagnose(const struct wp_figures *figures)
{
	const wpool_worker_stats *workers = &figures->all_workers;
	uint64_t in_tasks = less(workers->working_ns, workers->waiting_ns + workers->lock_wait_ns);
	uint64_t task_ns = workers->tasks_run ? in_tasks / workers->tasks_run : 0;
	struct wp_diagnosis diagnosis =
		find_main_loss(figures, task_ns > 0 && task_ns < SHORT_TASK);
	diagnosis.task_ns = task_ns;
	return diagnosis;
}
