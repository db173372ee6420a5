/* A model of a real run, for the what-if test: speeds and work as they turned out to be. */
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/simulate/simulate.h"

/* A node's speed is the work of its successes over the time that they took. */
static void observe_speeds(struct platform *platform, struct workload given,
			   const struct history *history)
{
	struct {
		double work, seconds;
	} *sums = xcalloc(platform->node_count, sizeof(*sums));

	for (size_t i = 0; i < history->attempt_count; i++) {
		const struct attempt *attempt = &history->attempts[i];

		if (attempt->outcome == SUCCEEDED) {
			sums[attempt->node].work += given.jobs[attempt->job].true_work;
			sums[attempt->node].seconds += attempt_seconds(attempt, COMPUTING);
		}
	}
	for (size_t i = 0; i < platform->node_count; i++) {
		struct node *node = &platform->nodes[i];

		if (sums[i].work > 0 && sums[i].seconds > 0)
			node->speed = node->assumed_speed = sums[i].work / sums[i].seconds;
		node->changes[COMPUTE].count = 0;
	}
	free(sums);
}

/* A job costs what its last attempt with this outcome did. */
static void observe_jobs(struct observation *seen, struct workload given,
			 const struct history *history, enum outcome outcome)
{
	for (size_t i = 0; i < history->attempt_count; i++) {
		const struct attempt *attempt = &history->attempts[i];
		struct job *job = &seen->workload.jobs[attempt->job];

		if (attempt->outcome == outcome) {
			*job = given.jobs[attempt->job];
			job->true_work = attempt_seconds(attempt, COMPUTING) *
					 seen->platform.nodes[attempt->node].speed;
		}
	}
}

struct observation observe(const struct scenario *given, const struct history *history)
{
	size_t count = given->workload.count;
	struct observation seen = {{xcalloc(count, sizeof(struct job)), count},
				   platform_copy(given->platform)};

	observe_speeds(&seen.platform, given->workload, history);
	observe_jobs(&seen, given->workload, history, FAILED);
	observe_jobs(&seen, given->workload, history, SUCCEEDED);
	return seen;
}

void observation_free(struct observation *observation)
{
	free(observation->workload.jobs);
	platform_free(&observation->platform);
}
