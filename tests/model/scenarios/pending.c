/* A group's count alone: a wait ends, not early, and the count can be freed at once. */
#include "group/pending.h"
#include "job.h"
#include "os/clock.h"

struct scene {
	struct wp_pending *pending;
	struct wp_wait_table waits;
	struct job jobs[2];
};

struct worker {
	struct scene *scene;
	struct job *job;
};

static void *work(void *arg)
{
	const struct worker *worker = arg;
	struct wp_pending *pending = worker->scene->pending;
	uint64_t credits = 0;
	if (model_choose(2)) {
		wp_pending_spend_credit(pending, &credits);
		credits++;
	}
	job_run(worker->job);
	wp_pending_drop(pending, credits + 1, &worker->scene->waits);
	return NULL;
}

static void *await(void *arg)
{
	struct scene *scene = arg;
	if (model_choose(4) != 0 || !wp_pending_wait(scene->pending, &scene->waits, 1, false))
		model_expect(wp_pending_wait(scene->pending, &scene->waits, WP_NEVER, false));
	jobs_expect_done(scene->jobs, 2);
	return NULL;
}

MODEL_SCENARIO(pending_wakes_its_waiters, 40000)
{
	struct scene scene = {.pending = model_allocate(sizeof *scene.pending, 0)};
	struct worker workers[2];
	unsigned threads[2];
	wp_wait_table_init(&scene.waits);
	wp_pending_add(scene.pending, 2);
	for (int i = 0; i < 2; i++) {
		workers[i] = (struct worker){&scene, job_prepare(&scene.jobs[i])};
		threads[i] = model_start(work, &workers[i]);
	}
	bool two_waiters = model_choose(2);
	unsigned other_waiter = two_waiters ? model_start(await, &scene) : 0;
	await(&scene);
	if (two_waiters)
		model_join(other_waiter);
	model_release(scene.pending);
	for (int i = 0; i < 2; i++)
		model_join(threads[i]);
}
