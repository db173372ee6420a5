#include "broadcast/input.h"

#include <stdlib.h>
#include <string.h>

#include "broadcast/input/costs.h"
#include "common/alloc.h"

const char *input_name(const char *path)
{
	return path && strcmp(path, "-") == 0 ? "standard input" : path;
}

void input_options_free(struct input_options *options)
{
	for (int quantity = 0; quantity < QUANTITIES; quantity++)
		names_free(&options->tables[quantity].columns);
	names_free(&options->only);
	names_free(&options->without);
	names_free(&options->no_link);
}

static bool check_left_out(const struct selection *selection, struct problem *problem)
{
	const struct names *without = &selection->options->without;

	for (int i = 0; i < without->count; i++)
		if (names_find(&selection->left_out, without->items[i]) == NO_NAME)
			return problem_at(problem, NULL, 0,
					  "--without lists '%.60s'; expected a node of the table",
					  without->items[i]);
	return true;
}

static bool has_all_of(const struct links *links, const struct links *other,
		       struct problem *problem)
{
	struct names missing = {0};

	for (int node = 0; node < other->nodes.count; node++) {
		int own = names_find(&links->nodes, other->nodes.items[node]);

		if (own == NO_NAME || names_find(&other->nodes, links->nodes.items[own]) != node)
			names_add(&missing, other->nodes.items[node]);
	}
	bool has_all =
		!missing.count ||
		problem_at(problem, links->rows.source.name, 0,
			   "only %.200s has %s; give both tables the same names, leave those "
			   "out with --without, or choose others with --nodes",
			   other->rows.source.name, names_text(&missing).text);

	names_free(&missing);
	return has_all;
}

/* The nodes of two tables are matched by name, whatever their order. */
static bool make_network(const struct links *times, const struct links *rates,
			 const struct input_options *options, struct network *network,
			 struct problem *problem)
{
	const struct links *first = times ? times : rates;
	struct cost_source sources[QUANTITIES] = {[TIME] = {times, NULL}, [RATE] = {rates, NULL}};

	if (times && rates &&
	    !(has_all_of(rates, times, problem) && has_all_of(times, rates, problem)))
		return false;
	*network = network_new(first->nodes.count);
	network->has_names = first->has_names;
	network->is_from_long_table = first->long_table;
	for (int node = 0; node < network->nodes; node++)
		network->names[node] = xstrdup(first->nodes.items[node]);
	for (struct cost_source *source = sources; source < sources + QUANTITIES; source++) {
		source->node_of = xmalloc((size_t)network->nodes, sizeof(int));
		for (int node = 0; source->links && node < network->nodes; node++)
			source->node_of[node] =
				names_find(&source->links->nodes, network->names[node]);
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
	struct selection selection = {.options = options};
	struct links tables[QUANTITIES] = {0};
	const struct links *present[QUANTITIES] = {NULL};
	bool read = true;

	for (int quantity = 0; read && quantity < QUANTITIES; quantity++) {
		if (!options->tables[quantity].path)
			continue;
		read = links_read(&tables[quantity], quantity, &selection, problem);
		present[quantity] = &tables[quantity];
	}
	read = read && check_left_out(&selection, problem) &&
	       make_network(present[TIME], present[RATE], options, network, problem);
	for (int quantity = 0; quantity < QUANTITIES; quantity++)
		links_free(&tables[quantity]);
	names_free(&selection.left_out);
	if (read)
		network_prepare(network);
	return read;
}
