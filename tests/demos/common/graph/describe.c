#include "describe.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

#include "common/decimal.h"
#include "support/run.h"

static void describe(FILE *stream, const struct graph *graph)
{
	struct vertex_text names[2];

	fprintf(stream, "%u:", graph->vertices);
	for (uint32_t tail = 0; tail < graph->vertices; tail++) {
		for (uint32_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++) {
			fprintf(stream, "%s %s>%s ", arc ? "," : "",
				graph_vertex_name(graph, tail, &names[0]),
				graph_vertex_name(graph, graph_head(graph, arc), &names[1]));
			if (graph->kind == WEIGHTS_REAL)
				fprintf(stream, "~%g", graph->wide[arc].real);
			else
				fputs(decimal_format(graph_weight(graph, arc), graph->places).text,
				      stream);
		}
	}
}

void assert_holds(struct graph_options options, const char *path, const char *expected)
{
	struct graph graph;
	struct problem problem;
	char found[1024] = "";

	if (!graph_read(&graph, path, &options, &problem)) {
		cr_assert(strstr(problem.text, expected) == problem.text, "got \"%s\", not \"%s\"",
			  problem.text, expected);
		return;
	}

	FILE *stream = fmemopen(found, sizeof found - 1, "w");

	describe(stream, &graph);
	fclose(stream);
	graph_free(&graph);
	cr_assert_str_eq(found, expected, "%s holds \"%s\", not \"%s\"", path, found, expected);
}

void assert_reads_with(struct graph_options options, const char *path, const char *text,
		       const char *expected)
{
	write_file(path, text);
	assert_holds(options, path, expected);
}

void assert_reads(const char *path, const char *text, const char *expected)
{
	assert_reads_with((struct graph_options){0}, path, text, expected);
}

void assert_remark(const char *path, const char *text, const char *words)
{
	struct graph graph;
	struct problem problem;

	write_file(path, text);
	cr_assert(graph_read(&graph, path, &(struct graph_options){0}, &problem), "%s",
		  problem.text);
	cr_assert_eq(!graph.remark, !words, "%s", text);
	if (words)
		assert_contains(graph.remark, words);
	graph_free(&graph);
}

void write_gzip(const char *path, const char *text)
{
	gzFile file = gzopen(path, "wb1");

	cr_assert_not_null(file);
	cr_assert_eq(gzputs(file, text), (int)strlen(text));
	cr_assert_eq(gzclose(file), Z_OK);
}
