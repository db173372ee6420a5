/* wpool-moore: load a graph, solve it, and report. */
#include <stdlib.h>

#include "common/clock.h"
#include "common/output.h"
#include "common/program.h"
#include "moore/compare.h"
#include "moore/paths.h"
#include "moore/report.h"
#include "moore/save.h"
#include "moore/verify.h"

static const char *graph_name(const struct request *request)
{
	if (!request->path)
		return request->recipe.shape;
	return strcmp(request->path, "-") == 0 ? "standard input" : request->path;
}

static double load(struct graph *graph, const struct request *request, wpool *pool)
{
	struct graph_options options = request->reading;
	struct problem problem;
	double start = clock_seconds();

	options.pool = pool;
	if (request->path ? !graph_read(graph, request->path, &options, &problem)
			  : !graph_generate(graph, &request->recipe, &options, &problem))
		fail("%s", problem.text);
	return clock_seconds() - start;
}

static uint32_t find_vertex(const struct graph *graph, const struct request *request,
			    const char *role, const char *name)
{
	struct vertex_text first;
	uint32_t vertex = graph_find_vertex(graph, name);

	if (vertex == NO_VERTEX)
		fail_at(graph_name(request), 0,
			"the %s '%s' is not in the graph; expected a vertex such as '%s'", role,
			name, graph_vertex_name(graph, 0, &first));
	return vertex;
}

static void answer(struct result *result, struct graph *graph, const struct request *request,
		   wpool *pool)
{
	struct solve_options options = {request->algorithm, 0, request->delta, pool};
	struct problem problem;

	if (request->source)
		options.source = find_vertex(graph, request, "source", request->source);
	if (request->target)
		result->target = find_vertex(graph, request, "target", request->target);
	if (request->save)
		graph_save(graph, request->save);
	if (!solve(graph, &options, &result->solution, &problem))
		fail_at(graph_name(request), 0, "%s", problem.text);
	if (!result->solution.cycle.vertices &&
	    (request->target || request->output || request->verify))
		result->parents = derive_parents(graph, &result->solution);
	if (request->verify && !verify(graph, &result->solution, result->parents, &problem))
		fail_at(graph_name(request), 0, "%s", problem.text);
	result->verified = request->verify;
	if (graph->remark)
		notice("%s: %s", graph_name(request), graph->remark);
	if (graph->kind == WEIGHTS_REAL)
		notice("%s: the weights or their sums do not fit 63 bits, so distances are rounded "
		       "to doubles",
		       graph_name(request));
}

static void write_files(const struct result *result, const struct comparison *comparison,
			const struct request *request)
{
	if (request->output && !result->solution.cycle.vertices) {
		FILE *table = output_open(request->output);

		report_distances(table, result);
		output_close(table);
	}
	if (request->plot) {
		FILE *svg = output_open(request->plot);

		comparison_draw(svg, comparison, graph_name(request));
		output_close(svg);
	}
}

static int run(int argc, char **argv)
{
	struct request request = {0};
	struct graph graph;
	struct result result = {.graph = &graph, .target = NO_VERTEX};
	struct comparison comparison;

	parse_command_line(argc, argv, &request);

	wpool *pool = pool_start(&request.pool);
	FILE *text = request_takes_stdout(&request) ? stderr : stdout;

	result.load_seconds = load(&graph, &request, pool);
	answer(&result, &graph, &request, pool);
	if (request.compare)
		compare(&graph, &request, &result.solution, &comparison);
	write_files(&result, &comparison, &request);
	if (request.json) {
		json_t *extra = json_pack("{sI}", "workers", (json_int_t)wpool_workers(pool));

		if (request.compare)
			json_object_set_new(extra, "comparison", comparison_json(&comparison));
		pool_finish(pool, &request.pool, extra, NULL);
		report_json(stdout, &result, extra);
	} else {
		report_text(text, &result);
		if (request.compare)
			comparison_print(text, &comparison);
		pool_finish(pool, &request.pool, NULL, text);
	}

	int status = result.solution.cycle.vertices ? STATUS_BAD_NEWS : STATUS_DONE;

	free(result.parents);
	solution_free(&result.solution);
	graph_free(&graph);
	return status;
}

int main(int argc, char **argv)
{
	static const struct command commands[] = {{NULL, &request_argp, run}, {0}};
	static const struct completion completions[] = {
		{"algorithm", CHOICES(algorithm_names)},
		{"format", CHOICES(graph_format_names)},
		{0},
	};
	static const struct program program = {
		.name = "wpool-moore",
		.summary = "single-source shortest paths",
		.commands = commands,
		.completions = completions,
	};

	return program_main(&program, argc, argv);
}
