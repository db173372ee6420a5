/* wpool-moore: single-source shortest paths. */
#include "common/program.h"
#include "moore/mpi/handover.h"
#include "moore/run.h"

static int run(int argc, char **argv)
{
	struct request request = {0};

	/* Before the parse, which on every rank would print the same complaint. */
	if (spells_out_mpi(argv))
		hand_over_to_mpi(argv);
	parse_command_line(argc, argv, &request);
	if (request.mpi)
		hand_over_to_mpi(argv);
	return run_in_one_process(&request);
}

int main(int argc, char **argv)
{
	static const struct command commands[] = {{NULL, &request_argp, run}, {0}};
	static const struct completion completions[] = {
		{"algorithm", CHOICES(algorithm_names)},
		{"format", CHOICES(graph_format_names)},
		{"zeros", CHOICES(zeros_names)},
		{0},
	};
	static const struct program program = {
		.name = "wpool-moore",
		.summary = "single-source shortest paths",
		.commands = commands,
		.completions = completions,
	};

	return program_main(&program, argc, argv);
}
