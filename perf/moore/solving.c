/* Time to solve, against other libraries and against our own serial algorithms. */
#include "bench.h"
#include "common/alloc.h"
#include "common/random.h"
#include "moore/paths.h"
#include "peers.h"

struct entry {
	struct graph *graph;
	struct solve_options options;
};

static bool run_solver(void *arg, perf_trial *trial)
{
	const struct entry *entry = arg;
	struct solution solution;
	struct problem problem;

	perf_start(trial);
	if (!solve(entry->graph, &entry->options, &solution, &problem))
		return false;
	perf_stop(trial);
	trial->answer = (uint64_t)summarize(entry->graph, &solution).sum.digits;
	solution_free(&solution);
	return true;
}

struct peer_entry {
	const struct peer *peer;
	void *built;
};

static bool run_peer(void *arg, perf_trial *trial)
{
	const struct peer_entry *entry = arg;

	return entry->peer->solve(entry->built, 0, trial);
}

static perf_contender contender(struct entry *entry)
{
	return (perf_contender){
		.name = algorithm_names[entry->options.algorithm], .run = run_solver, .arg = entry};
}

/* With no target for owner, auto runs alone. */
__attribute__((unused)) static void against_peer(struct bench *bench, const char *row,
						 struct recipe recipe, const struct peer *peer,
						 double auto_target, double owner_target)
{
	if (!perf_selected(&bench->harness, row))
		return;

	struct graph graph = make_graph(bench, recipe);
	void *built = peer->build(
		&(struct peer_graph){graph.vertices, graph.first, (const int32_t *)graph.narrow});
	struct entry entries[] = {
		{&graph, {.algorithm = ALGORITHM_AUTO, .pool = bench->pool}},
		{&graph, {.algorithm = ALGORITHM_OWNER, .pool = bench->pool}},
		{&graph, {.algorithm = ALGORITHM_BUCKETS, .pool = bench->pool}},
	};
	perf_contender all[] = {
		{.name = peer->name, .run = run_peer, .arg = &(struct peer_entry){peer, built}},
		contender(&entries[0]),
		contender(&entries[1]),
		contender(&entries[2]),
	};

	perf_compare(&bench->harness, row, PERF_SECONDS, all, owner_target ? COUNT_OF(all) : 2);
	perf_target(&bench->harness, "speed-up of auto", all[0].best / all[1].best, PERF_AT_LEAST,
		    auto_target);
	if (owner_target)
		perf_target(&bench->harness, "speed-up of owner", all[0].best / all[2].best,
			    PERF_AT_LEAST, owner_target);
	peer->release(built);
	graph_free(&graph);
}

/* Each order of magnitude up to the heaviest becomes equally likely. */
static void spread_weights(struct graph *graph)
{
	uint64_t random = 1;

	for (uint32_t arc = 0; arc < graph->listed_arcs; arc++)
		graph->narrow[arc].weight = (int32_t)pow(graph->heaviest, random_unit(&random));
	graph->lightest = 1;
}

static void against_serial(struct bench *bench, const char *row, struct recipe recipe, bool spread)
{
	if (!perf_selected(&bench->harness, row))
		return;

	struct graph graph = make_graph(bench, recipe);
	struct entry entries[] = {
		{&graph, {.algorithm = recipe.potential ? ALGORITHM_TARJAN : ALGORITHM_DIJKSTRA}},
		{&graph, {.algorithm = ALGORITHM_AUTO, .pool = bench->pool}},
	};
	perf_contender all[] = {contender(&entries[0]), contender(&entries[1])};

	if (spread)
		spread_weights(&graph);
	perf_compare(&bench->harness, row, PERF_SECONDS, all, COUNT_OF(all));
	perf_target(&bench->harness, "auto over serial", all[1].best / all[0].best, PERF_AT_MOST,
		    1.5);
	graph_free(&graph);
}

void bench_solving(struct bench *bench)
{
	bool quick = bench->harness.quick;
	const char *grid = grid_shape(bench), *star = quick ? "star:20000" : "star:1000000";
	const char *billion = "1..1000000000";

#ifdef HAVE_BOOST
	against_peer(bench, "grid", (struct recipe){.shape = grid}, &boost_dijkstra, 5, 4);
	against_peer(bench, "kron", (struct recipe){.shape = quick ? "kron:11" : "kron:20"},
		     &boost_dijkstra, 5, 4);
#endif
#ifdef HAVE_LEMON
	against_peer(bench, "negative", (struct recipe){.shape = grid, .potential = 1000000},
		     &lemon_bellman_ford, 15, 0);
#endif
	against_serial(bench, "path",
		       (struct recipe){.shape = quick ? "path:20000" : "path:1000000"}, false);
	against_serial(bench, "star", (struct recipe){.shape = star}, false);
	against_serial(bench, "star-equal", (struct recipe){.shape = star, .weights = "7..7"},
		       false);
	against_serial(bench, "billion", (struct recipe){.shape = grid, .weights = billion}, false);
	against_serial(bench, "billion-log", (struct recipe){.shape = grid, .weights = billion},
		       true);
	against_serial(bench, "equal", (struct recipe){.shape = grid, .weights = "7..7"}, false);
	against_serial(bench, "mild-negative", (struct recipe){.shape = grid, .potential = 5000},
		       false);
}
