/* Predicting when inputs arrive, slots come free and results return. */
#include <math.h>

#include "flow/schedule/state.h"

static void book_transfer(struct scheduler *scheduler, struct node_state *node, double bytes,
			  double arrival)
{
	if (!scheduler->with_transfers)
		return;
	node->link_free = arrival;
	scheduler->total_free += bytes / scheduler->total_rate[SEND].value;
}

static double output_of(const struct scheduler *scheduler, const struct job *job)
{
	return job->bytes[RETURN] + scheduler->extra_output;
}

/*
 * Only auto allows for the results that a node's link has yet to carry. It counts their bytes, and
 * not when each will be ready, which is enough to keep jobs off a link that has fallen behind.
 */
static void book_return(const struct scheduler *scheduler, struct node_state *node, double bytes)
{
	if (scheduler->strategy.policy == POLICY_AUTO)
		node->return_free += bytes / node->rate[RETURN].value;
}

static void reset_node(struct scheduler *scheduler, size_t index)
{
	struct node_state *node = &scheduler->nodes[index];
	double output = scheduler->executor.output_left(scheduler->executor.self, index);

	scheduler->held_output += output;
	node->seconds_per_work = 1 / node_speed(scheduler, node);
	node->seconds_per_byte[SEND] = 1 / node->rate[SEND].value;
	node->seconds_per_byte[RETURN] =
		1 / lesser(node->rate[RETURN].value, scheduler->total_rate[RETURN].value);
	node->link_free = node->return_free = scheduler->now;
	book_return(scheduler, node, output);
}

/* Book what is left of the inputs in flight. Their slots' `finish` get their arrivals for now. */
static void forecast_arrivals(struct scheduler *scheduler)
{
	size_t kept = 0;

	for (size_t i = 0; i < scheduler->sending_count; i++) {
		size_t id = scheduler->sending[i];
		const struct attempt *attempt = &scheduler->history.attempts[id];

		if (attempt->stage != SENDING || attempt->outcome != UNDER_WAY)
			continue;

		struct slot *slot = &scheduler->slots[attempt->slot];
		struct node_state *node = &scheduler->nodes[slot->node];
		double bytes = scheduler->executor.input_left(scheduler->executor.self, id);
		double arrival = predict_arrival(scheduler, bytes, node->link_free,
						 node->seconds_per_byte[SEND]);

		book_transfer(scheduler, node, bytes, arrival);
		slot->finish[slot->held[0] == id ? 0 : 1] = arrival;
		scheduler->input_left += bytes;
		scheduler->sending[kept++] = id;
	}
	scheduler->sending_count = kept;
}

static void forecast_slot(struct scheduler *scheduler, struct slot *slot)
{
	struct node_state *node = &scheduler->nodes[slot->node];

	slot->free = scheduler->now;
	slot->stretch = 1;
	for (size_t k = 0; k < slot->count; k++) {
		const struct attempt *attempt = &scheduler->history.attempts[slot->held[k]];
		const struct job *job = &scheduler->workload.jobs[attempt->job];
		double seconds = job->work * node->seconds_per_work;

		if (attempt->stage == RETURNING) {
			slot->finish[k] = scheduler->now;
			continue;
		}
		if (attempt->stage == COMPUTING) {
			double age = scheduler->now - attempt->began[COMPUTING];

			if (seconds > 0 && age > seconds)
				slot->stretch = age / seconds;
			seconds = time_left(slot->expected, age);
			slot->free += seconds;
		} else {
			if (attempt->stage == SENDING)
				slot->free = greater(slot->free, slot->finish[k]);
			slot->free += seconds * slot->stretch;
			slot->stretch = 1;
		}
		slot->finish[k] = greater(slot->free, node->return_free) +
				  output_of(scheduler, job) * node->seconds_per_byte[RETURN];
		book_return(scheduler, node, output_of(scheduler, job));
		scheduler->held_work += seconds / node->seconds_per_work;
		scheduler->held_output += output_of(scheduler, job);
		scheduler->longest_held = greater(scheduler->longest_held, seconds);
	}
}

/* Start again from the jobs that slots really hold. */
void forecast(struct scheduler *scheduler, bool with_transfers)
{
	scheduler->with_transfers = with_transfers;
	scheduler->total_free = scheduler->now;
	scheduler->input_left = scheduler->held_work = scheduler->held_output = 0;
	scheduler->longest_held = 0;
	for (size_t i = 0; i < scheduler->node_count; i++)
		reset_node(scheduler, i);
	forecast_arrivals(scheduler);
	for (size_t i = 0; i < scheduler->slot_count; i++)
		forecast_slot(scheduler, &scheduler->slots[i]);
	scheduler->plan_cost += scheduler->slot_count;
}

struct outlook slot_outlook(const struct scheduler *scheduler, size_t index)
{
	const struct slot *slot = &scheduler->slots[index];
	const struct node_state *node = &scheduler->nodes[slot->node];

	return (struct outlook){slot->free,
				node->link_free,
				node->return_free,
				node->seconds_per_work,
				{node->seconds_per_byte[SEND], node->seconds_per_byte[RETURN]},
				slot->stretch};
}

struct booking predict(const struct scheduler *scheduler, size_t job, size_t slot)
{
	struct outlook outlook = slot_outlook(scheduler, slot);
	struct booking booking = predict_from(scheduler, job, &outlook);

	booking.slot = slot;
	return booking;
}

void book(struct scheduler *scheduler, const struct booking *booking)
{
	struct slot *slot = &scheduler->slots[booking->slot];
	struct node_state *node = &scheduler->nodes[slot->node];

	book_transfer(scheduler, node, booking->bytes[SEND], booking->arrival);
	book_return(scheduler, node, booking->bytes[RETURN]);
	slot->free = booking->computed;
	slot->stretch = 1;
}
