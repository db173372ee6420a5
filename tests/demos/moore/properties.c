/* Every algorithm against a plain Bellman-Ford, on seeded random graphs. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"
#include "fixtures.h"
#include "moore/paths.h"

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define GRAPHS_A_POOL 16
#else
#define GRAPHS_A_POOL 64
#endif

#define FAR INT64_MAX

enum signs {
	NONE_NEGATIVE,
	SHIFTED, /* by potentials: negative arcs, and cycles of weight zero but none below */
	ANY_SIGN,
	SIGN_KINDS
};

struct sample {
	uint32_t vertices;
	size_t count;
	struct listed_arc *arcs;
};

TestSuite(properties, .timeout = 300);

/* Few vertices and small weights make loops, parallel arcs, zeros and ties common. */
static struct sample make_sample(uint64_t seed)
{
	static const int64_t heaviest[] = {3, 1000, 60000000, 2000000000, 1000000000000000};
	uint64_t random = random_stream(1, seed);
	struct sample sample = {.vertices = 1 + random_below(&random, seed % 2 ? 12 : 400)};
	int64_t most = heaviest[random_below(&random, COUNT_OF(heaviest))];
	enum signs signs = random_below(&random, SIGN_KINDS);

	sample.count = random_below(&random, 5 * (uint64_t)sample.vertices);
	sample.arcs = xcalloc(sample.count, sizeof *sample.arcs);
	for (size_t i = 0; i < sample.count; i++) {
		struct listed_arc *arc = &sample.arcs[i];

		arc->tail = random_below(&random, sample.vertices);
		arc->head = random_below(&random, sample.vertices);
		arc->digits = random_below(&random, 8) ? (int64_t)random_below(&random, most) : 0;
		if (signs == SHIFTED)
			arc->digits += (int64_t)(random_stream(seed, arc->tail) % most) -
				       (int64_t)(random_stream(seed, arc->head) % most);
		if (signs == ANY_SIGN && random_below(&random, sample.vertices) < 4)
			arc->digits = -arc->digits;
	}
	return sample;
}

/* Returns NULL if vertex 0 reaches a negative cycle. */
static __int128 *bellman_ford(const struct sample *sample)
{
	__int128 *distances = xmalloc(sample->vertices, sizeof *distances);

	for (uint32_t vertex = 0; vertex < sample->vertices; vertex++)
		distances[vertex] = vertex ? FAR : 0;
	for (uint32_t round = 0; round <= sample->vertices; round++) {
		bool changed = false;

		for (size_t i = 0; i < sample->count; i++) {
			const struct listed_arc *arc = &sample->arcs[i];

			if (distances[arc->tail] != FAR &&
			    distances[arc->tail] + arc->digits < distances[arc->head]) {
				distances[arc->head] = distances[arc->tail] + arc->digits;
				changed = true;
			}
		}
		if (!changed)
			return distances;
	}
	free(distances);
	return NULL;
}

static bool has_distances(const struct graph *graph, const struct solution *solution,
			  const __int128 *expected)
{
	if (!expected || solution->cycle.vertices)
		return !expected && solution->cycle.vertices;
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		if (expected[vertex] != (is_reached(&solution->distances, vertex)
						 ? distance_to(graph, solution, vertex).digits
						 : FAR))
			return false;
	return true;
}

/* Returns whether the graph has a negative cycle. */
static bool check_sample(wpool *pool, uint64_t seed)
{
	static const double deltas[] = {0, 0, 1, 1e30};
	struct sample sample = make_sample(seed);
	__int128 *expected = bellman_ford(&sample);
	struct graph graph = graph_of_arcs(sample.vertices, sample.arcs, sample.count);
	bool has_cycle = !expected;

	for (enum algorithm algorithm = 0; algorithm < ALGORITHM_COUNT; algorithm++) {
		if (algorithm == ALGORITHM_DIJKSTRA && graph.lightest < 0)
			continue;

		struct solution solution = solve_verified(
			&graph, (struct solve_options){algorithm, 0, deltas[seed / 2 % 4], pool});

		cr_assert(has_distances(&graph, &solution, expected), "%s, seed %zu",
			  algorithm_names[algorithm], (size_t)seed);
		solution_free(&solution);
	}
	graph_free(&graph);
	free(expected);
	free(sample.arcs);
	return has_cycle;
}

static void check_pools(unsigned workers)
{
	int cycles = 0;

	for (int kind = 0; kind < POOL_KINDS; kind++) {
		wpool *pool = make_pool(kind, workers);

		for (int i = 0; i < GRAPHS_A_POOL; i++)
			cycles += check_sample(pool,
					       (workers * POOL_KINDS + kind) * GRAPHS_A_POOL + i);
		wpool_destroy(pool);
	}
	cr_assert(cycles > 0 && cycles < POOL_KINDS * GRAPHS_A_POOL / 2);
}

Test(properties, all_agree_with_bellman_ford_on_one_worker)
{
	check_pools(1);
}

Test(properties, all_agree_with_bellman_ford_on_two_workers)
{
	check_pools(2);
}

Test(properties, all_agree_with_bellman_ford_on_sixteen_workers)
{
	check_pools(16);
}

/* verify() is a proof, so these need no reference. They keep all workers busy. */
Test(properties, larger_graphs_are_solved_on_every_pool)
{
	static const struct recipe recipes[] = {
		{.shape = "grid:100x100"},
		{.shape = "kron:11"},
		{.shape = "star:20000", .weights = "1..1000000000000"},
		{.shape = "grid:50x50", .potential = 30000},
	};

	for (size_t i = 0; i < COUNT_OF(recipes); i++) {
		struct graph graph = graph_of_recipe(recipes[i], NULL);

		for (int kind = 0; kind < POOL_KINDS; kind++) {
			wpool *pool = make_pool(kind, (kind + i) % 2 ? 2 : 5);

			for (enum algorithm algorithm = 0; algorithm <= ALGORITHM_OWNER;
			     algorithm++) {
				struct solution solution = solve_verified(
					&graph, (struct solve_options){algorithm, 0, 0, pool});

				cr_assert_null(solution.cycle.vertices);
				solution_free(&solution);
			}
			wpool_destroy(pool);
		}
		graph_free(&graph);
	}
}
