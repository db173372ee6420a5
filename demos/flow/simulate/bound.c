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

/* The highest speed that each slot ever has, fastest first. */
static double *peak_speeds(const struct platform *platform)
{
	double *speeds = xmalloc(platform_slots(platform), sizeof(double));
	size_t count = 0;

	for (size_t i = 0; i < platform->node_count; i++) {
		const struct node *node = &platform->nodes[i];
		double peak = node->speed;

		for (size_t k = 0; k < node->change_count; k++)
			peak = greater(peak, node->changes[k].speed);
		for (size_t k = 0; k < node->slots; k++)
			speeds[count++] = peak;
	}
	qsort(speeds, count, sizeof(double), falling);
	return speeds;
}

static double fastest_link(const struct platform *platform, enum resource direction)
{
	double rate = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		rate = greater(rate, platform->nodes[i].rate[direction]);
	return lesser(rate, platform->rate[direction]);
}

/* When all slots together, from `time` on, could have done this much work. */
static double pooled_finish(const struct platform *platform, double time, double work)
{
	size_t count;
	struct power_step *steps = platform_power_steps(platform, &count);
	double power = 0;

	for (size_t i = 0; i < platform->node_count; i++)
		power += platform->nodes[i].speed * (double)platform->nodes[i].slots;
	for (size_t i = 0; i < count; i++) {
		if (steps[i].time > time) {
			double possible = (steps[i].time - time) * power;

			if (work <= possible)
				break;
			work -= possible;
			time = steps[i].time;
		}
		power += steps[i].gain;
	}
	free(steps);
	return time + work / power;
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
	bound = greater(bound, input / platform_capacity(platform, SEND) + least_after_send);
	bound = greater(bound, output / platform_capacity(platform, RETURN) + least_before_return);
	return greater(bound, pooled_finish(platform, least_send, work) + least_return);
}
