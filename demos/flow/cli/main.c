/* wpool-flow: run independent jobs in the least time, and name the bottleneck. */
#include "flow/cli/cli.h"
#include "flow/system/files.h"

int main(int argc, char **argv)
{
	static const struct command commands[] = {
		{"run", &run_argp, run_command},
		{"simulate", &simulate_argp, simulate_command},
		{"demo", &demo_argp, demo_command},
		{"agent", &agent_argp, agent_command},
		{0},
	};
	static const struct completion completions[] = {
		{"policy", CHOICES(policy_names)}, {"demo", CHOICES(demo_names)}, {0}};
	static const struct program program = {
		.name = "wpool-flow",
		.summary = "run independent jobs in the least time, and name the bottleneck",
		.example =
			"Example:\n  seq 5 | wpool-flow run - --keep-order --command 'echo job {}'",
		.commands = commands,
		.completions = completions,
	};

	must(reserve_standard_files(), "open /dev/null");
	return program_main(&program, argc, argv);
}
