#include "flow/report/usage.h"

#include <math.h>

#include "common/alloc.h"

/* Until divide() is called, shares hold bytes and seconds. */
static void add_attempt(struct usage *usage, const struct attempt *attempt, const struct job *job)
{
	usage->jobs += attempt->outcome == SUCCEEDED;
	usage->share[SEND] += attempt->stage > SENDING ? job->bytes[SEND] : 0;
	usage->share[COMPUTE] += attempt_seconds(attempt, COMPUTING);
	usage->share[RETURN] += attempt->outcome == SUCCEEDED ? job->bytes[RETURN] : 0;
}

static void divide(struct usage *usage, enum resource resource, double capacity, double makespan)
{
	double *share = &usage->share[resource];

	*share = isinf(capacity) ? NAN : makespan > 0 ? lesser(*share / capacity / makespan, 1) : 0;
}

struct usage *measure_usage(const struct report *report)
{
	const struct platform *platform = report->scenario.platform;
	const struct history *history = report->history;
	struct usage *usages = xcalloc(platform->node_count + 1, sizeof(*usages));
	struct usage *all = &usages[platform->node_count];

	for (size_t i = 0; i < history->attempt_count; i++) {
		const struct attempt *attempt = &history->attempts[i];
		const struct job *job = &report->scenario.workload.jobs[attempt->job];

		add_attempt(&usages[attempt->node], attempt, job);
		add_attempt(all, attempt, job);
	}
	for (size_t i = 0; i < platform->node_count; i++) {
		const struct node *node = &platform->nodes[i];

		divide(&usages[i], COMPUTE, (double)node->slots, history->makespan);
		for (enum resource way = SEND; way <= RETURN; way++)
			divide(&usages[i], way, lesser(node->rate[way], platform->rate[way]),
			       history->makespan);
	}
	divide(all, COMPUTE, (double)platform_slots(platform), history->makespan);
	for (enum resource way = SEND; way <= RETURN; way++)
		divide(all, way, platform_capacity(platform, way), history->makespan);
	return usages;
}
