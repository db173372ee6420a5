/* wpool-moore-mpi: what wpool-moore --mpi becomes on each rank. */
#include "common/program.h"
#include "moore/mpi/job.h"
#include "moore/mpi/run.h"

static int run(int argc, char **argv)
{
	job_start();

	struct request request = {.mpi = true, .writes_nothing = job_rank != LEADER};

	/* The leader goes first, so that help, or a complaint, is printed once. */
	if (job_lead())
		parse_command_line(argc, argv, &request);
	job_rejoin();
	if (job_rank != LEADER)
		parse_command_line(argc, argv, &request);

	int status = run_on_ranks(&request);

	job_finish();
	return status;
}

int main(int argc, char **argv)
{
	static const struct command commands[] = {{NULL, &request_argp, run}, {0}};
	static const struct program program = {
		.name = "wpool-moore",
		.summary = "single-source shortest paths",
		.commands = commands,
	};

	return program_main(&program, argc, argv);
}
