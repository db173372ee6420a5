#include "moore/report.h"

#include <float.h>
#include <inttypes.h>

#include "common/json.h"
#include "common/text.h"

void report_remarks(const struct loaded *loaded)
{
	if (loaded->graph.remark)
		notice("%s: %s", loaded->name, loaded->graph.remark);
	if (loaded->graph.kind == WEIGHTS_REAL)
		notice("%s: the weights or their sums do not fit 63 bits, so distances are rounded "
		       "to doubles",
		       loaded->name);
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
	const struct graph *graph = &result->loaded->graph;
	struct amount_text text;

	fputs(" reaches a negative cycle, so there are no shortest paths\ncycle      ", stream);
	put_route(stream, graph, result->cycle.vertices, result->cycle.length);
	put_vertex(stream, " -> ", graph, result->cycle.vertices[0]);
	fprintf(stream, "\nweight     %s\n", amount_format(result->cycle_weight, &text));
	if (result->verified)
		fputs("verified   the cycle is real, negative and within reach\n", stream);
}

static void put_target(FILE *stream, const struct result *result)
{
	const struct graph *graph = &result->loaded->graph;
	struct amount_text text;

	put_vertex(stream, "target     ", graph, result->loaded->target);
	if (!result->path) {
		fputs(" cannot be reached: there is no path\n", stream);
		return;
	}
	fprintf(stream, " is at distance %s\npath       ",
		amount_format(result->target_distance, &text));
	put_route(stream, graph, result->path, result->path_length);
	fputc('\n', stream);
}

static void put_distances(FILE *stream, const struct result *result)
{
	const struct summary *summary = &result->summary;
	struct amount_text sum, greatest;

	fprintf(stream, " reaches %u %s\ndistances  sum %s, greatest %s\n", summary->reached,
		summary->reached == 1 ? "vertex, itself" : "vertices",
		amount_format(summary->sum, &sum), amount_format(summary->greatest, &greatest));
	if (result->loaded->target != NO_VERTEX)
		put_target(stream, result);
	if (result->verified)
		fputs("verified   no arc can be relaxed, and the parents form a tight tree\n",
		      stream);
}

void report_text(FILE *stream, const struct result *result)
{
	const struct loaded *loaded = result->loaded;
	const struct effort *effort = &result->effort;

	fprintf(stream, "graph      %u vertices, %" PRIu64 " arcs, loaded in %.1f ms\n",
		loaded->graph.vertices, loaded->graph.listed_arcs, 1e3 * loaded->seconds);
	fprintf(stream, "algorithm  %s", algorithm_names[effort->algorithm]);
	if (effort->delta)
		fprintf(stream, " with delta %.10g", effort->delta);
	fprintf(stream, ", %" PRIu64 " relaxations in %.1f ms\n", effort->relaxations,
		1e3 * effort->seconds);
	put_vertex(stream, "source     ", &loaded->graph, loaded->source);
	if (result->cycle.vertices)
		put_cycle(stream, result);
	else
		put_distances(stream, result);
}

static json_t *vertex_json(const struct graph *graph, uint32_t vertex)
{
	struct vertex_text scratch;

	return json_text(graph_vertex_name(graph, vertex, &scratch));
}

static json_t *route_json(const struct graph *graph, const uint32_t *vertices, uint32_t count)
{
	json_t *route = vertices ? json_array() : json_null();

	for (uint32_t i = 0; vertices && i < count; i++)
		json_array_append_new(route, vertex_json(graph, vertices[i]));
	return route;
}

static json_t *result_json(const struct result *result)
{
	const struct loaded *loaded = result->loaded;
	const struct graph *graph = &loaded->graph;
	const struct effort *effort = &result->effort;
	json_t *object = json_pack(
		"{sI sI so ss sI sf sf sb}", "vertices", (json_int_t)graph->vertices, "arcs",
		(json_int_t)graph->listed_arcs, "source", vertex_json(graph, loaded->source),
		"algorithm", algorithm_names[effort->algorithm], "relaxations",
		(json_int_t)effort->relaxations, "load_seconds", loaded->seconds, "solve_seconds",
		effort->seconds, "exact", graph->kind != WEIGHTS_REAL);

	if (effort->delta)
		json_object_set_new(object, "delta", json_number(effort->delta));
	if (result->verified)
		json_object_set_new(object, "verified", json_true());
	if (result->cycle.vertices)
		json_object_set_new(
			object, "negative_cycle",
			route_json(graph, result->cycle.vertices, result->cycle.length));
	if (loaded->target != NO_VERTEX) {
		json_object_set_new(object, "target", vertex_json(graph, loaded->target));
		json_object_set_new(object, "path",
				    route_json(graph, result->path, result->path_length));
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
	json_t *object = result_json(result);

	json_object_update_new(object, extra);
	fputc('{', stream);
	json_dumpf(object, stream, JSON_EMBED | JSON_REAL_PRECISION(DBL_DIG));
	json_decref(object);
	if (result->cycle.vertices) {
		put_member(stream, "cycle_weight", result->cycle_weight);
	} else {
		fprintf(stream, ", \"reached\": %u", result->summary.reached);
		put_member(stream, "distance_sum", result->summary.sum);
		put_member(stream, "distance_max", result->summary.greatest);
	}
	if (result->path)
		put_member(stream, "target_distance", result->target_distance);
	fputs("}\n", stream);
}

void report_distance(FILE *stream, const struct graph *graph, uint32_t vertex,
		     struct amount distance, uint32_t parent)
{
	struct vertex_text name;
	struct amount_text number;

	flockfile(stream);
	put_csv(stream, graph_vertex_name(graph, vertex, &name));
	putc_unlocked(',', stream);
	fputs(amount_format(distance, &number), stream);
	putc_unlocked(',', stream);
	if (parent != NO_VERTEX)
		put_csv(stream, graph_vertex_name(graph, parent, &name));
	putc_unlocked('\n', stream);
	funlockfile(stream);
}
