/* Faults that users of other job runners have met. stopping.c and journal.c have the rest. */
#include <signal.h>
#include <string.h>

#include "fixtures.h"

FLOW_SUITE(faults);

static void outputs_stay_whole(const char *where)
{
	enum {
		JOBS = 8,
		BYTES = 1000000
	};
	unsigned seen = 0;

	write_numbers("items", JOBS);

	struct run run =
		FLOW("run", "items", where,
		     "--command=head -c 1000000 /dev/zero | tr '\\0' {} | dd obs=250 status=none");

	assert_status(run, 0);
	cr_assert_eq(run.out_size, (size_t)JOBS * BYTES);
	for (const char *output = run.out; *output; output += BYTES) {
		cr_assert_eq(strspn(output, (char[]){*output, '\0'}), BYTES);
		seen |= 1U << (*output - '1');
	}
	cr_assert_eq(seen, 0xff);
}

Test(faults, outputs_are_never_mixed)
{
	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 8")));
	outputs_stay_whole("--slots=8");
	outputs_stay_whole("--platform=p.json");
}

Test(faults, long_job_is_copied_once_and_never_restarted)
{
	write_file("jobs.csv", "work,command\n0.03,echo >> $HERE/starts; sleep 0.6; echo end\n");
	write_file("p.json",
		   PLATFORM(NODE("a", ", \"slots\": 2") ", " NODE("b", ", \"slots\": 2")));
	assert_status(FLOW("run", "jobs.csv", "--platform=p.json"), 0);
	cr_assert_eq(count_lines("starts"), 1);

	struct run run = FLOW("run", "jobs.csv", "--platform=p.json", "--copies");

	cr_assert_str_eq(run.out, "end\n");
	cr_assert_leq(count_lines("starts"), 1 + 2);
}

/* The second job arrives at once. If its wait counted, it would run past the timeout. */
Test(faults, waiting_does_not_count_as_running)
{
	write_file("jobs", "sleep 1.1\nsleep 1.1\n");
	write_file("p.json", PLATFORM(NODE("a", "")));
	assert_status(FLOW("run", "jobs", "--platform=p.json", "--timeout=2.19"), 0);
}

Test(faults, broken_node_does_not_swallow_the_jobs)
{
	const char *template = "--command=test $NODE = b && sleep 0.02 && echo {}";

	write_numbers("items", 20);
	write_file("p.json", TWO_NODES);

	struct run run = FLOW("run", "items", template, "--platform=p.json", "--retries=1", "-k");

	assert_status(run, 0);
	cr_assert_str_eq(run.out, read_file("items"));
	run = FLOW("run", "items", template, "--platform=p.json", "--json");
	cr_assert_geq(number_at(run_json(run, 1), "succeeded"), 10);
}

Test(faults, broken_job_gets_no_node_dropped)
{
	write_numbers("items", 20);
	write_file("p.json", TWO_NODES);

	struct run run =
		FLOW("run", "items", "--command=test {} != 1 || ! echo $NODE >> $HERE/tries",
		     "--platform=p.json", "--retries=9", "--json");

	cr_assert_eq(number_at(run_json(run, 1), "succeeded"), 19);
	cr_assert_eq(count_lines("tries"), 10);
	cr_assert_null(strstr(run.err, "wpool-flow: node "), "%s", run.err);
}

/* Neither attempt ends until both run. */
Test(faults, copies_that_end_together_leave_one_whole_output)
{
	write_file("jobs.csv",
		   "work,outputs,command\n0.01,out/x,yes $$ | head -n 50000 > out/x; touch litter; "
		   "echo $$; mkdir $HERE/one || touch $HERE/two; " AWAIT("two") "\n");

	struct run run = FLOW("run", "jobs.csv", "-j2", "--copies", "--discard-undeclared");

	assert_status(run, 0);
	assert_contains(run.err, "1 copied");
	cr_assert_eq(count_in(run.out, "\n"), 1);
	cr_assert_str_eq(RUN("uniq", "out/x").out, run.out);
	cr_assert_eq(count_lines("out/x"), 50000);
	cr_assert_eq(count_files("out"), 1);
	cr_assert_not(file_exists("litter"));
	assert_no_debris();
}

#define SILENT_NODE                                            \
	"{\"name\": \"mute\", \"launcher\": [\"sh\", \"-c\", " \
	"\"echo $$ > pids; exec sleep 100\"]}"

Test(faults, silent_node_does_not_hang_the_run)
{
	write_numbers("items", 4);
	write_file("p.json", PLATFORM(SILENT_NODE ", {}"));

	struct run run = FLOW("run", "items", "--command=echo", "--platform=p.json", "-k");

	assert_status(run, 0);
	cr_assert_str_eq(run.out, read_file("items"));
	assert_contains(run.err, "node mute");
	await_deaths("pids");
}

Test(faults, node_that_falls_silent_is_given_up)
{
	write_file("jobs", "echo $$ > $HERE/pids; sleep 100\n");
	write_file("p.json", PLATFORM(NODE("a", "")));

	struct run run = FLOW_START("run", "jobs", "--platform=p.json", "--node-timeout=2");

	await_lines("pids", 1);
	kill(first_pid("a.pid"), SIGSTOP);
	run_wait(&run);
	assert_status(run, 2);
	assert_contains(run.err, "node a is given up: no answer for 2 s");
	assert_contains(run.err, "no node is left");
	await_deaths("pids");
	assert_no_debris();
}

/* No job ends within the node's timeout, so only the agent's heartbeat shows that it lives. */
Test(faults, flooded_agent_is_not_taken_for_dead)
{
	keep_to_one_cpu();
	write_numbers("items", 8);
	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 8")));

	struct run run = FLOW("run", "items", "--platform=p.json", "--node-timeout=2", "--quiet",
			      "--command=timeout 2.7 sh -c 'while :; do echo; done'; : {}");

	assert_status(run, 0);
	cr_assert_str_empty(run.err);
}

Test(faults, thousand_jobs_cost_one_login_a_node)
{
	write_numbers("items", SANITIZED ? 100 : 1000);
	write_file("p.json", TWO_NODES);

	struct run run = FLOW("run", "items", "--command=echo", "--platform=p.json", "-k");

	assert_status(run, 0);
	cr_assert_str_eq(run.out, read_file("items"));
	cr_assert_eq(count_lines("logins"), 2);
}

/* An empty slot keeps the scheduler's timers going. Each turn of an event loop is one poll(). */
Test(faults, coordinator_and_agent_rest_while_jobs_sleep)
{
	write_file("jobs", "sleep 1.5\nsleep 1.5 &\nsleep 1.5\n");
	write_file("p.json", PLATFORM(NODE("a", ", \"slots\": 2") ", {\"slots\": 2}"));
	assert_status(RUN("env", ("LD_PRELOAD=" SLOW_DISK),
			  "ASAN_OPTIONS=verify_asan_link_order=0:abort_on_error=1",
			  "COUNT_POLLS=polls", PROGRAM, "run", "jobs", "--platform=p.json"),
		      0);
	cr_assert(count_lines("polls") > 0 && count_lines("polls") < 300, "%zu",
		  count_lines("polls"));
}
