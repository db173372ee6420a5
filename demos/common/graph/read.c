#include "common/graph/read.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "common/graph/names.h"
#include "common/graph/reader.h"

enum {
	WINDOW_BYTES_A_THREAD = 512 << 10,
	MAX_WINDOW_THREADS = 8,
	MAX_LINE_BYTES = 16 << 20,
	MAX_METIS_LINE_BYTES = 1 << 30 /* it holds all the arcs of a vertex */
};

const char *const graph_format_names[] = {
	[GRAPH_DETECT] = "auto",
	[GRAPH_DIMACS] = "dimacs",
	[GRAPH_MTX] = "mtx",
	[GRAPH_METIS] = "metis",
	[GRAPH_EDGES] = "edges",
	[GRAPH_CSV] = "csv",
	NULL,
};

/* What reads as a graph, but is more often an accident of how the file was saved. */
static void remark_on_oddities(struct reader *reader)
{
	uint32_t twin = reader->names ? names_find_decimal_twin(reader->names) : NO_VERTEX;
	struct vertex_text scratch;

	if (reader->unweighted && reader->unweighted < reader->listed)
		reader_remark(reader,
			      "arcs without a weight count as 1; the first of %" PRIu64
			      " is on line %zu",
			      reader->unweighted, reader->first_unweighted_line);
	if (twin != NO_VERTEX) {
		const char *name = names_text(reader->names, twin, &scratch);

		reader_remark(reader, "'%s' and '%.*s' are two vertices, as names are text", name,
			      (int)strcspn(name, "."), name);
	}
}

static size_t window_bytes(const struct graph_options *options)
{
	size_t threads = bulk_width(options->pool);

	if (options->window_bytes)
		return options->window_bytes;
	return (threads < MAX_WINDOW_THREADS ? threads : MAX_WINDOW_THREADS) *
	       WINDOW_BYTES_A_THREAD;
}

static bool read_format(struct reader *reader, enum graph_format format)
{
	static bool (*const readers[])(struct reader *) = {
		[GRAPH_DIMACS] = read_dimacs, [GRAPH_MTX] = read_mtx, [GRAPH_METIS] = read_metis,
		[GRAPH_EDGES] = read_edges,   [GRAPH_CSV] = read_csv,
	};

	reader->input.window_bytes = window_bytes(reader->options);
	reader->input.max_line_bytes =
		format == GRAPH_METIS ? MAX_METIS_LINE_BYTES : MAX_LINE_BYTES;
	reader_refill(reader);
	if (format == GRAPH_DETECT)
		format = format_of_text(reader->unread);
	if (reader->columns.given && format != GRAPH_EDGES && format != GRAPH_CSV)
		return reader_fail(reader, "the format is %s; --columns expects edges or csv",
				   graph_format_names[format]);
	if (!readers[format](reader))
		return false;
	remark_on_oddities(reader);
	if (reader->names) {
		reader->vertices = names_count(reader->names);
		names_seal(reader->names);
	}
	return reader->vertices ||
	       reader_fail(reader, "the file holds no graph; expected at least one arc");
}

/* A format's reader takes a fault of the input for its end, so the fault is the true cause. */
static bool check_input(struct reader *reader, bool sound)
{
	struct input *input = &reader->input;
	bool cut_short = reader->at_end && input->fault[0];

	if (!sound || cut_short)
		input_look_for_damage(input);
	if (!cut_short && !input->damaged)
		return sound;
	reader->line += cut_short;
	return reader_fail(reader, "%s", input->fault);
}

static bool read_arcs(struct reader *reader, const char *path)
{
	enum graph_format format = reader->options->format;

	if (!column_choice_parse(&reader->columns, reader->options->columns, reader->problem) ||
	    !input_open(&reader->input, path, reader->problem))
		return false;

	bool sound =
		read_format(reader, format == GRAPH_DETECT ? graph_format_of_path(path) : format);

	sound = check_input(reader, sound);
	input_close(&reader->input);
	return sound;
}

bool graph_read(struct graph *graph, const char *path, const struct graph_options *options,
		struct problem *problem)
{
	struct reader reader = {.options = options, .problem = problem};

	*graph = (struct graph){0};
	arc_list_init(&reader.arcs, options->share, options->undirected);

	bool sound = read_arcs(&reader, path);

	if (sound) {
		graph_build(graph, &reader.arcs, reader.vertices, options->pool);
		if (reader.symmetric)
			graph->listed_arcs += reader.listed - arc_list_totals(&reader.arcs).loops;
		graph->names = reader.names;
		graph->remark = reader.remark;
	} else {
		names_free(reader.names);
		free(reader.remark);
	}
	arc_list_free(&reader.arcs);
	column_choice_free(&reader.columns);
	return sound;
}
