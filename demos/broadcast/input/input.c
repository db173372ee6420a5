#include "broadcast/input.h"

#include <math.h>

#include "broadcast/input/measurements.h"
#include "common/alloc.h"

void input_options_free(struct input_options *options)
{
	name_list_free(&options->only);
	name_list_free(&options->without);
}

/* The first item that the other list lacks, or NULL. */
static const char *first_missing(const struct name_list *list, const struct name_list *other)
{
	for (int i = 0; i < list->count; i++)
		if (name_list_find(other, list->items[i]) == NO_NAME)
			return list->items[i];
	return NULL;
}

/* The nodes of two tables are matched by name, whatever their order. */
static bool match_nodes(const struct measurements *times, struct measurements *rates,
			struct problem *problem)
{
	const char *only_times = first_missing(&times->nodes, &rates->nodes);
	const char *only = only_times ? only_times : first_missing(&rates->nodes, &times->nodes);

	for (int i = 0; i < times->nodes.count; i++)
		rates->order[i] =
			name_list_find(&rates->nodes, times->nodes.items[times->order[i]]);
	return !only || problem_at(problem, NULL, 0,
				   "only %.200s has '%.60s'; give both tables the same names, "
				   "leave it out with --without, or choose others with --nodes",
				   (only_times ? times : rates)->file, only);
}

static bool check_symmetry(const struct measurements *table, struct problem *problem)
{
	char *const *names = table->nodes.items;

	for (int from = 0; from < table->nodes.count; from++) {
		for (int to = 0; to < from; to++) {
			double there = entry_value(measurement(table, from, to));
			double back = entry_value(measurement(table, to, from));

			/* Digits past those of a double are the noise of arithmetic. */
			if (fabs(there - back) > back * 1e-15)
				return problem_at(
					problem, table->file, 0,
					"from '%.60s' to '%.60s' is %.15g, but the way back is "
					"%.15g; --symmetric expects the same, or one of them empty",
					names[table->order[from]], names[table->order[to]], there,
					back);
		}
	}
	return true;
}

static bool make_network(struct measurements tables[QUANTITIES],
			 const struct input_options *options, struct network *network,
			 struct problem *problem)
{
	struct measurements *times = tables[TIME].file ? &tables[TIME] : NULL;
	struct measurements *rates = tables[RATE].file ? &tables[RATE] : NULL;
	const struct measurements *first = &tables[times ? TIME : RATE];

	if (times && rates && !match_nodes(times, rates, problem))
		return false;
	*network = network_new(first->nodes.count);
	network->has_names = first->has_names;
	network->is_from_list = first->is_list;
	for (int node = 0; node < network->nodes; node++)
		network->names[node] = xstrdup(first->nodes.items[first->order[node]]);

	bool made = set_costs(network, times, rates, options->message_bytes, problem);

	(made ? network_prepare : network_free)(network);
	return made;
}

bool input_read(const struct input_options *options, struct network *network,
		struct problem *problem)
{
	struct name_list left_out = {0};
	struct measurements tables[QUANTITIES] = {0};
	bool read = true;

	for (int kind = 0; read && kind < QUANTITIES; kind++)
		read = !options->tables[kind].path ||
		       (measurements_read(&tables[kind], kind, options, &left_out, problem) &&
			(!options->symmetric || check_symmetry(&tables[kind], problem)));

	const char *unknown = first_missing(&options->without, &left_out);

	if (read && unknown)
		read = problem_at(problem, NULL, 0,
				  "--without lists '%.60s'; expected a node of the table", unknown);
	read = read && make_network(tables, options, network, problem);
	for (int kind = 0; kind < QUANTITIES; kind++)
		measurements_free(&tables[kind]);
	name_list_free(&left_out);
	return read;
}
