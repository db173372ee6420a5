#include "moore/save.h"

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>
#include <zlib.h>

#include "common/graph/read.h"
#include "common/output.h"
#include "common/progress.h"
#include "moore/amount.h"

static void write_header(gzFile file, const struct graph *graph, enum graph_format format,
			 char separator)
{
	uint32_t vertices = graph->vertices, arcs = graph->first[vertices];
	bool whole = graph->kind != WEIGHTS_REAL && !graph->places;

	if (format == GRAPH_DIMACS)
		gzprintf(file, "p sp %u %u\n", vertices, arcs);
	else if (format == GRAPH_MTX)
		gzprintf(file, "%%%%MatrixMarket matrix coordinate %s general\n%u %u %u\n",
			 whole ? "integer" : "real", vertices, vertices, arcs);
	else if (format == GRAPH_CSV)
		gzprintf(file, "from%cto%cweight\n", separator, separator);
}

static void write_arcs(gzFile file, const struct graph *graph, const char *prefix, char separator)
{
	struct vertex_text name;
	struct amount_text weight;
	char line[2 * sizeof name + sizeof weight + 8];

	for (uint32_t tail = 0; tail < graph->vertices; tail++) {
		char *rest = stpcpy(stpcpy(line, prefix), graph_vertex_name(graph, tail, &name));

		*rest++ = separator;
		for (uint32_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++) {
			char *at = stpcpy(rest,
					  graph_vertex_name(graph, graph_head(graph, arc), &name));

			*at++ = separator;
			at = stpcpy(at, amount_format(amount_of_arc(graph, arc), &weight));
			*at++ = '\n';
			if (!gzwrite(file, line, (unsigned)(at - line)))
				return;
		}
		if (tail % 1024 == 1023)
			progress_advance(1024);
	}
}

void graph_save(const struct graph *graph, const char *path)
{
	enum graph_format format = graph_format_of_path(path);
	char separator = (char)(format != GRAPH_CSV ? ' ' : strcasestr(path, ".tsv") ? '\t' : ',');

	if (graph->names)
		fail_at(path, 0,
			"--save would lose the vertices' names; it expects a generated "
			"graph, or one whose format declares the ids 1..n");
	if (graph->zones)
		fail_at(path, 0, "--save would lose the zones, through which no path may pass");
	if (format == GRAPH_METIS)
		fail_at(path, 0,
			"--save does not write metis; expected .gr, .mtx, .wel, .csv or .tsv");
	format = format == GRAPH_DETECT ? GRAPH_DIMACS : format;

	FILE *stream = output_open(path);
	gzFile file = gzdopen(dup(fileno(stream)),
			      fnmatch("*.gz", path, FNM_CASEFOLD) == 0 ? "wb1" : "wbT");
	int status;

	if (!file)
		fail_at(path, 0, "cannot write: %s", strerror(errno));
	gzbuffer(file, 128 << 10);
	progress_begin("saving", graph->vertices);
	write_header(file, graph, format, separator);
	write_arcs(file, graph, format == GRAPH_DIMACS ? "a " : "", separator);
	gzerror(file, &status);
	if (status != Z_OK || gzclose(file) != Z_OK)
		fail_at(path, 0, "cannot write: %s", strerror(errno));
	progress_end();
	output_close(stream);
}
