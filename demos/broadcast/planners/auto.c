/* The default: the exact search while it is quick, else annealing from the best simpler plan. */
#include "broadcast/bound.h"
#include "broadcast/planner.h"
#include "broadcast/planners/anneal.h"
#include "broadcast/planners/greedy.h"
#include "broadcast/planners/stage.h"
#include "common/error.h"

struct greedy_plans {
	const struct planning *planning;
	struct schedule results[GREEDY_RULES];
};

static int plan_rules(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct greedy_plans *plans = arg;

	(void)at;
	for (int64_t rule = span->begin; rule < span->end; rule++)
		plans->results[rule] = plan_greedy(plans->planning, (enum greedy_rule)rule);
	return 0;
}

static struct schedule best_greedy(const struct planning *planning)
{
	struct greedy_plans plans = {.planning = planning};

	stage_begin(planning, "planning", GREEDY_RULES * (uint64_t)planning->network->nodes);
	must(wpool_for(planning->pool, 0, GREEDY_RULES, 1, plan_rules, &plans), "plan");
	stage_end(planning);
	return schedule_best(plans.results, GREEDY_RULES);
}

struct schedule plan_auto(const struct planning *planning)
{
	int nodes = planning->network->nodes;

	if (nodes <= OPTIMUM_QUICK_NODES)
		return plan_optimum(planning);

	struct schedule start =
		nodes <= REFINED_QUICK_NODES ? plan_refined(planning) : best_greedy(planning);

	if (start.completion == lower_bound(planning->network))
		return start;
	struct schedule annealed = anneal(planning, &start);

	schedule_free(&start);
	return annealed;
}
