/* The program, as a user runs it. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "model.h"
#include "support/run.h"

#define SITES ",Oslo,<b>&,=1+1\nOslo,0,0.1,\n<b>&,2,0,0.2\n=1+1,,1.5,0\n"

static void write_matrices(void)
{
	scratch_enter();
	write_file("m.csv", PARK_AND_KIM);
	write_file("sites.csv", SITES);
}

TestSuite(commands, .timeout = 300, .init = write_matrices, .fini = scratch_leave);

static const json_t *item(const json_t *object, const char *key, size_t index)
{
	return json_array_get(json_object_get(object, key), index);
}

Test(commands, plan_prints_the_schedule_its_completion_and_a_bound)
{
	struct run run = run_program(ARGV(PROGRAM, "plan", "-", "--algorithm=ecef"),
				     (struct run_options){.input = PARK_AND_KIM});

	cr_assert_str_eq(run.out, "from  to    start    end\n"
				  "0     3         0     39\n"
				  "3     1        39    154\n"
				  "1     2       154    317\n"
				  "\n"
				  "completion:  317, by ecef\n"
				  "lower bound: 296\n");
	assert_contains(RUN(PROGRAM, "plan", "m.csv").out,
			"lower bound: 296, so no plan is faster");
}

Test(commands, json_has_row_numbers_and_exact_times_in_the_matrixs_unit)
{
	cr_assert_str_eq(RUN(PROGRAM, "plan", "sites.csv", "--json").out,
			 "{\"algorithm\": \"auto\", \"nodes\": 3, \"root\": 0, "
			 "\"names\": [\"Oslo\", \"<b>&\", \"=1+1\"], "
			 "\"completion\": 0.3, \"lower_bound\": 0.3, \"transfers\": ["
			 "{\"from\": 0, \"to\": 1, \"start\": 0, \"end\": 0.1}, "
			 "{\"from\": 1, \"to\": 2, \"start\": 0.1, \"end\": 0.3}]}\n");
	write_file("big.csv", "0,1000000000000000001\n1,0\n");
	assert_contains(RUN(PROGRAM, "plan", "big.csv", "--json").out,
			"\"completion\": 1000000000000000001,");
}

Test(commands, the_root_goes_by_name_or_else_by_row)
{
	json_t *named = run_json(RUN(PROGRAM, "plan", "sites.csv", "--root", "=1+1", "--json"), 0);
	json_t *numbered = run_json(RUN(PROGRAM, "plan", "m.csv", "--root=2", "--json"), 0);

	cr_assert(number_at(named, "root") == 2 && number_at(named, "completion") == 3.5);
	cr_assert_eq(number_at(item(numbered, "transfers", 0), "from"), 2);
	cr_assert_eq(RUN(PROGRAM, "plan", "sites.csv", "--root=oslo").status, 0);
}

Test(commands, half_a_matrix_is_mirrored_unless_it_is_directed)
{
	static const char *const halves[] = {
		"0,146,325,39\n,0,163,115\n,,0,257\n,,,0\n",
		",146,325,39\n,,163,115\n,,,257\n,,,\n",
		"0,,,\n146,0,,\n325,163,0,\n39,115,257,0\n",
		",,,\n146,,,\n325,163,,\n39,115,257,\n",
	};
	struct run whole = RUN(PROGRAM, "plan", "m.csv");

	cr_assert_str_empty(whole.err);
	cr_assert_str_eq(RUN(PROGRAM, "plan", "m.csv", "--symmetric").out, whole.out);
	for (size_t i = 0; i < COUNT_OF(halves); i++) {
		write_file("half.csv", halves[i]);
		struct run mirrored = RUN(PROGRAM, "plan", "half.csv");
		struct run one_way = RUN(PROGRAM, "plan", "half.csv", "--directed");

		cr_assert_str_eq(mirrored.out, whole.out, "%s%s", halves[i], mirrored.err);
		cr_assert_str_empty(mirrored.err);
		if (i < 2)
			assert_contains(one_way.out, "completion:  309");
		else
			assert_refused(one_way, "cannot be reached");
	}
}

Test(commands, random_networks_take_their_options)
{
	json_t *alone = run_json(
		RUN(PROGRAM, "plan", "--random=1", "--compare", "--gantt=g.svg", "--json"), 0);

	cr_assert(number_at(alone, "completion") == 0 && !item(alone, "transfers", 0));
	assert_contains(RUN(PROGRAM, "plan", "--random=9", "--symmetric").out, " 23528 µs");
	assert_contains(RUN(PROGRAM, "plan", "--random=5", "--seed=667").out, " 22503 µs");
	cr_assert_leq(
		number_at(run_json(RUN(PROGRAM, "plan", "--random=2", "--size=0", "--json"), 0),
			  "completion"),
		1000);
}

Test(commands, compare_lists_every_algorithm_and_tightens_the_bound)
{
	static const double completions[] = {37070, 25215, 24279, 43480, 23704, 23704, 23704};
	json_t *result = run_json(
		RUN(PROGRAM, "plan", "--random=9", "--algorithm=fef", "--compare", "--json"), 0);

	cr_assert(number_at(result, "completion") == 37070 &&
		  number_at(result, "lower_bound") == 23704);
	for (size_t id = 0; id < COUNT_OF(completions); id++) {
		cr_assert_str_eq(string_at(item(result, "comparison", id), "algorithm"),
				 algorithms[id].name);
		cr_assert_eq(number_at(item(result, "comparison", id), "completion"),
			     completions[id]);
	}
	assert_contains(RUN(PROGRAM, "plan", "m.csv", "--compare").out, "317           7.1%");
	assert_contains(RUN(PROGRAM, "plan", "--random=17", "--compare").out,
			"optimum    left out");
}

Test(commands, names_stay_text_in_the_chart_the_table_and_the_terminal)
{
	cr_assert_eq(RUN(PROGRAM, "plan", "sites.csv", "--gantt=g.svg", "--output=t.csv").status,
		     0);
	assert_contains(read_svg("g.svg"), ">to &lt;b&gt;&amp;</text>");
	assert_contains(read_file("g.svg"), ">planned completion, 0.3<");
	cr_assert_str_eq(read_file("t.csv"),
			 "from,to,start,end\nOslo,<b>&,0,0.1\n<b>&,'=1+1,0.1,0.3\n");
	write_file("odd.csv", "a\033[2J,b\n0,1\n1,0\n");
	assert_contains(RUN(PROGRAM, "plan", "odd.csv").out, "a\\x1b[2J  b");
}

#define HUB ",a,b,c,hub,far\na,,50,50,1,\nb,50,,50,1,\nc,50,50,,1,\nhub,1,2,3,,\nfar,9,9,9,9,\n"

Test(commands, receivers_are_served_through_relays_and_the_rest_may_be_cut_off)
{
	write_file("hub.csv", HUB);
	cr_assert_str_eq(RUN(PROGRAM, "plan", "hub.csv", "--receivers=b,C", "--output=-").out,
			 "from,to,start,end\na,hub,0,1\nhub,b,1,3\nhub,c,3,6\n");
	assert_contains(RUN(PROGRAM, "plan", "hub.csv", "--receivers=a", "--tree=t.svg").out,
			"completion:  0,");
	assert_contains(RUN(PROGRAM, "replay", "hub.csv", "--receivers=c", "--seconds=0.01",
			    "--gantt=g.svg")
				.out,
			"planned completion:  4,");
	cr_assert_null(strstr(read_svg("g.svg"), ">b<"));
	assert_refused(RUN(PROGRAM, "plan", "hub.csv", "--receivers=far"),
		       "'far' cannot be reached");
	assert_refused(RUN(PROGRAM, "plan", "hub.csv", "--receivers=d"), "--receivers is 'd'");
}

Test(commands, the_best_root_is_chosen_unless_a_node_has_that_name)
{
	write_file("hub.csv", HUB);
	assert_contains(RUN(PROGRAM, "plan", "hub.csv", "--root=best").out,
			"root:        far, the best\ncompletion:  13, by auto\nlower bound: 13 "
			"from any root");
	assert_contains(RUN(PROGRAM, "plan", "hub.csv", "--root=best", "--without=far", "--compare",
			    "--json")
				.out,
			"\"root\": 2,");
	write_file("named.csv", "a,best\n0,1\n5,0\n");
	assert_contains(RUN(PROGRAM, "plan", "named.csv", "--root=best").out, "completion:  5,");
	write_file("apart.csv", "a,b,1\nc,b,1\n");
	assert_refused(RUN(PROGRAM, "plan", "apart.csv", "--directed", "--root=best"),
		       "no node can reach all");
}

Test(commands, the_tree_marks_the_critical_path_and_names_stay_text)
{
	write_file("t.csv", "from,to,ms\n<r>,slow,1\n<r>,quick,1\nslow,last&,9\n");
	cr_assert_eq(RUN(PROGRAM, "plan", "t.csv", "--tree=t.svg").status, 0);
	const char *svg = read_svg("t.svg");

	assert_contains(svg, "bold\">&lt;r&gt;<");
	assert_contains(svg, "bold\">slow<");
	assert_contains(svg, "bold\">last&amp;<");
	assert_contains(svg, ">quick<");
	cr_assert_null(strstr(svg, "bold\">quick<"));
	assert_contains(svg, ">critical path, 10 ms<");
	assert_contains(svg, ">time (ms)<");
}

Test(commands, a_file_on_standard_output_is_alone_there)
{
	struct run run = RUN(PROGRAM, "plan", "m.csv", "--output=-", "--stats");

	cr_assert_str_eq(run.out, "from,to,start,end\n0,3,0,39\n3,2,39,296\n0,1,39,185\n");
	assert_contains(run.err, "completion:  296");
	write_file("g.svg", RUN(PROGRAM, "plan", "m.csv", "--gantt=-").out);
	read_svg("g.svg");
}

Test(commands, bad_requests_get_one_line_and_lose_nothing)
{
	static const char *const cases[][5] = {
		{"there is no network", "plan"},
		{"none.csv: cannot read", "plan", "none.csv"},
		{"unexpected argument", "plan", "m.csv", "m.csv"},
		{"expected one", "plan", "m.csv", "--random=4"},
		{"--size is only for --random", "plan", "m.csv", "--size=4"},
		{"from '<b>&' to 'Oslo' is 2, but the way back is 0.1", "plan", "sites.csv",
		 "--symmetric"},
		{"from 1 to 10000", "plan", "--random=10001"},
		{"for 9000 nodes", "plan", "--random=9000", "--size=1000000000000"},
		{"expected fef, ecef", "plan", "m.csv", "--algorithm=best"},
		{"limit of 20 for optimum", "plan", "--random=21", "--algorithm=optimum"},
		{"limit of 2000 for refined", "plan", "--random=2001", "--algorithm=refined"},
		{"from 0 to 3", "plan", "m.csv", "--root=4"},
		{"such as 'Oslo'", "plan", "sites.csv", "--root=0"},
		{"cut.csv: node 'c' cannot be reached from 'a'", "plan", "cut.csv"},
		{"would replace the input", "plan", "m.csv", "--output=./m.csv"},
		{"would replace the input", "replay", "m.csv", "--gantt=m.csv"},
		{"the same file", "plan", "m.csv", "--output=x", "--gantt=./x"},
		{"the same file", "plan", "m.csv", "--output=x", "--trace=x"},
		{"the same file", "replay", "m.csv", "--gantt=x", "--trace=x"},
		{"the same file", "plan", "m.csv", "--gantt=x", "--tree=x"},
		{"only for a table", "plan", "--random=4", "--nodes=1,2"},
		{"the same file", "study", "--sizes=4", "--plot=x", "--trace=x"},
		{"standard output", "plan", "m.csv", "--gantt=-", "--json"},
		{"No space left", "plan", "m.csv", "--gantt=/dev/full"},
		{"takes no time", "replay", "--random=1"},
		{"--seconds", "replay", "m.csv", "--seconds=0"},
		{"--sizes is missing", "study"},
		{"from 2 to 10000", "study", "--sizes=1"},
		{"--matrices", "study", "--sizes=4", "--matrices=0"},
		{"limit of 20 for optimum", "study", "--sizes=4,21", "--algorithms=optimum"},
		{"an item of --algorithms", "study", "--sizes=4", "--algorithms=fef,"},
	};

	write_file("cut.csv", "a,b,c\n0,1,\n1,0,\n1,1,0\n");
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct run run = RUN(PROGRAM, cases[i][1], cases[i][2], cases[i][3], cases[i][4]);

		assert_refused(run, cases[i][0]);
		cr_assert_str_empty(run.out);
	}
	cr_assert_str_eq(read_file("m.csv"), PARK_AND_KIM);
	cr_assert_eq(count_files("."), 3);
}

Test(commands, study_gives_the_means_of_the_seeded_matrices_on_any_pool)
{
	struct run run =
		RUN(PROGRAM, "study", "--sizes=9,5,9", "--matrices=20", "--json", "--workers=1");
	json_t *all = run_json(run, 0);
	json_t *one = run_json(RUN(PROGRAM, "study", "--sizes=5", "--matrices=1", "--seed=667",
				   "--algorithms=fef", "--json"),
			       0);

	cr_assert_eq(json_array_size(json_object_get(all, "results")), 2UL * ALGORITHM_COUNT);
	cr_assert_eq(number_at(item(all, "results", 0), "nodes"), 5);
	cr_assert_gt(number_at(item(all, "results", AUTO), "ratio_margin"), 0);
	cr_assert_str_eq(RUN(PROGRAM, "study", "--sizes=5,9", "--matrices=20", "--json",
			     "--workers=5", "--topology=line")
				 .out,
			 run.out);
	cr_assert_eq(json_array_size(json_object_get(one, "results")), 2);
	cr_assert_eq(number_at(item(one, "results", 0), "mean"), 33698);
	cr_assert(json_is_null(json_object_get(item(one, "results", 0), "mean_margin")));
}

Test(commands, study_prints_a_table_and_draws_a_plot)
{
	struct run run = RUN(PROGRAM, "study", "--sizes=4,6", "--matrices=50", "--symmetric",
			     "--plot=p.svg");

	assert_contains(run.out,
			"    6  optimum           22076 ± 1018            0.926 ± 0.026\n");
	assert_contains(read_svg("p.svg"), ">improved<");
	assert_contains(read_file("p.svg"), "close up");
}

/* A sleep never ends early, so all of this holds on a machine of any speed. */
Test(commands, a_replay_obeys_the_model_and_is_never_ahead_of_its_plan)
{
	enum {
		NODES = 40
	};
	json_t *result =
		run_json(RUN(PROGRAM, "replay", "--random=40", "--root=7", "--algorithm=ecef",
			     "--seconds=0.1", "--gantt=g.svg", "--json"),
			 0);
	double informed_at[NODES] = {0}, free_at[NODES] = {0}, latest = 0;
	const double rounding = 0.01;

	for (size_t i = 0; i < NODES - 1; i++) {
		const json_t *transfer = item(result, "transfers", i);
		int from = (int)number_at(transfer, "from"), to = (int)number_at(transfer, "to");
		double start = number_at(transfer, "measured_start"),
		       end = number_at(transfer, "measured_end");
		double cost = number_at(transfer, "end") - number_at(transfer, "start");

		cr_assert(start >= informed_at[from] && start + rounding >= free_at[from]);
		cr_assert_geq(end - start + rounding, cost);
		informed_at[to] = end;
		free_at[from] = start + cost;
		latest = end > latest ? end : latest;
	}
	cr_assert_eq(number_at(result, "measured_completion"), latest);
	cr_assert_float_eq(latest / number_at(result, "completion"),
			   number_at(result, "measured_seconds") / 0.1, 1e-9);
	assert_contains(read_svg("g.svg"), "Replay from 7");
	assert_contains(RUN(PROGRAM, "replay", "m.csv", "--seconds=0.01").out,
			"planned completion:  296, by auto\nmeasured completion: ");
}

Test(commands, the_examples_in_the_help_work)
{
	static const char *const names[] = {"plan", "study", "replay"};

	for (size_t i = 0; i < COUNT_OF(names); i++) {
		const char *example =
			strstr(RUN(PROGRAM, names[i], "--help").out, "\n  wpool-broadcast ");

		cr_assert_not_null(example);
		char *script = xasprintf("\"$0\" %s", example + strlen("\n  wpool-broadcast "));

		cr_assert_eq(RUN("sh", "-c", script, PROGRAM).status, 0, "%s", script);
		free(script);
	}
}
