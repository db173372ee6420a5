#include "support/run.h"

#include <arpa/inet.h>
#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

TestSuite(server, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

static uint16_t port;

static struct run start_server(void)
{
	write_file("port", "");
	struct run run =
		run_start(ARGV(EXAMPLES "server"), (struct run_options){.output_path = "port"});
	while (!(port = (uint16_t)strtol(read_file("port"), NULL, 10)))
		usleep(2000);
	return run;
}

static void stop_server(struct run *run)
{
	kill(run->pid, SIGTERM);
	run_wait(run);
	cr_assert_eq(run->status, 0, "%s", run->err);
}

static int ask(const char *text)
{
	struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
	address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
	int client = socket(AF_INET, SOCK_STREAM, 0);
	cr_assert_eq(connect(client, (struct sockaddr *)&address, sizeof address), 0);
	cr_assert_eq(write(client, text, strlen(text)), (ssize_t)strlen(text));
	return client;
}

static void assert_answer(int client, const char *expected)
{
	char answer[64] = "";
	cr_assert_geq(recv(client, answer, sizeof answer - 1, MSG_WAITALL), 0);
	cr_assert_str_eq(answer, expected);
	close(client);
}

Test(server, answers_each_client_though_others_fail)
{
	const char *const cases[][2] = {{"1000036000099\n", "1000003\n"},
					{"banana\n", "error EINVAL\n"},
					{"97\r\n", "97\n"}};
	struct run run = start_server();
	int clients[60];
	close(ask("hangs up"));
	for (int i = 0; i < 60; i++)
		clients[i] = ask(cases[i % 3][0]);
	for (int i = 59; i >= 0; i--)
		assert_answer(clients[i], cases[i % 3][1]);
	stop_server(&run);
}

Test(server, serves_on_beside_a_long_request_and_cancels_it_when_stopped)
{
	struct run run = start_server();
	int slow = ask("9223372036854775783\n"), silent = ask("");
	/* The loop answers a line that never ends, so this needs no free worker. */
	int cut_short = ask("12");
	shutdown(cut_short, SHUT_WR);
	assert_answer(cut_short, "error EINVAL\n");
	stop_server(&run);
	assert_answer(slow, "error ECANCELED\n");
	close(silent);
}
