/* The lower bound on the makespan, from true work and true speeds. */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/simulate/simulate.h"

static int falling(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a < b) - (a > b);
}

static double peak(double first, struct changes changes)
{
	for (size_t i = 0; i < changes.count; i++)
		first = greater(first, changes.list[i].value);
	return first;
}

/* The highest speed that each slot ever has, fastest first. */
static double *peak_speeds(const struct platform *platform)
{
	double *speeds = xmalloc(platform_slots(platform), sizeof(double));
	size_t count = 0;

	for (size_t i = 0; i < platform->node_count; i++) {
		const struct node *node = &platform->nodes[i];
		double speed = peak(node->speed, node->changes[COMPUTE]);

		for (size_t k = 0; k < node->slots; k++)
			speeds[count++] = speed;
	}
	qsort(speeds, count, sizeof(double), falling);
	return speeds;
}

static double fastest_link(const struct platform *platform, enum resource direction)
{
	double rate = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		rate = greater(rate, peak(platform->nodes[i].rate[direction],
					  platform->nodes[i].changes[direction]));
	return lesser(rate, peak(platform->rate[direction], platform->changes[direction]));
}

/* The nodes' speeds or rates, added up. Unlimited ones are counted apart, so they can be taken out.
 */
struct supply {
	double *of_node;
	double finite_sum;
	size_t unlimited;
};

static void set_supply(struct supply *supply, const struct platform *platform,
		       enum resource resource, size_t node, double value)
{
	double old = supply->of_node[node];

	if (resource == COMPUTE)
		value *= (double)platform->nodes[node].slots;
	supply->unlimited += (size_t)(!!isinf(value) - !!isinf(old));
	supply->finite_sum += (isinf(value) ? 0 : value) - (isinf(old) ? 0 : old);
	supply->of_node[node] = value;
}

/* When all slots, or all links of one direction, could have done this much from `time` on. */
static double pooled_finish(const struct platform *platform, enum resource resource, double time,
			    double amount)
{
	struct step *steps = platform_steps(platform, resource);
	struct supply supply = {.of_node = xcalloc(platform->node_count, sizeof(double))};
	double total = resource == COMPUTE ? INFINITY : platform->rate[resource], capacity;

	for (size_t i = 0; i < platform->node_count; i++)
		set_supply(&supply, platform, resource, i,
			   resource == COMPUTE ? platform->nodes[i].speed
					       : platform->nodes[i].rate[resource]);
	for (const struct step *step = steps;; step++) {
		capacity = supply.unlimited ? total : lesser(total, supply.finite_sum);
		if (step->change.time > time) {
			double possible = (step->change.time - time) * capacity;

			if (isinf(step->change.time) || amount <= possible)
				break;
			amount -= possible;
			time = step->change.time;
		}
		if (step->node == NONE)
			total = step->change.value;
		else
			set_supply(&supply, platform, resource, step->node, step->change.value);
	}
	free(supply.of_node);
	free(steps);
	return time + amount / capacity;
}

/* The k heaviest jobs can use at most the k fastest slots at a time. */
static double heaviest_jobs_bound(struct workload workload, const double *speeds, size_t slots)
{
	double *works = xmalloc(workload.count, sizeof(double));
	double bound = 0, work = 0, power = 0;

	for (size_t i = 0; i < workload.count; i++)
		works[i] = workload.jobs[i].true_work;
	qsort(works, workload.count, sizeof(double), falling);
	for (size_t k = 0; k < workload.count && k < slots; k++) {
		work += works[k];
		power += speeds[k];
		bound = greater(bound, work / power);
	}
	free(works);
	return bound;
}

double lower_bound(struct workload workload, const struct platform *platform)
{
	if (!workload.count)
		return 0;

	double *speeds = peak_speeds(platform);
	double send_rate = fastest_link(platform, SEND),
	       return_rate = fastest_link(platform, RETURN);
	double bound = heaviest_jobs_bound(workload, speeds, platform_slots(platform));
	double input = 0, work = 0, output = 0;
	double least_send = INFINITY, least_return = INFINITY;
	double least_after_send = INFINITY, least_before_return = INFINITY;

	for (const struct job *job = workload.jobs; job < workload.jobs + workload.count; job++) {
		double send = job->bytes[SEND] / send_rate, back = job->bytes[RETURN] / return_rate;
		double compute = job->true_work / speeds[0];

		bound = greater(bound, send + compute + back);
		least_send = lesser(least_send, send);
		least_return = lesser(least_return, back);
		least_after_send = lesser(least_after_send, compute + back);
		least_before_return = lesser(least_before_return, send + compute);
		input += job->bytes[SEND];
		work += job->true_work;
		output += job->bytes[RETURN];
	}
	free(speeds);
	bound = greater(bound, pooled_finish(platform, SEND, 0, input) + least_after_send);
	bound = greater(bound, pooled_finish(platform, RETURN, least_before_return, output));
	return greater(bound, pooled_finish(platform, COMPUTE, least_send, work) + least_return);
}
