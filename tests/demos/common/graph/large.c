/* Files of many pieces and several windows, read on pools. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <workpool/workpool.h>

#include "common/alloc.h"
#include "describe.h"
#include "support/run.h"

enum {
	VERTICES = 70001
};

TestSuite(large, .timeout = 300, .init = scratch_enter, .fini = scratch_leave);

/* Each vertex has an arc to the next and one that leaps, so first mention is not id order. */
static uint32_t head_of(uint32_t tail, uint32_t which)
{
	return (which ? tail * 7919 + 3 : tail + 1) % VERTICES;
}

/* In tenths. Only late lines have a fraction or a wide value, which early ones must adapt to. */
static int64_t weight_of(uint32_t tail)
{
	return tail == VERTICES - 1 ? 30000000000 : tail > 60000 ? tail : 10 * tail;
}

static void write_graph(const char *path, enum graph_format format, const char *line_end)
{
	FILE *file = fopen(path, "w");

	if (format == GRAPH_DIMACS)
		fprintf(file, "p sp %d %d%s", VERTICES, 2 * VERTICES, line_end);
	if (format == GRAPH_METIS)
		fprintf(file, "%d %d 1%s", VERTICES, VERTICES, line_end);
	for (uint32_t tail = 0; tail < VERTICES; tail++) {
		for (uint32_t which = 0; which < 2; which++) {
			char gap = format == GRAPH_CSV ? ',' : ' ';

			if (format != GRAPH_METIS)
				fprintf(file, "%s%u%c", format == GRAPH_DIMACS ? "a " : "",
					tail + 1, gap);
			fprintf(file, "%u%c%lld.%d%s", head_of(tail, which) + 1, gap,
				(long long)weight_of(tail) / 10, (int)(weight_of(tail) % 10),
				format == GRAPH_METIS && !which ? " " : line_end);
		}
	}
	cr_assert_eq(fclose(file), 0);
}

static struct graph read_on(unsigned workers, const char *path, struct graph_options options)
{
	wpool_options pool_options = WPOOL_OPTIONS_INIT;
	struct graph graph;
	struct problem problem;

	pool_options.workers = workers;
	if (workers)
		cr_assert_eq(wpool_create(&options.pool, &pool_options), 0);
	cr_assert(graph_read(&graph, path, &options, &problem), "%s", problem.text);
	wpool_destroy(options.pool);
	return graph;
}

static uint32_t id_of(const struct graph *graph, uint32_t vertex)
{
	struct vertex_text scratch;

	return (uint32_t)strtoul(graph_vertex_name(graph, vertex, &scratch), NULL, 10) - 1;
}

static void assert_written_graph(struct graph graph)
{
	size_t wrong = 0;

	cr_assert_eq(graph.vertices, VERTICES);
	cr_assert_eq(graph.first[VERTICES], 2 * VERTICES);
	cr_assert(graph.kind == WEIGHTS_WIDE && graph.places == 1);
	for (uint32_t arc = 0; arc < 2 * VERTICES; arc++) {
		uint32_t tail = id_of(&graph, arc / 2);

		wrong += graph.first[arc / 2] != arc - arc % 2 ||
			 id_of(&graph, graph_head(&graph, arc)) != head_of(tail, arc % 2) ||
			 graph_weight(&graph, arc) != weight_of(tail);
	}
	cr_assert_eq(wrong, 0);
	graph_free(&graph);
}

Test(large, each_format_gives_the_written_graph_on_any_pool)
{
	static const struct {
		enum graph_format format;
		const char *line_end;
		unsigned workers;
	} cases[] = {
		{GRAPH_DIMACS, "\n", 2}, {GRAPH_DIMACS, "\r", 5},  {GRAPH_METIS, "\r\n", 0},
		{GRAPH_METIS, "\n", 3},  {GRAPH_EDGES, "\r\n", 2}, {GRAPH_CSV, "\n", 2},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_graph("g", cases[i].format, cases[i].line_end);
		assert_written_graph(read_on(cases[i].workers, "g",
					     (struct graph_options){.format = cases[i].format}));
	}
}

