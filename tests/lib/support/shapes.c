#include "shapes.h"

#include <stdlib.h>
#include <time.h>

enum {
	MOST_PARTS = 512
};

/* One level of a shape, which runs the rest `count` times. */
struct level {
	wpool *pool;
	long nap, count;
	const char *rest;
};

static void must(int error)
{
	if (error)
		abort();
}

static void run_part(const struct level *level)
{
	run_shape(level->pool, level->rest, level->nap);
}

static int part_task(wpool_context *context, void *level)
{
	(void)context;
	run_part(level);
	return 0;
}

static int spawn_parts(wpool_context *context, void *arg)
{
	const struct level *level = arg;
	for (long i = 0; i < level->count; i++)
		must(wpool_spawn(context, part_task, arg));
	return 0;
}

static void run_futures(struct level *level, wpool_group *group, bool as_chain)
{
	wpool_future *futures[MOST_PARTS];
	for (long i = 0; i < level->count; i++)
		must(wpool_async(&futures[i], group, part_task, level, &futures[i > 0 ? i - 1 : 0],
				 as_chain && i > 0));
	for (long i = level->count; i-- > 0;) {
		must(wpool_future_wait(futures[i]));
		wpool_future_release(futures[i]);
	}
}

static void run_in_group(struct level *level, char kind)
{
	wpool_group *group;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.joinable = true;
	options.max_running = kind == 'Q';
	must(wpool_group_create(&group, level->pool, &options));
	if (kind == 'U' || kind == 'C')
		run_futures(level, group, kind == 'C');
	else if (kind == 'S')
		must(wpool_submit(group, spawn_parts, level));
	else
		for (long i = 0; i < level->count; i++)
			must(wpool_submit(group, part_task, level));
	must(wpool_group_destroy(group));
}

static int count_tokens(wpool_cursor *at, wpool_token *token, void *level)
{
	(void)at;
	token->end = (long)token->number == ((struct level *)level)->count;
	return 0;
}

static int part_stage(wpool_cursor *at, wpool_token *token, void *level)
{
	(void)at, (void)token;
	run_part(level);
	return 0;
}

static void part_iteration(size_t index, unsigned participant, void *level)
{
	(void)index, (void)participant;
	run_part(level);
}

static uintptr_t fork_parts(wpool_cursor *at, uintptr_t arg)
{
	struct level low = *(struct level *)arg, high = low;
	if (low.count == 1) {
		run_part(&low);
		return 1;
	}
	low.count /= 2;
	high.count -= low.count;
	uintptr_t rest,
		parts = fork_parts(wpool_fork(at, fork_parts, (uintptr_t)&high), (uintptr_t)&low);
	return parts + (wpool_join(at, &rest) ? rest : fork_parts(at, (uintptr_t)&high));
}

static void share_parts(wpool_member *member, void *arg)
{
	const struct level *level = arg;
	for (long i = member->rank; i < level->count; i += member->size)
		run_part(level);
}

static struct level parse_level(wpool *pool, const char *shape, long nap)
{
	char *rest;
	long count = strtol(shape + 1, &rest, 10);
	must(count < 1 || count > MOST_PARTS);
	return (struct level){pool, nap, count, rest + (*rest == ' ')};
}

static void run_phases(wpool_member *member, void *arg)
{
	const struct level *level = arg;
	struct level phase = parse_level(level->pool, level->rest, level->nap);
	for (long i = 0; i < level->count; i++) {
		share_parts(member, &phase);
		wpool_team_barrier(member);
	}
}

void run_shape(wpool *pool, const char *shape, long nap_microseconds)
{
	if (*shape == '\0') {
		struct timespec nap = {nap_microseconds / 1000000,
				       nap_microseconds % 1000000 * 1000};
		while (nanosleep(&nap, &nap) != 0)
			continue;
		return;
	}
	struct level level = parse_level(pool, shape, nap_microseconds);
	const wpool_stage stages[] = {{count_tokens, false, "count"},
				      {part_stage, *shape == 'P', "part"}};
	switch (*shape) {
	case 'P':
	case 'O':
		must(wpool_pipeline(pool, stages, 2, NULL, 0, (size_t)level.count + 1, &level));
		break;
	case 'L':
		wpool_apply(pool, (size_t)level.count, part_iteration, &level);
		break;
	case 'F':
		must((long)wpool_invoke(pool, fork_parts, (uintptr_t)&level) != level.count);
		break;
	case 'M':
	case 'B':
		wpool_team(pool, 0, *shape == 'M' ? share_parts : run_phases, &level);
		break;
	case 'R':
		for (long i = 0; i < level.count; i++)
			run_part(&level);
		break;
	default:
		run_in_group(&level, *shape);
	}
}
