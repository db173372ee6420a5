#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/pool.h"
#include "support/run.h"

TestSuite(program, .timeout = 120, .init = scratch_enter, .fini = scratch_leave);

Test(program, bad_usage_is_one_line_with_status_2)
{
	static const char *const cases[][2] = {
		{"--nonsense", "--nonsense"},
		{"--seed", "--seed"},
		{"stray", "unexpected argument 'stray'"},
		{"--seed=-1", "expected a whole number"},
		{"--seed=1x", "'1x'"},
		{"--seed=", "--seed"},
		{"--seed=18446744073709551616", "--seed"},
		{"--rate=nan", "from 0 to 1"},
		{"--rate=1.5", "from 0 to 1"},
		{"--sizes=1,,2", "an item of --sizes"},
		{"--sizes=1,10", "'10'"},
		{"--topology=ring", "distributed, central, tree, line or static"},
		{"--workers=2000", "at most 1024"},
		{"--trace=-", "standard output"},
		{"--trace=no/such/folder", "no/such/folder: cannot write"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		assert_refused(RUN(SAMPLE, cases[i][0]), cases[i][1]);
	assert_refused(RUN(SAMPLE, "--topology=tree", "--fanout=1"), "2 or more");
}

Test(program, options_reach_the_command)
{
	cr_assert_str_eq(RUN(SAMPLE, "--json").out, "{\"seed\": 1, \"sizes\": 0, \"rate\": 0}\n");
	cr_assert_str_eq(
		RUN(SAMPLE, "--json", "--seed=18446744073709551615", "--sizes=1, 9", "--rate=.1")
			.out,
		"{\"seed\": \"18446744073709551615\", \"sizes\": 2, \"rate\": 0.1}\n");
}

Test(program, an_error_names_the_place_and_escapes_control_characters)
{
	cr_assert_str_eq(RUN(SAMPLE, "save", "--ending=fail").err,
			 "sample: in\\x1bput.csv:7: line\\x0abreak\n");
	assert_refused(RUN(SAMPLE, "save", "--ending=memory"), "out of memory");
}

Test(program, help_lists_other_commands_and_ends_in_the_example)
{
	const char *help = RUN(SAMPLE, "--help").out, *example = strstr(help, "Example:");

	assert_contains(help, "--topology");
	assert_contains(help, "save       Write a file.\n");
	cr_assert_not_null(example);
	cr_assert_str_eq(example, "Example:\n  sample --sizes 1,2\n");
	assert_contains(RUN(SAMPLE, "save", "--help").out, "Usage: sample save [OPTION...]");
	assert_contains(RUN(SAMPLE, "--version").out, "sample (workpool) ");
}

Test(program, the_man_page_has_every_command_and_option)
{
	const char *page = RUN(SAMPLE, "--print-man-page").out;

	assert_contains(page, "sample \\- try the plumbing");
	assert_contains(page, ".SS save");
	assert_contains(page, "\\-\\-\\&ending");
	assert_contains(page, "\\-\\-\\&workers");
	assert_contains(page, "\n\\&.5 is \\ehalf\n");
	assert_contains(page, ".EX\n\\&  sample save \\-\\-output x\n.EE");
}

static const char *completed(const char *words)
{
	char *script = xasprintf("source ./completion; COMP_WORDS=(sample %s); "
				 "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _sample; "
				 "echo -n \"${COMPREPLY[*]}\"",
				 words);
	struct run run = RUN("bash", "-c", script);

	free(script);
	cr_assert_str_empty(run.err);
	return run.out;
}

Test(program, bash_completes_commands_options_and_choices)
{
	write_file("completion", RUN(SAMPLE, "--print-bash-completion").out);
	cr_assert_str_eq(completed("s"), "save");
	cr_assert_str_eq(completed("--s"), "--sizes --seed --stats");
	cr_assert_str_eq(completed("save --e"), "--ending");
	cr_assert_str_eq(completed("save --ending f"), "fail");
	cr_assert_str_eq(completed("save f"), "fail");
	cr_assert_str_empty(completed("save fail f"));
	cr_assert_str_eq(completed("--polling ="), "random round-robin");
	cr_assert_str_eq(completed("--topology = t"), "tree");
}

Test(program, statistics_account_for_every_task_on_every_topology)
{
	for (const char *const *name = topology_names; *name; name++) {
		json_t *result = run_json(
			RUN(SAMPLE, "--json", "--stats", "--workers=3", "--topology", *name), 0);
		json_t *stats = json_object_get(result, "stats");

		cr_assert_eq(json_array_size(json_object_get(stats, "workers")), 3);
		cr_assert_eq(number_at(json_object_get(stats, "total"), "tasks"), 100);
		cr_assert(number_at(stats, "balance") > 0 && number_at(stats, "balance") <= 1);
	}
	assert_contains(RUN(SAMPLE, "--stats", "--topology=central", "--workers=1").out,
			"busiest link: master 0 to worker 0, with 100 of 100");
}

Test(program, the_trace_is_json_with_an_event_for_each_task)
{
	cr_assert_eq(RUN(SAMPLE, "--trace=trace.json").status, 0);
	json_t *trace = json_load_file("trace.json", 0, NULL);

	cr_assert_geq(json_array_size(json_object_get(trace, "traceEvents")), 100);
	json_decref(trace);
	assert_refused(RUN(SAMPLE, "--trace=/dev/full"), "/dev/full: cannot write");
}

Test(program, progress_shows_on_a_terminal_only_and_after_a_second)
{
	struct run piped = run_start(ARGV(SAMPLE, "dawdle"), (struct run_options){0});

	setenv("SAMPLE", SAMPLE, 1);
	setenv("SHELL", "/bin/sh", 1);
	struct run shown = RUN("script", "-qec", "\"$SAMPLE\" dawdle", "/dev/null");

	run_wait(&piped);
	cr_assert_str_empty(piped.err);
	cr_assert_str_eq(shown.out, "\rdawdling: 50%\033[K\r\033[K");
}
