#include "broadcast/input.h"

#include <stdlib.h>

#include "broadcast/input/costs.h"
#include "common/alloc.h"

void input_options_free(struct input_options *options)
{
	name_list_free(&options->only);
	name_list_free(&options->without);
}

static bool check_left_out(const struct name_list *without, const struct name_list *left_out,
			   struct problem *problem)
{
	for (int i = 0; i < without->count; i++)
		if (name_list_find(left_out, without->items[i]) == NO_NAME)
			return problem_at(problem, NULL, 0,
					  "--without lists '%.60s'; expected a node of the table",
					  without->items[i]);
	return true;
}

static bool has_all_of(const struct measurements *table, const struct measurements *other,
		       struct problem *problem)
{
	for (int node = 0; node < other->nodes.count; node++)
		if (name_list_find(&table->nodes, other->nodes.items[node]) == NO_NAME)
			return problem_at(
				problem, table->file, 0,
				"only %.200s has '%.60s'; give both tables the same names, leave "
				"it out with --without, or choose others with --nodes",
				other->file, other->nodes.items[node]);
	return true;
}

/* The nodes of two tables are matched by name, whatever their order. */
static bool make_network(const struct measurements *times, const struct measurements *rates,
			 const struct input_options *options, struct network *network,
			 struct problem *problem)
{
	const struct measurements *first = times ? times : rates;
	struct cost_source sources[QUANTITIES] = {[TIME] = {times, NULL}, [RATE] = {rates, NULL}};

	if (times && rates &&
	    !(has_all_of(rates, times, problem) && has_all_of(times, rates, problem)))
		return false;
	*network = network_new(first->nodes.count);
	network->has_names = first->has_names;
	network->is_from_long_table = first->is_list;
	for (int node = 0; node < network->nodes; node++)
		network->names[node] = xstrdup(first->nodes.items[first->order[node]]);
	for (struct cost_source *source = sources; source < sources + QUANTITIES; source++) {
		source->node_of = xmalloc((size_t)network->nodes, sizeof(int));
		for (int node = 0; source->table && node < network->nodes; node++)
			source->node_of[node] =
				name_list_find(&source->table->nodes, network->names[node]);
	}
	bool made = set_costs(network, sources, options, problem);

	free(sources[TIME].node_of);
	free(sources[RATE].node_of);
	if (!made)
		network_free(network);
	return made;
}

bool input_read(const struct input_options *options, struct network *network,
		struct problem *problem)
{
	struct name_list left_out = {0};
	struct measurements tables[QUANTITIES] = {0};
	const struct measurements *present[QUANTITIES] = {NULL};
	bool read = true;

	for (int quantity = 0; read && quantity < QUANTITIES; quantity++) {
		if (!options->tables[quantity].path)
			continue;
		read = measurements_read(&tables[quantity], quantity, options, &left_out, problem);
		present[quantity] = &tables[quantity];
	}
	read = read && check_left_out(&options->without, &left_out, problem) &&
	       make_network(present[TIME], present[RATE], options, network, problem);
	for (int quantity = 0; quantity < QUANTITIES; quantity++)
		measurements_free(&tables[quantity]);
	name_list_free(&left_out);
	if (read)
		network_prepare(network);
	return read;
}
