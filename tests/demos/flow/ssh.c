/*
 * A run through real OpenSSH. The test listens on loopback and hands each connection to an sshd
 * of its own. nss_wrapper gives both ends a made-up account whose home is the scratch folder.
 */
#include <netinet/in.h>
#include <poll.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixtures.h"

FLOW_SUITE(ssh);

static int listen_on_loopback(unsigned *port)
{
	struct sockaddr_in address = {.sin_family = AF_INET,
				      .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);

	cr_assert_eq(bind(listener, (struct sockaddr *)&address, size), 0);
	cr_assert_eq(listen(listener, 2), 0);
	cr_assert_eq(getsockname(listener, (struct sockaddr *)&address, &size), 0);
	*port = ntohs(address.sin_port);
	return listener;
}

static pid_t serve_connection(int listener)
{
	const char *const *argv = ARGV("sh", "as-tester", "/usr/sbin/sshd", "-i", "-f",
				       "sshd_config", "-E", "sshd.log");
	posix_spawn_file_actions_t actions;
	pid_t pid;

	cr_assert_eq(poll(&(struct pollfd){.fd = listener, .events = POLLIN}, 1, 30000), 1);

	int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, connection, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, connection, STDOUT_FILENO);
	cr_assert_eq(posix_spawnp(&pid, argv[0], &actions, NULL, (char **)argv, environ), 0);
	posix_spawn_file_actions_destroy(&actions);
	close(connection);
	return pid;
}

#define SSH_NODE                                                                              \
	"{\"launcher\": [\"sh\", \"as-tester\", \"ssh\", \"-F\", \"ssh_config\", \"node\"], " \
	"\"agent\": \"'" PROGRAM "'\"}"

Test(ssh, jobs_and_files_pass_through_openssh)
{
	unsigned port;
	int listener = listen_on_loopback(&port);
	char port_text[16];

	snprintf(port_text, sizeof(port_text), "%u", port);
	assert_status(RUN("sh", SOURCES "/set-up-ssh", port_text), 0);
	write_numbers("in; $(x)", 100000);
	write_file("p.json", PLATFORM(SSH_NODE ", " SSH_NODE));
	write_file("jobs.csv", "command,inputs,outputs\n"
			       "cp in* 'out 1',in; $(x),out 1\n"
			       "echo ${SSH_CONNECTION%% *}\n"
			       "exit 3\n");

	struct run run = FLOW_START("run", "jobs.csv", "--platform=p.json", "--policy=rr");
	pid_t servers[] = {serve_connection(listener), serve_connection(listener)};

	run_wait(&run);
	for (int i = 0; i < 2; i++)
		cr_assert_eq(waitpid(servers[i], NULL, 0), servers[i]);
	cr_assert_eq(run.status, 1, "%s%s", run.err, read_file("sshd.log"));
	assert_contains(run.err, "3 jobs: 2 succeeded, 1 failed");
	cr_assert_str_eq(run.out, "127.0.0.1\n");
	cr_assert_str_eq(read_file("out 1"), read_file("in; $(x)"));
	assert_no_debris();
}
