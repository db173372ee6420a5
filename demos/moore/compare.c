#include "moore/compare.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/output.h"
#include "common/progress.h"

/* A trial is the best of a few runs, or of fewer if they are slow. */
#define MOST_RUNS 3
#define SECONDS_A_TRIAL 0.25

static const struct {
	const char *label;
	wpool_topology topology;
	wpool_polling polling;
} pools[COMPARED_POOLS] = {
	{"central", WPOOL_CENTRAL, WPOOL_POLL_RANDOM},
	{"tree", WPOOL_TREE, WPOOL_POLL_RANDOM},
	{"line", WPOOL_LINE, WPOOL_POLL_RANDOM},
	{"distributed, random", WPOOL_DISTRIBUTED, WPOOL_POLL_RANDOM},
	{"distributed, round-robin", WPOOL_DISTRIBUTED, WPOOL_POLL_ROUND_ROBIN},
	{"static", WPOOL_STATIC, WPOOL_POLL_RANDOM},
};

static const char *pool_label(int pool)
{
	return pool < 0 ? "no pool" : pools[pool].label;
}

static wpool *start_pool(const struct request *request, int index)
{
	struct pool_flags flags = request->pool;

	flags.options.topology = pools[index].topology;
	flags.options.polling = pools[index].polling;
	if (flags.options.topology == WPOOL_TREE && flags.options.fanout == 1)
		flags.options.fanout = 0;
	return pool_start(&flags);
}

static bool agree(const struct graph *graph, const struct solution *a, const struct solution *b)
{
	if (a->cycle.vertices || b->cycle.vertices)
		return a->cycle.vertices && b->cycle.vertices;
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++)
		if (key_at(a->distances.sums, &a->distances, vertex) !=
		    key_at(b->distances.sums, &b->distances, vertex))
			return false;
	return true;
}

static void run_trial(struct graph *graph, const struct request *request,
		      const struct solution *reference, struct trial *trial)
{
	wpool *pool = trial->pool < 0 ? NULL : start_pool(request, trial->pool);
	struct solve_options options = {trial->algorithm, reference->source, request->delta, pool};
	double spent = 0;

	progress_show("comparing: %s on %s", algorithm_names[trial->algorithm],
		      pool_label(trial->pool));
	for (int run = 0; run < MOST_RUNS && spent < SECONDS_A_TRIAL; run++) {
		uint64_t transfers = pool ? pool_transfers(pool) : 0;
		struct solution solution;
		struct problem problem;

		if (!solve(graph, &options, &solution, &problem))
			fail("%s", problem.text);
		if (!agree(graph, &solution, reference))
			fail("%s on %s disagrees with %s", algorithm_names[trial->algorithm],
			     pool_label(trial->pool), algorithm_names[reference->effort.algorithm]);
		if (run == 0 || solution.effort.seconds < trial->seconds) {
			trial->seconds = solution.effort.seconds;
			trial->relaxations = solution.effort.relaxations;
			trial->transfers = pool ? pool_transfers(pool) - transfers : 0;
		}
		spent += solution.effort.seconds;
		solution_free(&solution);
	}
	must(wpool_destroy(pool), "stop the pool");
}

void compare(struct graph *graph, const struct request *request, const struct solution *reference,
	     struct comparison *comparison)
{
	unsigned workers = request->pool.options.workers;
	bool all = request->algorithm < ALGORITHM_FIFO || request->algorithm > ALGORITHM_OWNER;

	*comparison = (struct comparison){.workers = workers ? workers : wpool_usable_cpus()};
	for (enum algorithm algorithm = ALGORITHM_FIFO; algorithm <= ALGORITHM_OWNER; algorithm++)
		for (int pool = 0; pool < COMPARED_POOLS; pool++)
			if (all || algorithm == request->algorithm)
				comparison->trials[comparison->count++] =
					(struct trial){.algorithm = algorithm, .pool = pool};
	comparison->trials[comparison->count++] = (struct trial){
		.algorithm = graph->lightest < 0 ? ALGORITHM_TARJAN : ALGORITHM_DIJKSTRA,
		.pool = -1};
	progress_begin("comparing", 0);
	for (size_t i = 0; i < comparison->count; i++)
		run_trial(graph, request, reference, &comparison->trials[i]);
	progress_end();
}

void comparison_print(FILE *stream, const struct comparison *comparison)
{
	fprintf(stream, "\nAll of these agree. Workers in each pool: %u.\n\n", comparison->workers);
	fprintf(stream, "%-10s %-25s %10s %13s %10s\n", "algorithm", "topology", "time (ms)",
		"relaxations", "transfers");
	for (size_t i = 0; i < comparison->count; i++) {
		const struct trial *trial = &comparison->trials[i];

		fprintf(stream, "%-10s %-25s %10.2f %13" PRIu64 " %10" PRIu64 "\n",
			algorithm_names[trial->algorithm], pool_label(trial->pool),
			1e3 * trial->seconds, trial->relaxations, trial->transfers);
	}
}

json_t *comparison_json(const struct comparison *comparison)
{
	json_t *rows = json_array();

	for (size_t i = 0; i < comparison->count; i++) {
		const struct trial *trial = &comparison->trials[i];
		const char *topology = NULL, *polling = NULL;

		if (trial->pool >= 0) {
			topology = topology_names[pools[trial->pool].topology];
			if (pools[trial->pool].topology == WPOOL_DISTRIBUTED)
				polling = polling_names[pools[trial->pool].polling];
		}
		json_array_append_new(rows, json_pack("{ss ss? ss? sf sI sI}", "algorithm",
						      algorithm_names[trial->algorithm], "topology",
						      topology, "polling", polling, "solve_seconds",
						      trial->seconds, "relaxations",
						      (json_int_t)trial->relaxations, "transfers",
						      (json_int_t)trial->transfers));
	}
	return rows;
}

/* A group of dots for each pool and a last one for the serial algorithm; a colour an algorithm. */
void comparison_draw(const char *path, const struct comparison *comparison, const char *graph_name)
{
	const char *groups[COMPARED_POOLS + 1], *series[COMPARED_ALGORITHMS + 1];
	double values[COUNT_OF(groups) * COUNT_OF(series)];
	size_t series_count = comparison->count / COMPARED_POOLS + 1;
	char *title =
		xasprintf("Shortest paths on %s, workers: %u", graph_name, comparison->workers);
	FILE *svg = output_open(path);

	for (size_t i = 0; i < COUNT_OF(values); i++)
		values[i] = NAN;
	for (size_t i = 0; i < comparison->count; i++) {
		const struct trial *trial = &comparison->trials[i];
		size_t group = trial->pool < 0 ? COMPARED_POOLS : (size_t)trial->pool;

		groups[group] = pool_label(trial->pool);
		series[i / COMPARED_POOLS] = algorithm_names[trial->algorithm];
		values[group * series_count + i / COMPARED_POOLS] = 1e3 * trial->seconds;
	}
	bar_chart_write(svg, &(struct bar_chart){.title = title,
						 .value_label = "time to solve (ms)",
						 .groups = groups,
						 .group_count = COUNT_OF(groups),
						 .series = series,
						 .series_count = series_count,
						 .values = values,
						 .log_scale = true});
	output_close(svg);
	free(title);
}
