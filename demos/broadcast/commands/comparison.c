#include "broadcast/commands/comparison.h"

#include "broadcast/commands/report.h"

static void record(struct comparison *comparison, const struct plan *plan)
{
	comparison->results[plan->algorithm].ran = true;
	comparison->results[plan->algorithm].completion = plan->schedule.completion;
	comparison->results[plan->algorithm].seconds = plan->seconds;
}

struct comparison compare_with(struct plan *plan, const struct planning *planning)
{
	struct comparison comparison = {.network = plan->network};

	record(&comparison, plan);
	for (int id = 0; id < ALGORITHM_COUNT; id++) {
		if (comparison.results[id].ran || plan->network->nodes > algorithms[id].quick_nodes)
			continue;
		struct plan other = plan_make(planning, id);

		record(&comparison, &other);
		if (other.lower_bound > plan->lower_bound)
			plan->lower_bound = other.lower_bound;
		schedule_free(&other.schedule);
	}
	return comparison;
}

static int64_t least_completion(const struct comparison *comparison)
{
	int64_t least = NEVER;

	for (int id = 0; id < ALGORITHM_COUNT; id++)
		if (comparison->results[id].ran && comparison->results[id].completion < least)
			least = comparison->results[id].completion;
	return least;
}

void comparison_print(FILE *text, const struct comparison *comparison)
{
	int64_t best = least_completion(comparison);

	fprintf(text, "%-10s %14s %14s %12s\n", "algorithm", "completion", "over the best",
		"planning s");
	for (int id = 0; id < ALGORITHM_COUNT; id++) {
		int64_t completion = comparison->results[id].completion;
		double excess = completion == best ? 0 : (double)(completion - best) / (double)best;

		if (comparison->results[id].ran)
			fprintf(text, "%-10s %14s %13.1f%% %12.3f\n", algorithms[id].name,
				time_rounded(comparison->network, completion).text, 100 * excess,
				comparison->results[id].seconds);
		else
			fprintf(text, "%-10s left out, as it is slow above %d nodes\n",
				algorithms[id].name, algorithms[id].quick_nodes);
	}
}

json_t *comparison_json(const struct comparison *comparison)
{
	json_t *rows = json_array();

	for (int id = 0; id < ALGORITHM_COUNT; id++) {
		if (!comparison->results[id].ran)
			continue;
		json_t *completion =
			time_json(comparison->network, comparison->results[id].completion);

		json_array_append_new(rows,
				      json_pack("{ss so sf}", "algorithm", algorithms[id].name,
						"completion", completion, "planning_seconds",
						comparison->results[id].seconds));
	}
	return rows;
}
