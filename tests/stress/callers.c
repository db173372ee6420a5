/* A caller that can do the work itself never waits for a free worker. If it does, these hang. */
#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

enum {
	MOST_CALLERS = 40,
	DEEPEST_NEST = 4,
	LOOP_BITS = 8
};

/* One of a nest of loops, on the two pools by turns. Its first index leads to the next. */
struct level {
	struct lineage lineage;
	pthread_barrier_t *all_inside;
	wpool *pool;
	unsigned levels_below;
	uint64_t seed;
	uint8_t visits[16];
};

static void descend(struct level *level);

static void visit(size_t index, unsigned participant, void *arg)
{
	struct level *level = arg;
	struct lineage body = {.parent = &level->lineage};
	const struct lineage *outer = lineage_enter(&body);
	expect(participant < wpool_max_workers(level->pool));
	level->visits[index]++;
	uint64_t random = level->seed + index;
	if (one_in(&random, 4))
		stall(&random);
	wpool *next = trial.other_pool && level->pool == trial.pool ? trial.other_pool : trial.pool;
	if (level->levels_below > 0 && (index == 0 || one_in(&random, 8)))
		descend(&(struct level){.all_inside = index == 0 ? level->all_inside : NULL,
					.pool = next,
					.levels_below = level->levels_below - 1,
					.seed = random_next(&random)});
	else if (index == 0 && level->all_inside)
		pthread_barrier_wait(level->all_inside);
	lineage_leave(outer);
}

static void descend(struct level *level)
{
	uint64_t random = level->seed - 1;
	uint32_t count = random_size(&random, 4);
	level->lineage.parent = present_work;
	const struct lineage *outer = lineage_enter(&level->lineage);
	wpool_apply(level->pool, count, visit, level);
	lineage_leave(outer);
	for (uint32_t i = 0; i < sizeof level->visits; i++)
		expect(level->visits[i] == (i < count));
	add_to(&totals.iterations, count);
}

static void call(void *all_inside, uint64_t *random)
{
	struct level top = {.all_inside = all_inside, .seed = random_next(random)};
	top.pool = trial.other_pool && one_in(random, 2) ? trial.other_pool : trial.pool;
	top.levels_below = (unsigned)random_below(random, DEEPEST_NEST);
	descend(&top);
}

/* The innermost loop of each caller blocks until those of all the others have begun. */
void gather_callers(uint64_t *random)
{
	if (!pool_takes_guests())
		return;
	unsigned callers = 2 + (unsigned)random_below(random, MOST_CALLERS - 1);
	pthread_barrier_t all_inside;
	expect(pthread_barrier_init(&all_inside, NULL, callers) == 0);
	run_threads(callers, call, &all_inside, random);
	pthread_barrier_destroy(&all_inside);
	add_to(&totals.meetings, 1);
}

struct guarded {
	pthread_mutex_t mutex;
	uint64_t random;
	unsigned entries;
};

static void wait_for_some_work(bool on_worker, uint64_t *random)
{
	uint64_t choice = random_below(random, on_worker ? 6 : 4);
	if (choice == 0)
		nest_loop(NULL, random, LOOP_BITS);
	else if (choice == 1)
		use_invoke(random);
	else if (choice == 2)
		nest_pipeline(random, LOOP_BITS);
	else if (choice == 3)
		nest_team(random, LOOP_BITS);
	else if (choice == 4)
		nest_futures(random);
	else
		nest_joinable_group(random);
}

static int enter(wpool_context *context, void *arg)
{
	(void)context;
	struct guarded *guarded = arg;
	struct lineage task = {0};
	lineage_enter_task(&task, false);
	pthread_mutex_lock(&guarded->mutex);
	if (guarded->entries++ < 2)
		wait_for_some_work(true, &guarded->random);
	pthread_mutex_unlock(&guarded->mutex);
	lineage_leave(NULL);
	return 0;
}

/* While the client or a task holds the mutex and waits, every other worker can be blocked on it. */
void hold_mutex_across_waits(uint64_t *random)
{
	wpool_group *group;
	int error = wpool_group_create(&group, trial.pool, NULL);
	expect(!error || host_caused(error));
	if (error)
		return;
	struct guarded guarded = {PTHREAD_MUTEX_INITIALIZER, random_next(random), 0};
	unsigned accepted = 0;
	pthread_mutex_lock(&guarded.mutex);
	for (unsigned i = 0; i <= wpool_max_workers(trial.pool); i++) {
		error = wpool_submit(group, enter, &guarded);
		expect(!error || host_caused(error));
		accepted += !error;
	}
	stall(random);
	if (pool_takes_guests())
		wait_for_some_work(false, random);
	pthread_mutex_unlock(&guarded.mutex);
	expect(wpool_group_wait(group) == 0 && guarded.entries == accepted);
	expect(wpool_group_destroy(group) == 0);
	pthread_mutex_destroy(&guarded.mutex);
}
