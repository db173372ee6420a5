/* `simulate`, and the readers of tables and platforms. */
#include <string.h>

#include "common/alloc.h"
#include "fixtures.h"

static void write_scenario(void)
{
	scratch_enter();
	write_file("jobs.csv", "id,work,input_bytes,output_bytes\na,1,4,0\nb,1,4,0\n");
	write_file("p.json", "{\"send_rate\": 1, \"nodes\": [{}, {}]}");
}

TestSuite(simulate, .init = write_scenario, .fini = scratch_leave, .timeout = 90);

#define SIMULATE(...) FLOW("simulate", "jobs.csv", "--platform", "p.json", __VA_ARGS__)

Test(simulate, json_has_makespan_bound_bottleneck_and_use)
{
	json_t *json = run_json(SIMULATE("--json"), 0);
	json_t *node = json_array_get(json_object_get(json, "nodes"), 0);

	cr_assert_eq(number_at(json, "makespan"), 9);
	cr_assert_eq(number_at(json, "lower_bound"), 9);
	cr_assert_str_eq(string_at(json, "bottleneck"), "send");
	cr_assert_eq(number_at(json_object_get(json, "savings"), "send"), 4);
	cr_assert_eq(number_at(json_object_get(json, "savings"), "compute"), 0.5);
	cr_assert_eq(number_at(json_object_get(json, "savings"), "return"), 0);
	cr_assert_float_eq(number_at(json_object_get(json, "use"), "send"), 8.0 / 9, 1e-9);
	cr_assert_float_eq(number_at(json_object_get(node, "use"), "compute"), 2.0 / 9, 1e-9);
}

Test(simulate, text_names_the_bottleneck_and_compares_policies)
{
	struct run run = SIMULATE("--compare", "--report", "r.json");

	assert_status(run, 0);
	assert_contains(run.out,
			"The bottleneck is send: sending twice as fast would save 4.00 s (44%).");
	assert_contains(run.out, "\neffective          9.00 s    1.000");
	cr_assert_eq(count_in(read_file("r.json"), "\"policy\""), 1 + 14);
}

Test(simulate, chart_keeps_names_as_text)
{
	write_file("jobs.csv", "id,work,input_bytes\n<b>&,5,1\n");
	write_file("p.json", "{\"send_rate\": 1, \"nodes\": [{\"name\": \"</svg>\"}]}");
	assert_status(SIMULATE("--gantt", "g.svg"), 0);

	const char *svg = read_svg("g.svg");

	assert_contains(svg, "&lt;b&gt;&amp;");
	assert_contains(svg, "&lt;/svg&gt;");
	assert_contains(svg, "lower bound");
}

Test(simulate, true_work_is_what_a_job_costs)
{
	write_file("jobs.csv", "work,true_work\n1,7\n");
	cr_assert_eq(number_at(run_json(SIMULATE("--json"), 0), "makespan"), 7);
}

Test(simulate, no_jobs_take_no_time)
{
	write_file("jobs.csv", "work\n");
	cr_assert_eq(number_at(run_json(SIMULATE("--json", "--gantt", "g.svg"), 0), "makespan"), 0);
	read_svg("g.svg");
}

Test(simulate, table_from_a_spreadsheet_reads_as_a_clean_one)
{
	write_file("jobs.csv", "\xef\xbb\xbfMy jobs;;\r\n\r\nNote; Input Bytes ;WORK\r\n"
			       "\"x;y\";4;1,5\r\n;;\r\n;4;1,5\r\n");
	cr_assert_eq(number_at(run_json(SIMULATE("--json"), 0), "makespan"), 9.5);
}

