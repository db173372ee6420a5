#include "moore/run.h"

#include <stdlib.h>

#include "common/output.h"
#include "common/progress.h"
#include "moore/compare.h"
#include "moore/queries/run.h"
#include "moore/report.h"
#include "moore/save.h"
#include "moore/steps.h"
#include "moore/verify.h"

enum {
	ROWS_A_STEP = 1024 /* of progress */
};

static void write_distances(const char *path, const struct graph *graph,
			    const struct solution *solution, const uint32_t *parents)
{
	FILE *table = output_open(path);

	progress_begin("writing", graph->vertices / ROWS_A_STEP + 1);
	fputs(DISTANCES_HEADER, table);
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
		if (vertex % ROWS_A_STEP == 0)
			progress_advance(1);
		if (is_reached(&solution->distances, vertex))
			report_distance(table, graph, vertex, distance_to(graph, solution, vertex),
					parents[vertex]);
	}
	progress_end();
	output_close(table);
}

/* Derive all that the request asks of a solution. The caller frees the result's path. */
static struct result conclude(const struct request *request, const struct loaded *loaded,
			      const struct solution *solution)
{
	const struct graph *graph = &loaded->graph;
	struct result result = {.loaded = loaded,
				.effort = solution->effort,
				.verified = request->verify,
				.cycle = solution->cycle};
	bool wants_parents = request->target || request->output || request->verify;
	uint32_t *parents =
		wants_parents && !solution->cycle.vertices ? derive_parents(graph, solution) : NULL;
	struct problem problem;

	if (request->verify && !verify(graph, solution, parents, &problem))
		fail_at(loaded->name, 0, "%s", problem.text);
	if (solution->cycle.vertices)
		cycle_weigh(graph, solution->cycle, &result.cycle_weight);
	else
		result.summary = summarize(graph, solution);
	if (parents && request->target && is_reached(&solution->distances, loaded->target)) {
		result.path = trace_path(parents, loaded->target, &result.path_length);
		result.target_distance = distance_to(graph, solution, loaded->target);
	}
	if (parents && request->output)
		write_distances(request->output, graph, solution, parents);
	free(parents);
	return result;
}

/* Ends the pool, whose statistics are part of the report. `comparison` and `steps` may be NULL. */
static void report(const struct request *request, const struct result *result,
		   const struct comparison *comparison, json_t *steps, wpool *pool)
{
	report_remarks(result->loaded);
	if (request->json) {
		json_t *extra = json_pack(
			"{sI so* sO*}", "workers", (json_int_t)wpool_workers(pool), "comparison",
			comparison ? comparison_json(comparison) : NULL, "steps", steps);

		pool_finish(pool, &request->pool, extra, NULL);
		report_json(stdout, result, extra);
		return;
	}

	FILE *text = request_takes_stdout(request) ? stderr : stdout;

	if (steps)
		steps_print(text, steps);
	report_text(text, result);
	if (comparison)
		comparison_print(text, comparison);
	pool_finish(pool, &request->pool, NULL, text);
}

/* Ends the pool. Returns the exit status. */
static int run_one_search(const struct request *request, struct loaded *loaded, wpool *pool)
{
	struct solve_options options = {request->algorithm, loaded->source, request->delta, pool};
	struct solution solution;
	struct comparison comparison;
	struct problem problem;

	if (request->steps && loaded->graph.vertices > STEPS_MAX_VERTICES)
		fail_at(loaded->name, 0, "the graph has %u vertices; --steps shows at most %d",
			loaded->graph.vertices, STEPS_MAX_VERTICES);
	if (!solve(&loaded->graph, &options, &solution, &problem))
		fail_at(loaded->name, 0, "%s", problem.text);
	if (request->compare)
		compare(&loaded->graph, request, &solution, &comparison);
	if (request->plot)
		comparison_draw(request->plot, &comparison, loaded->name);

	struct result result = conclude(request, loaded, &solution);
	json_t *steps = request->steps ? steps_take(&loaded->graph, &solution) : NULL;
	int status = result.cycle.vertices ? STATUS_BAD_NEWS : STATUS_DONE;

	report(request, &result, request->compare ? &comparison : NULL, steps, pool);
	json_decref(steps);
	free(result.path);
	solution_free(&solution);
	return status;
}

int run_in_one_process(const struct request *request)
{
	wpool *pool = pool_start(&request->pool);
	struct loaded loaded;
	struct problem problem;
	int status = STATUS_DONE;

	if (!load(&loaded, request, pool, &problem))
		fail("%s", problem.text);
	if (request->save)
		graph_save(&loaded.graph, request->save);
	/* Queries that meet a negative cycle leave its report to a search from that source. */
	if (!request_has_queries(request) || !run_queries(request, &loaded, pool))
		status = run_one_search(request, &loaded, pool);
	graph_free(&loaded.graph);
	return status;
}
