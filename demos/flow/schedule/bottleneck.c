/* The two cheap tests that steer policies. The what-if test is in simulate/whatif.c. */
#include <math.h>

#include "flow/schedule/forecast.h"

static double capacity(const struct placement *placement, enum resource direction)
{
	double links = 0;

	for (size_t i = 0; i < placement->node_count; i++)
		if (placement->nodes[i].open_slots)
			links += placement->nodes[i].rate[direction].value;
	return links > 0 ? lesser(links, placement->total_rate[direction].value) : INFINITY;
}

static double compute_load(const struct forecast *forecast)
{
	const struct placement *placement = forecast->placement;
	double power = 0, quickest = INFINITY, load = forecast->longest_held;

	for (size_t i = 0; i < placement->node_count; i++) {
		const struct node_state *node = &placement->nodes[i];

		if (node->open_slots) {
			power += (double)node->open_slots / forecast->nodes[i].seconds_per_work;
			quickest = lesser(quickest, forecast->nodes[i].seconds_per_work);
		}
	}
	if (power == 0)
		return load;
	if (placement->unsent) {
		size_t heaviest = placement->heaviest.job_at[ranking_next(&placement->heaviest, 0)];

		load = greater(load, placement->workload.jobs[heaviest].work * quickest);
	}
	return greater(load, (placement->unsent_amount[COMPUTE] + forecast->held_work) / power);
}

void load_test(const struct forecast *forecast, double seconds[RESOURCES])
{
	const struct placement *placement = forecast->placement;
	double input = placement->unsent_amount[SEND] + forecast->input_left;
	double output = placement->unsent_amount[RETURN] +
			placement->extra_output * (double)placement->unsent + forecast->held_output;

	seconds[SEND] = input / capacity(placement, SEND);
	seconds[RETURN] = output / capacity(placement, RETURN);
	seconds[COMPUTE] = compute_load(forecast);
}

/* Can every slot be sent one more input before the first of them runs out of work? */
enum resource feed_test(const struct forecast *forecast)
{
	const struct placement *placement = forecast->placement;
	double average = placement->unsent_amount[SEND] / greater((double)placement->unsent, 1);
	double bytes = forecast->input_left, first_free = INFINITY;

	for (size_t i = 0; i < placement->slot_count; i++) {
		if (placement->slots[i].depth) {
			bytes += average;
			first_free = lesser(first_free, forecast->slots[i].free);
		}
	}
	return placement->now + bytes / capacity(placement, SEND) <= first_free ? COMPUTE : SEND;
}
