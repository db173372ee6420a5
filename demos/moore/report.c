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
	struct vertex_text scratch[2];
	const char *label = graph_vertex_label(graph, vertex, &scratch[1]);

	fputs(before, stream);
	put_terminal(stream, graph_vertex_name(graph, vertex, &scratch[0]));
	if (label) {
		fputs(" (", stream);
		put_terminal(stream, label);
		fputc(')', stream);
	}
}

/* In the direction of the file's arcs. */
static uint32_t route_vertex(const struct loaded *loaded, const uint32_t *vertices, uint32_t count,
			     uint32_t index)
{
	return vertices[loaded->reversed ? count - 1 - index : index];
}

static void put_route(FILE *stream, const struct loaded *loaded, const uint32_t *vertices,
		      uint32_t count)
{
	for (uint32_t i = 0; i < count; i++)
		put_vertex(stream, i ? " -> " : "", &loaded->graph,
			   route_vertex(loaded, vertices, count, i));
}

static const char *reach_verb(const struct loaded *loaded)
{
	return loaded->reversed ? "is reached from" : "reaches";
}

static void put_cycle(FILE *stream, const struct result *result)
{
	const struct loaded *loaded = result->loaded;
	struct cycle cycle = result->cycle;
	struct amount_text text;

	fprintf(stream, " %s a negative cycle, so there are no shortest paths\ncycle      ",
		reach_verb(loaded));
	put_route(stream, loaded, cycle.vertices, cycle.length);
	put_vertex(stream, " -> ", &loaded->graph,
		   route_vertex(loaded, cycle.vertices, cycle.length, 0));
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
	put_route(stream, result->loaded, result->path, result->path_length);
	fputc('\n', stream);
}

static void put_distances(FILE *stream, const struct result *result)
{
	const struct summary *summary = &result->summary;
	struct amount_text sum, greatest;

	fprintf(stream, " %s %u %s\ndistances  sum %s, greatest %s\n", reach_verb(result->loaded),
		summary->reached, summary->reached == 1 ? "vertex, itself" : "vertices",
		amount_format(summary->sum, &sum), amount_format(summary->greatest, &greatest));
	if (result->loaded->target != NO_VERTEX)
		put_target(stream, result);
	if (result->verified)
		fputs("verified   no arc can be relaxed, and the parents form a tight tree\n",
		      stream);
}

static const char *const role_names[ROLE_COUNT] = {"from", "to", "weight"};

void report_graph(FILE *stream, const struct loaded *loaded)
{
	const struct graph *graph = &loaded->graph;

	fprintf(stream, "graph      %u vertices, %" PRIu64 " arcs, loaded in %.1f ms\n",
		graph->vertices, graph->listed_arcs, 1e3 * loaded->seconds);
	if (graph->zones)
		fprintf(stream, "zones      no path passes through the vertices 1 to %u\n",
			graph->zones);
	if (!graph->columns[ROLE_FROM])
		return;
	fputs("columns    ", stream);
	for (int role = 0; role < ROLE_COUNT && graph->columns[role]; role++) {
		fprintf(stream, "%s%s '", role ? ", " : "", role_names[role]);
		put_terminal(stream, graph->columns[role]);
		fputc('\'', stream);
	}
	fputs(graph->columns[ROLE_WEIGHT] ? "\n" : ", each weight 1\n", stream);
}

