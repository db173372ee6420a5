/* Time to load DIMACS text, against a plain fscanf loop that builds the same rows. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "common/alloc.h"

struct load {
	const char *path;
	wpool *pool;
};

struct scanned_arc {
	uint32_t tail, head;
	int32_t weight;
};

/* Stops the clock, and releases the graph. */
static bool finish(struct graph *graph, perf_trial *trial)
{
	perf_stop(trial);
	for (uint32_t tail = 0; tail < graph->vertices; tail++)
		for (uint32_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++)
			trial->answer = 31 * trial->answer + tail +
					graph_head(graph, arc) * (uint64_t)graph_weight(graph, arc);
	graph_free(graph);
	return true;
}

static void sort_into_rows(struct graph *graph, const struct scanned_arc *arcs, uint32_t count)
{
	graph->first = xcalloc((size_t)graph->vertices + 2, sizeof *graph->first);
	graph->narrow = xmalloc(count, sizeof *graph->narrow);
	for (uint32_t i = 0; i < count; i++)
		graph->first[arcs[i].tail + 1]++;
	for (uint32_t id = 1; id <= graph->vertices; id++)
		graph->first[id + 1] += graph->first[id];
	for (uint32_t i = 0; i < count; i++)
		graph->narrow[graph->first[arcs[i].tail]++] =
			(struct narrow_arc){arcs[i].head - 1, arcs[i].weight};
}

/* NOLINTBEGIN(cert-err34-c): fscanf is what is being measured */
static bool load_by_fscanf(void *arg, perf_trial *trial)
{
	const struct load *load = arg;
	struct graph graph = {0};
	uint32_t declared = 0, count = 0;

	perf_start(trial);

	FILE *file = fopen(load->path, "r");

	if (!file || fscanf(file, "p sp %u %u", &graph.vertices, &declared) != 2)
		fail_at(load->path, 1, "cannot read the header");

	struct scanned_arc *arcs = xmalloc(declared, sizeof *arcs);

	while (count < declared && fscanf(file, " a %u %u %d", &arcs[count].tail, &arcs[count].head,
					  &arcs[count].weight) == 3)
		count++;
	fclose(file);
	sort_into_rows(&graph, arcs, count);
	free(arcs);
	return finish(&graph, trial);
}
/* NOLINTEND(cert-err34-c) */

static bool load_on_pool(void *arg, perf_trial *trial)
{
	const struct load *load = arg;
	struct graph graph;
	struct problem problem;

	perf_start(trial);
	return graph_read(&graph, load->path, &(struct graph_options){.pool = load->pool},
			  &problem) &&
	       finish(&graph, trial);
}

void bench_loading(struct bench *bench, const char *grid_file)
{
	struct load load = {grid_file, bench->pool};
	perf_contender all[] = {
		{.name = "fscanf", .run = load_by_fscanf, .arg = &load},
		{.name = "workpool", .run = load_on_pool, .arg = &load},
	};

	if (perf_compare(&bench->harness, "load", PERF_SECONDS, all, COUNT_OF(all)))
		perf_target(&bench->harness, "speed-up", all[0].best / all[1].best, PERF_AT_LEAST,
			    8);
}
