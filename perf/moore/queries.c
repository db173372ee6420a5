/* Many sources from one load, against a loop over Boost's Dijkstra. */
#include <stdlib.h>

#include "bench.h"
#include "common/alloc.h"
#include "common/random.h"
#include "moore/queries/answer.h"
#include "peers.h"

enum {
	SOURCES = 200
};

struct job {
	struct answerer answerer;
	const char *output; /* NULL: the rows are only added up */
	void *built;        /* by the peer */
};

static bool run_queries(void *arg, perf_trial *trial)
{
	const struct job *job = arg;
	struct answerer answerer = job->answerer;
	FILE *table = job->output ? fopen(job->output, "w") : NULL;
	struct problem problem;
	bool sound = answerer_prepare(&answerer, &problem);

	if (sound)
		trial->answer = (uint64_t)answerer_run(&answerer, table).sum.digits;
	answerer_free(&answerer);
	return (!job->output || (table && fclose(table) == 0)) && sound;
}

static bool run_peer(void *arg, perf_trial *trial)
{
	const struct job *job = arg;
	double seconds = 0;

	for (size_t i = 0; i < SOURCES; i++) {
		perf_trial one = {0};

		boost_dijkstra.solve(job->built, job->answerer.queries->sources.vertices[i], &one);
		seconds += one.value;
		trial->answer += one.answer;
	}
	trial->value = seconds;
	return true;
}

void bench_queries(struct bench *bench)
{
	if (!perf_selected(&bench->harness, "sources"))
		return;

	struct graph graph =
		make_graph(bench, (struct recipe){.shape = bench->harness.quick ? "grid:20x20"
										: "grid:300x300"});
	uint32_t sources[SOURCES], *targets = xmalloc(graph.vertices, sizeof *targets);
	struct queries queries = {{sources, SOURCES}, {targets, graph.vertices}, false};
	struct job counting = {
		.answerer = {.graph = &graph, .queries = &queries, .pool = bench->pool},
		.built = boost_dijkstra.build(&(struct peer_graph){graph.vertices, graph.first,
								   (const int32_t *)graph.narrow})};
	struct job writing = {counting.answerer, "/dev/null", NULL};
	perf_contender all[] = {
		{.name = boost_dijkstra.name, .run = run_peer, .arg = &counting},
		{.name = "distances", .run = run_queries, .arg = &counting},
		{.name = "with CSV", .run = run_queries, .arg = &writing},
	};
	uint64_t random = 1;

	for (size_t i = 0; i < SOURCES; i++)
		sources[i] = (uint32_t)random_below(&random, graph.vertices);
	for (uint32_t vertex = 0; vertex < graph.vertices; vertex++)
		targets[vertex] = vertex;
	perf_compare(&bench->harness, "sources", PERF_SECONDS, all, COUNT_OF(all));
	perf_target(&bench->harness, "speed-up, with CSV", perf_ratio(&all[0], &all[2]),
		    PERF_AT_LEAST, 3);
	boost_dijkstra.release(counting.built);
	free(targets);
	graph_free(&graph);
}
