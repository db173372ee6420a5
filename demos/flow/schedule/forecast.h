/*
 * A *forecast* says when every slot and link will be free. A *booking* puts a job on a slot in the
 * forecast only, and lasts until the next one is made. A *plan* is a forecast with its bookings.
 */
#ifndef FLOW_FORECAST_H
#define FLOW_FORECAST_H

#include "flow/schedule/placement.h"

struct slot_forecast {
	double free;
	double stretch; /* of the next job, because the running one is late */
	double finish[SLOT_DEPTH];
};

/* Inverses spare the walk its divisions. */
struct node_forecast {
	double seconds_per_work, seconds_per_byte[DIRECTIONS];
	double link_free, return_free;
};

struct forecast {
	struct placement *placement;
	struct slot_forecast *slots;
	struct node_forecast *nodes;
	bool with_transfers, with_returns;
	double total_free;
	double input_left;  /* bytes on their way to nodes */
	double held_work;   /* left of the jobs that slots hold */
	double held_output; /* that those jobs will make, and that is on its way back */
	double longest_held;
	size_t cost;   /* of the plan so far, in slots forecast and jobs booked */
	size_t costly; /* a plan that costs more must serve for a while: see scheduler_decide() */
};

/* What a slot has to offer to the next job that is booked on it. Less is better throughout. */
struct outlook {
	double free, stretch;
	struct node_forecast node;
};

struct booking {
	size_t slot; /* NONE: no slot will take the job */
	double bytes[DIRECTIONS];
	double arrival, start, computed, finish;
};

/* Of an input, if it is sent behind all that is booked. */
static inline double predict_arrival(const struct forecast *forecast, double bytes,
				     double link_free, double seconds_per_byte)
{
	if (!forecast->with_transfers)
		return forecast->placement->now;
	return greater(link_free + bytes * seconds_per_byte,
		       forecast->total_free + bytes / forecast->placement->total_rate[SEND].value);
}

/* Large simulations spend their time here. */
static inline struct booking predict_from(const struct forecast *forecast, size_t index,
					  const struct outlook *slot)
{
	const struct job *job = &forecast->placement->workload.jobs[index];
	struct booking booking = {
		.bytes = {job->bytes[SEND],
			  job->bytes[RETURN] + forecast->placement->extra_output}};

	booking.arrival = predict_arrival(forecast, job->bytes[SEND], slot->node.link_free,
					  slot->node.seconds_per_byte[SEND]);
	booking.start = greater(booking.arrival, slot->free);
	booking.computed = booking.start + job->work * slot->node.seconds_per_work * slot->stretch;
	booking.finish = greater(booking.computed, slot->node.return_free) +
			 booking.bytes[RETURN] * slot->node.seconds_per_byte[RETURN];
	return booking;
}

/* Start again from the jobs that slots really hold. */
void forecast_make(struct forecast *forecast, bool with_transfers);
struct booking predict(const struct forecast *forecast, size_t job, size_t slot);
struct outlook slot_outlook(const struct forecast *forecast, size_t index);
void book(struct forecast *forecast, const struct booking *booking);

/* bottleneck.c */
void load_test(const struct forecast *forecast, double seconds[RESOURCES]);
enum resource feed_test(const struct forecast *forecast);

#endif
