/* The what-if test: simulate again with twice as much of one resource. */
#include <math.h>

#include "flow/simulate/simulate.h"

/* Returns whether there is a limit at any time. */
static bool double_values(double *first, struct changes changes)
{
	*first *= 2;
	for (size_t i = 0; i < changes.count; i++)
		changes.list[i].value *= 2;
	return isfinite(*first) || changes.count;
}

/* Returns false if the resource has no limit to double. */
static bool double_resource(struct platform *platform, enum resource resource)
{
	bool limited = resource == COMPUTE ||
		       double_values(&platform->rate[resource], platform->changes[resource]);

	for (size_t i = 0; i < platform->node_count; i++) {
		struct node *node = &platform->nodes[i];

		if (resource == COMPUTE)
			node->assumed_speed *= 2;
		limited |= double_values(resource == COMPUTE ? &node->speed : &node->rate[resource],
					 node->changes[resource]);
	}
	return limited;
}

void what_if(const struct scenario *scenario, double makespan, double savings[RESOURCES])
{
	for (enum resource resource = SEND; resource <= COMPUTE; resource++) {
		struct platform doubled = platform_copy(scenario->platform);
		struct scenario richer = {scenario->workload, &doubled, scenario->strategy};

		savings[resource] = 0;
		if (double_resource(&doubled, resource))
			savings[resource] = makespan - simulate_makespan(&richer);
		platform_free(&doubled);
	}
}
