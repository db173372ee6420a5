/* The deque: each entry is taken once and whole, with what was written before it was pushed. */
#include "deque/chase_lev.h"
#include "job.h"

enum {
	WIDTH = 2,
	MOST_JOBS = 8
};

struct scene {
	struct wp_deque deque;
	struct job jobs[MOST_JOBS];
	unsigned pushed, thief_count, thieves[2];
	bool is_public; /* so that some steals use RCU, and the others are counted */
};

static const struct wp_memory memory;

static void run_entry(struct scene *scene, const uintptr_t *entry)
{
	model_expect(entry[0] < MOST_JOBS && entry[1] == ~entry[0]);
	job_run(&scene->jobs[entry[0]]);
}

static void push(struct scene *scene)
{
	uintptr_t number = scene->pushed++, entry[WIDTH] = {number, ~number};
	job_prepare(&scene->jobs[number]);
	model_expect(wp_deque_push(&scene->deque, entry, WIDTH));
}

static bool pop(struct scene *scene)
{
	uintptr_t entry[WIDTH];
	bool taken = wp_deque_pop(&scene->deque, entry, WIDTH);
	if (taken)
		run_entry(scene, entry);
	return taken;
}

static void *steal(void *arg)
{
	struct scene *scene = arg;
	for (unsigned tries = 1 + model_choose(3); tries > 0; tries--) {
		uintptr_t entry[WIDTH];
		model_dawdle();
		wpool_steal_result result = scene->is_public && model_choose(4)
						    ? wp_deque_steal_with_rcu(&scene->deque, entry)
						    : wp_deque_steal(&scene->deque, entry);
		if (result == WPOOL_STOLEN)
			run_entry(scene, entry);
	}
	return NULL;
}

static void begin(struct scene *scene, unsigned slots)
{
	model_expect(wp_deque_init(&scene->deque, &memory, WIDTH, slots) == 0);
	/* The entries' numbers wrap during the run. */
	atomic_init(&scene->deque.top, UINT64_MAX - 1);
	atomic_init(&scene->deque.bottom, UINT64_MAX - 1);
	scene->thief_count = 1 + model_choose(2);
	for (unsigned i = 0; i < scene->thief_count; i++)
		scene->thieves[i] = model_start(steal, scene);
}

static void end(struct scene *scene)
{
	while (pop(scene))
		continue;
	for (unsigned i = 0; i < scene->thief_count; i++)
		model_join(scene->thieves[i]);
	jobs_expect_done(scene->jobs, scene->pushed);
	wp_deque_destroy(&scene->deque);
}

MODEL_SCENARIO(deque_is_fought_over, 40000)
{
	struct scene scene = {0};
	begin(&scene, 2U << model_choose(2));
	for (unsigned calls = 2 + model_choose(MOST_JOBS - 1); calls > 0; calls--)
		if (model_choose(3) == 0)
			pop(&scene);
		else
			push(&scene);
	end(&scene);
}

static void grow_shrink_and_reclaim(bool is_public)
{
	struct scene scene = {.is_public = is_public};
	begin(&scene, 1);
	for (unsigned pushes = 3 + model_choose(4); pushes > 0; pushes--)
		push(&scene);
	for (unsigned pops = model_choose(6); pops > 0; pops--)
		pop(&scene);
	if (model_choose(2))
		push(&scene);
	wp_deque_reclaim(&scene.deque);
	push(&scene);
	end(&scene);
}

MODEL_SCENARIO(deque_grows_shrinks_and_reclaims, 20000)
{
	grow_shrink_and_reclaim(false);
}

MODEL_SCENARIO(deque_reclaims_beside_rcu_readers, 20000)
{
	grow_shrink_and_reclaim(true);
}

/* A reader puts a reclaim off, but the next one frees all. */
MODEL_SCENARIO(deque_reclaims_after_each_growth, 20000)
{
	struct scene scene = {.is_public = model_choose(2)};
	begin(&scene, 1);
	for (unsigned pushes = 2 + model_choose(4); pushes > 0; pushes--) {
		push(&scene);
		wp_deque_reclaim(&scene.deque);
	}
	while (pop(&scene))
		continue;
	for (; scene.thief_count > 0; scene.thief_count--)
		model_join(scene.thieves[scene.thief_count - 1]);
	wp_deque_reclaim(&scene.deque);
	model_expect(!scene.deque.retired && !wp_deque_is_oversized(&scene.deque));
	end(&scene);
}
