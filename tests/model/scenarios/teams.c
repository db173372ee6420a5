/* Teams: all members agree on the size, and a barrier orders what they write. */
#include "meeting.h"

enum {
	MOST_MEMBERS = 4,
	BARRIERS = 2
};

struct team {
	unsigned sizes[MOST_MEMBERS];
	struct job jobs[BARRIERS][MOST_MEMBERS];
};

/* Each runs the job that its neighbour prepared before the barrier. */
static void pass_jobs_round(wpool_member *member, void *arg)
{
	struct team *team = arg;
	model_expect(member->rank < member->size && team->sizes[member->rank] == 0);
	team->sizes[member->rank] = member->size;
	for (int i = 0; i < BARRIERS; i++) {
		job_prepare(&team->jobs[i][member->rank]);
		wpool_team_barrier(member);
		job_run(&team->jobs[i][(member->rank + 1) % member->size]);
	}
}

static unsigned run_team(wpool *pool, unsigned most)
{
	struct team *team = model_allocate(sizeof *team, 0);
	unsigned size = wpool_team(pool, most, pass_jobs_round, team);
	model_expect(size >= 1 && size <= most);
	for (unsigned rank = 0; rank < MOST_MEMBERS; rank++)
		model_expect(team->sizes[rank] == (rank < size ? size : 0));
	for (int i = 0; i < BARRIERS; i++)
		jobs_expect_done(team->jobs[i], size);
	model_release(team);
	return size;
}

static wpool *start_pool_for_teams(unsigned workers)
{
	wpool_options options = choose_options_or_static(workers);
	options.no_guests = false;
	return start_pool(options);
}

/* The workers may be starting, asleep, or lingering after the last team. */
MODEL_SCENARIO(team_is_whole_on_an_idle_pool, 1500)
{
	unsigned workers = 2 + model_choose(MOST_MEMBERS - 1);
	wpool *pool = start_pool_for_teams(workers);
	for (int i = 0; i < 2; i++) {
		unsigned most = 2 + model_choose(workers - 1);
		model_expect(run_team(pool, most) == most);
	}
	end_pool(pool);
}

static int lead_team(wpool_context *context, void *after_teams)
{
	run_team(wpool_pool_of(context), 3);
	return attend(context, after_teams);
}

/* Two teams compete for the workers, and one worker stays busy until both have ended. */
MODEL_SCENARIO(team_waits_for_no_busy_worker, 1500)
{
	struct meeting after_teams = {.size = 2};
	wpool *pool = start_pool_for_teams(3);
	wpool_group *group = start_group(pool, NULL);
	submit_to(group, WPOOL_ANY_WORKER, model_choose(2) ? lead_team : attend, &after_teams);
	run_team(pool, 3);
	attend(NULL, &after_teams);
	end_group(group);
	end_pool(pool);
}
