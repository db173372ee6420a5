#include "plain_probes.h"

#include <string.h>

struct route {
	unsigned char length, ports[15];
};

struct origin {
	const struct network *network;
	uint32_t position;
	bool prune;
	uint64_t messages;
	unsigned distinct;
	struct route candidate;
};

/* Returns true to end the listing of routes. */
typedef bool route_visitor(struct origin *origin, struct route route);

static struct route extended(struct route route, unsigned port)
{
	route.ports[route.length++] = (unsigned char)port;
	return route;
}

static unsigned probe(struct origin *origin, struct route route)
{
	uint32_t at = origin->position, arrival = 0;

	for (unsigned hop = 0; hop < route.length; hop++) {
		if (route.ports[hop] > network_degree(origin->network, at))
			return 0;

		uint32_t arc = network_arc(origin->network, at, route.ports[hop]);

		arrival = origin->network->back[arc];
		at = origin->network->heads[arc];
		origin->messages += 2;
	}
	return arrival;
}

static int compare_level(struct origin *origin, struct route a, struct route b, unsigned left,
			 unsigned back)
{
	for (unsigned port = 1;; port++) {
		if (origin->prune && port == back)
			continue;

		unsigned x = probe(origin, extended(a, port)), y = probe(origin, extended(b, port));

		if (x != y)
			return y == 0 || (x > 0 && x < y) ? -1 : 1;
		if (x == 0)
			return 0;

		int order = left > 1 ? compare_level(origin, extended(a, port), extended(b, port),
						     left - 1, x)
				     : 0;

		if (order)
			return order;
	}
}

static int compare(struct origin *origin, struct route a, struct route b)
{
	int order = 0;

	for (unsigned depth = 1; depth < origin->network->n && !order; depth++)
		order = compare_level(origin, a, b, depth, 0);
	return order;
}

static bool list_from(struct origin *origin, struct route route, unsigned left, unsigned back,
		      route_visitor *visit)
{
	for (unsigned port = 1;; port++) {
		if (origin->prune && port == back)
			continue;

		struct route longer = extended(route, port);
		unsigned arrival = probe(origin, longer);

		if (arrival == 0)
			return false;
		if (left == 1 ? visit(origin, longer)
			      : list_from(origin, longer, left - 1, arrival, visit))
			return true;
	}
}

static bool list_routes(struct origin *origin, unsigned limit, route_visitor *visit)
{
	for (unsigned hops = 1; hops <= limit; hops++)
		if (list_from(origin, (struct route){0}, hops, 0, visit))
			return true;
	return false;
}

static bool settles_candidate(struct origin *origin, struct route route)
{
	if (memcmp(&route, &origin->candidate, sizeof(route)) != 0)
		return compare(origin, route, origin->candidate) == 0;
	origin->distinct++;
	return true;
}

static bool proves_asymmetry(struct origin *origin, struct route candidate)
{
	origin->candidate = candidate;
	if (!settles_candidate(origin, (struct route){0}))
		list_routes(origin, origin->network->n / 2, settles_candidate);
	return 2 * origin->distinct > origin->network->n;
}

static bool has_smaller_view(struct origin *origin, struct route route)
{
	return compare(origin, route, (struct route){0}) < 0;
}

uint64_t probe_plainly(const struct network *network, bool prune, enum verdict *verdicts)
{
	uint32_t n = network->n;
	uint64_t messages = 0;

	for (uint32_t v = 0; v < n; v++) {
		struct origin origin = {network, v, prune, .distinct = 1};

		if (n > 1 && !list_routes(&origin, n / 2, proves_asymmetry))
			verdicts[v] = IMPOSSIBLE;
		else
			verdicts[v] =
				list_routes(&origin, n - 1, has_smaller_view) ? FOLLOWER : LEADER;
		messages += origin.messages;
	}
	return messages;
}
