/* Networks that are made to order. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "algorithms/process.h"
#include "arithmetic.h"
#include "common/alloc.h"
#include "common/random.h"
#include "network/network.h"

void network_ring(struct network *network, uint32_t n, enum ring_kind kind)
{
	unsigned degree = kind == RING_ONE_WAY ? 1 : kind == RING_TWO_WAY || n > 2 ? 2 : n - 1;

	network_allocate(network, n, n * degree);
	network->diameter = kind == RING_ONE_WAY ? n - 1 : n / 2;
	if (kind != RING_ONE_WAY)
		network->back = xmalloc(network->arcs, sizeof(uint32_t));
	for (uint32_t v = 0; v < n; v++) {
		network->first[v + 1] = (v + 1) * degree;
		for (unsigned port = 1; port <= degree; port++) {
			uint32_t arc = network_arc(network, v, port);

			network->heads[arc] = (port == NEXT ? v + 1 : v + n - 1) % n;
			if (network->back)
				network->back[arc] = degree == 2 ? opposite(port) : port;
		}
	}
}

bool network_is_ring(const struct network *network)
{
	uint32_t n = network->n;

	for (uint32_t v = 0; v < n && n > 1; v++) {
		if (!network_port_to(network, v, (v + 1) % n))
			return false;
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++)
			if (network->heads[arc] != (v + 1) % n &&
			    (network->heads[arc] + 1) % n != v)
				return false;
	}
	return true;
}

struct plan {
	uint32_t n;
	uint32_t columns; /* of a grid; 0 if they are not given */
	uint64_t random;
	struct arc_list list;
};

/* Each of these adds a shape's edges, and returns its diameter, or 0 if that must be computed. */

static uint32_t path(struct plan *plan)
{
	for (uint32_t v = 1; v < plan->n; v++)
		arc_list_add_edge(&plan->list, v - 1, v);
	return plan->n - 1;
}

static uint32_t ring(struct plan *plan)
{
	path(plan);
	arc_list_add_edge(&plan->list, plan->n - 1, 0);
	return plan->n / 2;
}

static uint32_t star(struct plan *plan)
{
	for (uint32_t v = 1; v < plan->n; v++)
		arc_list_add_edge(&plan->list, 0, v);
	return (uint32_t)lesser(plan->n - 1, 2);
}

static uint32_t complete(struct plan *plan)
{
	for (uint32_t v = 1; v < plan->n; v++)
		for (uint32_t earlier = 0; earlier < v; earlier++)
			arc_list_add_edge(&plan->list, earlier, v);
	return plan->n > 1;
}

static uint32_t grid(struct plan *plan)
{
	uint32_t n = plan->n, columns = plan->columns ? plan->columns : n;

	for (uint32_t rows = 2; !plan->columns && rows * rows <= n; rows++)
		if (n % rows == 0)
			columns = n / rows;
	for (uint32_t v = 0; v < n; v++) {
		if (v % columns > 0)
			arc_list_add_edge(&plan->list, v - 1, v);
		if (v >= columns)
			arc_list_add_edge(&plan->list, v - columns, v);
	}
	return columns ? n / columns + columns - 2 : 0;
}

static uint32_t hypercube(struct plan *plan)
{
	for (uint32_t v = 0; v < plan->n; v++)
		for (uint32_t bit = 1; bit < plan->n; bit *= 2)
			arc_list_add(&plan->list, v, v ^ bit);
	return ceil_log2(plan->n);
}

/* A random tree, which connects it, and up to n/2 more edges. */
static uint32_t random_graph(struct plan *plan)
{
	for (uint32_t v = 1; v < plan->n; v++)
		arc_list_add_edge(&plan->list, (uint32_t)random_below(&plan->random, v), v);
	for (uint32_t pair = 1; pair < plan->n; pair += 2) {
		uint32_t one_end = (uint32_t)random_below(&plan->random, plan->n);

		arc_list_add_edge(&plan->list, one_end,
				  (uint32_t)random_below(&plan->random, plan->n));
	}
	return 0;
}

static const struct shape {
	const char *name, *phrase;
	uint32_t (*add_edges)(struct plan *plan);
} shapes[] = {
	{"ring", "a ring", ring},
	{"path", "a path", path},
	{"star", "a star", star},
	{"complete", "a complete graph", complete},
	{"grid", "a grid", grid},
	{"hypercube", "a hypercube", hypercube},
	{"random", "a random graph", random_graph},
};

static const struct shape *find_shape(const char *name, size_t length)
{
	for (size_t i = 0; i < COUNT_OF(shapes); i++)
		if (strlen(shapes[i].name) == length && memcmp(shapes[i].name, name, length) == 0)
			return &shapes[i];
	return NULL;
}

/* The number after `separator`, or 0 if there is none. */
static uint64_t size_after(char separator, const char **at)
{
	char *end;
	uint64_t size;

	if (**at != separator || !isdigit((unsigned char)(*at)[1]))
		return 0;
	size = strtoull(*at + 1, &end, 10);
	*at = end;
	return size;
}

bool network_shape(struct network *network, const char *text, uint64_t seed, const char **phrase,
		   struct problem *problem)
{
	const char *at = text + strcspn(text, ":");
	const struct shape *shape = find_shape(text, (size_t)(at - text));
	uint64_t n = size_after(':', &at), columns = 0;

	*network = (struct network){0};
	if (!shape)
		return problem_at(
			problem, NULL, 0,
			"--shape: unknown shape '%s'; expected ring, path, star, complete, "
			"grid, hypercube or random",
			text);
	if (shape->add_edges == grid && *at == 'x') {
		columns = size_after('x', &at);
		n = times(n, columns);
	}
	if (*at || n == 0 || n > NETWORK_MAX_NODES)
		return problem_at(problem, NULL, 0,
				  "--shape: expected %s:N with N from 1 to %d nodes, not '%s'",
				  shape->name, NETWORK_MAX_NODES, text);
	if (shape->add_edges == hypercube && (n & (n - 1)))
		return problem_at(problem, NULL, 0,
				  "--shape: in '%s', N counts nodes and must be a power of two; "
				  "hypercube:8 has 3 dimensions",
				  text);
	if ((shape->add_edges == complete && n * (n - 1) > NETWORK_MAX_ARCS) ||
	    (shape->add_edges == hypercube && n * ceil_log2(n) > NETWORK_MAX_ARCS))
		return problem_at(problem, NULL, 0, "--shape: %s is past the limit of %d arcs",
				  text, NETWORK_MAX_ARCS);

	struct plan plan = {.n = (uint32_t)n, .columns = (uint32_t)columns, .random = seed};
	uint32_t diameter = shape->add_edges(&plan);

	network_from_arcs(network, plan.n, &plan.list);
	network->diameter = diameter;
	*phrase = shape->phrase;
	return true;
}
