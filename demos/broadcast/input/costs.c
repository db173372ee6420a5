#include "broadcast/input/costs.h"

#include <inttypes.h>
#include <math.h>

/* A cost that is computed is kept to the nanosecond, or finer if it needs that for its digits. */
enum {
	COMPUTED_PLACES = 9
};
#define LEAST_COMPUTED_DIGITS 1e6
#define MOST_COMPUTED_DIGITS 1e15

struct costing {
	struct network *network;
	const struct cost_source *sources;
	const struct input_options *options;
	const char *file; /* for messages */
	struct problem *problem;
};

static struct entry entry_in(const struct cost_source *source, int from, int to)
{
	return measurement(source->table, source->node_of[from], source->node_of[to]);
}

static bool check_symmetry(const struct costing *costing, const struct cost_source *source)
{
	char *const *names = costing->network->names;

	for (int from = 0; from < costing->network->nodes; from++) {
		for (int to = 0; to < from; to++) {
			struct entry there = entry_in(source, from, to),
				     back = entry_in(source, to, from);

			/* Digits past those of a double are the noise of arithmetic. */
			if (is_empty(there) || is_empty(back) ||
			    fabs(entry_value(there) - entry_value(back)) <=
				    entry_value(back) / MOST_COMPUTED_DIGITS)
				continue;
			return problem_at(
				costing->problem, source->table->file, 0,
				"the %s from '%.60s' to '%.60s' is %s, but the way back is %s; "
				"--symmetric expects the same, or one of them empty",
				quantity_noun(source->table->quantity), names[from], names[to],
				decimal_format(there.digits, there.places).text,
				decimal_format(back.digits, back.places).text);
		}
	}
	return true;
}

static struct entry measured(const struct costing *costing, enum quantity quantity, int from,
			     int to)
{
	const struct cost_source *source = &costing->sources[quantity];
	struct entry entry = entry_in(source, from, to);

	return is_empty(entry) && source->table->is_symmetric ? entry_in(source, to, from) : entry;
}

static double in_base_unit(const struct costing *costing, enum quantity quantity,
			   struct entry entry)
{
	return entry_value(entry) * units[costing->sources[quantity].table->unit].factor;
}

static struct entry computed_entry(double seconds)
{
	double digits = seconds * pow(10, COMPUTED_PLACES);
	int places = COMPUTED_PLACES;

	if (digits > MOST_COMPUTED_DIGITS)
		return entry_near(seconds);
	for (; digits > 0 && digits < LEAST_COMPUTED_DIGITS && places < DECIMAL_MAX_PLACES;
	     places++)
		digits *= 10;
	struct entry entry = {.digits = llround(digits), .places = (int8_t)places};

	for (; entry.places > 0 && entry.digits % 10 == 0; entry.places--)
		entry.digits /= 10;
	return entry;
}

/* Empty if there is no link. */
static struct entry cost_of(const struct costing *costing, int from, int to)
{
	if (!costing->sources[RATE].table)
		return measured(costing, TIME, from, to);
	struct entry rate = measured(costing, RATE, from, to);
	struct entry latency = costing->sources[TIME].table ? measured(costing, TIME, from, to)
							    : (struct entry){0};

	if (is_empty(rate) || is_empty(latency))
		return empty_entry();
	double seconds =
		(double)costing->options->message_bytes / in_base_unit(costing, RATE, rate);

	if (latency.digits)
		seconds += in_base_unit(costing, TIME, latency);
	return computed_entry(seconds);
}

static void remark_on_half_measured(const struct costing *costing)
{
	const struct network *network = costing->network;
	size_t count = 0;
	int first_from = 0, first_to = 0;

	for (int from = 0; from < network->nodes; from++) {
		for (int to = 0; to < network->nodes; to++) {
			if (is_empty(measured(costing, TIME, from, to)) ==
			    is_empty(measured(costing, RATE, from, to)))
				continue;
			if (!count++) {
				first_from = from;
				first_to = to;
			}
		}
	}
	if (count)
		notice("a link with only a latency or only a rate is not used: %zu in all, such as "
		       "from '%.60s' to '%.60s'",
		       count, network->names[first_from], network->names[first_to]);
}

/* As many places as any cost has, or else the most with which the greatest fits. */
static void choose_places(const struct costing *costing)
{
	struct network *network = costing->network;
	struct entry greatest = {0};
	double greatest_value = 0;
	int most_places = 0;

	for (int from = 0; from < network->nodes; from++) {
		for (int to = 0; to < network->nodes; to++) {
			struct entry cost = cost_of(costing, from, to);

			if (cost.places > most_places)
				most_places = (int)cost.places;
			if (!is_empty(cost) && entry_value(cost) > greatest_value) {
				greatest = cost;
				greatest_value = entry_value(cost);
			}
		}
	}
	int64_t limit = greatest_cost(network->nodes);

	network->places = most_places;
	while (network->places > 0 && entry_scaled(greatest, network->places) > limit)
		network->places--;
	if (network->places < most_places && entry_scaled(greatest, network->places) <= limit)
		notice("%s: costs are rounded to %d decimal places, so that their sums fit 63 bits",
		       costing->file, network->places);
}

static bool store_cost(const struct costing *costing, int from, int to)
{
	struct network *network = costing->network;
	struct entry entry = cost_of(costing, from, to);

	if (is_empty(entry)) {
		set_link_cost(network, from, to, NO_LINK);
		return true;
	}
	int64_t cost = entry_scaled(entry, network->places);

	if (cost > greatest_cost(network->nodes))
		return problem_at(costing->problem, costing->file, 0,
				  "the cost from '%.60s' to '%.60s' is over the limit of %" PRId64
				  " for %d nodes; use a larger unit, or --no-link if it is none",
				  network->names[from], network->names[to],
				  greatest_cost(network->nodes), network->nodes);
	set_link_cost(network, from, to, cost);
	return cost != 0 || entry.digits == 0 ||
	       problem_at(
		       costing->problem, costing->file, 0,
		       "the cost from '%.60s' to '%.60s' is too small beside the greatest; if that "
		       "means no link, list it in --no-link",
		       network->names[from], network->names[to]);
}

bool set_costs(struct network *network, const struct cost_source sources[QUANTITIES],
	       const struct input_options *options, struct problem *problem)
{
	const struct measurements *times = sources[TIME].table, *rates = sources[RATE].table;
	struct costing costing = {network, sources, options, (rates ? rates : times)->file,
				  problem};

	for (int quantity = 0; options->symmetric && quantity < QUANTITIES; quantity++)
		if (sources[quantity].table && !check_symmetry(&costing, &sources[quantity]))
			return false;
	if (times && rates)
		remark_on_half_measured(&costing);
	network->unit = rates ? SECONDS : times->unit;
	choose_places(&costing);
	for (int from = 0; from < network->nodes; from++)
		for (int to = 0; to < network->nodes; to++)
			if (!store_cost(&costing, from, to))
				return false;
	return true;
}
