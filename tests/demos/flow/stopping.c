/* Jobs that are ended: by a timeout, by a signal to the run, or by its death. */
#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "fixtures.h"

FLOW_SUITE(stopping);

Test(stopping, timeout_ends_grandchildren_that_ignore_sigterm)
{
	write_file("jobs", "trap '' TERM; sleep 100 & echo $! >> pids; echo $$ >> pids; wait\n");

	struct run run = FLOW("run", "jobs", "--timeout=1");

	assert_status(run, 1);
	assert_contains(run.err, "timed out");
	await_deaths("pids");
}

Test(stopping, timeout_works_under_an_agent_and_outweighs_status_0)
{
	write_file("jobs", "trap 'exit 0' TERM; sleep 100 & echo $! >> $HERE/pids; wait\n");
	write_file("p.json", PLATFORM(NODE("a", "")));

	struct run run = FLOW("run", "jobs", "--timeout=1", "--platform=p.json");

	assert_status(run, 1);
	assert_contains(run.err, "timed out");
	await_deaths("pids");
}

/* Jobs 3 and 4 are caught running, and would answer SIGTERM with status 0. */
static void resume_after(int signal, const char *platform)
{
	const char *template = "--command=trap 'exit 0' TERM; "
			       "if test {} -gt 2 -a ! -e $HERE/resumed; then "
			       "sleep 100 & printf '%s\\n' $! $$ >> $HERE/pids; wait; fi; "
			       "echo {} >> $HERE/ran";

	write_numbers("items", 8);
	write_file("p.json", platform);

	struct run run = FLOW_START("run", "items", template, "--platform=p.json", "--journal=j",
				    "--policy=fifo");

	await_lines("pids", 4);
	await_lines("j", 1 + 2);
	kill(run.pid, signal);
	run_wait(&run);
	assert_status(run, 128 + signal);
	if (signal != SIGKILL)
		assert_contains(run.err, "8 jobs: 2 succeeded, 6 unfinished");
	await_deaths("pids");
	assert_no_debris();
	write_file("resumed", "");
	cr_assert_eq(unlink("ran"), 0);
	assert_status(FLOW("run", "items", template, "-j1", "--journal=j"), 0);
	cr_assert_str_eq(read_file("ran"), "3\n4\n5\n6\n7\n8\n");
}

Test(stopping, interrupted_run_resumes_with_exactly_the_rest)
{
	resume_after(SIGINT, PLATFORM("{\"slots\": 2}"));
}

Test(stopping, terminated_remote_run_resumes_with_exactly_the_rest)
{
	resume_after(SIGTERM, TWO_NODES);
}

Test(stopping, no_job_survives_a_killed_coordinator)
{
	resume_after(SIGKILL, PLATFORM("{\"slots\": 2}"));
}

Test(stopping, no_remote_job_survives_a_killed_coordinator)
{
	resume_after(SIGKILL, TWO_NODES);
}

/* The lock is held by the first attempt's processes for as long as any of them lives. */
Test(stopping, job_of_a_killed_agent_goes_elsewhere_and_never_overlaps_itself)
{
	write_file("jobs",
		   "exec 9> $HERE/lock; flock -n 9 || exit 7; test -e $HERE/pids && exit; "
		   "cp $HERE/$NODE.pid $HERE/victim; sleep 100 & echo $! > $HERE/pids; wait\n");
	write_file("p.json", TWO_NODES);

	struct run run = FLOW_START("run", "jobs", "--platform=p.json");

	await_lines("pids", 1);
	kill(first_pid("victim"), SIGKILL);
	run_wait(&run);
	assert_status(run, 0);
	assert_contains(run.err, "its agent has gone");
	await_deaths("pids");
	assert_no_debris();
}

/* The child has let go of the job's pipes, and its memory makes it slow to die. */
Test(stopping, retry_waits_until_the_last_attempt_has_released_its_locks)
{
	write_file("jobs", "exec 9> lock; flock -n 9 || echo >> overlaps; rm -f full; mkfifo full; "
			   "dd if=/dev/zero of=full bs=32M count=1 > /dev/null 2>&1 & "
			   "exec 8< full; head -c 1 <&8 > /dev/null; exit 1\n");
	assert_status(FLOW("run", "jobs", "--retries=4"), 1);
	cr_assert_eq(count_lines("overlaps"), 0);
}

Test(stopping, silent_job_is_recorded_while_an_earlier_one_holds_the_order)
{
	write_file("jobs", "sleep 100\ntrue\n");

	struct run run = FLOW_START("run", "jobs", "-kj2", "--journal=j");

	await_lines("j", 2);
	kill(run.pid, SIGKILL);
	run_wait(&run);
	assert_contains(read_file("j"), "\tok\t");
	assert_no_debris();
}

/* The pause is longer than the timeout. The job would tick every 20 ms. */
static void suspend_and_resume(const char *platform)
{
	write_file("jobs", "echo $$ > $HERE/pids; while ! test -e $HERE/go; do echo >> "
			   "$HERE/ticks; sleep 0.02; done\n");
	write_file("p.json", platform);

	struct run run =
		FLOW_START("run", "jobs", "--platform=p.json", "--timeout=3", "--node-timeout=2");
	siginfo_t info;

	await_lines("ticks", 1);
	kill(-run.pid, SIGTSTP);
	cr_assert_eq(waitid(P_PID, (id_t)run.pid, &info, WSTOPPED), 0);
	await_stop("pids");

	size_t ticks = count_lines("ticks");

	clock_sleep_until(clock_seconds() + 3.2);
	cr_assert_eq(count_lines("ticks"), ticks);
	kill(-run.pid, SIGCONT);
	await_lines("ticks", ticks + 2);
	write_file("go", "");
	run_wait(&run);
	assert_status(run, 0);
}

Test(stopping, ctrl_z_suspends_the_jobs_and_their_timeouts)
{
	suspend_and_resume(PLATFORM("{}"));
}

Test(stopping, ctrl_z_suspends_remote_jobs_too)
{
	suspend_and_resume(PLATFORM(NODE("a", "")));
}
