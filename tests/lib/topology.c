/* The counts of moves show that each topology moves tasks by its own links. */
#include "support/tasks.h"

#include <stdlib.h>

TestSuite(topology, .timeout = TIMEOUT);

enum {
	WORKERS = 8,
	ROOT = WORKERS,
	MANY_WORKERS = 16,
	RUN_QUEUES = 2 * MANY_WORKERS,
	TASKS = 3000
};

struct traffic {
	bool linked[RUN_QUEUES][RUN_QUEUES];
	uint64_t moved[RUN_QUEUES][RUN_QUEUES];
	uint64_t ran[RUN_QUEUES];
	uint64_t direct; /* moves that skipped links */
	size_t links;
};

static wpool *make_pool(wpool_topology topology, unsigned fanout)
{
	wpool *pool = NULL;
	CHECK_OK(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .workers = WORKERS,
						      .topology = topology, .fanout = fanout}));
	return pool;
}

static struct traffic read_traffic_and_destroy(wpool *pool)
{
	struct traffic traffic = {.links = wpool_links(pool),
				  .direct = total_stats(pool).direct_moves};
	for (size_t i = 0; i < traffic.links; i++) {
		wpool_link_stats link = WPOOL_LINK_STATS_INIT;
		CHECK_OK(wpool_stats_of_link(pool, i, &link));
		CHECK(link.from < RUN_QUEUES && link.to < RUN_QUEUES);
		CHECK(!traffic.linked[link.from][link.to]);
		traffic.linked[link.from][link.to] = true;
		traffic.moved[link.from][link.to] = link.transfers;
	}
	for (unsigned i = 0; i < wpool_workers(pool); i++) {
		wpool_worker_stats stats = WPOOL_WORKER_STATS_INIT;
		CHECK_OK(wpool_stats_of_worker(pool, i, &stats));
		traffic.ran[i] = stats.tasks_run;
	}
	CHECK_OK(wpool_destroy(pool));
	return traffic;
}

static atomic_long arrived;

/* The first tasks to start hold their workers until each worker has one. */
static int involve_everyone(wpool_context *context, void *arg)
{
	(void)context;
	(void)arg;
	arrived++;
	await_count(&arrived, WORKERS);
	return 0;
}

static int spawn_all(wpool_context *context, void *arg)
{
	for (int i = 0; i < TASKS; i++)
		wpool_spawn(context, involve_everyone, arg);
	return 0;
}

/* All tasks enter at `source`: the root from outside, or a worker that spawns them. */
static struct traffic run(wpool_topology topology, unsigned fanout, unsigned source)
{
	wpool *pool = make_pool(topology, fanout);
	wpool_group *group = make_group(pool, NULL);
	arrived = 0;
	if (source != ROOT)
		CHECK_OK(submit_to(group, source, spawn_all, NULL));
	for (int i = 0; source == ROOT && i < TASKS; i++)
		CHECK_OK(wpool_submit(group, involve_everyone, NULL));
	FINISH(group, 0);
	struct traffic traffic = read_traffic_and_destroy(pool);
	traffic.ran[source] -= source != ROOT;
	return traffic;
}

/*
 * At each run queue, the tasks that came by links either left by links or ran. A direct move upsets
 * that at two queues, and a move that was not counted would upset it further.
 */
static void check_conserved(const struct traffic *traffic, unsigned source)
{
	uint64_t imbalance = 0;
	for (unsigned run_queue = 0; run_queue < RUN_QUEUES; run_queue++) {
		uint64_t in = run_queue == source ? TASKS : 0, out = traffic->ran[run_queue];
		for (unsigned other = 0; other < RUN_QUEUES; other++) {
			in += traffic->moved[other][run_queue];
			out += traffic->moved[run_queue][other];
		}
		imbalance += (uint64_t)llabs((long long)(in - out));
		CHECK(run_queue >= WORKERS || traffic->ran[run_queue] > 0);
	}
	CHECK(imbalance <= 2 * traffic->direct);
}

/* upstream[i] feeds run queue i, and those are the only links. */
static void check_fed(wpool_topology topology, unsigned fanout, const unsigned *upstream,
		      unsigned run_queues)
{
	const unsigned sources[] = {ROOT, 0, WORKERS - 1};
	for (int i = 0; i < 3; i++) {
		struct traffic traffic = run(topology, fanout, sources[i]);
		check_conserved(&traffic, sources[i]);
		CHECK_EQ(traffic.links, 2 * (run_queues - 1));
		CHECK(topology != WPOOL_CENTRAL || traffic.direct == 0);
		for (unsigned run_queue = 0; run_queue < run_queues; run_queue++) {
			if (run_queue == ROOT)
				continue;
			CHECK(traffic.linked[run_queue][upstream[run_queue]]);
			CHECK(traffic.linked[upstream[run_queue]][run_queue]);
		}
	}
}

Test(topology, central_links_each_worker_to_the_master)
{
	check_fed(WPOOL_CENTRAL, 0, (unsigned[]){8, 8, 8, 8, 8, 8, 8, 8, 0}, 9);
}

Test(topology, tree_links_workers_to_sub_masters)
{
	check_fed(WPOOL_TREE, 0, (unsigned[]){9, 9, 9, 9, 10, 10, 10, 10, 0, 8, 8}, 11);
	check_fed(WPOOL_TREE, 2,
		  (unsigned[]){9, 9, 10, 10, 11, 11, 12, 12, 0, 13, 13, 14, 14, 8, 8}, 15);
}

