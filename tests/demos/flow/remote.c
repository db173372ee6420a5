/* Nodes behind a launcher: files, and agents that are missing or that misbehave. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "fixtures.h"
#include "flow/remote/message.h"

FLOW_SUITE(remote);

Test(remote, files_travel_both_ways_under_any_name)
{
	cr_assert_eq(mkdir("in", 0777), 0);
	write_file("in/$(touch hit); 'a' *", "text\n");
	write_file("tool", "#!/bin/sh\ncat in/* > 'out/`b` c'; : > empty; : > undeclared; ls\n");
	cr_assert_eq(chmod("tool", 0755), 0);
	write_file("jobs.csv", "id,command,inputs,outputs\r\n"
			       "$(touch hit),./tool,\"tool\r\nin/$(touch hit); 'a' *\","
			       "\"out/`b` c\r\nempty\"\r\n");
	write_file("p.json", PLATFORM(NODE("a", "")));

	struct run run = FLOW("run", "jobs.csv", "--platform=p.json", "--discard-undeclared");

	assert_status(run, 0);
	cr_assert_str_eq(run.out, "empty\nin\nout\ntool\nundeclared\n");
	cr_assert_str_eq(read_file("out/`b` c"), "text\n");
	cr_assert_str_empty(read_file("empty"));
	cr_assert_not(file_exists("undeclared") || file_exists("hit"));
	assert_no_debris();
}

Test(remote, failed_job_leaves_an_old_output_alone)
{
	write_file("x", "old\n");
	write_file("jobs.csv", "command,outputs\necho new > x; echo why >&2; false,x\ntrue,y\n");
	write_file("p.json", PLATFORM(NODE("a", "")));

	struct run run = FLOW("run", "jobs.csv", "--platform=p.json");

	assert_status(run, 1);
	assert_contains(run.err, "why\n");
	assert_contains(run.err, "did not write the file y");
	cr_assert_str_eq(read_file("x"), "old\n");
	assert_no_debris();
}

/* The launcher passes on at most 16 KiB every 20 ms, and a busy machine only less. */
Test(remote, slow_link_is_measured)
{
	write_file("slow", "while dd bs=16384 count=1 status=none > block && test -s block; do "
			   "cat block; sleep 0.02; done | \"$@\"\n");
	write_file("p.json", PLATFORM("{\"launcher\": [\"sh\", \"slow\"]}"));
	write_file("jobs.csv", "command,inputs\nwc -c big,big\n");
	write_file("big", "");
	cr_assert_eq(truncate("big", 400000), 0);

	struct run run = FLOW("run", "jobs.csv", "--platform=p.json", "--json");
	json_t *json = run_json(run, 0);

	assert_contains(run.err, "400000 big");
	cr_assert_lt(number_at(json_array_get(json_object_get(json, "nodes"), 0), "send_rate"),
		     1e6);
	cr_assert_gt(number_at(json_object_get(json, "savings"), "send"), 0);
}

Test(remote, nodes_that_cannot_be_reached_leave_the_jobs_to_others)
{
	write_numbers("items", 6);
	write_file("p.json",
		   PLATFORM("{\"launcher\": [\"./absent\"]}, {\"launcher\": [\"false\"]}, "
			    "{\"launcher\": [\"sh\", \"-c\", \"echo wpool-flow agent 1\"]}, "
			    "{\"launcher\": [\"sh\", \"-c\", \"echo Welcome; exec $0 $1\"]}"));

	struct run run =
		FLOW("run", "items", "--command=echo", "--platform=p.json", "-k", "--policy=rr");

	assert_status(run, 0);
	cr_assert_str_eq(run.out, read_file("items"));
	assert_contains(run.err, "n0 is given up: cannot start its launcher");
	assert_contains(run.err, "n1 is given up: its launcher ended");
	assert_contains(run.err, "n2 is given up: what it says is not the protocol");
}

Test(remote, program_missing_on_one_node_is_tried_on_another)
{
	write_numbers("items", 6);
	write_file("p.json",
		   PLATFORM("{\"launcher\": [\"env\", \"PATH=/none\"], \"agent\": \"" PROGRAM
			    "\"}, {}"));
	cr_assert_str_eq(FLOW("run", "items", "--command=echo", "--platform=p.json", "-k").out,
			 read_file("items"));
}

static void save(struct wire *wire, const char *path)
{
	write_bytes(path, wire->out.bytes, wire->out.end);
	wire_free(wire);
}

/* A mock agent answers a job that has one output with this many files, each set-user-id. */
static struct run run_against_mock(size_t files)
{
	struct wire wire = {0};

