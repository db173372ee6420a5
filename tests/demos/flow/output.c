/* How jobs' output is passed on, and that neither a reader nor a disk holds up other jobs. */
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "fixtures.h"

FLOW_SUITE(output);

Test(output, tag_begins_every_line)
{
	struct run run =
		FLOW("run", "-kq", "--tag", "--command=printf 'one\\n\\n%s' {1}; echo {2} >&2",
		     ":::", "a", "b c", ":::", "1");

	cr_assert_str_eq(run.out, "a 1\tone\na 1\t\na 1\ta\nb c 1\tone\nb c 1\t\nb c 1\tb c\n");
	cr_assert_str_eq(run.err, "a 1\t1\nb c 1\t1\n");
	cr_assert_str_eq(FLOW("run", "--tag", "--command=seq", ":::", "50000").out,
			 RUN("seq", "-f", "50000\t%g", "50000").out);
}

static void lines_come_while_the_job_runs(const char *where)
{
	struct run run = run_start(ARGV(PROGRAM, "run", "jobs", "--line-buffer", where),
				   (struct run_options){.output_path = "out"});

	await_lines("out", 2);
	cr_assert_str_eq(read_file("out"), "first\nother\n");
	write_file("go", "");
	run_wait(&run);
	cr_assert_str_eq(read_file("out"), "first\nother\nhalf and half\n");
	assert_status(RUN("rm", "go"), 0);
	write_file("out", "");
}

Test(output, line_buffer_passes_whole_lines_on_at_once)
{
	write_file("out", "");
	write_file(
		"jobs",
		"printf 'first\\nhalf'; " AWAIT(
			"go") "; echo ' and half'\n"
			      "until grep -q first $HERE/out; do sleep 0.02; done; echo other\n");
	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 2")));
	lines_come_while_the_job_runs("--slots=2");
	lines_come_while_the_job_runs("--platform=p.json");
}

Test(output, line_buffer_loses_nothing_and_keeps_the_order)
{
	const char *wanted = RUN("sh", "-c", "seq 90000; seq 80000; seq 3").out;

	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 2") ", {}"));
	cr_assert_str_eq(
		FLOW("run", "-kj3", "--line-buffer", "--command=seq", ":::", "90000", "80000", "3")
			.out,
		wanted);
	cr_assert_str_eq(FLOW("run", "-k", "--platform=p.json", "--line-buffer", "--command=seq",
			      ":::", "90000", "80000", "3")
				 .out,
			 wanted);
}

Test(output, results_stay_in_their_folder_and_apart)
{
	struct run run = FLOW("run", "-k", "--results=r", "--command=echo {#}; echo {2} >&2",
			      ":::", "a/b", "..", "a/b", ":::", "x");

	cr_assert_str_empty(run.out);
	cr_assert_str_eq(read_file("r/1/a\\_b/2/x/stdout"), "1\n");
	cr_assert_str_eq(read_file("r/1/a\\_b/2/x/stderr"), "x\n");
	cr_assert_str_eq(read_file("r/1/\\../2/x/seq"), "2");
	cr_assert_str_eq(read_file("r/1/a\\_b/2/x\\#3/stdout"), "3\n");
	assert_status(FLOW("run", "--results=r", "--line-buffer", "--command=seq", ":::", "50000"),
		      0);
	cr_assert_eq(count_lines("r/1/50000/stdout"), 50000);
	assert_refused(FLOW("run", "--results=launch/r", "--command=touch", ":::", "ran"),
		       "cannot write results");
	cr_assert_not(file_exists("ran"));
}

/* The first job's output cannot be got rid of until the last job has run. */
#define FIRST_JOB_PRINTS "--command=test {} != 1 || seq 100000; test {} != 20 || touch $HERE/go"

Test(output, reader_that_waits_holds_up_no_job_even_with_one_worker)
{
	write_numbers("items", 20);
	cr_assert_str_eq(
		RUN("sh", "-c",
		    "\"$0\" run items -j1 --workers=1 \"$1\" | { " AWAIT("go") "; wc -l; }",
		    PROGRAM, FIRST_JOB_PRINTS)
			.out,
		"100000\n");
}

/* A named pipe stands in for a disk that does not answer. */
Test(output, file_that_blocks_holds_up_no_job)
{
	write_numbers("items", 20);
	assert_status(RUN("sh", "-c", "mkdir -p r/1/1 && mkfifo r/1/1/stdout"), 0);

	struct run run = FLOW_START("run", "items", "-j1", "--results=r", FIRST_JOB_PRINTS);

	cr_assert_str_eq(RUN("sh", "-c", AWAIT("go") "; wc -l < r/1/1/stdout").out, "100000\n");
	run_wait(&run);
	assert_status(run, 0);
}

/* The kernel kills a job when the thread that started it ends, so a spare that steps down must not.
 */
Test(output, job_outlives_the_need_for_the_spare_that_launched_it)
{
	write_file("jobs", "echo a\nsleep 0.3\necho > on; " AWAIT("go") "; sleep 1\n");
	assert_status(RUN("sh", "-c", "mkdir -p 'r/1/echo a' && mkfifo 'r/1/echo a/stdout'"), 0);

	struct run run = FLOW_START("run", "jobs", "-j1", "--workers=1", "--results=r");

	await_lines("on", 1);
	cr_assert_str_eq(RUN("sh", "-c", "cat r/1/echo?a/stdout; touch go").out, "a\n");
	run_wait(&run);
	assert_status(run, 0);
}

/* With slow_disk.c, the named call blocks until the last job has run. */
static void outlasts_slow_call(const char *call, const char *option, const char *where)
{
	char *variable = xasprintf("SLOW_CALL=%s", call);

	write_file("jobs.csv", "command,inputs,outputs\ncp big copy; seq 100000,big,copy\n" AWAIT(
				       "blocked") "\n"
						  "true\ntouch $HERE/go\n");
	write_file("p.json", PLATFORM("{\"launcher\": [\"env\", \"-u\", \"LD_PRELOAD\"]}, {}"));
	assert_status(RUN("sh", "-c", "seq 100000 > big; rm -f go blocked"), 0);
	assert_status(RUN("env", ("LD_PRELOAD=" SLOW_DISK),
			  "ASAN_OPTIONS=verify_asan_link_order=0:abort_on_error=1", variable,
			  PROGRAM, "run", "jobs.csv", option, where),
		      0);
	cr_assert(file_exists("blocked"), "%s", call);
	free(variable);
}

Test(output, slow_disk_holds_up_no_other_job)
{
	outlasts_slow_call("fdatasync", "--journal=j", "--slots=2");
	outlasts_slow_call("pread", "--policy=fifo", "--slots=2");
	outlasts_slow_call("rename", "--policy=fifo", "--platform=p.json");
	outlasts_slow_call("pread", "--policy=fifo", "--platform=p.json");
}

Test(output, pool_runs_the_tasks_on_any_topology)
{
	static const char *const topologies[] = {"distributed", "central", "tree", "line",
						 "static"};

	write_numbers("items", 10);
	for (size_t i = 0; i < COUNT_OF(topologies); i++) {
		struct run run = FLOW("run", "items", "-kq", "--command=echo", "--stats",
				      "--trace=t.json", "--workers=3", "--topology", topologies[i]);

		cr_assert_str_eq(run.out, read_file("items"));
		assert_contains(run.err, "worker");
		cr_assert_eq(count_in(read_file("t.json"), "\"launch\""), 10);
		assert_contains(read_file("t.json"), "\"write output\"");
	}
}
