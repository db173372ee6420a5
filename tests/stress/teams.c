/* Teams, from outside and nested, whose members pass values to each other across barriers. */
#include "activities.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

struct team {
	struct lineage lineage;
	uint32_t phases;
	unsigned nested_bits;
	uint64_t seed;
	struct seat {
		const void *thread;
		unsigned size, entries;
		uint32_t phase;
	} seats[MOST_WORKERS];
};

static void take_part(wpool_member *member, void *arg)
{
	struct team *team = arg;
	struct lineage work = {.parent = &team->lineage};
	const struct lineage *outer = lineage_enter(&work);
	expect(member->rank < member->size && member->size <= trial.options.max_workers);
	struct seat *seat = &team->seats[member->rank];
	*seat = (struct seat){&present_work, member->size, seat->entries + 1, 0};
	uint64_t random = team->seed + member->rank;
	for (uint32_t phase = 1; phase <= team->phases; phase++) {
		if (one_in(&random, member->size))
			stall(&random);
		if (team->nested_bits > 0 &&
		    one_in(&random, UINT64_C(4) * member->size * team->phases))
			(one_in(&random, 2) ? nest_team(&random, team->nested_bits)
					    : nest_loop(NULL, &random, team->nested_bits));
		seat->phase = phase;
		wpool_team_barrier(member);
		for (unsigned rank = 0; rank < member->size; rank++)
			expect(team->seats[rank].phase == phase);
		wpool_team_barrier(member);
	}
	lineage_leave(outer);
}

static unsigned run_team(uint64_t *random, unsigned most, unsigned size_bits)
{
	struct team *team = zeroed(1, sizeof *team);
	team->lineage.parent = present_work;
	team->phases = random_size(random, size_bits / 2) - 1;
	team->nested_bits = size_bits / 3;
	team->seed = random_next(random);
	const struct lineage *outer = lineage_enter(&team->lineage);
	unsigned size = wpool_team(trial.pool, most, take_part, team);
	lineage_leave(outer);

	expect(size >= 1 && (most == 0 || size <= most));
	expect(!pool_takes_guests() || team->seats[0].thread == &present_work);
	for (unsigned rank = 0; rank < MOST_WORKERS; rank++) {
		const struct seat *seat = &team->seats[rank];
		expect(seat->entries == (rank < size) && seat->size == (rank < size ? size : 0));
		for (unsigned other = 0; other < rank && rank < size; other++)
			expect(team->seats[other].thread != seat->thread);
	}
	free(team);
	add_to(&totals.teams, 1);
	return size;
}

void nest_team(uint64_t *random, unsigned size_bits)
{
	run_team(random, one_in(random, 2) ? 0 : random_size(random, 3), size_bits);
}

/* Several in a row, so that members who linger after one meet the next. */
void use_team(uint64_t *random)
{
	for (uint32_t left = random_size(random, 3); left > 0; left--)
		nest_team(random, left == 1 ? trial.size_bits / 2 : 2);
}

void expect_whole_teams(uint64_t *random)
{
	unsigned workers = wpool_workers(trial.pool);
	/* Workers that are still starting, or leaving earlier work, are not yet free. */
	for (unsigned tries = 0; run_team(random, 0, 0) < workers; tries++) {
		expect(tries < 100000);
		stall(random);
	}
	for (uint32_t left = random_size(random, 4); left > 0; left--) {
		if (one_in(random, 2))
			stall(random);
		expect_at_most(workers - run_team(random, 0, 2), 0,
			       "members missing from a team on an idle pool");
	}
}
