#include "cli/commands.h"
#include "cli/request.h"
#include "common/program.h"

int main(int argc, char **argv)
{
	static const struct command commands[] = {
		{NULL, &request_argp, elect_command},
		{"sweep", &sweep_argp, sweep_command},
		{0},
	};
	const struct completion completions[] = {
		{"", CHOICES(algorithm_names())},        {"sweep", CHOICES(algorithm_names())},
		{"order", CHOICES(order_names)},         {"engine", CHOICES(engine_names)},
		{"format", CHOICES(graph_format_names)}, {0},
	};
	const struct program program = {
		.name = "wpool-elect",
		.summary = "leader election, a thread to a process",
		.commands = commands,
		.completions = completions,
	};

	return program_main(&program, argc, argv);
}
