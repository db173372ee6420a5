#include "broadcast/commands/commands.h"
#include "broadcast/commands/input_flags.h"
#include "broadcast/planner.h"
#include "common/program.h"

int main(int argc, char **argv)
{
	static const struct command commands[] = {
		{"plan", &plan_argp, plan_command},
		{"study", &study_argp, study_command},
		{"replay", &replay_argp, replay_command},
		{0},
	};
	static const struct completion completions[] = {
		{"algorithm", CHOICES(algorithms)},
		{"algorithms", CHOICES(algorithms)},
		{"format", CHOICES(form_names)},
		{"zeros", CHOICES(zeros_names)},
		{0},
	};
	static const struct program program = {
		.name = "wpool-broadcast",
		.summary = "the fastest way to reach every node of an uneven network",
		.example = "Example:\n  wpool-broadcast plan --random 9 --compare",
		.commands = commands,
		.completions = completions,
	};

	return program_main(&program, argc, argv);
}
