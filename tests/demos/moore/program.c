/* wpool-moore as a user runs it. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "support/run.h"

#define ROADS "From;To;Distance\nKöln;Liège;125,5\nLiège;Gent;155\nKöln;Gent;290\nOslo;Köln;1\n"

static void set_up(void)
{
	scratch_enter();
	write_file("roads.csv", ROADS);
	write_file("cycle.txt", "a b 1\nb c -2\nc b 1.5\n");
}

TestSuite(program, .timeout = 300, .init = set_up, .fini = scratch_leave);

Test(program, json_has_the_promised_keys)
{
	struct run run =
		RUN(PROGRAM, "roads.csv", "--target", "Gent", "--verify", "--stats", "--json");
	json_t *result = run_json(run, 0);

	cr_assert_eq(number_at(result, "vertices"), 4);
	cr_assert_eq(number_at(result, "arcs"), 4);
	cr_assert_str_eq(string_at(result, "source"), "Köln");
	cr_assert_eq(number_at(result, "reached"), 3);
	cr_assert_eq(number_at(result, "distance_sum"), 406);
	cr_assert_eq(number_at(result, "distance_max"), 280.5);
	cr_assert_eq(number_at(result, "target_distance"), 280.5);
	cr_assert_eq(number_at(result, "relaxations"), 3);
	cr_assert(number_at(result, "load_seconds") > 0 && number_at(result, "solve_seconds") > 0);
	cr_assert_str_eq(string_at(result, "algorithm"), "dijkstra");
	cr_assert_not_null(json_object_get(result, "stats"));
	assert_contains(run.out, "\"path\": [\"Köln\", \"Liège\", \"Gent\"]");
	assert_contains(run.out, "\"verified\": true");
	cr_assert_str_empty(run.err);
}

Test(program, a_target_out_of_reach_has_no_path)
{
	json_t *result = run_json(RUN(PROGRAM, "roads.csv", "--target", "Oslo", "--json"), 0);

	cr_assert(json_is_null(json_object_get(result, "path")));
	assert_contains(RUN(PROGRAM, "roads.csv", "--target", "Oslo").out,
			"Oslo cannot be reached");
	assert_contains(
		RUN(PROGRAM, "roads.csv", "--source", "Gent", "--target", "Oslo", "--undirected")
			.out,
		"Gent -> Liège -> Köln -> Oslo\n");
}

Test(program, the_report_says_which_columns_were_used)
{
	assert_contains(RUN(PROGRAM, "roads.csv").out,
			"columns    from 'From', to 'To', weight 'Distance'\n");
	assert_contains(RUN(PROGRAM, "cycle.txt", "--columns=2,1", "--json").out,
			"\"columns\": {\"from\": \"2\", \"to\": \"1\", \"weight\": null}");
}

Test(program, a_repeated_source_gets_a_remark)
{
	assert_contains(RUN(PROGRAM, "roads.csv", "--source=Oslo", "--source=Gent").err,
			"--source is repeated, and only the last counts, 'Gent'");
}

Test(program, reverse_gives_paths_to_the_source)
{
	struct run run = RUN(PROGRAM, "roads.csv", "--reverse", "--source=Gent", "--target=Oslo");

	assert_contains(run.out, "Gent is reached from 4 vertices\n");
	assert_contains(run.out, "distance 281.5\npath       Oslo -> Köln -> Liège -> Gent\n");
}

Test(program, no_path_passes_through_a_zone)
{
	write_file("g.tntp", "<NUMBER OF NODES> 4\n<FIRST THRU NODE> 3\n<NUMBER OF LINKS> 4\n"
			     "1 3 9 9 1\n3 2 9 9 1\n2 4 9 9 1\n3 4 9 9 9\n");
	cr_assert_str_eq(RUN(PROGRAM, "g.tntp", "--verify", "--output=-").out,
			 "vertex,distance,parent\n1,0,\n2,2,3\n3,1,1\n4,10,3\n");
	assert_refused(RUN(PROGRAM, "g.tntp", "--save=g.gr"), "would lose the zones");
}

Test(program, owner_gives_each_worker_a_vertex_of_a_small_graph)
{
	json_t *result = run_json(RUN(PROGRAM, "--generate=grid:4x4", "--algorithm=owner",
				      "--workers=16", "--stats", "--json"),
				  0);
	json_t *workers = json_object_get(json_object_get(result, "stats"), "workers");

	cr_assert_geq(number_at(result, "offers_sent"), 15);
	cr_assert_eq(json_array_size(workers), 16);
	for (size_t i = 0; i < 16; i++)
		cr_assert_gt(number_at(json_array_get(workers, i), "tasks"), 0, "worker %zu", i);
}

Test(program, the_limit_counts_the_arcs_of_a_shape_rightly)
{
	assert_refused(RUN(PROGRAM, "--generate=grid:40000x40000"), "it has 6399840000 arcs");
	assert_refused(RUN(PROGRAM, "--generate=path:2000000001"), "2000000000 vertices");
}

Test(program, steps_show_the_queue_and_the_distances)
{
	write_file("g.txt", "A B 10\nA C 3\nC B 4\nB D 1\n");
	assert_contains(RUN(PROGRAM, "g.txt", "--steps").out, "step  vertex  A   B  C   D  queue\n"
							      "   0          0   -  -   -  A\n"
							      "   1  A       0  10  3   -  B C\n"
							      "   2  B       0  10  3  11  C D\n"
							      "   3  C       0   7  3  11  D B\n"
							      "   4  D       0   7  3  11  B\n"
							      "   5  B       0   7  3   8  D\n"
							      "   6  D       0   7  3   8\n");
	assert_contains(
		RUN(PROGRAM, "g.txt", "--steps", "--json").out,
		"{\"vertex\": \"A\", \"distances\": {\"A\": \"0\", \"B\": \"10\", \"C\": \"3\", "
		"\"D\": null}, \"queue\": [\"B\", \"C\"]}");
	cr_assert_eq(RUN(PROGRAM, "cycle.txt", "--steps").status, 1);
	assert_refused(RUN(PROGRAM, "--generate=path:65", "--steps"), "at most 64");
}

Test(program, a_negative_cycle_is_bad_news)
{
	struct run run = RUN(PROGRAM, "cycle.txt", "--json", "--verify");

	cr_assert_eq(number_at(run_json(run, 1), "cycle_weight"), -0.5);
	assert_contains(run.out, "\"negative_cycle\": [\"b\", \"c\"]");
	run = RUN(PROGRAM, "cycle.txt", "--algorithm", "owner");
	cr_assert_eq(run.status, 1);
	assert_contains(run.out, "b -> c -> b\n");
}

Test(program, output_has_a_row_for_each_reached_vertex)
{
	const char *table = "vertex,distance,parent\nKöln,0,\nLiège,125.5,Köln\nGent,280.5,Liège\n";

	cr_assert_eq(RUN(PROGRAM, "roads.csv", "--output", "out.csv").status, 0);
	cr_assert_str_eq(read_file("out.csv"), table);
	cr_assert_str_eq(run_program(ARGV(PROGRAM, "-", "--output", "-"),
				     (struct run_options){.input = ROADS})
				 .out,
			 table);
}

Test(program, an_old_output_survives_a_failed_run)
{
	write_file("out.csv", "old");
	write_file("bad.txt", "0 1 1\n1 2 nan\n");
	assert_refused(RUN(PROGRAM, "bad.txt", "--output", "out.csv"), "bad.txt:2: ");
	assert_refused(RUN(PROGRAM, "roads.csv", "--source", "Rome", "--output", "out.csv"),
		       "'Rome'");
	cr_assert_eq(RUN(PROGRAM, "cycle.txt", "--output", "out.csv").status, 1);
	cr_assert_str_eq(read_file("out.csv"), "old");
	cr_assert_eq(count_files("."), 4);
}

Test(program, no_output_replaces_the_input_or_another_output)
{
	assert_refused(RUN(PROGRAM, "roads.csv", "--output", "./roads.csv"), "replace the input");
	cr_assert_str_eq(read_file("roads.csv"), ROADS);
	assert_refused(RUN(PROGRAM, "--generate", "path:3", "--save", "g.csv", "--output", "g.csv"),
		       "--save");
}

Test(program, a_failed_write_is_an_error)
{
	assert_refused(RUN(PROGRAM, "roads.csv", "--output", "/dev/full"), "/dev/full");
	assert_refused(RUN(PROGRAM, "--generate", "path:9", "--save", "/dev/full"), "/dev/full");
}

Test(program, names_stay_text)
{
	write_file("g.txt", "=1+1 \033[2J\"x 1\n");

	struct run run = RUN(PROGRAM, "g.txt", "--target", "\033[2J\"x", "--output", "out.csv");

	cr_assert_eq(run.status, 0);
	cr_assert_null(strchr(run.out, '\033'));
	assert_contains(read_file("out.csv"), "'=1+1");
}

Test(program, a_graphml_vertex_goes_by_its_id_or_its_label)
{
	write_file(
		"g.xml",
		"<graphml><key id='l' for='node' attr.name='name'/><graph edgedefault='undirected'>"
		"<node id='n0'><data key='l'>Old Town</data></node><node id='n1'><data "
		"key='l'>Zoo</data></node>"
		"<edge source='n0' target='n1'/></graph></graphml>");
	assert_contains(RUN(PROGRAM, "g.xml", "--source=Zoo", "--target=n0").out,
			"path       n1 (Zoo) -> n0 (Old Town)\n");
	assert_contains(RUN(PROGRAM, "g.xml", "--target=Zoo", "--json").out,
			"\"path_labels\": [\"Old Town\", \"Zoo\"]");
}

Test(program, json_numbers_keep_every_digit_or_say_that_they_are_rounded)
{
	write_file("g.txt", "0 1 922337203685477580.7\n0 2 922337203685477580.7\n");
	assert_contains(RUN(PROGRAM, "g.txt", "--columns=1,2,3", "--json").out,
			"\"distance_sum\": 1844674407370955161.4,");
	write_file("g.txt", "0 1 1e30\n");

	struct run run = RUN(PROGRAM, "g.txt", "--json");

	cr_assert(json_is_false(json_object_get(run_json(run, 0), "exact")));
	assert_contains(run.err, "doubles");
}

Test(program, a_saved_graph_reads_back_the_same)
{
	static const char *const paths[] = {"g.gr", "g.mtx.gz", "g.wel", "g.csv", "g.tsv", "g"};

	for (size_t i = 0; i < COUNT_OF(paths); i++) {
		json_t *made = run_json(RUN(PROGRAM, "--generate", "grid:9x7", "--potential",
					    "9000", "--save", paths[i], "--json"),
					0);
		json_t *read = run_json(RUN(PROGRAM, paths[i], "--json"), 0);

		cr_assert_eq(number_at(read, "arcs"), number_at(made, "arcs"));
		cr_assert_eq(number_at(read, "distance_sum"), number_at(made, "distance_sum"));
	}
	cr_assert_eq(strncmp(read_file("g.mtx.gz"), "\x1f\x8b", 2), 0);
	assert_refused(RUN(PROGRAM, "roads.csv", "--save", "g.gr"), "names");
}

Test(program, compare_covers_each_algorithm_on_each_pool_and_draws_them)
{
	json_t *result = run_json(RUN(PROGRAM, "--generate", "grid:20x20", "--compare", "--workers",
				      "2", "--plot", "plot.svg", "--json"),
				  0);
	json_t *rows = json_object_get(result, "comparison"), *row;
	size_t i;

	cr_assert_eq(json_array_size(rows), 3 * 6 + 1);
	json_array_foreach(rows, i, row)
		cr_assert_geq(number_at(row, "relaxations"), number_at(result, "arcs"));
	cr_assert_gt(number_at(json_array_get(rows, 0), "transfers"), 0);
	assert_contains(read_svg("plot.svg"), "round-robin");

	struct run run = RUN(PROGRAM, "cycle.txt", "--compare", "--algorithm", "owner", "--plot",
			     "plot.svg");

	cr_assert_eq(run.status, 1);
	assert_contains(run.out, "tarjan     no pool");
	cr_assert_null(strstr(read_svg("plot.svg"), "fifo"));
}

Test(program, sparse_ids_and_empty_buckets_take_no_memory)
{
	write_file("g.txt", "0 4000000000 900000000000\n4000000000 12 1\n0 12 999999999999999\n");

	struct run plain = RUN(PROGRAM, "roads.csv", "--algorithm", "buckets");
	struct run sparse =
		RUN(PROGRAM, "g.txt", "--algorithm", "buckets", "--delta", "1", "--json");

	cr_assert_eq(number_at(run_json(sparse, 0), "distance_max"), 900000000001);
	cr_assert_lt(sparse.peak_kilobytes, plain.peak_kilobytes + 8192);
}

Test(program, bad_usage_is_one_line)
{
	assert_refused(RUN(PROGRAM), "no graph");
	assert_refused(RUN(PROGRAM, "roads.csv", "cycle.txt"), "a second graph");
	assert_refused(RUN(PROGRAM, "roads.csv", "--generate", "path:3"), "expected one graph");
	assert_refused(RUN(PROGRAM, "roads.csv", "--target", "Rome"), "the target 'Rome'");
	assert_refused(RUN(PROGRAM, "roads.csv", "--delta", "0"), "--delta");
	assert_refused(RUN(PROGRAM, "roads.csv", "--output", "-", "--json"), "standard output");
	assert_refused(RUN(PROGRAM, "roads.csv", "--plot", "plot.svg"), "--compare");
	assert_refused(RUN(PROGRAM, "cycle.txt", "--algorithm", "dijkstra"), "negative");
}
