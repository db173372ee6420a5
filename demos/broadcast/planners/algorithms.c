#include "broadcast/planner.h"

#include "broadcast/bound.h"
#include "broadcast/planners/greedy.h"
#include "broadcast/planners/multicast.h"
#include "broadcast/planners/roots.h"
#include "broadcast/planners/stage.h"
#include "common/clock.h"

static struct schedule plan_by_rule(const struct planning *planning, enum greedy_rule rule)
{
	stage_begin(planning, "planning", (uint64_t)planning->network->nodes);
	struct schedule schedule = plan_greedy(planning, rule);

	stage_end(planning);
	return schedule;
}

static struct schedule plan_fef(const struct planning *planning)
{
	return plan_by_rule(planning, FASTEST_EDGE);
}

static struct schedule plan_ecef(const struct planning *planning)
{
	return plan_by_rule(planning, EARLIEST_END);
}

static struct schedule plan_lookahead(const struct planning *planning)
{
	return plan_by_rule(planning, LOOK_AHEAD);
}

static struct schedule plan_improved(const struct planning *planning)
{
	return plan_by_rule(planning, LARGEST_GAP);
}

const struct algorithm algorithms[] = {
	[FEF] = {"fef", plan_fef, MAX_NODES, MAX_NODES},
	[ECEF] = {"ecef", plan_ecef, MAX_NODES, MAX_NODES},
	[LOOKAHEAD] = {"lookahead", plan_lookahead, MAX_NODES, MAX_NODES},
	[IMPROVED] = {"improved", plan_improved, MAX_NODES, MAX_NODES},
	[REFINED] = {"refined", plan_refined, REFINED_MAX_NODES, REFINED_QUICK_NODES},
	[OPTIMUM] = {"optimum", plan_optimum, OPTIMUM_MAX_NODES, OPTIMUM_QUICK_NODES},
	[AUTO] = {"auto", plan_auto, MAX_NODES, MAX_NODES},
	[ALGORITHM_COUNT] = {0},
};

static struct schedule plan_any(const struct planning *planning, enum algorithm_id algorithm)
{
	const struct network *network = planning->network;

	if (algorithm == OPTIMUM || (algorithm == AUTO && network->nodes <= OPTIMUM_QUICK_NODES))
		return plan_optimum(planning);
	if (network->root == NO_NODE)
		return plan_best_root(planning, algorithm);
	return network->is_relay ? plan_multicast(planning, algorithm)
				 : algorithms[algorithm].plan(planning);
}

struct plan plan_make(const struct planning *planning, enum algorithm_id algorithm)
{
	struct plan plan = {
		.network = planning->network,
		.algorithm = algorithm,
		.chose_root = planning->network->root == NO_NODE,
	};
	double began = clock_seconds();

	plan.schedule = plan_any(planning, algorithm);
	plan.seconds = clock_seconds() - began;
	plan.lower_bound = lower_bound(plan.network);
	if (plan.schedule.proven_bound > plan.lower_bound)
		plan.lower_bound = plan.schedule.proven_bound;
	return plan;
}
