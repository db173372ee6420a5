#include "moore/steps.h"

#include <stdlib.h>

#include "common/json.h"
#include "common/text.h"
#include "moore/paths.h"

struct state {
	const struct graph *graph;
	struct distances distances;
	uint32_t queue[STEPS_MAX_VERTICES], length;
	bool queued[STEPS_MAX_VERTICES];
	uint32_t hops[STEPS_MAX_VERTICES]; /* of the path that gave each its distance */
};

static json_t *describe(const struct state *state, uint32_t scanned)
{
	const struct graph *graph = state->graph;
	enum sums sums = state->distances.sums;
	json_t *distances = json_object(), *queue = json_array();
	struct vertex_text name;
	struct amount_text number;

	for (uint32_t vertex = 0; vertex < graph->vertices; vertex++) {
		int64_t key = key_at(sums, &state->distances, vertex);

		json_object_set_new(distances, graph_vertex_name(graph, vertex, &name),
				    key == unreached(sums)
					    ? json_null()
					    : json_string(amount_format(
						      distance_of_key(graph, sums, key), &number)));
	}
	for (uint32_t i = 0; i < state->length; i++)
		json_array_append_new(queue,
				      json_text(graph_vertex_name(graph, state->queue[i], &name)));
	return json_pack("{ss? so so}", "vertex",
			 scanned == NO_VERTEX ? NULL : graph_vertex_name(graph, scanned, &name),
			 "distances", distances, "queue", queue);
}

/* Returns false if a path has come to hold a vertex twice, which only a negative cycle causes. */
static bool scan(struct state *state, uint32_t tail)
{
	const struct distances *distances = &state->distances;
	enum sums sums = distances->sums;
	int64_t key = key_at(sums, distances, tail);
	uint32_t hops = state->hops[tail] + 1;
	bool sound = true;

	for (uint32_t arc = distances->first[tail]; arc < distances->first[tail + 1]; arc++) {
		uint32_t head = head_of(sums, distances, arc);

		if (!lower_key(sums, distances, head, extend(sums, distances, key, arc)))
			continue;
		state->hops[head] = hops;
		sound = hops < state->graph->vertices;
		if (!state->queued[head])
			state->queue[state->length++] = head;
		state->queued[head] = true;
	}
	return sound;
}

json_t *steps_take(const struct graph *graph, const struct solution *solution)
{
	/* In this order, sums on the way may be greater than any that the solution met. */
	enum sums sums = solution->distances.sums == SUMS_32 ? SUMS_64 : solution->distances.sums;
	struct state state = {.graph = graph,
			      .distances = distances_create(graph, sums),
			      .queue = {solution->source},
			      .length = 1};
	json_t *steps = json_array();

	set_key(sums, &state.distances, solution->source, origin(sums));
	json_array_append_new(steps, describe(&state, NO_VERTEX));
	for (bool sound = true; sound && state.length;) {
		uint32_t vertex = state.queue[0];

		memmove(state.queue, state.queue + 1, --state.length * sizeof vertex);
		state.queued[vertex] = false;
		sound = scan(&state, vertex);
		json_array_append_new(steps, describe(&state, vertex));
	}
	free(state.distances.keys);
	return steps;
}

static const char *text_or(const json_t *value, const char *fallback)
{
	return json_is_string(value) ? json_string_value(value) : fallback;
}

static void widen(size_t *width, const char *text)
{
	*width = terminal_width(text) > *width ? terminal_width(text) : *width;
}

/* Widen each vertex's column for one step's distances or, with a stream, print them or the names.
 */
static void visit_columns(FILE *stream, json_t *step, bool names, size_t *widths)
{
	const char *name;
	json_t *distance;

	json_object_foreach(json_object_get(step, "distances"), name, distance)
	{
		const char *text = names ? name : text_or(distance, "-");

		widen(widths, text);
		if (stream) {
			fprintf(stream, "%*s", (int)(2 + *widths - terminal_width(text)), "");
			put_terminal(stream, text);
		}
		widths++;
	}
}

void steps_print(FILE *stream, json_t *steps)
{
	size_t widths[STEPS_MAX_VERTICES] = {0}, vertex_width = strlen("vertex");

	for (size_t i = 0; i < json_array_size(steps); i++) {
		visit_columns(NULL, json_array_get(steps, i), false, widths);
		widen(&vertex_width,
		      text_or(json_object_get(json_array_get(steps, i), "vertex"), ""));
	}
	fprintf(stream, "step  %-*s", (int)vertex_width, "vertex");
	visit_columns(stream, json_array_get(steps, 0), true, widths);
	fputs("  queue\n", stream);
	for (size_t i = 0; i < json_array_size(steps); i++) {
		json_t *step = json_array_get(steps, i), *queue = json_object_get(step, "queue");

		fprintf(stream, "%4zu  ", i);
		put_terminal_padded(stream, text_or(json_object_get(step, "vertex"), ""),
				    vertex_width);
		visit_columns(stream, step, false, widths);
		for (size_t place = 0; place < json_array_size(queue); place++) {
			fputs(place ? " " : "  ", stream);
			put_terminal(stream, json_string_value(json_array_get(queue, place)));
		}
		fputc('\n', stream);
	}
	fputc('\n', stream);
}
