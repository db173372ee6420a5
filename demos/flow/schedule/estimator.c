/* Learning speeds and rates from what is observed. */
#include <math.h>

#include "flow/schedule/placement.h"

/* A floor on the weight of a sample, so that the estimate keeps following drift. */
static const double LEAST_GAIN = 0.25;

static const double JUMP = 1.3;

/* Stochastic approximation on the logarithm. The first sample replaces the guess. */
void estimate_observe(struct estimate *estimate, double sample)
{
	double gain = greater(1.0 / (double)++estimate->samples, LEAST_GAIN);

	if (estimate->samples == 1)
		estimate->value = sample;
	else
		estimate->value *= pow(sample / estimate->value, gain);
}

/* Bytes, unlike work, are known exactly, so a sample that is far off means a changed link. */
void estimate_observe_rate(struct estimate *estimate, double sample)
{
	if (sample > JUMP * estimate->value || estimate->value > JUMP * sample)
		estimate->samples = 0;
	estimate_observe(estimate, sample);
}

/* Until a node has finished a job, the age of those that it runs is all the evidence there is. */
double node_speed(const struct placement *placement, const struct node_state *node)
{
	double speed = node->speed.value;

	if (node->speed.samples)
		return speed;
	for (size_t i = 0; i < node->slot_count; i++) {
		const struct attempt *running =
			slot_running(placement, &placement->slots[node->first_slot + i]);

		if (!running)
			continue;

		double work = placement->workload.jobs[running->job].work;
		double age = placement->now - running->began[COMPUTING];

		if (work > 0 && age > 0)
			speed = lesser(speed, work / age);
	}
	return speed;
}
