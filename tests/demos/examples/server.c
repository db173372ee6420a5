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

/* All that the server says once the client has no more to ask. */
static void assert_answers(int client, const char *expected)
{
	static char answers[1 << 16];
	shutdown(client, SHUT_WR);
	ssize_t size = recv(client, answers, sizeof answers - 1, MSG_WAITALL);
	cr_assert_geq(size, 0);
	answers[size] = '\0';
	cr_assert_str_eq(answers, expected);
	close(client);
}

Test(server, answers_each_client_in_order_though_some_requests_fail)
{
	/* Side by side, the later requests would end long before the first. */
	const char *const cases[][2] = {
		{"1000036000099\n4\n9\n", "1000003\n2\n3\n"},
		{"banana\n97\r\n", "error EINVAL\n97\n"},
		{"0000000000000000000000000000015000\n15\n12", "error EINVAL\n3\nerror EINVAL\n"}};
	struct run run = start_server();
	int clients[60];
	close(ask("1000036000099\n4\nhangs up"));
	for (int i = 0; i < 60; i++)
		clients[i] = ask(cases[i % 3][0]);
	for (int i = 59; i >= 0; i--)
		assert_answers(clients[i], cases[i % 3][1]);
	stop_server(&run);
}

Test(server, loses_nothing_of_a_client_that_is_far_ahead)
{
	static char requests[1 << 15], expected[1 << 15];
	char *request = requests, *answer = expected;
	for (int i = 0; i < 1000; i++) {
		request = stpcpy(request, "100160063\n49\n25\n");
		answer = stpcpy(answer, "10007\n7\n5\n");
	}
	struct run run = start_server();
	assert_answers(ask(requests), expected);
	stop_server(&run);
}

Test(server, cancels_long_requests_when_stopped)
{
	struct run run = start_server();
	int silent = ask("");
	int slow = ask("4\n9223372036854775783\n9223372036854775783\n9223372036854775783\n9\n");
	char first[3] = "";
	cr_assert_eq(recv(slow, first, 2, MSG_WAITALL), 2);
	cr_assert_str_eq(first, "2\n");
	stop_server(&run);
	assert_answers(slow, "");
	assert_answers(silent, "");
}
