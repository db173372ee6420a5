/*
 * The exact search. T(v, S), the least time for v to inform the set S, is the least over a first
 * receiver c and the part P of S that c takes over of
 *
 *     cost(v, c) + max(T(c, P), T(v, S - c - P)).
 *
 * It needs only smaller sets, so all sets of one size are solved at once, on the pool.
 */
#include <math.h>
#include <stdlib.h>

#include "broadcast/planner.h"
#include "broadcast/planners/stage.h"
#include "common/alloc.h"

enum {
	SETS_PER_SPAN = 8
};

/* Bit k is the k-th node other than the root, which no set holds. */
typedef uint32_t node_set;

struct search {
	const struct planning *planning;
	int members;    /* nodes other than the root, which is numbered after them here */
	int64_t *times; /* T, a row of 2^members for each sender */
	node_set *sets; /* all that have the present size */
	uint64_t steps_per_set;
};

static int node_of(const struct search *search, int member)
{
	int root = search->planning->network->root;

	return member == search->members ? root : member + (member >= root);
}

static int64_t cost_between(const struct search *search, int sender, int receiver)
{
	return link_cost(search->planning->network, node_of(search, sender),
			 node_of(search, receiver));
}

static int64_t *times_of(const struct search *search, int sender)
{
	return &search->times[(size_t)sender << search->members];
}

static int64_t later(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* The least time in which two informed nodes, given by their rows of T, share out a set. */
static int64_t least_shared_time(const int64_t *first, const int64_t *second, node_set set)
{
	int64_t least = later(first[0], second[set]);

	for (node_set part = set; part; part = (part - 1) & set) {
		int64_t time = later(first[part], second[set ^ part]);

		least = time < least ? time : least;
	}
	return least;
}

static int64_t least_time(const struct search *search, int sender, node_set set)
{
	int64_t least = NEVER;

	for (node_set left = set; left; left &= left - 1) {
		int receiver = __builtin_ctz(left);
		int64_t cost = cost_between(search, sender, receiver);

		if (cost >= least)
			continue;
		int64_t time =
			cost + least_shared_time(times_of(search, receiver),
						 times_of(search, sender), set ^ (1U << receiver));

		least = time < least ? time : least;
	}
	return least;
}

static int solve_sets(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct search *search = arg;

	(void)at;
	for (int sender = 0; sender <= search->members; sender++) {
		for (int64_t i = span->begin; i < span->end; i++) {
			node_set set = search->sets[i];

			if (!(set >> sender & 1))
				times_of(search, sender)[set] = least_time(search, sender, set);
		}
	}
	stage_advance(search->planning,
		      (uint64_t)(span->end - span->begin) * search->steps_per_set);
	return 0;
}

static void solve_all_of_size(struct search *search, int size)
{
	int64_t count = 0;

	for (node_set set = 0; set < 1U << search->members; set++)
		if (__builtin_popcount(set) == size)
			search->sets[count++] = set;
	search->steps_per_set = (uint64_t)1 << size;
	must(wpool_for(search->planning->pool, 0, count, SETS_PER_SPAN, solve_sets, search),
	     "search for the optimum");
}

/* Retrace T(sender, set), with ties to the lowest receiver and then the least part. */
static void add_transfers(const struct search *search, int sender, node_set set,
			  struct schedule *schedule)
{
	const int64_t *own = times_of(search, sender);

	for (node_set left = set; left; left &= left - 1) {
		int receiver = __builtin_ctz(left);
		int64_t wanted = own[set] - cost_between(search, sender, receiver);
		node_set rest = set ^ (1U << receiver), part = 0;

		do {
			if (later(times_of(search, receiver)[part], own[rest ^ part]) == wanted) {
				schedule_add(schedule, search->planning->network,
					     node_of(search, sender), node_of(search, receiver));
				add_transfers(search, receiver, part, schedule);
				add_transfers(search, sender, rest ^ part, schedule);
				return;
			}
			part = (part - rest) & rest;
		} while (part);
	}
}

struct schedule plan_optimum(const struct planning *planning)
{
	int members = planning->network->nodes - 1;
	size_t set_count = (size_t)1 << members;
	struct schedule schedule = schedule_new(planning->network);
	struct search search = {
		.planning = planning,
		.members = members,
		.times = xcalloc(set_count * (size_t)(members + 1), sizeof(int64_t)),
		.sets = xmalloc(set_count, sizeof(node_set)),
	};

	stage_begin(planning, "searching", (uint64_t)pow(3, members));
	for (int size = 1; size <= members; size++)
		solve_all_of_size(&search, size);
	stage_end(planning);
	add_transfers(&search, members, (node_set)set_count - 1, &schedule);
	schedule.is_optimum = true;
	free(search.times);
	free(search.sets);
	return schedule;
}
