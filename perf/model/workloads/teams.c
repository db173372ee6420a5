/* A team's steps, with a barrier after each. The model can be built for a library without teams. */
#include "workloads.h"

#ifdef HAVE_TEAMS

enum {
	TASKS_A_STEP = 10, /* for each worker */
	EMPTY_STEPS = 2000
};

struct steps {
	uint64_t count, tasks_each;
	ticks length;
};

static void take_steps(wpool_member *member, void *arg)
{
	const struct steps steps = *(const struct steps *)arg;
	uint64_t rank = member->rank, size = member->size;

	for (uint64_t step = 0; step < steps.count; step++) {
		for (uint64_t i = rank; i < steps.tasks_each; i += size)
			trial_work(step * steps.tasks_each + i, steps.length);
		wpool_team_barrier(member);
	}
}

void run_team_steps(struct setting setting)
{
	struct steps steps = {EMPTY_STEPS, setting.workers, 0};

	if (!(setting.variant & EMPTY)) {
		steps.tasks_each *= TASKS_A_STEP;
		steps.length = TASK_LENGTH;
		steps.count = (uint64_t)(setting.work / TASK_LENGTH - 1) / steps.tasks_each + 1;
	}
	wake_every_worker(setting.pool);
	trial_start();
	wpool_team(setting.pool, 0, take_steps, &steps);
	trial_stop(steps.count * steps.tasks_each, steps.count);
}

#endif
