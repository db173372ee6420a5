/* Predicting when inputs arrive, slots come free and results return. */
#include <math.h>

#include "flow/schedule/state.h"

static double arrival_of(const struct scheduler *scheduler, const struct node_state *node,
			 double bytes, double total_seconds)
{
	if (!scheduler->with_transfers)
		return scheduler->now;
	return greater(node->link_free + bytes * node->seconds_per_byte[SEND],
		       scheduler->total_free + total_seconds);
}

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

/* A node's slots are equal, so under every rule its best is the one that is free first. */
static void find_next_slot(const struct scheduler *scheduler, struct node_state *node)
{
	const struct slot *first = &scheduler->slots[node->first_slot], *best = first;

	for (const struct slot *slot = first + 1; slot < first + node->open_slots; slot++)
		if (slot->free < best->free ||
		    (slot->free == best->free && slot->count < best->count))
			best = slot;
	node->next_slot = node->open_slots ? (size_t)(best - scheduler->slots) : NONE;
	node->next_free = node->open_slots ? best->free : INFINITY;
}

static void reset_node(const struct scheduler *scheduler, struct node_state *node)
{
	node->seconds_per_work = 1 / node_speed(scheduler, node);
	node->seconds_per_byte[SEND] = 1 / node->rate[SEND].value;
	node->seconds_per_byte[RETURN] =
		1 / lesser(node->rate[RETURN].value, scheduler->total_rate[RETURN].value);
	node->link_free = scheduler->now;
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
		double arrival = arrival_of(scheduler, node, bytes,
					    bytes / scheduler->total_rate[SEND].value);

		book_transfer(scheduler, node, bytes, arrival);
		slot->finish[slot->held[0] == id ? 0 : 1] = arrival;
		scheduler->input_left += bytes;
		scheduler->sending[kept++] = id;
	}
	scheduler->sending_count = kept;
}

static void forecast_slot(struct scheduler *scheduler, struct slot *slot)
{
	const struct node_state *node = &scheduler->nodes[slot->node];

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
		slot->finish[k] =
			slot->free + output_of(scheduler, job) * node->seconds_per_byte[RETURN];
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
	for (size_t i = 0; i < scheduler->node_count; i++) {
		reset_node(scheduler, &scheduler->nodes[i]);
		scheduler->held_output +=
			scheduler->executor.output_left(scheduler->executor.self, i);
	}
	forecast_arrivals(scheduler);
	for (size_t i = 0; i < scheduler->slot_count; i++)
		forecast_slot(scheduler, &scheduler->slots[i]);
	for (size_t i = 0; i < scheduler->node_count; i++)
		find_next_slot(scheduler, &scheduler->nodes[i]);
}

static inline struct booking predict_on(const struct scheduler *scheduler, const struct job *job,
					const struct node_state *node, size_t slot_index)
{
	const struct slot *slot = &scheduler->slots[slot_index];
	struct booking booking = {.slot = slot_index, .input_bytes = job->bytes[SEND]};

	booking.arrival = arrival_of(scheduler, node, job->bytes[SEND],
				     job->bytes[SEND] / scheduler->total_rate[SEND].value);
	booking.start = greater(booking.arrival, slot->free);
	booking.computed = booking.start + job->work * node->seconds_per_work * slot->stretch;
	booking.finish =
		booking.computed + output_of(scheduler, job) * node->seconds_per_byte[RETURN];
	return booking;
}

struct booking predict(const struct scheduler *scheduler, size_t job, size_t slot)
{
	return predict_on(scheduler, &scheduler->workload.jobs[job],
			  &scheduler->nodes[scheduler->slots[slot].node], slot);
}

struct booking choose_slot(const struct scheduler *scheduler, size_t job, enum slot_rule rule)
{
	const struct job *sizes = &scheduler->workload.jobs[job];
	double best_time = INFINITY, best_free = INFINITY;
	double counted_work = rule == EARLIEST_FINISH ? sizes->work : 0;
	size_t best = NONE;

	for (size_t i = 0; i < scheduler->node_count; i++) {
		const struct node_state *node = &scheduler->nodes[i];

		/* Large simulations spend their time here. Most nodes lose without transfers. */
		if (node->next_free + counted_work * node->seconds_per_work > best_time ||
		    node->next_slot == NONE)
			continue;

		struct booking booking = predict_on(scheduler, sizes, node, node->next_slot);
		double free = node->next_free;
		double time = rule == EARLIEST_FINISH  ? booking.finish
			      : rule == EARLIEST_START ? booking.start
						       : free;

		if (time > best_time)
			continue;
		if (time == best_time && (rule != EARLIEST_START || free >= best_free))
			continue;
		if (job_allowed(scheduler, job, i)) {
			best = node->next_slot;
			best_time = time;
			best_free = free;
		}
	}
	return best == NONE ? (struct booking){.slot = NONE} : predict(scheduler, job, best);
}

void book(struct scheduler *scheduler, const struct booking *booking)
{
	struct slot *slot = &scheduler->slots[booking->slot];
	struct node_state *node = &scheduler->nodes[slot->node];

	book_transfer(scheduler, node, booking->input_bytes, booking->arrival);
	slot->free = booking->computed;
	slot->stretch = 1;
	find_next_slot(scheduler, node);
}
