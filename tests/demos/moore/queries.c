/* Many queries, against one search from each source, and as a user asks for them. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"
#include "fixtures.h"
#include "moore/paths.h"
#include "moore/queries/answer.h"
#include "support/run.h"

enum {
	VERTICES = 120,
	ARCS = 300,
	ASKED = 9
};

static void set_up(void)
{
	scratch_enter();
	write_file("g.csv", "from,to,km\nOld Town,7,1.5\n7,\"Zoo, north\",2\nPort,Old Town,5\n");
}

TestSuite(queries, .timeout = 300, .init = set_up, .fini = scratch_leave);

/* Each seed has its own mix of zones, of weights' size and spread, and of negative arcs. */
static struct graph make_graph(uint64_t seed)
{
	static const int64_t heaviest[] = {3, 100000, 60000000, 2000000000, 1000000000000000};
	uint64_t random = random_stream(2, seed),
		 most = (uint64_t)heaviest[seed % COUNT_OF(heaviest)];
	struct listed_arc arcs[ARCS] = {0};

	for (struct listed_arc *arc = arcs; arc < arcs + ARCS; arc++) {
		arc->tail = random_below(&random, VERTICES);
		arc->head = random_below(&random, VERTICES);
		arc->digits = (int64_t)(random_below(&random, most) >>
					(seed % 2 ? random_below(&random, 30) : 0));
		if (seed % 3 == 0)
			arc->digits += (int64_t)(random_stream(seed, arc->tail) % most) -
				       (int64_t)(random_stream(seed, arc->head) % most);
	}

	struct graph graph = graph_of_arcs(VERTICES, arcs, ARCS);

	graph.zones = seed % 7 < 2 ? VERTICES / 4 : 0;
	return graph;
}

static void put_expected_rows(FILE *stream, uint64_t seed, uint32_t source, const uint32_t *targets,
			      size_t count)
{
	struct graph graph = make_graph(seed);
	struct amount_text text;

	graph_close_zones(&graph, source);

	struct solution solution =
		solve_verified(&graph, (struct solve_options){ALGORITHM_TARJAN, .source = source});

	for (size_t i = 0; i < count; i++)
		fprintf(stream, "%u,%u,%s\n", source + 1, targets[i] + 1,
			is_reached(&solution.distances, targets[i])
				? amount_format(distance_to(&graph, &solution, targets[i]), &text)
				: "");
	solution_free(&solution);
	graph_free(&graph);
}

static void check_queries(wpool *pool, uint64_t seed, bool are_pairs)
{
	uint64_t random = seed;
	uint32_t sources[ASKED], targets[ASKED];
	struct queries queries = {{sources, ASKED}, {targets, ASKED}, are_pairs};
	struct graph graph = make_graph(seed);
	struct answerer answerer = {.graph = &graph,
				    .queries = &queries,
				    .pool = pool,
				    .delta = seed % 4   ? 0
					     : seed % 8 ? 1
							: 1e30};
	FILE *expected = fopen("expected", "w"), *found = fopen("found", "w");
	struct problem problem;

	for (size_t i = 0; i < ASKED; i++) {
		sources[i] = i % 4 == 3 ? sources[0] : (uint32_t)random_below(&random, VERTICES);
		targets[i] = i == 1 ? sources[i] : (uint32_t)random_below(&random, VERTICES);
	}
	fputs("source,target,distance\n", expected);
	for (size_t i = 0; i < ASKED; i++)
		put_expected_rows(expected, seed, sources[i], targets + (are_pairs ? i : 0),
				  are_pairs ? 1 : ASKED);
	cr_assert(answerer_prepare(&answerer, &problem) && answerer.cycle_source == NO_VERTEX);
	answerer_run(&answerer, found);
	fclose(expected);
	fclose(found);
	cr_assert_str_eq(read_file("found"), read_file("expected"), "seed %zu", (size_t)seed);
	answerer_free(&answerer);
	graph_free(&graph);
}

Test(queries, each_row_is_what_one_search_gives)
{
	for (int kind = 0; kind < POOL_KINDS; kind++) {
		wpool *pool = make_pool(kind, 1 + (unsigned)kind % 3);

		for (uint64_t seed = (uint64_t)kind * 35; seed < (uint64_t)(kind + 1) * 35;
		     seed++) {
			check_queries(pool, seed, true);
			check_queries(pool, seed, false);
		}
		wpool_destroy(pool);
	}
}

