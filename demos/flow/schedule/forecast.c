#include "flow/schedule/forecast.h"

#include <math.h>

static void book_transfer(struct forecast *forecast, struct node_forecast *node, double bytes,
			  double arrival)
{
	if (!forecast->with_transfers)
		return;
	node->link_free = arrival;
	forecast->total_free += bytes / forecast->placement->total_rate[SEND].value;
}

/*
 * Only auto allows for the results that a node's link has yet to carry. It counts their bytes, and
 * not when each will be ready, which is enough to keep jobs off a link that has fallen behind.
 */
static void book_return(struct forecast *forecast, size_t node, double bytes)
{
	if (forecast->with_returns)
		forecast->nodes[node].return_free +=
			bytes / forecast->placement->nodes[node].rate[RETURN].value;
}

static void reset_node(struct forecast *forecast, size_t index)
{
	const struct placement *placement = forecast->placement;
	const struct node_state *node = &placement->nodes[index];
	double output = placement->executor.output_left(placement->executor.self, index);

	forecast->held_output += output;
	forecast->nodes[index] = (struct node_forecast){
		1 / node_speed(placement, node),
		{1 / node->rate[SEND].value,
		 1 / lesser(node->rate[RETURN].value, placement->total_rate[RETURN].value)},
		placement->now,
		placement->now};
	book_return(forecast, index, output);
}

/* Book what is left of the inputs in flight. Their slots' `finish` get their arrivals for now. */
static void forecast_arrivals(struct forecast *forecast)
{
	struct placement *placement = forecast->placement;
	size_t kept = 0;

	for (size_t i = 0; i < placement->sending_count; i++) {
		size_t id = placement->sending[i];
		const struct attempt *attempt = &placement->history.attempts[id];

		if (attempt->stage != SENDING || attempt->outcome != UNDER_WAY)
			continue;

		struct node_forecast *node = &forecast->nodes[attempt->node];
		double bytes = placement->executor.input_left(placement->executor.self, id);
		double arrival = predict_arrival(forecast, bytes, node->link_free,
						 node->seconds_per_byte[SEND]);

		book_transfer(forecast, node, bytes, arrival);
		forecast->slots[attempt->slot]
			.finish[placement->slots[attempt->slot].held[0] != id] = arrival;
		forecast->input_left += bytes;
		placement->sending[kept++] = id;
	}
	placement->sending_count = kept;
}

static void forecast_slot(struct forecast *forecast, const struct slot *slot,
			  struct slot_forecast *own)
{
	const struct placement *placement = forecast->placement;
	const struct node_forecast *node = &forecast->nodes[slot->node];

	own->free = placement->now;
	own->stretch = 1;
	for (size_t k = 0; k < slot->count; k++) {
		const struct attempt *attempt = &placement->history.attempts[slot->held[k]];
		const struct job *job = &placement->workload.jobs[attempt->job];
		double seconds = job->work * node->seconds_per_work;
		double output = job->bytes[RETURN] + placement->extra_output;

		if (attempt->stage == RETURNING) {
			own->finish[k] = placement->now;
			continue;
		}
		if (attempt->stage == COMPUTING) {
			double age = placement->now - attempt->began[COMPUTING];

			if (seconds > 0 && age > seconds)
				own->stretch = age / seconds;
			seconds = fabs(slot->expected - age); /* late by x, it needs x more */
			own->free += seconds;
		} else {
			if (attempt->stage == SENDING)
				own->free = greater(own->free, own->finish[k]);
			own->free += seconds * own->stretch;
			own->stretch = 1;
		}
		own->finish[k] = greater(own->free, node->return_free) +
				 output * node->seconds_per_byte[RETURN];
		book_return(forecast, slot->node, output);
		forecast->held_work += seconds / node->seconds_per_work;
		forecast->held_output += output;
		forecast->longest_held = greater(forecast->longest_held, seconds);
	}
}

void forecast_make(struct forecast *forecast, bool with_transfers)
{
	const struct placement *placement = forecast->placement;

	forecast->with_transfers = with_transfers;
	forecast->total_free = placement->now;
	forecast->input_left = forecast->held_work = forecast->held_output = 0;
	forecast->longest_held = 0;
	for (size_t i = 0; i < placement->node_count; i++)
		reset_node(forecast, i);
	forecast_arrivals(forecast);
	for (size_t i = 0; i < placement->slot_count; i++)
		forecast_slot(forecast, &placement->slots[i], &forecast->slots[i]);
	forecast->cost += placement->slot_count;
}

struct outlook slot_outlook(const struct forecast *forecast, size_t index)
{
	const struct slot_forecast *slot = &forecast->slots[index];

	return (struct outlook){slot->free, slot->stretch,
				forecast->nodes[forecast->placement->slots[index].node]};
}

struct booking predict(const struct forecast *forecast, size_t job, size_t slot)
{
	struct outlook outlook = slot_outlook(forecast, slot);
	struct booking booking = predict_from(forecast, job, &outlook);

	booking.slot = slot;
	return booking;
}

void book(struct forecast *forecast, const struct booking *booking)
{
	size_t node = forecast->placement->slots[booking->slot].node;

	book_transfer(forecast, &forecast->nodes[node], booking->bytes[SEND], booking->arrival);
	book_return(forecast, node, booking->bytes[RETURN]);
	forecast->slots[booking->slot].free = booking->computed;
	forecast->slots[booking->slot].stretch = 1;
}
