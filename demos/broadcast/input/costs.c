#include "broadcast/input/measurements.h"

#include <math.h>

/* A cost that is computed is kept to the nanosecond, or finer if it needs that for its digits. */
enum {
	COMPUTED_PLACES = 9
};
#define LEAST_COMPUTED_DIGITS 1e6
#define MOST_COMPUTED_DIGITS 1e15

struct costing {
	struct network *network;
	const struct measurements *times, *rates; /* one may be NULL */
	double message_bytes;
	const char *file; /* for messages */
};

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
	const struct measurements *times = costing->times, *rates = costing->rates;
	struct entry latency = times ? measurement(times, from, to) : (struct entry){0};
	struct entry rate = rates ? measurement(rates, from, to) : empty_entry();

	if (is_empty(rate) || is_empty(latency))
		return rates ? empty_entry() : latency;
	return computed_entry(costing->message_bytes /
				      (entry_value(rate) * units[rates->unit].factor) +
			      (times ? entry_value(latency) * units[times->unit].factor : 0));
}

static void remark_on_half_measured(const struct costing *costing)
{
	char *const *names = costing->network->names;
	int nodes = costing->network->nodes, count = 0, first = 0;

	for (int link = nodes * nodes; link-- > 0;) {
		if (is_empty(measurement(costing->times, link / nodes, link % nodes)) !=
		    is_empty(measurement(costing->rates, link / nodes, link % nodes))) {
			first = link;
			count++;
		}
	}
	if (count)
		notice("a link with only a latency or only a rate is not used: %d in all, such as "
		       "from '%.60s' to '%.60s'",
		       count, names[first / nodes], names[first % nodes]);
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

static bool store_cost(const struct costing *costing, int from, int to, struct problem *problem)
{
	struct network *network = costing->network;
	struct entry entry = cost_of(costing, from, to);
	int64_t cost = is_empty(entry) ? NO_LINK : entry_scaled(entry, network->places);

	set_link_cost(network, from, to, cost);
	return is_empty(entry) || !entry.digits ||
	       (cost && cost <= greatest_cost(network->nodes)) ||
	       problem_at(problem, costing->file, 0,
			  "the cost from '%.60s' to '%.60s' is %s; list what means no link in "
			  "--no-link",
			  network->names[from], network->names[to],
			  cost ? "over the limit of 2^62 / nodes^2"
			       : "too small beside the greatest");
}

bool set_costs(struct network *network, const struct measurements *times,
	       const struct measurements *rates, uint64_t message_bytes, struct problem *problem)
{
	struct costing costing = {network, times, rates, (double)message_bytes,
				  (rates ? rates : times)->file};

	if (times && rates)
		remark_on_half_measured(&costing);
	network->unit = rates ? SECONDS : times->unit;
	choose_places(&costing);
	for (int from = 0; from < network->nodes; from++)
		for (int to = 0; to < network->nodes; to++)
			if (!store_cost(&costing, from, to, problem))
				return false;
	return true;
}