Test(queries, rows_keep_their_order_over_many_rounds)
{
	FILE *sources = fopen("sources", "w"), *expected = fopen("expected", "w");

	fputs("source,target,distance\n", expected);
	for (long source = 1500; source > 0; source--) {
		fprintf(sources, "%ld\n", source);
		fprintf(expected, "%ld,1,%ld\n", source, (source - 1) * 3000001);
	}
	fclose(sources);
	fclose(expected);
	cr_assert_str_eq(RUN(PROGRAM, "--generate=path:1500", "--weights=3000001..3000001",
			     "--workers=2", "--sources=sources", "--target=1")
				 .out,
			 read_file("expected"));
}

Test(queries, a_search_stops_at_its_last_target)
{
	write_file("pairs", "1 2\n1 102\n");

	json_t *result =
		run_json(RUN(PROGRAM, "--generate=grid:100x100", "--pairs=pairs", "--json"), 0);

	cr_assert_eq(number_at(result, "searches"), 1);
	cr_assert_eq(number_at(result, "reached"), 2);
	cr_assert_lt(number_at(result, "relaxations"), 400);
	result = run_json(RUN(PROGRAM, "--generate=grid:100x100", "--potential=100000",
			      "--pairs=pairs", "--json"),
			  0);
	cr_assert_eq(number_at(result, "reached"), 2);
}

Test(queries, lists_are_read_as_people_save_them)
{
	static const char *const lists[] = {
		"Old Town\n7\n",
		"\xef\xbb\xbfOrigin\r\n\"Old Town\"\r\n\r\n# more\r\n7",
		"My stops\nzone_id;x\nOld Town;1,5\n7;2\n",
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		write_file("list", lists[i]);
		cr_assert_str_eq(RUN(PROGRAM, "g.csv", "--sources=list", "--target=Zoo, north").out,
				 "source,target,distance\nOld Town,\"Zoo, north\",3.5\n7,\"Zoo, "
				 "north\",2\n");
	}
	write_file("list", "trips,destination,origin\n4,7,Port\n2,Port,7\n");
	cr_assert_str_eq(RUN(PROGRAM, "g.csv", "--pairs=list").out,
			 "source,target,distance\nPort,7,6.5\n7,Port,\n");
	write_file("list", "7 Port 40\n");
	assert_contains(RUN(PROGRAM, "g.csv", "--pairs=list").out, "\n7,Port,");
	write_file("list", "dest_taz,orig_taz,trips\nPort,7.0,40\n");
	assert_contains(RUN(PROGRAM, "g.csv", "--pairs=list").out, "\n7,Port,");
	write_file("list", "Port\n");
	cr_assert_str_eq(RUN(PROGRAM, "g.csv", "--source=7", "--targets=list", "--reverse").out,
			 "source,target,distance\n7,Port,6.5\n");
}

Test(queries, a_bad_list_is_refused_with_its_line)
{
	write_file("list", "Old Twon\n7\n");
	assert_refused(RUN(PROGRAM, "g.csv", "--sources=list"),
		       "list:1: 'Old Twon' is not in the graph");
	write_file("list", "7,Port\n7\n");
	assert_refused(RUN(PROGRAM, "g.csv", "--pairs=list"), "list:2: the row has 1 cells");
	assert_refused(RUN(PROGRAM, "g.csv", "--pairs=list", "--output=list"), "list");
	write_file("list", "source\n");
	assert_refused(RUN(PROGRAM, "g.csv", "--sources=list"), "lists no vertex");
	assert_refused(RUN(PROGRAM, "g.csv", "--sources=list", "--verify"), "for one search");
}

Test(queries, a_negative_cycle_counts_only_if_a_source_reaches_it)
{
	write_file("g.txt", "a b -1\nc d 1\nd e -2\ne d 1\n");
	write_file("list", "a\n");
	cr_assert_eq(RUN(PROGRAM, "g.txt", "--sources=list").status, 0);
	write_file("list", "a\nc\n");

	struct run run = RUN(PROGRAM, "g.txt", "--sources=list", "--output=out.csv");

	cr_assert_eq(run.status, 1);
	assert_contains(run.out, "c reaches a negative cycle");
	cr_assert_not(file_exists("out.csv"));
}

Test(queries, sums_past_63_bits_become_doubles_before_any_row_is_written)
{
	write_file("g.txt", "a b 9000000000000000000\nb c 9000000000000000000\n");
	write_file("list", "b\na\n");
	cr_assert_str_eq(RUN(PROGRAM, "g.txt", "--sources=list", "--target=c").out,
			 "source,target,distance\nb,c,9e+18\na,c,1.8e+19\n");
}