void report_text(FILE *stream, const struct result *result)
{
	const struct loaded *loaded = result->loaded;
	const struct effort *effort = &result->effort;

	report_graph(stream, loaded);
	fprintf(stream, "algorithm  %s", algorithm_names[effort->algorithm]);
	if (effort->delta)
		fprintf(stream, " with delta %.10g", effort->delta);
	fprintf(stream, ", %" PRIu64 " relaxations in %.1f ms\n", effort->relaxations,
		1e3 * effort->seconds);
	if (effort->offers_sent)
		fprintf(stream, "messages   %" PRIu64 " offers went from one owner to another\n",
			effort->offers_sent);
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

static json_t *route_json(const struct loaded *loaded, const uint32_t *vertices, uint32_t count)
{
	json_t *route = vertices ? json_array() : json_null();

	for (uint32_t i = 0; vertices && i < count; i++)
		json_array_append_new(route, vertex_json(&loaded->graph,
							 route_vertex(loaded, vertices, count, i)));
	return route;
}

static json_t *columns_json(const struct graph *graph)
{
	json_t *object = graph->columns[ROLE_FROM] ? json_object() : NULL;

	for (int role = 0; object && role < ROLE_COUNT; role++)
		json_object_set_new(object, role_names[role],
				    graph->columns[role] ? json_text(graph->columns[role])
							 : json_null());
	return object;
}

json_t *report_graph_json(const struct loaded *loaded)
{
	const struct graph *graph = &loaded->graph;

	return json_pack("{sI sI ss* so* so* so* sf sb}", "vertices", (json_int_t)graph->vertices,
			 "arcs", (json_int_t)graph->listed_arcs, "format", graph->format, "columns",
			 columns_json(graph), "zones",
			 graph->zones ? json_integer(graph->zones) : NULL, "reverse",
			 loaded->reversed ? json_true() : NULL, "load_seconds", loaded->seconds,
			 "exact", graph->kind != WEIGHTS_REAL);
}

static json_t *labels_json(const struct result *result)
{
	struct loaded labelled = *result->loaded;

	labelled.graph.names = labelled.graph.labels;
	return json_pack(
		"{so so* so*}", "source_label", vertex_json(&labelled.graph, labelled.source),
		"target_label",
		labelled.target == NO_VERTEX ? NULL : vertex_json(&labelled.graph, labelled.target),
		"path_labels",
		result->path ? route_json(&labelled, result->path, result->path_length) : NULL);
}

static json_t *result_json(const struct result *result)
{
	const struct loaded *loaded = result->loaded;
	const struct graph *graph = &loaded->graph;
	const struct effort *effort = &result->effort;
	json_t *object = report_graph_json(loaded);

	json_object_update_new(object, json_pack("{so ss sI sf}", "source",
						 vertex_json(graph, loaded->source), "algorithm",
						 algorithm_names[effort->algorithm], "relaxations",
						 (json_int_t)effort->relaxations, "solve_seconds",
						 effort->seconds));
	if (effort->delta)
		json_object_set_new(object, "delta", json_number(effort->delta));
	if (effort->offers_sent)
		json_object_set_new(object, "offers_sent",
				    json_integer((json_int_t)effort->offers_sent));
	if (graph->labels)
		json_object_update_new(object, labels_json(result));
	if (result->verified)
		json_object_set_new(object, "verified", json_true());
	if (result->cycle.vertices)
		json_object_set_new(
			object, "negative_cycle",
			route_json(loaded, result->cycle.vertices, result->cycle.length));
	if (loaded->target != NO_VERTEX) {
		json_object_set_new(object, "target", vertex_json(graph, loaded->target));
		json_object_set_new(object, "path",
				    route_json(loaded, result->path, result->path_length));
	}
	return object;
}

void report_json_begin(FILE *stream, json_t *object)
{
	fputc('{', stream);
	json_dumpf(object, stream, JSON_EMBED | JSON_REAL_PRECISION(DBL_DIG));
	json_decref(object);
}

void report_json_amount(FILE *stream, const char *key, struct amount amount)
{
	struct amount_text text;

	fprintf(stream, ", \"%s\": %s", key, amount_format(amount, &text));
}

void report_json(FILE *stream, const struct result *result, json_t *extra)
{
	json_t *object = result_json(result);

	json_object_update_new(object, extra);
	report_json_begin(stream, object);
	if (result->cycle.vertices) {
		report_json_amount(stream, "cycle_weight", result->cycle_weight);
	} else {
		fprintf(stream, ", \"reached\": %u", result->summary.reached);
		report_json_amount(stream, "distance_sum", result->summary.sum);
		report_json_amount(stream, "distance_max", result->summary.greatest);
	}
	if (result->path)
		report_json_amount(stream, "target_distance", result->target_distance);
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