Test(large, many_names_and_sparse_ids_each_keep_one_vertex)
{
	FILE *file = fopen("g.txt", "w");
	struct vertex_text scratch;

	for (uint32_t i = 0; i < 2 * VERTICES; i++)
		fprintf(file, "n%u 9%u000000007\n", i % VERTICES, i % VERTICES);
	cr_assert_eq(fclose(file), 0);

	struct graph graph = read_on(2, "g.txt", (struct graph_options){0});
	uint32_t last = graph_find_vertex(&graph, "n70000");

	cr_assert_eq(graph.vertices, 2 * VERTICES);
	cr_assert_eq(graph.first[last + 1] - graph.first[last], 2);
	cr_assert_str_eq(graph_vertex_name(&graph, graph_head(&graph, graph.first[last]), &scratch),
			 "970000000000007");
	graph_free(&graph);
}

Test(large, a_line_is_counted_once_wherever_a_window_cuts_its_crlf)
{
	for (int shift = 0; shift < 3; shift++) {
		FILE *file = fopen("g.txt", "w");

		fprintf(file, "%*s", shift, "");
		for (int line = 1; line < 200000; line++)
			fputs("#\r\n", file);
		fputs("a b x\r\n", file);
		cr_assert_eq(fclose(file), 0);
		assert_holds((struct graph_options){0}, "g.txt", "g.txt:200000: the weight is 'x'");
	}
}

Test(large, a_fault_in_a_late_piece_has_its_line)
{
	write_graph("g.txt", GRAPH_EDGES, "\r\n");

	FILE *file = fopen("g.txt", "a");

	fputs("1 2 x\n", file);
	cr_assert_eq(fclose(file), 0);
	assert_holds((struct graph_options){0}, "g.txt", "g.txt:140003: the weight is 'x'");
}

Test(large, a_metis_line_may_be_longer_than_a_window)
{
	enum {
		LEAVES = 150000
	};
	FILE *file = fopen("g.graph", "w");

	fprintf(file, "%d %d\n", LEAVES + 1, LEAVES);
	for (int leaf = 0; leaf < LEAVES; leaf++)
		fprintf(file, "%d ", leaf + 2);
	for (int leaf = 0; leaf < LEAVES; leaf++)
		fputs("\n1", file);
	cr_assert_eq(fclose(file), 0);

	struct graph graph = read_on(0, "g.graph", (struct graph_options){0});

	cr_assert_eq(graph.first[1], LEAVES);
	cr_assert_eq(graph_head(&graph, LEAVES - 1), LEAVES);
	cr_assert_eq(graph.first[LEAVES], 2 * LEAVES - 1);
	graph_free(&graph);
}

static uint64_t row_checksum(const struct graph *graph, uint32_t row)
{
	uint64_t sum = 0;

	for (uint32_t arc = graph->first[row]; arc < graph->first[row + 1]; arc++)
		sum += (graph_head(graph, arc) + 1) * (uint64_t)(graph_weight(graph, arc) + 1);
	return sum;
}

Test(large, the_shares_of_a_graph_make_up_the_whole)
{
	write_graph("g.txt", GRAPH_EDGES, "\n");

	struct graph whole = read_on(2, "g.txt", (struct graph_options){.undirected = true});

	for (struct graph_share share = {.parts = 3, .stripe_bits = 6}; share.part < share.parts;
	     share.part++) {
		struct graph part = read_on(
			2, "g.txt", (struct graph_options){.undirected = true, .share = share});
		uint32_t rows = 0, wrong = 0;

		cr_assert(part.vertices == VERTICES && part.listed_arcs == whole.listed_arcs);
		cr_assert(part.kind == whole.kind && part.heaviest == whole.heaviest);
		for (uint32_t vertex = 0; vertex < VERTICES; vertex++)
			if (share_keeps(share, vertex))
				wrong += share_row(share, vertex) != rows++ ||
					 row_checksum(&part, rows - 1) !=
						 row_checksum(&whole, vertex);
		cr_assert_eq(wrong, 0);
		cr_assert_eq(rows, part.rows);
		graph_free(&part);
	}
	graph_free(&whole);
}
