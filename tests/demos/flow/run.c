/* `run` on this machine: lists, tables, retries, output and the summary. */
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "fixtures.h"

FLOW_SUITE(run);

Test(run, plain_commands_and_shell_syntax_both_work)
{
	write_file("jobs", "\xef\xbb\xbf"
			   "echo  plain\r\n\r\n# a remark\r\necho a | tr a b\r\n"
			   "A=1 printenv A\r\ncd /\r\ncat\r\nbasename x/last");

	struct run run = FLOW("run", "jobs", "-j1");

	assert_status(run, 0);
	cr_assert_str_eq(run.out, "plain\nb\n1\nlast\n");
	assert_contains(run.err, "6 jobs: 6 succeeded");
	assert_no_debris();
}

Test(run, failures_are_named_and_give_status_1)
{
	write_file("jobs.csv", "id,command,outputs\ngood,true\nthree,exit 3\nshot,kill -9 $$\n"
			       "absent,./no-such-program\nidle,true,made\n");

	struct run run = FLOW("run", "jobs.csv", "--json", "--gantt=g.svg");
	json_t *json = run_json(run, 1);
	json_t *first = json_array_get(json_object_get(json, "failures"), 0);

	assert_contains(run.err, "failed: line 3, three: exit status 3\n");
	assert_contains(run.err, "shot: killed by signal 9\n");
	assert_contains(run.err, "absent: cannot start ./no-such-program: No such file");
	assert_contains(run.err, "idle: it did not write the file made\n");
	cr_assert_eq(number_at(json, "succeeded"), 1);
	cr_assert_eq(number_at(json, "failed"), 4);
	cr_assert_str_eq(string_at(first, "id"), "three");
	cr_assert_eq(number_at(first, "exit_status"), 3);
	assert_contains(read_svg("g.svg"), "three");
}

Test(run, json_has_standard_output_to_itself)
{
	write_file("jobs", "echo hello\n");

	struct run run = FLOW("run", "jobs", "--json", "--quiet");

	cr_assert_str_eq(string_at(run_json(run, 0), "bottleneck"), "compute");
	cr_assert_str_eq(run.err, "hello\n");
	run = FLOW("run", "jobs", "--report=r.json");
	cr_assert_str_eq(run.out, "hello\n");
	assert_contains(read_file("r.json"), "\"makespan\"");
}

Test(run, heaviest_job_starts_first)
{
	write_file("jobs.tsv", "work\tcommand\n1\techo light\n9\techo heavy\n\techo average\n");
	cr_assert_str_eq(FLOW("run", "jobs.tsv", "-j1").out, "heavy\naverage\nlight\n");
}

Test(run, every_policy_runs_each_job_once)
{
	static const char *const policies[] = {"rr",        "fifo",   "lpt", "complete",
					       "effective", "switch", "auto"};

	write_numbers("items", 12);
	write_file("p.json", PLATFORM("{\"slots\": 2}, " NODE("a", "")));
	for (size_t i = 0; i < COUNT_OF(policies); i++) {
		struct run run = FLOW("run", "items", "--command=echo {} >> $HERE/ran; echo {}",
				      "-k", "--platform=p.json", "--policy", policies[i]);

		cr_assert_str_eq(run.out, read_file("items"), "%s: %s", policies[i], run.err);
		cr_assert_eq(count_lines("ran"), 12 * (i + 1));
	}
}

Test(run, slots_limit_the_jobs_at_a_time)
{
	const char *command = "--command=touch on.{}; ls on.* 2>&- | wc -l >> seen; "
			      "until grep -q 3 seen; do sleep 0.02; done; rm on.{}";

	write_numbers("items", 9);
	assert_status(FLOW("run", "items", "-j3", command), 0);
	cr_assert_null(strpbrk(read_file("seen"), "456789"));
}

Test(run, order_is_kept_on_request)
{
	write_file("jobs", AWAIT("go") "; echo first\necho second\ntouch go\n");
	cr_assert_str_eq(FLOW("run", "jobs", "-j2", "--keep-order").out, "first\nsecond\n");
}

