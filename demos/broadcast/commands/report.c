#include "broadcast/commands/report.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/output.h"
#include "common/text.h"

enum {
	MAX_NAME_COLUMN = 40 /* a longer name pushes its own row aside, not all of them */
};

struct unit_suffix unit_suffix(const struct network *network)
{
	struct unit_suffix suffix;

	snprintf(suffix.text, sizeof suffix.text, "%s%s", network->unit ? " " : "",
		 units[network->unit].name);
	return suffix;
}

char *plan_title(const struct plan *plan, bool replayed)
{
	const struct network *network = plan->network;
	const char *kind = network->is_relay ? "Multicast" : "Broadcast";

	return xasprintf("%s from %s, planned by %s", replayed ? "Replay" : kind,
			 network->names[network->root], algorithms[plan->algorithm].name);
}

char *time_axis_label(const struct network *network)
{
	return xasprintf("time (%s)",
			 network->unit ? units[network->unit].name : "the table's unit");
}

static size_t name_column_width(const struct network *network)
{
	size_t widest = strlen("from");

	for (int node = 0; node < network->nodes; node++) {
		size_t width = terminal_width(network->names[node]);

		widest = width > widest && width <= MAX_NAME_COLUMN ? width : widest;
	}
	return widest;
}

static int time_column_width(const struct plan *plan)
{
	size_t widest = strlen("start");

	for (int i = 0; i < plan->schedule.count; i++) {
		size_t width =
			strlen(time_rounded(plan->network, plan->schedule.transfers[i].end).text);

		widest = width > widest ? width : widest;
	}
	return (int)widest;
}

static void print_names(FILE *text, const char *from, const char *to, size_t width)
{
	put_terminal_padded(text, from, width);
	fputs("  ", text);
	put_terminal_padded(text, to, width);
}

void plan_print_transfers(FILE *text, const struct plan *plan)
{
	const struct network *network = plan->network;
	size_t name_width = name_column_width(network);
	int width = time_column_width(plan);

	print_names(text, "from", "to", name_width);
	fprintf(text, "  %*s  %*s\n", width, "start", width, "end");
	for (int i = 0; i < plan->schedule.count; i++) {
		const struct transfer *transfer = &plan->schedule.transfers[i];

		print_names(text, network->names[transfer->from], network->names[transfer->to],
			    name_width);
		fprintf(text, "  %*s  %*s\n", width, time_rounded(network, transfer->start).text,
			width, time_rounded(network, transfer->end).text);
	}
}

void plan_print_root(FILE *text, const struct plan *plan)
{
	if (!plan->chose_root)
		return;
	fputs("root:        ", text);
	put_terminal(text, plan->network->names[plan->schedule.root]);
	fputs(plan->lower_bound == plan->schedule.completion ? ", the best\n"
							     : ", the best found\n",
	      text);
}

void plan_print_summary(FILE *text, const struct plan *plan)
{
	const struct network *network = plan->network;

	plan_print_root(text, plan);
	fprintf(text, "completion:  %s%s, by %s\n",
		time_rounded(network, plan->schedule.completion).text, unit_suffix(network).text,
		algorithms[plan->algorithm].name);
	fprintf(text, "lower bound: %s%s%s%s\n", time_rounded(network, plan->lower_bound).text,
		unit_suffix(network).text, plan->chose_root ? " from any root" : "",
		plan->lower_bound == plan->schedule.completion ? ", so no plan is faster" : "");
}

void plan_write_csv(const char *path, const struct plan *plan)
{
	const struct network *network = plan->network;
	FILE *csv = output_open(path);

	fputs("from,to,start,end\n", csv);
	for (int i = 0; i < plan->schedule.count; i++) {
		const struct transfer *transfer = &plan->schedule.transfers[i];

		put_csv(csv, network->names[transfer->from]);
		fputc(',', csv);
		put_csv(csv, network->names[transfer->to]);
		fprintf(csv, ",%s,%s\n", time_text(network, transfer->start).text,
			time_text(network, transfer->end).text);
	}
	output_close(csv);
}

json_t *time_json(const struct network *network, int64_t time)
{
	return network->places ? json_number(time_value(network, time)) : json_integer(time);
}

static json_t *names_json(const struct network *network)
{
	json_t *names = network->has_names ? json_array() : json_null();

	for (int node = 0; network->has_names && node < network->nodes; node++)
		json_array_append_new(names, json_text(network->names[node]));
	return names;
}

/* Without names, only its row in the file identifies a node, even where others are left out. */
static int node_number(const struct network *network, int node)
{
	return network->has_names ? node : (int)strtol(network->names[node], NULL, 10);
}

json_t *plan_json(const struct plan *plan)
{
	const struct network *network = plan->network;
	json_t *transfers = json_array();

	for (int i = 0; i < plan->schedule.count; i++) {
		const struct transfer *transfer = &plan->schedule.transfers[i];

		json_array_append_new(transfers,
				      json_pack("{si si so so}", "from",
						node_number(network, transfer->from), "to",
						node_number(network, transfer->to), "start",
						time_json(network, transfer->start), "end",
						time_json(network, transfer->end)));
	}
	return json_pack("{ss si si so ss* so so so}", "algorithm",
			 algorithms[plan->algorithm].name, "nodes", network->nodes, "root",
			 node_number(network, network->root), "names", names_json(network), "unit",
			 network->unit ? units[network->unit].name : NULL, "completion",
			 time_json(network, plan->schedule.completion), "lower_bound",
			 time_json(network, plan->lower_bound), "transfers", transfers);
}
