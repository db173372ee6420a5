/*
 * The executor of `demo`. A job is a task addressed to its slot's worker. Once it has been
 * collected, its slot is held until a node of that speed would have finished. Transfers take the
 * time that the modelled network gives them, on the real clock.
 */
#include <math.h>
#include <poll.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/progress.h"
#include "flow/demo/demo.h"
#include "flow/simulate/network.h"

/* One attempt's task. The worker fills in the last two members. */
struct piece {
	const struct demo *demo;
	size_t attempt, job;
	double true_work;
	unsigned char result[];
};

struct throttle {
	struct network network;
	const struct demo *demo;
	wpool_group *group;
	double origin;
	bool *accepted; /* by job */
};

static int run_piece(wpool_context *context, void *arg)
{
	struct piece *piece = arg;

	(void)context;
	piece->true_work =
		piece->demo->kind->compute(piece->demo->state, piece->job, piece->result);
	return 0;
}

static void compute(void *self, size_t id)
{
	struct throttle *throttle = self;
	const struct attempt *attempt = scheduler_attempt(throttle->network.scheduler, id);
	struct piece *piece = xcalloc(1, sizeof(*piece) + throttle->demo->kind->result_bytes);
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;

	*piece = (struct piece){.demo = throttle->demo, .attempt = id, .job = attempt->job};
	options.worker = (int64_t)attempt->slot;
	must(wpool_submit_with(throttle->group, run_piece, piece, &options), "submit a job");
}

/* Copies give the same result, so the first to be computed is kept; its return is only a delay. */
static void accept_piece(struct throttle *throttle, const struct piece *piece)
{
	const struct demo *demo = throttle->demo;
	const struct attempt *attempt =
		scheduler_attempt(throttle->network.scheduler, piece->attempt);
	double end = node_finish_time(&demo->scenario.platform->nodes[attempt->node],
				      attempt->began[COMPUTING], piece->true_work);

	if (!throttle->accepted[piece->job]) {
		throttle->accepted[piece->job] = true;
		demo->kind->accept(demo->state, piece->job, piece->result);
		demo->scenario.workload.jobs[piece->job].true_work = piece->true_work;
		progress_advance(1);
	}
	network_compute_until(&throttle->network, piece->attempt,
			      greater(demo->throttled ? end : 0, throttle->network.now));
}

static void collect(struct throttle *throttle)
{
	wpool_completion ended;
	size_t count;

	for (;;) {
		must(wpool_group_collect(throttle->group, &ended, 1, &count), "collect a job");
		if (!count)
			return;
		accept_piece(throttle, ended.arg);
		free(ended.arg);
	}
}

/* Returns the time at which a task had ended, or the deadline. */
static double await_tasks(const struct throttle *throttle, double deadline)
{
	double seconds = lesser(greater(throttle->origin + deadline - clock_seconds(), 0), 1);
	struct pollfd completions = {.events = POLLIN};

	must(wpool_group_fd(throttle->group, &completions.fd), "watch the jobs");
	ppoll(&completions, 1, &(struct timespec){(time_t)seconds, (long)(1e9 * fmod(seconds, 1))},
	      NULL);
	return lesser(clock_seconds() - throttle->origin, deadline);
}

struct history demo_run(const struct demo *demo)
{
	const struct scenario *scenario = &demo->scenario;
	struct throttle throttle = {.demo = demo,
				    .accepted = xcalloc(scenario->workload.count, sizeof(bool))};
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;

	options.collect = true;
	options.label = demo->kind->name;
	must(wpool_group_create(&throttle.group, demo->pool, &options), "make a group");
	network_open(&throttle.network, scenario->workload, scenario->platform, scenario->strategy,
		     (struct executor){.self = &throttle, .compute = compute});
	progress_begin(demo->kind->name, scenario->workload.count);
	throttle.origin = clock_seconds();
	/* After a late wake-up the model catches up event by event, and loses no bandwidth. */
	while (!network_is_done(&throttle.network)) {
		network_advance(&throttle.network,
				await_tasks(&throttle, network_decide(&throttle.network)));
		collect(&throttle);
	}
	progress_end();
	must(wpool_group_wait(throttle.group), "finish the jobs");
	collect(&throttle); /* copies that lost */
	must(wpool_group_destroy(throttle.group), "finish the jobs");
	free(throttle.accepted);
	return network_close(&throttle.network);
}
