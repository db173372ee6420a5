/* Work is never lost, and never called done when it is not. */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "fixtures.h"

FLOW_SUITE(work);

/* Options for a run here, under a local agent, and on a node. */
static const char *const places[] = {"--slots=2", "--copies", "--platform=p.json"};

static void write_platform(void)
{
	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 2")));
}

/* The child holds none of the job's pipes. */
Test(work, job_ends_when_its_whole_group_has)
{
	const char *command = "--command=(sleep 0.8; echo late > {}) >&- 2>&- & "
			      "(sleep 0.7; echo said) & echo first";

	write_platform();
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		struct run run = FLOW("run", "-q", places[i], "--return={}", command, ":::", "out");

		assert_status(run, 0);
		cr_assert_str_eq(run.out, "first\nsaid\n");
		cr_assert_str_eq(read_file("out"), "late\n");
		cr_assert_eq(unlink("out"), 0);
	}
}

Test(work, timeout_covers_what_a_job_left_running)
{
	write_platform();
	write_file("jobs", "(trap '' TERM; exec sleep 100) & echo $! > $HERE/pids; echo begun\n");
	for (size_t i = 0; i < COUNT_OF(places); i += 2) {
		struct run run = FLOW("run", "jobs", places[i], "--timeout=0.7", "--journal=j");

		assert_status(run, 1);
		assert_contains(run.err, "timed out");
		cr_assert_str_eq(run.out, "begun\n");
		cr_assert_null(strstr(read_file("j"), "\tok\t"));
		await_deaths("pids");
	}
}

Test(work, process_that_is_waited_for_is_named_once)
{
	write_file("p.json", PLATFORM("{}, " NODE("a", "")));
	write_file("err", "");

	struct run run =
		run_start(ARGV("sh", "-c", "exec \"$0\" \"$@\" 2> err", PROGRAM, "run", "-q",
			       "--platform=p.json", "--policy=rr",
			       "--command=sleep {} & echo $! >> $HERE/pids", ":::", "101", "102"),
			  (struct run_options){0});

	await_lines("err", 2);
	assert_status(RUN("sh", "-c", "sleep 0.3; kill $(cat pids)"), 0);
	run_wait(&run);
	assert_status(run, 0);
	assert_contains(read_file("err"), "job 101, on n0, has exited and waits for its process");
	assert_contains(read_file("err"), ", sleep 101\n");
	assert_contains(read_file("err"), ", sleep 102\n");
	cr_assert_eq(count_lines("err"), 2);
}

Test(work, daemon_that_has_left_the_group_is_not_waited_for)
{
	write_file("jobs", "setsid sh -c 'echo $$ > pids; exec sleep 100' & " AWAIT("pids") "\n");
	assert_status(FLOW("run", "jobs"), 0);
	await_lines("pids", 1);
	cr_assert_eq(kill(first_pid("pids"), SIGKILL), 0);
}

Test(work, redirection_that_sh_takes_for_a_background_job_is_refused)
{
	static const char *const lost[] = {"false a &> log",        "false&>>log",
					   "(false) &>/dev/null",   "echo $(false &> log)",
					   "sh -ec 'false &> log'", "((1)); false &> log"};
	static const char *const fine[] = {"echo '&>' \"&>\" \\&> log", "true &&> log",
					   "true & > log", "bash -c 'true &> log'",
					   "true >log 2>&1 # &>"};

	for (size_t i = 0; i < COUNT_OF(lost); i++) {
		assert_refused(FLOW("run", ":::", "touch ran", lost[i]), "--shell bash");
		assert_refused(FLOW("run", "--command", lost[i], ":::", "a"), "--shell bash");
		assert_refused(FLOW("run", "--shell=dash", ":::", lost[i]), "--shell bash");
		cr_assert_not(file_exists("ran"));
	}
	for (size_t i = 0; i < COUNT_OF(fine); i++)
		assert_status(FLOW("run", ":::", fine[i]), 0);
	write_file("jobs", "true\nfalse &> log\n");
	assert_status(FLOW("run", "jobs", "--stream"), 2);
	assert_contains(FLOW("run", "jobs", "--shell=bash").err, "&> log: exit status 1");
}

Test(work, job_that_writes_an_undeclared_file_fails)
{
	static const char *const cases[][2] = {
		{"--command=mkdir d; echo {} > d/.lost", "wrote 'd/.lost'"},
		{"--command=echo X | dd of={} conv=notrunc", "wrote 'in'"},
		{"--command=mv {} renamed", "wrote 'renamed'"},
		{"--command=ln -s {} link", "wrote 'link'"},
	};

	write_platform();
	write_file("in", "text\n");
	for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
		const char *place = places[1 + i % 2], *command = cases[i / 2][0];
		struct run run =
			FLOW("run", place, "--send={}", "--journal=j", command, ":::", "in", "in");

		assert_status(run, 1);
		cr_assert_eq(count_in(run.err, cases[i / 2][1]), 2, "%s", run.err);
		assert_contains(run.err, "--discard-undeclared");
		assert_status(FLOW("run", place, "--send={}", "--discard-undeclared", command,
				   ":::", "in"),
			      0);
	}
	cr_assert_null(strstr(read_file("j"), "\tok\t"));
	assert_status(FLOW("run", places[2], "--send={}", "--return=./out",
			   "--command=chmod +x {}; mkdir empty; mkfifo f; cp {} t; ln -s t out",
			   ":::", "in"),
		      0);
	cr_assert_str_eq(read_file("out"), "text\n");
}

