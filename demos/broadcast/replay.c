/* Node k is worker k of a static pool, and a message is a task addressed to that worker. */
#include "broadcast/replay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <workpool/workpool.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/progress.h"

enum {
	STACK_BYTES = 256 << 10,
	NO_TRANSFER = -1
};

struct replaying {
	const struct schedule *schedule;
	double seconds_per_cost, began;
	wpool_group *group;
	struct node *nodes;
	int *next_transfer;        /* for each transfer, the next by the same sender */
	struct measured *measured; /* in seconds */
};

struct node {
	struct replaying *replaying;
	int informed_by, first_transfer;
};

static wpool_task_fn pass_on;

static int deliver(struct replaying *replaying, int node)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;

	options.worker = node;
	return wpool_submit_with(replaying->group, pass_on, &replaying->nodes[node], &options);
}

static int pass_on(wpool_context *context, void *arg)
{
	const struct node *node = arg;
	struct replaying *replaying = node->replaying;
	int error = 0;

	(void)context;
	if (node->informed_by == NO_TRANSFER)
		replaying->began = clock_seconds();
	else
		replaying->measured[node->informed_by].end = clock_seconds() - replaying->began;
	progress_advance(1);
	for (int i = node->first_transfer; i != NO_TRANSFER && !error;
	     i = replaying->next_transfer[i]) {
		const struct transfer *transfer = &replaying->schedule->transfers[i];
		double now = clock_seconds(), cost = (double)(transfer->end - transfer->start);

		replaying->measured[i].start = now - replaying->began;
		clock_sleep_until(now + cost * replaying->seconds_per_cost);
		error = deliver(replaying, transfer->to);
	}
	return error;
}

static void hand_out_transfers(struct replaying *replaying, int node_count)
{
	struct node *nodes = replaying->nodes;

	for (int node = 0; node < node_count; node++)
		nodes[node] = (struct node){replaying, NO_TRANSFER, NO_TRANSFER};
	for (int i = replaying->schedule->count - 1; i >= 0; i--) {
		const struct transfer *transfer = &replaying->schedule->transfers[i];

		nodes[transfer->to].informed_by = i;
		replaying->next_transfer[i] = nodes[transfer->from].first_transfer;
		nodes[transfer->from].first_transfer = i;
	}
}

static wpool *start_threads(int nodes)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	wpool *pool;

	options.topology = WPOOL_STATIC;
	options.workers = (unsigned)nodes;
	options.stack_size = STACK_BYTES;
	options.name = "node";
	int error = wpool_create(&pool, &options);

	if (error)
		fail("cannot start a thread for each of %d nodes: %s", nodes, strerror(-error));
	return pool;
}

static struct replay scaled_back(struct measured *transfers, int count, double units_per_second)
{
	double seconds = 0;

	for (int i = 0; i < count; i++) {
		seconds = fmax(seconds, transfers[i].end);
		transfers[i].start *= units_per_second;
		transfers[i].end *= units_per_second;
	}
	return (struct replay){transfers, seconds * units_per_second, seconds};
}

struct replay replay_run(const struct network *network, const struct schedule *schedule,
			 double seconds)
{
	struct replaying replaying = {
		.schedule = schedule,
		.seconds_per_cost = seconds / (double)schedule->completion,
		.nodes = xmalloc((size_t)network->nodes, sizeof(struct node)),
		.next_transfer = xmalloc((size_t)schedule->count, sizeof(int)),
		.measured = xmalloc((size_t)schedule->count, sizeof(struct measured)),
	};
	wpool *pool = start_threads(network->nodes);

	hand_out_transfers(&replaying, network->nodes);
	must(wpool_group_create(&replaying.group, pool, NULL), "begin the replay");
	progress_begin("nodes reached", (uint64_t)schedule->count + 1);
	must(deliver(&replaying, network->root), "begin the replay");
	must(wpool_group_wait(replaying.group), "pass the message on");
	progress_end();
	must(wpool_group_destroy(replaying.group), "end the replay");
	must(wpool_destroy(pool), "end the replay");
	free(replaying.nodes);
	free(replaying.next_transfer);
	return scaled_back(replaying.measured, schedule->count,
			   time_value(network, schedule->completion) / seconds);
}
