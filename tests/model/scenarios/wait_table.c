/* The wait table alone. Its conditions are relaxed, so only its own fences keep a wake-up. */
#include "job.h"
#include "os/clock.h"
#include "sleep/wait.h"

struct scene {
	struct wp_wait_table table;
	_Atomic unsigned tasks, ended; /* each task is for one helper, and the end for all */
};

static bool has_task(void *scene)
{
	return atomic_load_explicit(&((struct scene *)scene)->tasks, memory_order_relaxed) > 0;
}

static bool has_ended(void *scene)
{
	return atomic_load_explicit(&((struct scene *)scene)->ended, memory_order_relaxed);
}

static void await(struct scene *scene, bool (*is_over)(void *scene))
{
	model_expect(wp_wait(&scene->table, &(struct wp_wait){.key = scene,
							      .deadline = WP_NEVER,
							      .helps = is_over == has_task,
							      .is_over = is_over,
							      .arg = scene}));
}

static void *take_one_task(void *arg)
{
	struct scene *scene = arg;
	for (;;) {
		await(scene, has_task);
		unsigned tasks = atomic_load_explicit(&scene->tasks, memory_order_relaxed);
		if (tasks > 0 && atomic_compare_exchange_strong_explicit(
					 &scene->tasks, &tasks, tasks - 1, memory_order_relaxed,
					 memory_order_relaxed))
			return NULL;
	}
}

static void *await_end(void *scene)
{
	await(scene, has_ended);
	return NULL;
}

/* A waiter that does not help has the same key, and must not use up a helper's wake-up. */
MODEL_SCENARIO(wait_table_wakes_a_helper_for_each_task, 5000)
{
	struct scene scene = {0};
	wp_wait_table_init(&scene.table);
	unsigned onlooker = model_start(await_end, &scene);
	unsigned helpers[] = {model_start(take_one_task, &scene),
			      model_start(take_one_task, &scene)};
	for (int i = 0; i < 2; i++) {
		model_dawdle();
		atomic_fetch_add_explicit(&scene.tasks, 1, memory_order_relaxed);
		wp_wake(&scene.table, &scene, WP_ONE_HELPER);
	}
	for (int i = 0; i < 2; i++)
		model_join(helpers[i]);
	atomic_store_explicit(&scene.ended, true, memory_order_relaxed);
	wp_wake(&scene.table, &scene, WP_EVERY_WAITER);
	model_join(onlooker);
}
