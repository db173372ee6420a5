#include "common/program.h"

#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/manual.h"
#include "common/output.h"

enum {
	KEY_HELP = '?',
	KEY_VERSION = 'V',
	KEY_USAGE = 0x7100
};

static const struct program *running_program;
static const struct command *running_command;
static char invocation[64]; /* "wpool-flow run" */

const struct command *unnamed_command(const struct program *program)
{
	for (const struct command *command = program->commands; command->run; command++)
		if (!command->name)
			return command;
	return NULL;
}

void visit_options(const struct argp *argp, option_visitor *visit, void *context)
{
	for (const struct argp_option *option = argp->options;
	     option && (option->name || option->key || option->doc || option->group); option++)
		if (option->name && !(option->flags & (OPTION_HIDDEN | OPTION_DOC)))
			visit(option, context);
	for (const struct argp_child *child = argp->children; child && child->argp; child++)
		visit_options(child->argp, visit, context);
}

static _Noreturn void exit_after_printing(void)
{
	output_close(stdout);
	exit(STATUS_DONE);
}

static void print_version(void)
{
	printf("%s (workpool) %s\n", running_program->name, WORKPOOL_VERSION);
}

/* Each with the first sentence of its doc. */
static void list_named_commands(const char *heading)
{
	for (const struct command *command = running_program->commands; command->run; command++) {
		if (!command->name)
			continue;
		const char *doc = command->argp->doc, *stop = strstr(doc, ". ");
		size_t length = strcspn(doc, "\n\v");

		if (stop && (size_t)(stop - doc) < length)
			length = (size_t)(stop + 1 - doc);
		printf("%s  %-10s %.*s\n", heading, command->name, (int)length, doc);
		heading = "";
	}
}

static void print_overview(void)
{
	const char *name = running_program->name;

	printf("Usage: %s COMMAND [OPTION...]\n%s: %s\n", name, name, running_program->summary);
	list_named_commands("\nCommands:\n");
	printf("\n'%s COMMAND --help' lists a command's options.\n", name);
	if (running_program->example)
		printf("\n%s\n", running_program->example);
}

static void print_help(const struct argp *argp)
{
	argp_help(argp, stdout, ARGP_HELP_SHORT_USAGE | ARGP_HELP_PRE_DOC | ARGP_HELP_LONG,
		  invocation);
	if (!running_command->name)
		list_named_commands("\nOther commands, each with its own --help:\n");

	/* argp would wrap a long example, which could then not be pasted. */
	const char *closing = argp->doc ? strchr(argp->doc, '\v') : NULL;

	if (closing)
		printf("\n%s\n", closing + 1);
}

/* Comes after the command's parser, so it sees only the arguments that the command refused. */
static error_t parse_standard(int key, char *value, struct argp_state *state)
{
	switch (key) {
	case ARGP_KEY_INIT:
		state->err_stream = NULL; /* getopt's own line is enough */
		return 0;
	case ARGP_KEY_ARG:
		fail("unexpected argument '%.60s'; see '%s --help'", value, invocation);
	case KEY_HELP:
		print_help(state->root_argp);
		exit_after_printing();
	case KEY_USAGE:
		argp_help(state->root_argp, stdout, ARGP_HELP_USAGE, invocation);
		exit_after_printing();
	case KEY_VERSION:
		print_version();
		exit_after_printing();
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

void parse_command_line(int argc, char **argv, void *input)
{
	static const struct argp_option options[] = {
		{"help", KEY_HELP, NULL, 0, "Print this help", -1},
		{"usage", KEY_USAGE, NULL, 0, "Print a short list of the options", 0},
		{"version", KEY_VERSION, NULL, 0, "Print the version", 0},
		{0},
	};
	static const struct argp standard = {.options = options, .parser = parse_standard};
	struct argp command = *running_command->argp;
	const struct argp_child children[] = {{.argp = &command}, {.argp = &standard}, {0}};
	/* With no parser of its own, an argp hands its input to its first child. */
	const struct argp root = {.doc = command.doc, .children = children};

	command.doc = NULL;
	error_t error = argp_parse(&root, argc, argv, ARGP_NO_HELP, NULL, input);

	if (error == ENOMEM)
		fail_out_of_memory();
	if (error)
		exit(STATUS_ERROR);
}

static const struct command *named_command(const char *name)
{
	for (const struct command *command = running_program->commands; command->run; command++)
		if (command->name && strcmp(command->name, name) == 0)
			return command;
	return NULL;
}

static int run_command(const struct command *command, int argc, char **argv)
{
	running_command = command;
	snprintf(invocation, sizeof invocation, "%s%s%s", running_program->name,
		 command->name ? " " : "", command->name ? command->name : "");
	argv[0] = program_invocation_short_name; /* for getopt's messages */
	return command->run(argc, argv);
}

static int dispatch(const struct program *program, int argc, char **argv)
{
	const char *first = argc > 1 ? argv[1] : "";

	if (strcmp(first, "--print-man-page") == 0)
		man_page_write(stdout, program);
	else if (strcmp(first, "--print-bash-completion") == 0)
		completion_write(stdout, program);
	else if (named_command(first))
		return run_command(named_command(first), argc - 1, argv + 1);
	else if (unnamed_command(program))
		return run_command(unnamed_command(program), argc, argv);
	else if (!strcmp(first, "--help") || !strcmp(first, "--usage") || !strcmp(first, "-?"))
		print_overview();
	else if (!strcmp(first, "--version") || !strcmp(first, "-V"))
		print_version();
	else
		option_choice("the command", first, (struct choices)CHOICES(program->commands));
	return STATUS_DONE;
}

static void *allocate_for_json(size_t size)
{
	return xmalloc(1, size);
}

static void let_write_fail(int signal_number)
{
	(void)signal_number;
}

int program_main(const struct program *program, int argc, char **argv)
{
	running_program = program;
	program_invocation_short_name = (char *)program->name;
	json_set_alloc_funcs(allocate_for_json, free);
	/* Past a file size limit. Unlike SIG_IGN, a handler is not inherited by what we execute. */
	sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = let_write_fail}, NULL);

	int status = dispatch(program, argc, argv);

	output_close(stdout);
	return status;
}
