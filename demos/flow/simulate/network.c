#include "flow/simulate/network.h"

#include <math.h>
#include <stdlib.h>

static double now(void *self)
{
	return ((const struct network *)self)->now;
}

/* Returns false if the transfer takes no time. */
static bool begin_transfer(struct network *network, size_t id, enum resource direction)
{
	const struct attempt *attempt = scheduler_attempt(network->scheduler, id);

	return channel_add(network->channels[direction], id, attempt->node,
			   network->workload.jobs[attempt->job].bytes[direction]);
}

static bool send_input(void *self, size_t attempt)
{
	return !begin_transfer(self, attempt, SEND);
}

static double input_left(void *self, size_t attempt)
{
	return channel_left(((const struct network *)self)->channels[SEND], attempt);
}

static double output_left(void *self, size_t node)
{
	return channel_backlog(((const struct network *)self)->channels[RETURN], node);
}

static void cancel(void *self, size_t attempt)
{
	struct network *network = self;
	enum stage stage = scheduler_attempt(network->scheduler, attempt)->stage;

	if (stage == SENDING || stage == RETURNING)
		channel_remove(network->channels[stage == SENDING ? SEND : RETURN], attempt);
}

void network_compute_until(struct network *network, size_t attempt, double end)
{
	heap_push(&network->ends, (struct timed){real_time_key(end), (int)attempt});
}

static double next_computed(struct network *network)
{
	double end = INFINITY;

	while (network->ends.count &&
	       scheduler_attempt(network->scheduler, (size_t)network->ends.entries->id)->outcome !=
		       UNDER_WAY)
		heap_pop(&network->ends);
	if (network->ends.count)
		memcpy(&end, &network->ends.entries->time, sizeof(end));
	return end;
}

void network_open(struct network *network, struct workload workload,
		  const struct platform *platform, struct strategy strategy,
		  struct executor executor)
{
	executor.now = now;
	executor.send = send_input;
	executor.cancel = cancel;
	executor.input_left = input_left;
	executor.output_left = output_left;
	*network = (struct network){
		.scheduler = scheduler_create(workload, platform, strategy, executor),
		.workload = workload,
		.channels = {channel_create(platform, SEND), channel_create(platform, RETURN)}};
}

struct history network_close(struct network *network)
{
	for (int direction = 0; direction < DIRECTIONS; direction++)
		channel_destroy(network->channels[direction]);
	free(network->ends.entries);
	return scheduler_finish(network->scheduler);
}

double network_decide(struct network *network)
{
	double next = scheduler_decide(network->scheduler);

	for (int direction = 0; direction < DIRECTIONS; direction++) {
		struct channel *channel = network->channels[direction];

		channel_share(channel, scheduler_shares_fairly(network->scheduler));
		next = lesser(next, channel_next_end(channel));
	}
	return lesser(next, next_computed(network));
}

void network_advance(struct network *network, double time)
{
	network->now = time;
	for (int direction = 0; direction < DIRECTIONS; direction++)
		channel_advance(network->channels[direction], time);
	for (enum resource way = SEND; way <= RETURN; way++) {
		for (struct ended_transfer ended;
		     channel_take_ended(network->channels[way], &ended);) {
			scheduler_observe_rate(network->scheduler, ended.node, way,
					       ended.link_rate);
			scheduler_observe_rate(network->scheduler, NONE, way, ended.total_rate);
			if (way == SEND)
				scheduler_arrived(network->scheduler, ended.id);
			else
				scheduler_returned(network->scheduler, ended.id);
		}
	}
	while (next_computed(network) <= time) {
		size_t id = (size_t)heap_pop(&network->ends).id;

		scheduler_computed(
			network->scheduler, id,
			time - scheduler_attempt(network->scheduler, id)->began[COMPUTING]);
		if (!begin_transfer(network, id, RETURN))
			scheduler_returned(network->scheduler, id);
	}
}

bool network_is_done(const struct network *network)
{
	return !scheduler_unsent(network->scheduler) && !scheduler_under_way(network->scheduler);
}
