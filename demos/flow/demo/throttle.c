/*
 * The executor of `demo`. A job is a task addressed to its slot's worker, which computes it and
 * then waits until a node of that speed would have finished. Transfers take the time that the
 * modelled network gives them, on the real clock.
 */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/progress.h"
#include "flow/demo/demo.h"
#include "flow/simulate/network.h"

struct throttle;

/* One attempt's task. */
struct piece {
	struct throttle *throttle;
	const struct node *node;
	size_t attempt, job;
	double start;
	/* Under the lock. */
	bool cancelled;
	struct piece *next_done;
	/* The worker's, until the piece is on the list of done ones. */
	double true_work;
	unsigned char result[];
};

struct throttle {
	struct network network;
	const struct demo *demo;
	wpool_group *group;
	double origin;
	struct piece **running; /* by slot */
	bool *accepted;         /* by job */
	pthread_mutex_t lock;
	pthread_cond_t piece_done, piece_cancelled;
	struct piece *done;
};

static double elapsed(const struct throttle *throttle)
{
	return clock_seconds() - throttle->origin;
}

static void wait_until(struct throttle *throttle, pthread_cond_t *condition, double time)
{
	double deadline = throttle->origin + lesser(time, elapsed(throttle) + 1);
	struct timespec until = {(time_t)deadline, (long)(1e9 * (deadline - floor(deadline)))};

	pthread_cond_timedwait(condition, &throttle->lock, &until);
}

static int run_piece(wpool_context *context, void *arg)
{
	struct piece *piece = arg;
	struct throttle *throttle = piece->throttle;
	const struct demo *demo = throttle->demo;

	(void)context;
	piece->true_work = demo->kind->compute(demo->state, piece->job, piece->result);

	double end = node_finish_time(piece->node, piece->start, piece->true_work);

	pthread_mutex_lock(&throttle->lock);
	while (demo->throttled && !piece->cancelled && elapsed(throttle) < end)
		wait_until(throttle, &throttle->piece_cancelled, end);
	piece->next_done = throttle->done;
	throttle->done = piece;
	pthread_cond_signal(&throttle->piece_done);
	pthread_mutex_unlock(&throttle->lock);
	return 0;
}

static void compute(void *self, size_t id)
{
	struct throttle *throttle = self;
	const struct demo *demo = throttle->demo;
	const struct attempt *attempt = scheduler_attempt(throttle->network.scheduler, id);
	struct piece *piece = xcalloc(1, sizeof(*piece) + demo->kind->result_bytes);
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;

	piece->throttle = throttle;
	piece->node = &demo->scenario.platform->nodes[attempt->node];
	piece->attempt = id;
	piece->job = attempt->job;
	piece->start = throttle->network.now;
	throttle->running[attempt->slot] = piece;
	options.worker = (int64_t)attempt->slot;
	must(wpool_submit_with(throttle->group, run_piece, piece, &options), "submit a job");
}

static void cancel(void *self, size_t id)
{
	struct throttle *throttle = self;
	const struct attempt *attempt = scheduler_attempt(throttle->network.scheduler, id);

	if (attempt->stage == COMPUTING) {
		pthread_mutex_lock(&throttle->lock);
		throttle->running[attempt->slot]->cancelled = true;
		pthread_cond_broadcast(&throttle->piece_cancelled);
		pthread_mutex_unlock(&throttle->lock);
	}
	network_cancel(&throttle->network, id);
}

/* Copies give the same result, so the first to be computed is kept; its return is only a delay. */
static void collect(struct throttle *throttle, struct piece *pieces)
{
	const struct demo *demo = throttle->demo;

	for (struct piece *piece = pieces, *next; piece; piece = next) {
		next = piece->next_done;
		if (!throttle->accepted[piece->job]) {
			throttle->accepted[piece->job] = true;
			demo->kind->accept(demo->state, piece->job, piece->result);
			demo->scenario.workload.jobs[piece->job].true_work = piece->true_work;
			progress_advance(1);
		}
		if (!piece->cancelled) /* only this thread sets it */
			network_computed(&throttle->network, piece->attempt);
		free(piece);
	}
}

static struct piece *await_pieces(struct throttle *throttle, double deadline)
{
	pthread_mutex_lock(&throttle->lock);
	while (!throttle->done && elapsed(throttle) < deadline)
		wait_until(throttle, &throttle->piece_done, deadline);

	struct piece *pieces = throttle->done;

	throttle->done = NULL;
	pthread_mutex_unlock(&throttle->lock);
	return pieces;
}

static void init_condition(pthread_cond_t *condition)
{
	pthread_condattr_t attributes;

	pthread_condattr_init(&attributes);
	pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
	must(-pthread_cond_init(condition, &attributes), "make a condition variable");
	pthread_condattr_destroy(&attributes);
}

struct history demo_run(const struct demo *demo)
{
	const struct scenario *scenario = &demo->scenario;
	struct throttle throttle = {
		.demo = demo,
		.running = xcalloc(platform_slots(scenario->platform), sizeof(struct piece *)),
		.accepted = xcalloc(scenario->workload.count, sizeof(bool)),
		.lock = PTHREAD_MUTEX_INITIALIZER};
	struct network *network = &throttle.network;

	init_condition(&throttle.piece_done);
	init_condition(&throttle.piece_cancelled);
	must(wpool_group_create(&throttle.group, demo->pool, NULL), "make a group");
	network_open(network, scenario->workload, scenario->platform, scenario->strategy,
		     (struct executor){.self = &throttle, .compute = compute, .cancel = cancel});
	progress_begin(demo->kind->name, scenario->workload.count);
	throttle.origin = clock_seconds();
	while (!network_is_done(network)) {
		double next = network_decide(network);
		struct piece *pieces = await_pieces(&throttle, next);

		/* After a late wake-up the model catches up event by event, and loses no bandwidth.
		 */
		network_advance(network, lesser(elapsed(&throttle), next));
		collect(&throttle, pieces);
	}
	progress_end();
	must(wpool_group_destroy(throttle.group), "finish the jobs");
	collect(&throttle, throttle.done); /* copies that lost */
	pthread_cond_destroy(&throttle.piece_done);
	pthread_cond_destroy(&throttle.piece_cancelled);
	free(throttle.running);
	free(throttle.accepted);
	return network_close(network);
}