Test(simulate, bad_table_is_refused_with_its_line)
{
	static const char *const cases[][2] = {
		{"id,cost\na,1\n", "work"},
		{"work\n1\nsoon\n", "jobs.csv:3:"},
		{"work\n-1\n", "jobs.csv:2: work is -1"},
		{"work\nnan\n", "jobs.csv:2:"},
		{"work,input_bytes\n1,1e30\n", "jobs.csv:2: input_bytes"},
		{"id,work\na,1\nb,2\nTotal,3\n", "jobs.csv:4: this row looks like the total"},
		{"id,work\na,1\nb,\n", "jobs.csv:3:"},
		{"id,work\na,1\nb,1\na,2\n", "jobs.csv:4: the id 'a' is also on line 2"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("jobs.csv", cases[i][0]);
		assert_refused(SIMULATE("--json"), cases[i][1]);
	}
}

Test(simulate, bad_platform_is_refused_with_its_line)
{
	static const char *const cases[][2] = {
		{"{\"nodes\": [\n{},\n]}", "p.json:3:"},
		{"{\n\"nodes\": []}", "p.json:2: nodes must"},
		{"{\"nodes\": [{\"name\": \"a\\\"]\"},\n{\"speed\": 0}]}", "p.json:2: speed must"},
		{"{\"nodes\": [{\n\"speed\": \"4\"}]}", "p.json:2: speed is a string"},
		{"{\"nodes\": [{},\n\n{\"sped\": 2}]}", "p.json:3: a node has the unknown key"},
		{"{\"nodes\": [{\"slots\": 1.5}]}", "p.json:1: slots must"},
		{"{\"nodes\": [{\"slots\": 4096},\n{}]}", "p.json:2: too many slots"},
		{"{\"nodes\": [{\"changes\": [[2, 1],\n[1, 1]]}]}", "p.json:2: changes must"},
		{"{\"nodes\": [{\"changes\": [[2, 0]]}]}", "a speed in changes"},
		{"{\"nodes\": [{\"launcher\": \"ssh host\"}]}", "a list of words"},
		{"{\"nodes\": [{\"name\": \"a\"},\n{\"name\": \"a\"}]}", "p.json:2: two nodes"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("p.json", cases[i][0]);
		assert_refused(SIMULATE("--json"), cases[i][1]);
	}
}

Test(simulate, bad_usage_is_refused_and_loses_nothing)
{
	assert_refused(FLOW("simulate", "jobs.csv"), "--platform");
	assert_refused(SIMULATE("--policy", "best"), "effective");
	assert_refused(SIMULATE("--json", "--gantt", "-"), "standard output");
	assert_refused(SIMULATE("--gantt", "jobs.csv"), "jobs.csv");
	assert_refused(SIMULATE("--report", "./p.json"), "p.json");
	assert_status(SIMULATE("--json"), 0);
}

/* 2 of the 8 bytes are sent before the change, and the rest take 24 s. */
Test(simulate, link_and_total_change_their_rates)
{
	static const char *const platforms[] = {
		"{\"send_rate\": 1, \"send_changes\": [[2, 0.25]], \"nodes\": [{}, {}]}",
		"{\"nodes\": [{\"slots\": 2, \"send_rate\": 1, \"send_changes\": [[2, 0.25]]}]}"};

	for (size_t i = 0; i < COUNT_OF(platforms); i++) {
		write_file("p.json", platforms[i]);

		json_t *json = run_json(SIMULATE("--json"), 0);

		cr_assert_eq(number_at(json, "makespan"), 27);
		cr_assert_eq(number_at(json, "lower_bound"), 27);
		cr_assert_eq(number_at(json_object_get(json, "savings"), "send"), 16);
		cr_assert_str_eq(string_at(json, "advice"), "faster send");
		cr_assert_eq(
			number_at(run_json(SIMULATE("--json", "--policy=fifo"), 0), "makespan"),
			27);
	}
	write_file("p.json", "{\"nodes\": [{\n\"return_changes\": [[1, 0]]}]}");
	assert_refused(SIMULATE("--json"), "p.json:2: a rate in return_changes");
}

Test(simulate, result_does_not_depend_on_the_pool)
{
	const char *alone = SIMULATE("--compare", "--workers=1").out;

	cr_assert_str_eq(
		SIMULATE("--compare", "--workers=5", "--topology=tree", "--trace=t.json").out,
		alone);
	assert_contains(read_file("t.json"), "traceEvents");
	cr_assert_not_null(json_object_get(run_json(SIMULATE("--json", "--stats"), 0), "stats"));
}
