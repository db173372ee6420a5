/* The what-if test: simulate again with twice as much of one resource. */
#include <math.h>

#include "flow/simulate/simulate.h"

static void double_speeds(struct platform *platform)
{
	for (size_t i = 0; i < platform->node_count; i++) {
		struct node *node = &platform->nodes[i];

		node->speed *= 2;
		node->assumed_speed *= 2;
		for (size_t k = 0; k < node->change_count; k++)
			node->changes[k].speed *= 2;
	}
}

/* Returns false if the channel has no limit to double. */
static bool double_rates(struct platform *platform, enum resource direction)
{
	bool limited = isfinite(platform->rate[direction]);

	platform->rate[direction] *= 2;
	for (size_t i = 0; i < platform->node_count; i++) {
		limited |= isfinite(platform->nodes[i].rate[direction]);
		platform->nodes[i].rate[direction] *= 2;
	}
	return limited;
}

void what_if(const struct scenario *scenario, double makespan, double savings[RESOURCES])
{
	for (enum resource resource = SEND; resource <= COMPUTE; resource++) {
		struct platform doubled = platform_copy(scenario->platform);
		struct scenario richer = {scenario->workload, &doubled, scenario->strategy};

		savings[resource] = 0;
		if (resource == COMPUTE)
			double_speeds(&doubled);
		if (resource == COMPUTE || double_rates(&doubled, resource))
			savings[resource] = makespan - simulate_makespan(&richer);
		platform_free(&doubled);
	}
}