	wire_put_bytes(&wire, GREETING, strlen(GREETING));
	wire_put(&wire, FRAME_HELLO, 0, (uint8_t[]){0, 1, 0, 1}, 4);
	save(&wire, "hello");
	wire_put(&wire, FRAME_READY, 0, NULL, 0);
	save(&wire, "ready");
	exit_note_put(&wire, 0, &(struct exit_note){.bytes = files * strlen("../other")});
	for (size_t part = 0; part < STREAMS + files; part++) {
		wire_put(&wire, FRAME_PART, 0, (uint8_t[]){0x0d, 0xed}, 2);
		if (part >= STREAMS)
			wire_put(&wire, FRAME_DATA, 0, "../other", strlen("../other"));
	}
	wire_put(&wire, FRAME_END, 0, (uint8_t[]){0, 0}, 2);
	save(&wire, "results");
	/* It waits for the order, for the start, and for the goodbye. */
	write_file("mock", "hear() { dd bs=999 count=1 status=none > /dev/null; }\n"
			   "cat hello; hear; cat ready; hear; cat results; hear\n");
	write_file("p.json", PLATFORM("{\"launcher\": [\"sh\", \"mock\"]}"));
	write_file("jobs.csv", "command,outputs\ntrue,out/x\n");
	return FLOW("run", "jobs.csv", "--platform=p.json");
}

Test(remote, reply_cannot_write_beyond_the_declared_outputs)
{
	struct run run = run_against_mock(2);
	size_t before = count_files(".");
	struct stat status;

	assert_status(run, 2);
	assert_contains(run.err, "not the protocol");
	cr_assert_not(file_exists("out"));
	assert_status(run_against_mock(1), 0);
	cr_assert_eq(count_files("."), before + 1);
	cr_assert_eq(count_files("out"), 1);
	cr_assert_eq(stat("out/x", &status), 0);
	cr_assert_eq(status.st_mode & (S_ISUID | S_ISGID), 0);
}

Test(remote, agent_refuses_a_path_that_leaves_its_folder)
{
	struct wire wire = {0};

	order_put(&wire, 0,
		  &(struct order){.arguments = (char *[]){"true", NULL},
				  .caching = "",
				  .files[RETURN] = {(char *[]){"a/../../../made/x"}, 1}});
	save(&wire, "order");
	assert_refused(RUN("sh", "-c", "\"$0\" agent < order", PROGRAM), "does not understand");
	assert_no_debris();
}

Test(remote, srun_carries_any_bytes_with_or_without_its_flags)
{
	static const char *const platforms[] = {
		PLATFORM("{\"launcher\": [\"" SRUN "\", \"-N1\", \"-c16\"]}"),
		PLATFORM("{\"launcher\": [\"nice\", \"" SRUN
			 "\", \"-N1\", \"-n1\", \"--unbuffered\"]}")};

	assert_status(RUN("sh", "-c", "head -c 3000000 /dev/urandom > in"), 0);
	for (size_t i = 0; i < COUNT_OF(platforms); i++) {
		write_file("p.json", platforms[i]);
		write_file("out", "");
		assert_status(FLOW("run", "--platform=p.json", "--send={}", "--return=out",
				   "--command=cp {} out", ":::", "in"),
			      0);
		assert_status(RUN("cmp", "in", "out"), 0);
	}
}

Test(remote, path_of_the_agent_suits_a_launcher_with_or_without_a_shell)
{
	cr_assert_eq(symlink(PROGRAM, "a b;'c"), 0);
	write_file("join", "exec sh -c \"$*\"\n");
	write_file("p.json",
		   PLATFORM("{\"launcher\": [\"sh\", \"join\"], \"agent\": \"./a b;'c\"}, "
			    "{\"launcher\": [\"nice\"], \"agent\": \"./a b;'c\"}"));

	struct run run = FLOW("run", "-kq", "--platform=p.json", "--policy=rr", "--command=echo",
			      ":::", "1", "2");

	cr_assert_str_eq(run.out, "1\n2\n");
	cr_assert_str_empty(run.err);
}

/* Each job spoils its copy, which the next must not see. */
Test(remote, shared_file_crosses_the_link_once)
{
	struct stat wire;

	write_numbers("model", 100000);
	write_numbers("items", 12);
	write_file(
		"p.json",
		PLATFORM("{\"slots\": 3, \"launcher\": [\"sh\", \"-c\", \"tee wire | $0 $1\"]}"));
	for (int stream = 0; stream < 2; stream++) {
		struct run run = FLOW(
			"run", "items", "--platform=p.json", "--send=model", "--discard-undeclared",
			"--command=wc -l < model; echo {} >> model", stream ? "--stream" : NULL);

		cr_assert_eq(count_in(run.out, "100000\n"), 12, "%s", run.err);
		cr_assert_eq(stat("wire", &wire), 0);
		cr_assert_lt((double)wire.st_size, 1.1 * (double)strlen(read_file("model")));
	}
	assert_no_debris();
}
