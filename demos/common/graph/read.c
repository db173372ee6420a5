#include "common/graph/read.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "common/graph/columns.h"
#include "common/graph/names.h"

enum {
	WINDOW_BYTES_A_THREAD = 512 << 10,
	MAX_WINDOW_THREADS = 8,
	MAX_LINE_BYTES = 16 << 20,
	MAX_LONG_LINE_BYTES = 1 << 30 /* all the arcs of a vertex in METIS, or a whole XML file */
};

const char *const graph_format_names[] = {
	[GRAPH_DETECT] = "auto",   [GRAPH_DIMACS] = "dimacs",     [GRAPH_MTX] = "mtx",
	[GRAPH_METIS] = "metis",   [GRAPH_EDGES] = "edges",       [GRAPH_CSV] = "csv",
	[GRAPH_TNTP] = "tntp",     [GRAPH_PAJEK] = "pajek",       [GRAPH_GRAPHML] = "graphml",
	[GRAPH_MATRIX] = "matrix", [GRAPH_NETWORKX] = "networkx", NULL,
};

/* The other formats declare their vertices. */
static bool lists_arcs_by_name(enum graph_format format)
{
	return format == GRAPH_EDGES || format == GRAPH_CSV || format == GRAPH_NETWORKX;
}

static void remark_on_names(struct reader *reader)
{
	struct vertex_text scratch[2];
	uint32_t twins[2];

	if (names_find_twins(reader->names, twins))
		reader_remark(reader, "'%.60s' and '%.60s' are two vertices, as names are text",
			      names_text(reader->names, twins[0], &scratch[0]),
			      names_text(reader->names, twins[1], &scratch[1]));
	comments_remark(reader);
}

/* What reads as a graph, but is more often an accident of how the file was saved. */
static void remark_on_oddities(struct reader *reader)
{
	if (reader->unweighted.count == reader->listed && !reader->columns.given) {
		free(reader->used_columns[ROLE_WEIGHT]);
		reader->used_columns[ROLE_WEIGHT] = NULL;
	} else if (reader->unweighted.count && (reader->unweighted.count < reader->listed ||
						reader->used_columns[ROLE_WEIGHT])) {
		reader_remark(reader,
			      "arcs without a weight count as 1; the first of %" PRIu64
			      " is on line %zu",
			      reader->unweighted.count, reader->unweighted.first_line);
	}
	if (reader->ragged.count)
		reader_remark(reader,
			      "some rows have more or fewer fields than the header or the first "
			      "rows, so check the --columns; the first of %" PRIu64
			      " is on line %zu",
			      reader->ragged.count, reader->ragged.first_line);
	if (lists_arcs_by_name(reader->format))
		remark_on_names(reader);
}

static size_t window_bytes(const struct graph_options *options)
{
	size_t threads = bulk_width(options->pool);

	if (options->window_bytes)
		return options->window_bytes;
	return (threads < MAX_WINDOW_THREADS ? threads : MAX_WINDOW_THREADS) *
	       WINDOW_BYTES_A_THREAD;
}

/* Edge lists and tables turn out to be matrices, or networkx's, only as they are read. */
static enum graph_format choose_reader(struct reader *reader, const char *path)
{
	enum graph_format asked = reader->options->format;
	enum graph_format format = asked ? asked : graph_format_of_path(path);

	if (!format && starts_as_xml(&reader->input.stream))
		format = GRAPH_GRAPHML;
	reader->input.window_bytes = window_bytes(reader->options);
	reader->input.max_line_bytes = format == GRAPH_METIS || format == GRAPH_GRAPHML
					       ? MAX_LONG_LINE_BYTES
					       : MAX_LINE_BYTES;
	reader_refill(reader);
	if (format != GRAPH_MATRIX)
		return format ? format : format_of_text(reader->unread);

	struct span line;
	size_t offset = 0;

	for (int i = 0; i < LINES_TO_JUDGE && reader_look_ahead(reader, &offset, &line);)
		i++;
	return format_of_text((struct span){reader->unread.begin, reader->unread.begin + offset}) ==
			       GRAPH_CSV
		       ? GRAPH_CSV
		       : GRAPH_EDGES;
}

static bool run_reader(struct reader *reader, enum graph_format format)
{
	switch (format) {
	case GRAPH_DIMACS:
		return read_dimacs(reader);
	case GRAPH_MTX:
		return read_mtx(reader);
	case GRAPH_METIS:
		return read_metis(reader);
	case GRAPH_CSV:
		return read_csv(reader);
	case GRAPH_TNTP:
		return read_tntp(reader);
	case GRAPH_PAJEK:
		return read_pajek(reader);
	case GRAPH_GRAPHML:
		return read_graphml(reader);
	default:
		return read_edges(reader);
	}
}

static bool read_format(struct reader *reader, const char *path)
{
	enum graph_format asked = reader->options->format;
	const char *foreign = foreign_format(&reader->input.stream, asked);

	if (foreign)
		return reader_fail(reader, "this is %s", foreign);

	enum graph_format chosen = choose_reader(reader, path);

	reader->format = asked ? asked : chosen;
	if (reader->columns.given && !lists_arcs_by_name(reader->format) &&
	    reader->format != GRAPH_TNTP && reader->format != GRAPH_GRAPHML)
		return reader_fail(reader, "the format is %s, which has no --columns to choose",
				   graph_format_names[reader->format]);
	if (!run_reader(reader, chosen))
		return false;
	reader_store_batch(reader);
	remark_on_oddities(reader);
	if (reader->names)
		reader->vertices = names_count(reader->names);
	return reader->vertices ||
	       reader_fail(reader, "the file holds no graph; expected at least one arc");
}

/* A format's reader takes a fault of the input for its end, so the fault is the true cause. */
static bool check_input(struct reader *reader, bool sound)
{
	struct input *input = &reader->input;
	bool cut_short = reader->at_end && input->fault[0];

	if (!sound || cut_short)
		stream_look_for_damage(&input->stream);
	if (!cut_short && !input->stream.damaged)
		return sound;
	reader->line += cut_short;
	return reader_fail(reader, "%s",
			   input->stream.damaged ? input->stream.fault : input->fault);
}

static bool read_arcs(struct reader *reader, const char *path)
{
	if (!column_choice_parse(&reader->columns, reader->options->columns, reader->problem) ||
	    !input_open(&reader->input, path, reader->problem))
		return false;

	bool sound = check_input(reader, read_format(reader, path));

	input_close(&reader->input);
	return sound;
}

bool graph_read(struct graph *graph, const char *path, const struct graph_options *options,
		struct problem *problem)
{
	struct reader reader = {.options = options, .problem = problem};

	*graph = (struct graph){0};
	arc_list_init(&reader.arcs, options->share, options->undirected);
	reader.arcs.reversed = options->reversed;

	bool sound = read_arcs(&reader, path);

	if (sound) {
		graph_build(graph, &reader.arcs, reader.vertices, options->pool);
		if (reader.symmetric)
			graph->listed_arcs += reader.listed - arc_list_totals(&reader.arcs).loops;
		graph->zones = reader.zones;
		graph->format = graph_format_names[reader.format];
	}
	graph->names = reader.names;
	graph->remark = reader.remark;
	memcpy(graph->columns, reader.used_columns, sizeof graph->columns);
	if (!sound)
		graph_free(graph);
	free(reader.batch);
	comments_free(&reader.comments);
	arc_list_free(&reader.arcs);
	column_choice_free(&reader.columns);
	return sound;
}
