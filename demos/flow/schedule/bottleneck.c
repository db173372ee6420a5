/* The two cheap tests that steer policies. The what-if test is in simulate/whatif.c. */
#include <math.h>

#include "flow/schedule/state.h"

static double capacity(const struct scheduler *scheduler, enum resource direction)
{
	double links = 0;

	for (size_t i = 0; i < scheduler->node_count; i++)
		if (scheduler->nodes[i].open_slots)
			links += scheduler->nodes[i].rate[direction].value;
	return links > 0 ? lesser(links, scheduler->total_rate[direction].value) : INFINITY;
}

static double compute_load(const struct scheduler *scheduler)
{
	double power = 0, quickest = INFINITY, load = scheduler->longest_held;

	for (size_t i = 0; i < scheduler->node_count; i++) {
		const struct node_state *node = &scheduler->nodes[i];

		if (node->open_slots) {
			power += (double)node->open_slots / node->seconds_per_work;
			quickest = lesser(quickest, node->seconds_per_work);
		}
	}
	if (power == 0)
		return load;
	if (scheduler->unsent) {
		size_t heaviest = scheduler->heaviest.job_at[ranking_next(&scheduler->heaviest, 0)];

		load = greater(load, scheduler->workload.jobs[heaviest].work * quickest);
	}
	return greater(load, (scheduler->unsent_amount[COMPUTE] + scheduler->held_work) / power);
}

void load_test(const struct scheduler *scheduler, double seconds[RESOURCES])
{
	double input = scheduler->unsent_amount[SEND] + scheduler->input_left;
	double output = scheduler->unsent_amount[RETURN] +
			scheduler->extra_output * (double)scheduler->unsent +
			scheduler->held_output;

	seconds[SEND] = input / capacity(scheduler, SEND);
	seconds[RETURN] = output / capacity(scheduler, RETURN);
	seconds[COMPUTE] = compute_load(scheduler);
}

/* Can every slot be sent one more input before the first of them runs out of work? */
enum resource feed_test(const struct scheduler *scheduler)
{
	double average = scheduler->unsent_amount[SEND] / greater((double)scheduler->unsent, 1);
	double bytes = scheduler->input_left, first_free = INFINITY;

	for (size_t i = 0; i < scheduler->slot_count; i++) {
		if (scheduler->slots[i].depth) {
			bytes += average;
			first_free = lesser(first_free, scheduler->slots[i].free);
		}
	}
	return scheduler->now + bytes / capacity(scheduler, SEND) <= first_free ? COMPUTE : SEND;
}