Test(run, retries_are_counted_and_only_the_last_output_is_kept)
{
	write_file("jobs", "echo >> tries; wc -l < tries; test $(wc -l < tries) = 5\n");

	struct run run = FLOW("run", "jobs", "--retries=1");

	assert_status(run, 1);
	cr_assert_str_eq(run.out, "2\n");
	run = FLOW("run", "jobs", "--retries=9");
	assert_status(run, 0);
	cr_assert_str_eq(run.out, "5\n");
	cr_assert_eq(count_in(run.err, "it will be tried again"), 2);
}

Test(run, halt_starts_no_more_jobs)
{
	write_file("jobs", "echo before\nfalse\ntouch after\ntouch after\n");

	struct run run = FLOW("run", "jobs", "-j1", "--halt", "-k");

	assert_status(run, 1);
	cr_assert_str_eq(run.out, "before\n");
	assert_contains(run.err, "1 succeeded, 1 failed, 2 unfinished");
	cr_assert_not(file_exists("after"));
}

Test(run, folders_of_outputs_are_made)
{
	write_file("jobs.csv", "command,outputs\ntouch out/deep/a,out/deep/a\n");
	assert_status(FLOW("run", "jobs.csv"), 0);
}

/* A sanitizer cannot live under the limit on memory, so it gets the same output without. */
Test(run, output_may_be_larger_than_memory)
{
	const char *script = SANITIZED ? "\"$@\" | wc -c" : "ulimit -v 40000; \"$@\" | wc -c";

	write_file("jobs", "head -c 60000000 /dev/zero\n");
	write_file("p.json", PLATFORM(NODE("a", "")));
	cr_assert_str_eq(RUN("sh", "-c", script, "sh", PROGRAM, "run", "jobs").out, "60000000\n");
	cr_assert_str_eq(
		RUN("sh", "-c", script, "sh", PROGRAM, "run", "jobs", "--platform=p.json").out,
		"60000000\n");
	assert_no_debris();
}

Test(run, failed_write_is_an_error_and_the_job_is_not_recorded)
{
	write_file("jobs", "echo lost\n");
	assert_refused(run_program(ARGV(PROGRAM, "run", "jobs", "--journal=j"),
				   (struct run_options){.output_path = "/dev/full"}),
		       "cannot write");
	cr_assert_str_eq(FLOW("run", "jobs", "--journal=j").out, "lost\n");
	assert_no_debris();
}

Test(run, closed_standard_output_is_an_error_and_not_the_journal)
{
	write_file("jobs", "echo lost\n");
	assert_refused(RUN("sh", "-c", "exec \"$0\" run jobs >&-", PROGRAM), "cannot write");
	assert_refused(RUN("sh", "-c", "exec \"$0\" run jobs --journal=j >&-", PROGRAM),
		       "cannot write");
	cr_assert_str_eq(read_file("j"), "wpool-flow journal 1\n");
}

