#include "moore/queries/run.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/output.h"
#include "moore/queries/list.h"
#include "moore/report.h"

static struct vertex_list list_range(uint32_t first, uint32_t count)
{
	struct vertex_list list = {xmalloc(count, sizeof first), count};

	for (uint32_t i = 0; i < count; i++)
		list.vertices[i] = first + i;
	return list;
}

static void read_or_fail(const char *path, const struct graph *graph, struct vertex_list *sources,
			 struct vertex_list *targets)
{
	struct problem problem;

	if (path && !read_vertex_lists(path, graph, sources, targets, &problem))
		fail("%s", problem.text);
}

static struct queries gather_queries(const struct request *request, const struct loaded *loaded)
{
	const struct graph *graph = &loaded->graph;
	struct queries queries = {.are_pairs = request->pairs};

	read_or_fail(request->pairs, graph, &queries.sources, &queries.targets);
	read_or_fail(request->sources, graph, &queries.sources, NULL);
	read_or_fail(request->targets, graph, NULL, &queries.targets);
	if (!queries.sources.count)
		queries.sources = list_range(loaded->source, 1);
	if (!queries.targets.count)
		queries.targets = request->target ? list_range(loaded->target, 1)
						  : list_range(0, graph->vertices);
	return queries;
}

static void report_as_json(const struct request *request, const struct loaded *loaded,
			   const struct totals *totals, double seconds, wpool *pool)
{
	json_t *object = report_graph_json(loaded);

	json_object_update_new(
		object,
		json_pack("{sI sI sI sI sf sI}", "searches", (json_int_t)totals->searches, "rows",
			  (json_int_t)totals->rows, "reached", (json_int_t)totals->reached,
			  "relaxations", (json_int_t)totals->relaxations, "solve_seconds", seconds,
			  "workers", (json_int_t)wpool_workers(pool)));
	pool_finish(pool, &request->pool, object, NULL);
	report_json_begin(stdout, object);
	report_json_amount(stdout, "distance_sum", totals->sum);
	if (totals->reached)
		report_json_amount(stdout, "distance_max", totals->greatest);
	fputs("}\n", stdout);
}

static void report_as_text(const struct request *request, const struct loaded *loaded,
			   const struct totals *totals, double seconds, wpool *pool)
{
	FILE *text = request_takes_stdout(request) ? stderr : stdout;

	report_graph(text, loaded);
	fprintf(text, "searches   %" PRIu64 ", with %" PRIu64 " relaxations, in %.1f ms\n",
		totals->searches, totals->relaxations, 1e3 * seconds);
	fprintf(text, "rows       %" PRIu64 ", of which %" PRIu64 " out of reach\n", totals->rows,
		totals->rows - totals->reached);
	pool_finish(pool, &request->pool, NULL, text);
}

bool run_queries(const struct request *request, struct loaded *loaded, wpool *pool)
{
	struct queries queries = gather_queries(request, loaded);
	struct answerer answerer = {.graph = &loaded->graph,
				    .queries = &queries,
				    .pool = pool,
				    .delta = request->delta};
	double start = clock_seconds();
	struct problem problem;

	if (!answerer_prepare(&answerer, &problem))
		fail_at(loaded->name, 0, "%s", problem.text);
	if (answerer.cycle_source == NO_VERTEX) {
		FILE *table = request->output ? output_open(request->output) : NULL;
		struct totals totals = answerer_run(&answerer, table);
		double seconds = clock_seconds() - start;

		if (table)
			output_close(table);
		report_remarks(loaded);
		(request->json ? report_as_json : report_as_text)(request, loaded, &totals, seconds,
								  pool);
	} else {
		loaded->source = answerer.cycle_source;
		graph_close_zones(&loaded->graph, loaded->source);
	}
	answerer_free(&answerer);
	free(queries.sources.vertices);
	free(queries.targets.vertices);
	return answerer.cycle_source == NO_VERTEX;
}
