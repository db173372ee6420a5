/* A program as a table of commands, which gives it dispatch, help, man page and completion. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include "common/options.h"

struct command {
	const char *name; /* NULL: the command that runs when no other is named */
	/* Its doc is "What it does.\vExample:\n  wpool-x ..."; indented lines are kept as typed. */
	const struct argp *argp;
	/* Calls parse_command_line() and returns an exit_status. */
	int (*run)(int argc, char **argv);
};

/* Words that bash offers as the value of an option. */
struct completion {
	const char *option; /* its long name; for a first argument, the command's name, or "" */
	struct choices choices;
};

struct program {
	const char *name;    /* "wpool-moore" */
	const char *summary; /* "single-source shortest paths" */
	const char *example; /* ends the top-level --help of a program with no unnamed command */
	const struct command *commands;       /* ends with a zeroed entry */
	const struct completion *completions; /* likewise, or NULL; the pool flags are known */
};

/*
 * The whole of main(): run the command that argv names, then check that standard output was
 * written. The hidden options --print-man-page and --print-bash-completion print those files.
 */
int program_main(const struct program *program, int argc, char **argv);

/* Parse what a command's run() was given; its argp gets `input`. Bad usage fails the program. */
void parse_command_line(int argc, char **argv, void *input);

#endif