Test(run, bad_table_is_refused_before_any_job_starts)
{
	static const char *const cases[][2] = {
		{"true,soon", "jobs.csv:3:"},
		{",1", "jobs.csv:3: the command is empty"},
		{"true,1,,,stray", "jobs.csv:3: the row has 5 cells"},
		{"true,1,absent", "jobs.csv:3: cannot read the input 'absent'"},
		{"true,1,tmp", "jobs.csv:3: the input 'tmp' cannot be sent"},
		{"true,1,,./ran", "jobs.csv:3: the output './ran' is also declared on line 2"},
		{"true,1,,../up", "jobs.csv:3: '../up' has no place"},
		{"true,1,,/root", "jobs.csv:3: '/root' has no place"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		char *table = xasprintf("command,work,inputs,outputs\ntouch $HERE/ran,9,,ran\n%s\n",
					cases[i][0]);

		write_file("jobs.csv", table);
		free(table);
		assert_refused(FLOW("run", "jobs.csv", "--copies"), cases[i][1]);
		cr_assert_not(file_exists("ran"));
	}
}

Test(run, bad_usage_is_refused)
{
	write_bytes("jobs", "a\0b\n", 4);
	assert_refused(FLOW("run", "jobs"), "jobs:1: found a NUL byte");
	assert_refused(FLOW("run"), "expected a file of jobs");
	assert_refused(FLOW("run", "absent"), "absent: cannot read");
	assert_refused(FLOW("run", "-", "--slots=-1"), "--slots");
	assert_refused(FLOW("run", "-", "--slots=2", "--platform=p.json"), "expected one of them");
	assert_refused(FLOW("run", "-", "--journal=j", "--report=j"), "the same file");
	cr_assert_eq(number_at(run_json(FLOW("run", "-", "--json"), 0), "jobs"), 0);
}

Test(run, halt_may_wait_for_several_failures_or_end_the_running_jobs)
{
	write_file("jobs", "false\ntrue\nfalse\ntouch after\n");
	assert_contains(FLOW("run", "jobs", "-j1", "--halt", "soon,fail=2").err,
			"1 succeeded, 2 failed, 1 unfinished");
	write_file("jobs",
		   "echo $$ > pids; exec sleep 100\n" AWAIT("pids") "; false\ntouch after\n");

	struct run run = FLOW("run", "--halt=now", "jobs", "-j2");

	assert_status(run, 1);
	assert_contains(run.err, "0 succeeded, 1 failed, 2 unfinished");
	cr_assert_not(file_exists("after"));
	assert_refused(FLOW("run", "jobs", "--halt=now,success=1"), "fail=N");
}

static double slots_with(const char *option)
{
	json_t *json = run_json(FLOW("run", "items", "--command=true", "--json", option), 0);

	return number_at(json_array_get(json_object_get(json, "nodes"), 0), "slots");
}

Test(run, slots_and_times_take_the_forms_of_gnu_parallel)
{
	write_numbers("items", 7);
	cr_assert_eq(slots_with("-j200%"), 2 * slots_with("-q"));
	cr_assert_eq(slots_with("-j0"), 7);
	assert_contains(FLOW("run", "--timeout=0.001m0.1s", "--command=sleep", ":::", "100").err,
			"timed out");
	assert_status(FLOW("run", "--timeout=0.5m", "--command=sleep", ":::", "0.6"), 0);
	assert_refused(FLOW("run", "items", "--timeout=5min"), "5m");
}

Test(run, old_file_does_not_pass_for_an_output)
{
	write_file("p.json", PLATFORM(NODE("a", "")));
	write_file("a", "old\n");
	assert_contains(FLOW("run", "--return={}", "--command=true", ":::", "a").err,
			"older than the job");
	assert_status(FLOW("run", "--platform=p.json", "--send={}", "--return={}", "--command=true",
			   ":::", "a"),
		      1);
	cr_assert_str_eq(read_file("a"), "old\n");
	/* Nor does a failed attempt's. One that is written again just as it was is new. */
	assert_status(FLOW("run", "--retries=1", "--return={}",
			   "--command=test -e {} || ! touch {}", ":::", "b"),
		      1);
	assert_status(FLOW("run", "--retries=1", "--return={}",
			   "--command=cp -p a {}; ! mkdir once", ":::", "c"),
		      0);
}

Test(run, fewer_jobs_run_at_once_when_descriptors_are_short)
{
	const char *script =
		"ulimit -n 100; exec \"$0\" run items $1 --command 'sleep 0.2; seq 20000; : {}'";

	write_numbers("items", 60);
	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 60")));
	for (int remote = 0; remote < 2; remote++) {
		struct run run =
			RUN("sh", "-c", script, PROGRAM, remote ? "--platform=p.json" : "-j60");

		assert_status(run, 0);
		assert_contains(run.err, "limit on open files lets only");
	}
}

Test(run, job_inherits_neither_blocked_signals_nor_a_raised_limit)
{
	const char *script = "ulimit -Sn 50; exec \"$0\" run -kj100 ::: 'ulimit -Sn' 'grep SigBlk "
			     "/proc/self/status'";

	cr_assert_str_eq(RUN("sh", "-c", script, PROGRAM).out, "50\nSigBlk:\t0000000000000000\n");
}