/* The first job's failure, or the signal, finds the second in mid-line. */
static void stop_keeps_output(const char *place, const char *option, int signal)
{
	const char *command = "--command=test {} = 1 && { " AWAIT(
		"fail") "; exit 1; }; "
			"trap 'echo bye; exit' TERM; printf 'begun '; echo why >&2; "
			"sleep 100 & echo >> $HERE/on; wait";
	struct run run = FLOW_START("run", place, option, "--halt=now", "--journal=j", command,
				    ":::", "1", "2");

	await_lines("on", 1);
	if (signal)
		kill(-run.pid, signal);
	else
		write_file("fail", "");
	run_wait(&run);
	assert_status(run, signal ? 128 + signal : 1);
	cr_assert_str_eq(run.out, "begun bye\n", "%s %s: %s", place, option, run.out);
	assert_contains(run.err, "why\n");
	cr_assert_null(strstr(read_file("j"), "\tok\t"));
	assert_status(RUN("rm", "-f", "on", "fail"), 0);
}

Test(work, stopped_jobs_output_is_passed_on)
{
	write_platform();
	for (size_t i = 0; i < COUNT_OF(places); i += 2) {
		stop_keeps_output(places[i], "--quiet", SIGTERM);
		stop_keeps_output(places[i], "--keep-order", SIGINT);
		stop_keeps_output(places[i], "--line-buffer", SIGHUP);
		stop_keeps_output(places[i], "--retries=0", 0);
	}
	assert_no_debris();
}

Test(work, stopped_job_that_has_a_copy_prints_once)
{
	/* An agent numbers its folders in order. */
	write_file("jobs.csv",
		   "work,command\n0.01,basename $PWD; basename $PWD >> $HERE/on; sleep 100\n");

	struct run run = FLOW_START("run", "jobs.csv", "-j2", "--copies");

	await_lines("on", 2);
	kill(run.pid, SIGTERM);
	run_wait(&run);
	cr_assert_str_eq(run.out, RUN("sh", "-c", "sort -n on | head -n 1").out);
}

static mode_t mode_of(const char *path)
{
	struct stat status;

	cr_assert_eq(lstat(path, &status), 0);
	return status.st_mode;
}

Test(work, returned_file_keeps_its_mode_and_follows_links)
{
	write_platform();
	umask(022);
	assert_status(
		RUN("sh", "-c",
		    "touch key shared secret tool; chmod 600 key; chmod 664 shared; mkdir far; "
		    "ln -s far/new link; ln -s link chain; mkfifo pipe; ln -s loop loop"),
		0);

	struct run reader = run_start(ARGV("cat", "pipe"), (struct run_options){0});

	assert_status(FLOW("run", places[2], "--return={}",
			   "--command=echo new > {}; chmod -f 600 secret; chmod -f +x tool; true",
			   ":::", "key", "shared", "secret", "tool", "chain", "pipe"),
		      0);
	run_wait(&reader);
	cr_assert_eq(mode_of("key"), S_IFREG | 0600);
	cr_assert_eq(mode_of("shared"), S_IFREG | 0664);
	cr_assert_eq(mode_of("secret"), S_IFREG | 0600);
	cr_assert_eq(mode_of("tool"), S_IFREG | 0755);
	cr_assert(S_ISLNK(mode_of("chain")) && S_ISLNK(mode_of("link")) &&
		  S_ISFIFO(mode_of("pipe")));
	cr_assert_str_eq(read_file("key"), "new\n");
	cr_assert_str_eq(read_file("far/new"), "new\n");
	cr_assert_str_eq(reader.out, "new\n");
	assert_status(FLOW("run", places[2], "--return={}", "--command=touch", ":::", "loop"), 1);
}

Test(work, one_output_under_two_names_is_refused)
{
	char *absolute = xasprintf("%s/o/r", getenv("HERE"));
	const char *const names[] = {"o//r", "./o/./r", "o/x/../r", "folder/r", "link", absolute};

	cr_assert(symlink("o", "folder") == 0 && symlink("o/r", "link") == 0);
	for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
		if (i == COUNT_OF(names))
			cr_assert_eq(mkdir("o", 0777), 0);
		assert_refused(FLOW("run", "--return={}", "--command=touch", ":::", "o/r",
				    names[i % COUNT_OF(names)]),
			       "is also declared on line 1");
	}
	free(absolute);
	assert_refused(FLOW("run", "--journal=./j", "--return={}", "--command=touch", ":::", "j"),
		       "the run itself");
}

#define BY_NAME "--return={/}.out", "--command=echo {} > {/}.out"

Test(work, later_job_of_a_stream_or_a_resumed_run_replaces_no_result)
{
	write_file("items", "a/x\nb/x\n");
	assert_status(FLOW("run", "items", "--stream", "--journal=j", BY_NAME), 2);
	assert_refused(FLOW("run", "items", "--journal=j", BY_NAME), "also declared");
	assert_status(FLOW("run", "items", "--stream", "--journal=j", BY_NAME), 2);
	cr_assert_str_eq(read_file("x.out"), "a/x\n");
	write_file("items", "a\na\n");
	assert_status(FLOW("run", "items", "--stream", "--results=r", "--command=echo {#}"), 0);
	cr_assert_str_eq(read_file("r/1/a/stdout"), "1\n");
	cr_assert_str_eq(read_file("r/1/a\\#2/stdout"), "2\n");
}