Test(topology, line_links_each_worker_to_the_next)
{
	check_fed(WPOOL_LINE, 0, (unsigned[]){8, 0, 1, 2, 3, 4, 5, 6, 0}, 9);
	check_fed(WPOOL_LINE, 2, (unsigned[]){8, 0, 0, 1, 1, 2, 2, 3, 0}, 9);
}

static int nap(wpool_context *context, void *arg)
{
	(void)context;
	(void)arg;
	nap_microseconds(500);
	return 0;
}

/* With a backlog at the root throughout, nine tasks in ten must cross every link on their way. */
static void check_steady_load(wpool_topology topology, unsigned fanout, unsigned longest_path)
{
	wpool *pool = NULL;
	CHECK_OK(wpool_create(&pool,
			      &(wpool_options){sizeof(wpool_options), .fanout = fanout,
					       .workers = MANY_WORKERS, .topology = topology}));
	wpool_group *group = make_group(pool, NULL);
	struct hold hold;
	hold_workers(&hold, pool, MANY_WORKERS);
	for (int i = 0; i < TASKS; i++)
		CHECK_OK(wpool_submit(group, nap, NULL));
	release_workers(&hold);
	FINISH(group, 0);
	struct traffic traffic = read_traffic_and_destroy(pool);

	/* Links are listed both ways. Going outwards from the root finds each queue's upstream. */
	unsigned upstream[RUN_QUEUES], depth[RUN_QUEUES] = {0}, order[RUN_QUEUES] = {MANY_WORKERS};
	unsigned count = 1;
	for (unsigned i = 0; i < count; i++)
		for (unsigned next = 0; next < RUN_QUEUES; next++)
			if (traffic.linked[order[i]][next] && next != MANY_WORKERS &&
			    !depth[next]) {
				upstream[next] = order[i];
				depth[next] = depth[order[i]] + 1;
				order[count++] = next;
			}
	CHECK_EQ(depth[order[count - 1]], longest_path);

	uint64_t hops_due = 0, hops_made = 0;
	for (unsigned i = 1; i < count; i++) {
		unsigned queue = order[i];
		traffic.ran[queue] -= queue < MANY_WORKERS; /* the task that held it */
		hops_due += traffic.ran[queue] * depth[queue];
		hops_made += traffic.moved[upstream[queue]][queue];
	}
	check_conserved(&traffic, MANY_WORKERS);
	cr_assert_leq(traffic.direct, TASKS / 10);
	cr_assert_geq(hops_made, hops_due / 10 * 9);
}

Test(topology, under_load_a_line_shifts_tasks_buffer_by_buffer)
{
	check_steady_load(WPOOL_LINE, 0, MANY_WORKERS);
}

Test(topology, under_load_a_tree_passes_tasks_through_each_master)
{
	check_steady_load(WPOOL_TREE, 4, 2);
	check_steady_load(WPOOL_TREE, 2, 4);
}

Test(topology, distributed_links_workers_to_each_other_and_has_no_master)
{
	struct traffic traffic = run(WPOOL_DISTRIBUTED, 0, 3);
	check_conserved(&traffic, 3);
	CHECK_EQ(traffic.direct, 0);
	CHECK_EQ(traffic.links, WORKERS * (WORKERS - 1));
	for (unsigned from = 0; from < WORKERS; from++)
		for (unsigned to = 0; to < WORKERS; to++)
			CHECK_EQ(traffic.linked[from][to], from != to);
}

Test(topology, static_deals_tasks_in_turn_and_has_no_links)
{
	for (unsigned source = 0; source <= ROOT; source += ROOT) {
		struct traffic traffic = run(WPOOL_STATIC, 0, source);
		CHECK_EQ(traffic.links, 0);
		for (unsigned i = 0; i < WORKERS; i++)
			CHECK_EQ(traffic.ran[i], TASKS / WORKERS);
	}
}

Test(topology, static_moves_nothing_from_a_blocked_worker_and_no_forks)
{
	wpool *pool = make_pool(WPOOL_STATIC, 0);
	CHECK_OK(wpool_run(pool, fib, 25, NULL));
	CHECK_EQ(total_stats(pool).forks_taken, 0);
	struct hold hold;
	atomic_long ran = 0;
	wpool_group *group = make_group(pool, NULL);
	hold_workers(&hold, pool, 1);
	for (int i = 0; i < WORKERS; i++)
		CHECK_OK(wpool_submit(group, count_task, &ran));
	await_count(&ran, WORKERS - 1);
	CHECK_EQ(wpool_group_wait_for(group, 20000000, NULL), -ETIMEDOUT);
	release_workers(&hold);
	FINISH(group, 0);
	CHECK_OK(wpool_destroy(pool));
}

static uintptr_t next_in_order;

static int check_order(wpool_context *context, void *number)
{
	(void)context;
	return (uintptr_t)number != next_in_order++;
}

static int spawn_in_order(wpool_context *context, void *unused)
{
	(void)unused;
	for (uintptr_t i = 0; i < TASKS; i++)
		wpool_spawn(context, check_order, (void *)i);
	return 0;
}

Test(topology, central_serves_the_oldest_first)
{
	wpool *pool = make_pool(WPOOL_CENTRAL, 0);
	struct hold hold;
	hold_workers(&hold, pool, WORKERS - 1);
	wpool_group *group = make_group(pool, NULL);
	CHECK_OK(wpool_submit(group, spawn_in_order, NULL));
	FINISH(group, 0);
	release_workers(&hold);
	CHECK_OK(wpool_destroy(pool));
}
