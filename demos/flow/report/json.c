/* The JSON result. Its keys are promises. */
#include <math.h>
#include <stdlib.h>

#include "common/json.h"
#include "flow/report/usage.h"

static json_t *by_resource(const double figures[RESOURCES])
{
	return json_pack("{so so so}", "send", json_number(figures[SEND]), "compute",
			 json_number(figures[COMPUTE]), "return", json_number(figures[RETURN]));
}

static json_t *node_json(const struct node *node, const struct usage *usage)
{
	return json_pack("{so so so so so so so}", "name", json_text(node->name), "slots",
			 json_unsigned(node->slots), "speed", json_number(node->speed), "send_rate",
			 json_number(node->rate[SEND]), "return_rate",
			 json_number(node->rate[RETURN]), "jobs", json_unsigned(usage->jobs), "use",
			 by_resource(usage->share));
}

json_t *report_json(const struct report *report)
{
	const struct scenario *scenario = &report->scenario;
	const struct platform *platform = scenario->platform;
	struct usage *usages = measure_usage(report);
	json_t *json = json_object(), *nodes = json_array();

	json_object_set_new(json, "makespan", json_number(report->history->makespan));
	if (!isnan(report->lower_bound))
		json_object_set_new(json, "lower_bound", json_number(report->lower_bound));
	json_object_set_new(json, "bottleneck",
			    json_string(resource_names[greatest_resource(report->savings)]));
	json_object_set_new(json, "savings", by_resource(report->savings));
	json_object_set_new(json, "advice", json_pack("s?", remedy_names[report_remedy(report)]));
	if (report->advice)
		json_object_set_new(json, "advice_saving", json_number(report->advice->saving));
	json_object_set_new(json, "policy", json_string(policy_names[scenario->strategy.policy]));
	json_object_set_new(json, "copies", json_boolean(scenario->strategy.copies));
	json_object_set_new(json, "jobs", json_unsigned(scenario->workload.count));
	json_object_set_new(json, "moved", json_unsigned(report->history->moves));
	json_object_set_new(json, "copied", json_unsigned(report->history->copies));
	json_object_set_new(json, "use", by_resource(usages[platform->node_count].share));
	for (size_t i = 0; i < platform->node_count; i++)
		json_array_append_new(nodes, node_json(&platform->nodes[i], &usages[i]));
	json_object_set_new(json, "nodes", nodes);
	free(usages);
	return json;
}
