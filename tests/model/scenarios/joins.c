/* Joins that wait, as in pool/join.c: they end, and meanwhile help with all that they need. */
#include "meeting.h"

/* Each link forks the next, waits until a thief has started it, and joins it. */
struct link {
	unsigned links_below;
	struct meeting taken;
	wpool_fork_fn *bottom;
	struct meeting *meeting;
	struct job job;
};

static uintptr_t run_link(wpool_cursor *at, uintptr_t arg);

static uintptr_t join_next_link(wpool_cursor *at, uintptr_t arg)
{
	const struct link *link = (const struct link *)arg;
	struct link next = {link->links_below - 1, {.size = 2}, link->bottom, link->meeting, {0}};
	job_prepare(&next.job);
	wpool_fork(at, run_link, (uintptr_t)&next);
	attend(NULL, &next.taken);
	model_expect(wpool_join(at, NULL));
	jobs_expect_done(&next.job, 1);
	return 0;
}

static uintptr_t run_link(wpool_cursor *at, uintptr_t arg)
{
	struct link *link = (struct link *)arg;
	attend(NULL, &link->taken);
	if (link->links_below > 0)
		join_next_link(at, arg);
	else if (link->meeting->size > 1)
		link->bottom(at, (uintptr_t)link->meeting);
	job_run(&link->job);
	return 0;
}

/* One of the runners may be the calling thread, as a guest. */
static void meet_beneath_joins(unsigned runners, unsigned joins, unsigned attending,
			       wpool_fork_fn *bottom)
{
	bool has_guest = runners == MODEL_THREADS || model_choose(2);
	wpool_options options = choose_options(runners - has_guest);
	options.no_guests = !has_guest;
	wpool *pool = start_pool(options);
	struct meeting meeting = {.size = attending};
	struct link top = {.links_below = joins, .bottom = bottom, .meeting = &meeting};
	wpool_invoke(pool, join_next_link, (uintptr_t)&top);
	end_pool(pool);
}

MODEL_SCENARIO(join_ends_or_helps_its_thief, 8000)
{
	meet_beneath_joins(2, 1, 1 + model_choose(2), fork_others_and_attend);
}

/* The only runners that are free wait in joins, and the top one is not the forker's victim. */
MODEL_SCENARIO(join_helps_its_thiefs_thief, 8000)
{
	unsigned runners = 3 + model_choose(2);
	meet_beneath_joins(runners, runners - 1, runners, fork_others_and_attend);
}

/* Two runners fork at once, and may each count on the same joiner. */
MODEL_SCENARIO(join_helps_beside_other_thieves, 12000)
{
	unsigned runners = 4 + model_choose(2);
	meet_beneath_joins(runners, 2 + model_choose(runners - 2), runners, fork_tree_and_attend);
}
