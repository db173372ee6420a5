/*
 * The exact search. T(v, S), the least time for v to inform exactly the set S, is the least over a
 * first receiver c and the part P of S that c takes over of
 *
 *     cost(v, c) + max(T(c, P), T(v, S - c - P)).
 *
 * The best split of the other nodes between v and c is the same whichever of them informs the
 * other. So the unit of work is a set U, and each pair in it is split once, for both T(v, U - v)
 * and T(c, U - c). A set needs only smaller ones, so all of one size are solved in parallel.
 */
#include <math.h>
#include <stdlib.h>

#include "broadcast/planner.h"
#include "broadcast/planners/stage.h"
#include "common/alloc.h"
#include "common/heap.h"

enum {
	LOOP_MEMBERS = 3,    /* the highest, which a loop decides on; forks decide on the rest */
	PROGRESS_MEMBERS = 8 /* progress is told when this many are left undecided */
};

/* Bit k is the k-th member: a node other than the root or, if that is to be chosen, any node. */
typedef uint32_t node_set;

struct search {
	const struct planning *planning;
	int members; /* a given root is numbered after them here */
	bool has_root;
	int64_t *times; /* T, a row of 2^members for each sender */
	int size;       /* of the sets that are being solved */
};

static int node_of(const struct search *search, int member)
{
	int root = search->planning->network->root;

	if (!search->has_root)
		return member;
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

/* Lower least[a] and least[b] by a first transfer to the other, after which they share the rest. */
static void try_pair(const struct search *search, int a, int b, node_set rest, int64_t *least)
{
	int64_t there = cost_between(search, a, b), back = cost_between(search, b, a);
	bool a_may_gain = there < least[a], b_may_gain = a != search->members && back < least[b];

	if (!a_may_gain && !b_may_gain)
		return;
	int64_t shared = least_shared_time(times_of(search, a), times_of(search, b), rest);

	if (a_may_gain && there + shared < least[a])
		least[a] = there + shared;
	if (b_may_gain && back + shared < least[b])
		least[b] = back + shared;
}

static void solve_set(const struct search *search, node_set set)
{
	int64_t least[OPTIMUM_MAX_NODES + 1];
	int root = search->members;

	for (int sender = 0; sender <= root; sender++)
		least[sender] = search->size == 1 && sender != root ? 0 : NEVER;
	for (node_set firsts = set; firsts; firsts &= firsts - 1) {
		int a = __builtin_ctz(firsts);
		node_set others = set ^ (1U << a);

		for (node_set seconds = firsts & (firsts - 1); seconds; seconds &= seconds - 1)
			try_pair(search, a, __builtin_ctz(seconds), others ^ (seconds & -seconds),
				 least);
		times_of(search, a)[others] = least[a];
		if (search->has_root)
			try_pair(search, root, a, others, least);
	}
	if (search->has_root)
		times_of(search, root)[set] = least[root];
}

/* All sets of the present size that add members below `undecided` to those chosen. */
struct branch {
	const struct search *search;
	node_set chosen;
	int undecided;
};

/* Returns how many sets it solved. Each branch is one range of the table, so few lines are shared.
 */
static uintptr_t solve_branch(wpool_cursor *at, uintptr_t arg)
{
	const struct branch *branch = (const struct branch *)arg;
	const struct search *search = branch->search;
	int missing = search->size - __builtin_popcount(branch->chosen);

	if (missing < 0 || missing > branch->undecided)
		return 0;
	if (branch->undecided == 0) {
		solve_set(search, branch->chosen);
		return 1;
	}
	int next = branch->undecided - 1;
	struct branch with = {search, branch->chosen | 1U << next, next};
	struct branch without = {search, branch->chosen, next};
	uintptr_t forked, solved = solve_branch(wpool_fork(at, solve_branch, (uintptr_t)&with),
						(uintptr_t)&without);

	if (!wpool_join(at, &forked))
		forked = solve_branch(at, (uintptr_t)&with);
	if (branch->undecided == PROGRESS_MEMBERS)
		stage_advance(search->planning, (uint64_t)(solved + forked) << search->size);
	return solved + forked;
}

static int forked_members(const struct search *search)
{
	return search->members > LOOP_MEMBERS ? search->members - LOOP_MEMBERS : 0;
}

/* A loop can be entered from inside the pool, and also spreads work where forks are not stolen. */
static int solve_branches(wpool_cursor *at, const wpool_span *span, void *search)
{
	int undecided = forked_members(search);

	for (int64_t highest = span->begin; highest < span->end; highest++)
		solve_branch(at,
			     (uintptr_t) & (struct branch){search, (node_set)highest << undecided,
							   undecided});
	return 0;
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

/* The receivers, and the relays that serve them soonest; among equals, the fewest. */
static node_set best_set(const struct search *search, int sender)
{
	const int64_t *own = times_of(search, sender);
	node_set receivers = 0, relays = 0;

	for (int member = 0; member < search->members; member++)
		if (member != sender)
			*(needs_message(search->planning->network, node_of(search, member))
				  ? &receivers
				  : &relays) |= 1U << member;
	node_set best = receivers;

	for (node_set part = relays; part; part = (part - 1) & relays) {
		node_set set = receivers | part;

		if (own[set] < own[best] ||
		    (own[set] == own[best] && __builtin_popcount(set) < __builtin_popcount(best)))
			best = set;
	}
	return best;
}

static int best_sender(const struct search *search)
{
	struct timed best = {INT64_MAX, 0};

	for (int sender = 0; sender < search->members; sender++) {
		int64_t time = times_of(search, sender)[best_set(search, sender)];

		if (time < best.time)
			best = (struct timed){time, sender};
	}
	return best.id;
}

struct schedule plan_optimum(const struct planning *planning)
{
	const struct network *network = planning->network;
	struct schedule schedule = schedule_new(network);
	struct search search = {.planning = planning, .has_root = network->root != NO_NODE};

	search.members = network->nodes - search.has_root;
	search.times = xcalloc((size_t)network->nodes << search.members, sizeof(int64_t));
	stage_begin(planning, "searching", (uint64_t)pow(3, search.members));
	for (search.size = 1; search.size <= search.members; search.size++)
		must(wpool_for(planning->pool, 0, 1 << (search.members - forked_members(&search)),
			       1, solve_branches, &search),
		     "search for the optimum");
	stage_end(planning);

	int root = search.has_root ? search.members : best_sender(&search);

	schedule.root = node_of(&search, root);
	add_transfers(&search, root, best_set(&search, root), &schedule);
	schedule.proven_bound = schedule.completion;
	free(search.times);
	return schedule;
}
