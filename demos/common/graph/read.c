#include "common/graph/read.h"

#include <stdlib.h>

#include "common/graph/names.h"
#include "common/graph/reader.h"

enum {
	MAX_METIS_LINE_BYTES = 1 << 30 /* all the arcs of a vertex */
};

const char *const graph_format_names[] = {
	[GRAPH_DETECT] = "auto",   [GRAPH_DIMACS] = "dimacs",     [GRAPH_MTX] = "mtx",
	[GRAPH_METIS] = "metis",   [GRAPH_EDGES] = "edges",       [GRAPH_CSV] = "csv",
	[GRAPH_TNTP] = "tntp",     [GRAPH_PAJEK] = "pajek",       [GRAPH_GRAPHML] = "graphml",
	[GRAPH_MATRIX] = "matrix", [GRAPH_NETWORKX] = "networkx", NULL,
};

/* The flag that the format has no use for, or NULL. */
static const char *unused_flag(const struct links_options *options, enum graph_format format)
{
	bool has_fields = format == GRAPH_TNTP || format == GRAPH_GRAPHML;

	if (options->where[0])
		return "--where";
	if (options->columns && !has_fields)
		return "--columns";
	return options->no_link_count && !has_fields && format != GRAPH_PAJEK ? "--no-link" : NULL;
}

static bool read_format(struct reader *reader)
{
	static bool (*const readers[GRAPH_NETWORKX + 1])(struct reader *) = {
		[GRAPH_DIMACS] = read_dimacs, [GRAPH_MTX] = read_mtx,
		[GRAPH_METIS] = read_metis,   [GRAPH_TNTP] = read_tntp,
		[GRAPH_PAJEK] = read_pajek,   [GRAPH_GRAPHML] = read_graphml,
	};

	if (!reader->options->format && !detect_format(reader))
		return false;

	enum graph_format format = reader->format;
	const char *unused = readers[format] ? unused_flag(&reader->options->links, format) : NULL;

	if (unused)
		return reader_fail(reader, "the format is %s, which has no use for %s",
				   graph_format_names[format], unused);
	if (format == GRAPH_METIS)
		reader->file.options.max_line_bytes = MAX_METIS_LINE_BYTES;
	reader->file.options.cuts_long_lines = format == GRAPH_GRAPHML;
	if (!(readers[format] ? readers[format] : read_table)(reader) ||
	    !reader_store_batch(reader) || !reader_check_weights(reader))
		return false;
	if (reader->names)
		reader->vertices = names_count(reader->names);
	return reader->vertices ||
	       reader_fail(reader, "the file holds no graph; expected at least one arc");
}

bool graph_read(struct graph *graph, const char *path, const struct graph_options *options,
		struct problem *problem)
{
	struct reader reader = {.options = options, .problem = problem};
	struct textfile_options how = {.unpack = true,
				       .cr_ends_lines = true,
				       .shows_progress = true,
				       .block_bytes = options->block_bytes};

	*graph = (struct graph){0};
	if (!textfile_open(&reader.file, path, how, problem))
		return false;
	reader.format = options->format ? options->format : graph_format_of_path(path);
	reader.batch = &reader.own_batch;
	reader.choice = (struct column_choice){options->links.columns, .file = reader.file.name,
					       .problem = problem};
	arc_list_init(&reader.arcs, options->share, options->undirected);
	reader.arcs.reversed = options->reversed;

	bool sound = textfile_check(&reader.file, read_format(&reader), problem);

	textfile_close(&reader.file);
	if (sound) {
		graph_build(graph, &reader.arcs, reader.vertices, options->pool);
		if (reader.symmetric)
			graph->listed_arcs += reader.listed - arc_list_totals(&reader.arcs).loops;
		graph->labels = reader.format == GRAPH_GRAPHML ? reader_take_labels(&reader) : NULL;
		graph->zones = reader.zones;
		graph->format = graph_format_names[reader.format];
	}
	graph->names = reader.names;
	graph->remark = reader.choice.remark;
	memcpy(graph->columns, reader.choice.labels, sizeof graph->columns);
	if (!reader.has_weights) {
		free(graph->columns[ROLE_WEIGHT]);
		graph->columns[ROLE_WEIGHT] = NULL;
	}
	if (!sound)
		graph_free(graph);
	while (reader.label_capacity)
		free(reader.labels[--reader.label_capacity]);
	free(reader.labels);
	free(reader.own_batch.arcs);
	arc_list_free(&reader.arcs);
	return sound;
}
