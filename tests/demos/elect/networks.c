/* Shapes, diameters, and FloodMax on networks of every kind. */
#include <stdlib.h>

#include "common/random.h"
#include "fixture.h"
#include "run/orders.h"

TestSuite(networks, .timeout = 240);

static uint32_t diameter_by_every_search(const struct network *network)
{
	uint32_t *distances = xmalloc(network->n, sizeof(*distances)), diameter = 0;

	for (uint32_t v = 0; v < network->n; v++) {
		network_distances(network, v, distances);
		for (uint32_t w = 0; w < network->n; w++)
			diameter = (uint32_t)greater(diameter, distances[w]);
	}
	free(distances);
	return diameter;
}

/* The diameter must be right, and enough for both forms of FloodMax. Frees the network. */
static void flood(struct network *network, const struct engine *engine, uint64_t seed)
{
	static const char *const names[] = {"floodmax", "floodmax-opt"};
	uint64_t *uids = uids_in_order(network->n, ORDER_RANDOM, seed);
	struct diameter found = network_diameter(network, UINT64_MAX, 0);
	uint32_t diameter = found.most;

	cr_assert_eq(found.least, found.most);
	cr_assert_eq(diameter, diameter_by_every_search(network));
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		struct election election = election_on(algorithm_named(names[i]), network, uids);

		election.diameter = greater(diameter, 1);

		struct result result = hold(&election, engine);

		assert_passed(&election, &result);
		cr_assert_eq(first_with(&election, &result, UNDECIDED), -1);
		result_free(&result);
	}
	free(uids);
	network_free(network);
}

Test(networks, shapes_have_their_edges_and_diameters)
{
	static const struct {
		const char *text;
		uint32_t n, edges;
	} shapes[] = {
		{"ring:1", 1, 0},    {"ring:2", 2, 1},      {"ring:7", 7, 7},
		{"path:1", 1, 0},    {"path:6", 6, 5},      {"star:2", 2, 1},
		{"star:6", 6, 5},    {"complete:1", 1, 0},  {"complete:6", 6, 15},
		{"grid:12", 12, 17}, {"grid:7", 7, 6},      {"grid:2x6", 12, 16},
		{"grid:1", 1, 0},    {"hypercube:1", 1, 0}, {"hypercube:16", 16, 32},
		{"random:1", 1, 0},
	};
	struct engine engine = thread_engine(16);

	for (size_t i = 0; i < COUNT_OF(shapes); i++) {
		struct network network;
		struct problem problem;
		const char *phrase;

		cr_assert(network_shape(&network, shapes[i].text, 1, &phrase, &problem));
		cr_assert(network_pair_ports(&network, &problem));
		cr_assert_eq(network.n, shapes[i].n);
		cr_assert_eq(network.arcs, 2 * shapes[i].edges, "%s", shapes[i].text);
		for (uint32_t v = 0; v < network.n; v++)
			for (uint32_t arc = network.first[v] + 1; arc < network.first[v + 1]; arc++)
				cr_assert_lt(network.heads[arc - 1], network.heads[arc]);
		flood(&network, &engine, i);
	}
	wpool_destroy(engine.pool);
}

Test(networks, random_graphs_with_one_way_links_or_without)
{
	struct engine engine = pool_engine(1, WPOOL_DISTRIBUTED);

	for (uint64_t seed = 0; seed < (SANITIZED ? 100 : 1000); seed++) {
		uint64_t random = seed;
		uint32_t n = 1 + (uint32_t)random_below(&random, 40);
		struct arc_list list = {0};
		struct network network;
		struct problem problem;

		for (uint32_t v = 0; v < n; v++) {
			arc_list_add(&list, v, (v + 1) % n);
			if (random_below(&random, 3) == 0)
				arc_list_add(&list, v, (uint32_t)random_below(&random, n));
		}
		network_from_arcs(&network, n, &list);
		if (seed % 2) {
			network_make_undirected(&network);
			cr_assert(network_pair_ports(&network, &problem));
		}
		flood(&network, &engine, seed);
	}
	wpool_destroy(engine.pool);
}

Test(networks, a_search_that_is_cut_short_gives_a_safe_bound)
{
	struct network ring;

	network_ring(&ring, 100, RING_OF_EDGES);
	ring.diameter = 0;

	struct diameter found = network_diameter(&ring, 1000, 0);

	cr_assert(found.least <= 50 && 50 < found.most && found.most <= 100);
	network_free(&ring);
}
