#include "moore/report.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/json.h"
#include "common/progress.h"
#include "common/text.h"
#include "moore/paths.h"

static bool target_is_reached(const struct result *result)
{
	return result->target != NO_VERTEX && !result->solution.cycle.vertices &&
	       is_reached(&result->solution.distances, result->target);
}

static struct amount cycle_weight(const struct result *result)
{
	struct amount weight;

	cycle_weigh(result->graph, result->solution.cycle, &weight);
	return weight;
}

static void put_vertex(FILE *stream, const char *before, const struct graph *graph, uint32_t vertex)
{
	struct vertex_text scratch;

	fputs(before, stream);
	put_terminal(stream, graph_vertex_name(graph, vertex, &scratch));
}

static void put_route(FILE *stream, const struct graph *graph, const uint32_t *vertices,
		      uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		put_vertex(stream, i ? " -> " : "", graph, vertices[i]);
}

static void put_cycle(FILE *stream, const struct result *result)
{
	struct cycle cycle = result->solution.cycle;
	struct amount_text text;

	fputs(" reaches a negative cycle, so there are no shortest paths\ncycle      ", stream);
	put_route(stream, result->graph, cycle.vertices, cycle.length);
	put_vertex(stream, " -> ", result->graph, cycle.vertices[0]);
	fprintf(stream, "\nweight     %s\n", amount_format(cycle_weight(result), &text));
}

static void put_distances(FILE *stream, const struct result *result)
{
	const struct graph *graph = result->graph;
	struct summary summary = summarize(graph, &result->solution);
	struct amount_text texts[2];
	uint32_t length;

	fprintf(stream, " reaches %u %s\ndistances  sum %s, greatest %s\n", summary.reached,
		summary.reached == 1 ? "vertex, itself" : "vertices",
		amount_format(summary.sum, &texts[0]), amount_format(summary.greatest, &texts[1]));
	if (result->target == NO_VERTEX)
		return;
	put_vertex(stream, "target     ", graph, result->target);
	if (!target_is_reached(result)) {
		fputs(" cannot be reached: there is no path\n", stream);
		return;
	}

	uint32_t *path = trace_path(result->parents, result->target, &length);

	fprintf(stream, " is at distance %s\npath       ",
		amount_format(distance_to(graph, &result->solution, result->target), &texts[0]));
	put_route(stream, graph, path, length);
	fputc('\n', stream);
	free(path);
}

void report_text(FILE *stream, const struct result *result)
{
	const struct graph *graph = result->graph;
	const struct solution *solution = &result->solution;

	fprintf(stream, "graph      %u vertices, %" PRIu64 " arcs, loaded in %.1f ms\n",
		graph->vertices, graph->listed_arcs, 1e3 * result->load_seconds);
	fprintf(stream, "algorithm  %s", algorithm_names[solution->algorithm]);
	if (solution->delta)
		fprintf(stream, " with delta %.10g", solution->delta);
	fprintf(stream, ", %" PRIu64 " relaxations in %.1f ms\n", solution->relaxations,
		1e3 * solution->seconds);
	put_vertex(stream, "source     ", graph, solution->source);
	if (solution->cycle.vertices)
		put_cycle(stream, result);
	else
		put_distances(stream, result);
	if (result->verified)
		fputs(solution->cycle.vertices
			      ? "verified   the cycle is real, negative and within reach\n"
			      : "verified   no arc can be relaxed, and the parents form a tight "
				"tree\n",
		      stream);
}

static json_t *vertex_json(const struct graph *graph, uint32_t vertex)
{
	struct vertex_text scratch;

	return json_text(graph_vertex_name(graph, vertex, &scratch));
}

static json_t *route_json(const struct graph *graph, const uint32_t *vertices, uint32_t count)
{
	json_t *route = json_array();

	for (uint32_t i = 0; i < count; i++)
		json_array_append_new(route, vertex_json(graph, vertices[i]));
	return route;
}

static json_t *path_json(const struct result *result)
{
	uint32_t length;

	if (!target_is_reached(result))
		return json_null();

	uint32_t *path = trace_path(result->parents, result->target, &length);
	json_t *route = route_json(result->graph, path, length);

	free(path);
	return route;
}

static json_t *result_json(const struct result *result)
{
	const struct graph *graph = result->graph;
	const struct solution *solution = &result->solution;
	json_t *object = json_pack(
		"{sI sI so ss sI sf sf sb}", "vertices", (json_int_t)graph->vertices, "arcs",
		(json_int_t)graph->listed_arcs, "source", vertex_json(graph, solution->source),
		"algorithm", algorithm_names[solution->algorithm], "relaxations",
		(json_int_t)solution->relaxations, "load_seconds", result->load_seconds,
		"solve_seconds", solution->seconds, "exact", graph->kind != WEIGHTS_REAL);

	if (solution->delta)
		json_object_set_new(object, "delta", json_number(solution->delta));
	if (result->verified)
		json_object_set_new(object, "verified", json_true());
	if (solution->cycle.vertices)
		json_object_set_new(
			object, "negative_cycle",
			route_json(graph, solution->cycle.vertices, solution->cycle.length));
	if (result->target != NO_VERTEX) {
		json_object_set_new(object, "target", vertex_json(graph, result->target));
		json_object_set_new(object, "path", path_json(result));
	}
	return object;
}

/* jansson's numbers hold neither 128 bits nor exact decimals, so these are written beside it. */
static void put_member(FILE *stream, const char *key, struct amount amount)
{
	struct amount_text text;

	fprintf(stream, ", \"%s\": %s", key, amount_format(amount, &text));
}

void report_json(FILE *stream, const struct result *result, json_t *extra)
{
	const struct graph *graph = result->graph;
	const struct solution *solution = &result->solution;
	json_t *object = result_json(result);

	json_object_update_new(object, extra);
	fputc('{', stream);
	json_dumpf(object, stream, JSON_EMBED | JSON_REAL_PRECISION(DBL_DIG));
	json_decref(object);
	if (solution->cycle.vertices) {
		put_member(stream, "cycle_weight", cycle_weight(result));
	} else {
		struct summary summary = summarize(graph, solution);

		fprintf(stream, ", \"reached\": %u", summary.reached);
		put_member(stream, "distance_sum", summary.sum);
		put_member(stream, "distance_max", summary.greatest);
	}
	if (target_is_reached(result))
		put_member(stream, "target_distance", distance_to(graph, solution, result->target));
	fputs("}\n", stream);
}

void report_distances(FILE *stream, const struct result *result)
{
	const struct graph *graph = result->graph;
	struct vertex_text name;
	struct amount_text distance;

	progress_begin("writing", graph->vertices);
	fputs("vertex,distance,parent\n", stream);
	flockfile(stream);
	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
		if (vertex % 1024 == 1023)
			progress_advance(1024);
		if (!is_reached(&result->solution.distances, vertex))
			continue;
		put_csv(stream, graph_vertex_name(graph, vertex, &name));
		putc_unlocked(',', stream);
		fputs(amount_format(distance_to(graph, &result->solution, vertex), &distance),
		      stream);
		putc_unlocked(',', stream);
		if (result->parents[vertex] != NO_VERTEX)
			put_csv(stream, graph_vertex_name(graph, result->parents[vertex], &name));
		putc_unlocked('\n', stream);
	}
	funlockfile(stream);
	progress_end();
}
