/*
 * A run through real OpenSSH. No port is opened: each ssh starts an sshd of its own, and talks to
 * it through pipes. nss_wrapper gives both ends a made-up account whose home is the scratch folder.
 */
#include "fixtures.h"

FLOW_SUITE(ssh);

#define SSH_NODE                                                                              \
	"{\"launcher\": [\"sh\", \"as-tester\", \"ssh\", \"-F\", \"ssh_config\", \"node\"], " \
	"\"agent\": \"./it's here\"}"

Test(ssh, jobs_and_files_pass_through_openssh)
{
	if (!file_exists(SSHD))
		cr_skip_test("there is no " SSHD "; scripts/test unpacks it on Debian");
	assert_status(RUN("sh", SOURCES "/set-up-ssh", SSHD), 0);
	assert_status(RUN("ln", "-s", PROGRAM, "it's here"), 0);
	write_numbers("in; $(x)", 100000);
	write_file("p.json", PLATFORM(SSH_NODE ", " SSH_NODE));
	write_file("jobs.csv", "command,inputs,outputs\n"
			       "cp in* 'out 1',in; $(x),out 1\n"
			       "echo ${SSH_CONNECTION+over ssh}\n"
			       "exit 3\n");

	struct run run = FLOW("run", "jobs.csv", "--platform=p.json", "--policy=rr");

	cr_assert_eq(run.status, 1, "%s%s", run.err, read_file("sshd.log"));
	assert_contains(run.err, "3 jobs: 2 succeeded, 1 failed");
	cr_assert_str_eq(run.out, "over ssh\n");
	cr_assert_str_eq(read_file("out 1"), read_file("in; $(x)"));
	assert_no_debris();
}
