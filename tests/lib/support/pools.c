#include "support/pools.h"

#include "pool/pool.h"
#include "support/tasks.h"

#include <stdio.h>

static const struct kind {
	const char *name;
	wpool_topology topology;
	wpool_polling polling;
} kinds[] = {
	{"distributed, random", WPOOL_DISTRIBUTED, WPOOL_POLL_RANDOM},
	{"distributed, round-robin", WPOOL_DISTRIBUTED, WPOOL_POLL_ROUND_ROBIN},
	{"central", WPOOL_CENTRAL, 0},
	{"tree", WPOOL_TREE, 0},
	{"line", WPOOL_LINE, 0},
	{"static", WPOOL_STATIC, 0},
};
static const unsigned sizes[] = {1, 2, 16};

enum {
	KINDS = sizeof kinds / sizeof *kinds,
	SIZES = sizeof sizes / sizeof *sizes
};

static char present_pool[64] = "its own pool";

static bool is_wanted(enum which_pools which, bool is_static, unsigned workers)
{
	switch (which) {
	case SHARING_POOLS:
		return !is_static && workers > 1;
	case MOVING_POOLS:
		return !is_static;
	case ONE_WORKER:
		return workers == 1;
	case TWO_WORKERS:
		return workers == 2;
	default:
		return true;
	}
}

bool trial_next(struct trial *trial)
{
	CHECK_OK(wpool_destroy(trial->pool));
	trial->pool = NULL;
	while (trial->step < KINDS * SIZES) {
		const struct kind *kind = &kinds[trial->step / SIZES];
		trial->workers = trial->options.workers = sizes[trial->step++ % SIZES];
		trial->is_static = kind->topology == WPOOL_STATIC;
		trial->options.topology = kind->topology;
		trial->options.polling = kind->polling;
		snprintf(present_pool, sizeof present_pool, "%s, %u workers", kind->name,
			 trial->workers);
		if (is_wanted(trial->which, trial->is_static, trial->workers))
			return true;
	}
	return false;
}

bool trial_start(struct trial *trial)
{
	CHECK_OK(wpool_create(&trial->pool, &trial->options));
	return true;
}

void check_equal(long long actual, long long expected, const char *text, const char *file, int line)
{
	/* Criterion reports each assertion that passes too, which is slow in a loop. */
	if (actual != expected)
		cr_assert_fail("%s:%d: %s is %lld, not %lld, on %s", file, line, text, actual,
			       expected, present_pool);
}

wpool_group *make_group(wpool *pool, const wpool_group_options *options)
{
	wpool_group *group = NULL;
	CHECK_OK(wpool_group_create(&group, pool, options));
	return group;
}

int finish_group(wpool_group *group)
{
	int status = wpool_group_wait(group);
	CHECK_OK(wpool_group_destroy(group));
	return status;
}

int submit_to(wpool_group *group, unsigned worker, wpool_task_fn *fn, void *arg)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.worker = worker;
	return wpool_submit_with(group, fn, arg, &options);
}

wpool_worker_stats total_stats(const wpool *pool)
{
	wpool_worker_stats total = WPOOL_WORKER_STATS_INIT, one = WPOOL_WORKER_STATS_INIT;
	for (unsigned i = 0; i < wpool_max_workers(pool); i++) {
		CHECK_OK(wpool_stats_of_worker(pool, i, &one));
		total.tasks_run += one.tasks_run;
		total.tasks_discarded += one.tasks_discarded;
		total.tasks_addressed += one.tasks_addressed;
		total.forks_taken += one.forks_taken;
		total.forks_helped += one.forks_helped;
		total.polls_tried += one.polls_tried;
		total.polls_won += one.polls_won;
		total.sleeps += one.sleeps;
		total.working_ns += one.working_ns;
		total.searching_ns += one.searching_ns;
		total.asleep_ns += one.asleep_ns;
		total.waiting_ns += one.waiting_ns;
		total.blocked_ns += one.blocked_ns;
		total.cpu_ns += one.cpu_ns;
		total.tasks_dependent += one.tasks_dependent;
		total.direct_moves += one.direct_moves;
	}
	return total;
}

/* No public call tells a parked worker from one that has been woken and waits for a CPU. */
void await_asleep(const wpool *pool)
{
	while (wp_sleep_unparked(&pool->sleep) > 0)
		nap_microseconds(50);
}
