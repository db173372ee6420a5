/* The what-if test: simulate again with twice as much of one resource. */
#include <math.h>
#include <workpool/loop.h>

#include "common/error.h"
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

struct batch {
	const struct scenario *scenario;
	struct history history;
	double makespans[RESOURCES]; /* NAN: there is nothing to double */
	struct variant *variants;
};

static double doubled_makespan(const struct scenario *scenario, enum resource resource)
{
	struct platform doubled = platform_copy(scenario->platform);
	struct scenario richer = {scenario->workload, &doubled, scenario->strategy};
	double makespan = double_resource(&doubled, resource) ? simulate_makespan(&richer) : NAN;

	platform_free(&doubled);
	return makespan;
}

static int simulate_one(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct batch *batch = arg;
	int64_t index = span->begin, variant = index - RESOURCES - 1;

	(void)at;
	if (index < RESOURCES)
		batch->makespans[index] = doubled_makespan(batch->scenario, (enum resource)index);
	else if (index == RESOURCES)
		batch->history = simulate(batch->scenario);
	else
		batch->variants[variant].makespan =
			simulate_makespan(&batch->variants[variant].scenario);
	return 0;
}

struct history what_if(wpool *pool, const struct scenario *scenario, double savings[RESOURCES],
		       struct variant *variants, size_t variant_count)
{
	struct batch batch = {.scenario = scenario, .variants = variants};

	must(wpool_for(pool, 0, RESOURCES + 1 + (int64_t)variant_count, 1, simulate_one, &batch),
	     "simulate");
	for (int i = 0; i < RESOURCES; i++)
		savings[i] =
			isnan(batch.makespans[i]) ? 0 : batch.history.makespan - batch.makespans[i];
	return batch.history;
}
