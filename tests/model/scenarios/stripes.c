/* Credits that outside submitters keep in a group's stripes: no wait ends early, and none hangs. */
#include "pool.h"

enum {
	SUBMITTERS = 3,
	JOBS = 2
};

struct submitter {
	wpool_group *group;
	struct job jobs[JOBS];
};

static void *submit_and_perhaps_wait(void *arg)
{
	struct submitter *self = arg;
	for (int i = 0; i < JOBS; i++)
		model_expect(wpool_submit(self->group, job_task, job_prepare(&self->jobs[i])) == 0);
	if (model_choose(2)) {
		model_expect(wpool_group_wait(self->group) == 0);
		jobs_expect_done(self->jobs, JOBS);
	}
	return NULL;
}

/* One thread fills its stripe while another recalls. A release must recall too, or the group leaks.
 */
MODEL_SCENARIO(stripes_are_recalled_for_each_wait, 5000)
{
	wpool *pool = start_pool(choose_options(1));
	wpool_group *group = start_group(pool, NULL);
	struct submitter submitters[SUBMITTERS];
	unsigned threads[SUBMITTERS];
	for (int i = 0; i < SUBMITTERS; i++) {
		submitters[i].group = group;
		threads[i] = model_start(submit_and_perhaps_wait, &submitters[i]);
	}
	for (int i = 0; i < SUBMITTERS; i++)
		model_join(threads[i]);
	if (model_choose(2))
		end_group(group);
	else
		wpool_group_release(group);
	end_pool(pool);
	for (int i = 0; i < SUBMITTERS; i++)
		jobs_expect_done(submitters[i].jobs, JOBS);
}
