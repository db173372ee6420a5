#include <inttypes.h>

#include "common/error.h"
#include "common/json.h"
#include "common/pool.h"

struct activity {
	uint64_t tasks, forks;
	double working, searching, asleep; /* seconds */
};

struct summary {
	struct activity total;
	double balance; /* the mean working time over the greatest: 1 is even */
	uint64_t transfers;
	wpool_link_stats busiest;
};

struct queue_name {
	char text[24];
};

static struct activity activity_of(const wpool *pool, unsigned worker)
{
	wpool_worker_stats stats = WPOOL_WORKER_STATS_INIT;

	must(wpool_stats_of_worker(pool, worker, &stats), "read the pool's statistics");
	return (struct activity){
		.tasks = stats.tasks_run,
		.forks = stats.forks_taken + stats.forks_helped,
		.working = (double)stats.working_ns / 1e9,
		.searching = (double)stats.searching_ns / 1e9,
		.asleep = (double)stats.asleep_ns / 1e9,
	};
}

static struct summary summarize(const wpool *pool)
{
	struct summary summary = {0};
	double longest = 0;

	for (unsigned worker = 0; worker < wpool_workers(pool); worker++) {
		struct activity activity = activity_of(pool, worker);

		summary.total.tasks += activity.tasks;
		summary.total.forks += activity.forks;
		summary.total.working += activity.working;
		summary.total.searching += activity.searching;
		summary.total.asleep += activity.asleep;
		longest = activity.working > longest ? activity.working : longest;
	}
	summary.balance = longest > 0 ? summary.total.working / wpool_workers(pool) / longest : 1;
	for (size_t i = 0; i < wpool_links(pool); i++) {
		wpool_link_stats link = WPOOL_LINK_STATS_INIT;

		must(wpool_stats_of_link(pool, i, &link), "read the pool's statistics");
		summary.transfers += link.transfers;
		if (link.transfers > summary.busiest.transfers)
			summary.busiest = link;
	}
	return summary;
}

uint64_t pool_transfers(const wpool *pool)
{
	return summarize(pool).transfers;
}

static struct queue_name queue_name(const wpool *pool, unsigned queue)
{
	unsigned workers = wpool_max_workers(pool);
	struct queue_name name;

	if (queue < workers)
		snprintf(name.text, sizeof name.text, "worker %u", queue);
	else
		snprintf(name.text, sizeof name.text, "master %u", queue - workers);
	return name;
}

static json_t *activity_json(struct activity activity)
{
	return json_pack("{so so sf sf sf}", "tasks", json_unsigned(activity.tasks), "forks",
			 json_unsigned(activity.forks), "working_seconds", activity.working,
			 "searching_seconds", activity.searching, "asleep_seconds",
			 activity.asleep);
}

json_t *pool_stats_json(const wpool *pool)
{
	struct summary summary = summarize(pool);
	json_t *workers = json_array(), *busiest = json_null();

	for (unsigned worker = 0; worker < wpool_workers(pool); worker++)
		json_array_append_new(workers, activity_json(activity_of(pool, worker)));
	if (summary.transfers)
		busiest =
			json_pack("{ss ss so}", "from", queue_name(pool, summary.busiest.from).text,
				  "to", queue_name(pool, summary.busiest.to).text, "transfers",
				  json_unsigned(summary.busiest.transfers));
	return json_pack("{so so sf so so}", "workers", workers, "total",
			 activity_json(summary.total), "balance", summary.balance, "transfers",
			 json_unsigned(summary.transfers), "busiest_link", busiest);
}

void pool_stats_print(const wpool *pool, FILE *text)
{
	struct summary summary = summarize(pool);
	unsigned workers = wpool_workers(pool);

	fputc('\n', text);
	/* A failed write shows when the stream is closed. */
	wpool_report(pool, text);
	fprintf(text, "balance: %.0f%% (mean working time over the greatest, of %u)\n",
		100 * summary.balance, workers);
	if (summary.transfers)
		fprintf(text, "busiest link: %s to %s, with %" PRIu64 " of %" PRIu64 " transfers\n",
			queue_name(pool, summary.busiest.from).text,
			queue_name(pool, summary.busiest.to).text, summary.busiest.transfers,
			summary.transfers);
	else
		fputs("busiest link: none, as nothing crossed a link\n", text);
}
