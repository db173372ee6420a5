#include <string.h>

#include "common/manual.h"
#include "common/pool.h"

struct writer {
	FILE *script;
	const struct program *program;
};

static const struct completion pool_completions[] = {
	{"topology", CHOICES(topology_names)},
	{"polling", CHOICES(polling_names)},
	{0},
};

/* Returns whether the option is among the completions. */
static bool put_choices(FILE *script, const struct completion *completions, const char *option)
{
	for (; completions && completions->option; completions++) {
		if (strcmp(completions->option, option) != 0)
			continue;
		for (size_t row = 0; choice_name(completions->choices, row); row++)
			fprintf(script, " %s", choice_name(completions->choices, row));
		return true;
	}
	return false;
}

static void put_option_name(const struct argp_option *option, void *script)
{
	fprintf(script, " --%s", option->name);
}

static bool takes_path(const struct argp_option *option)
{
	return strstr(option->arg, "FILE") || strstr(option->arg, "DIR") ||
	       strstr(option->arg, "PATH");
}

static void put_value_case(const struct argp_option *option, void *context)
{
	const struct writer *writer = context;
	FILE *script = writer->script;

	if (!option->arg || option->flags & OPTION_ARG_OPTIONAL)
		return;
	fprintf(script, "\t\t--%s) words='", option->name);
	if (!put_choices(script, writer->program->completions, option->name))
		put_choices(script, pool_completions, option->name);
	fprintf(script, "' files=%s ;;\n", takes_path(option) ? "yes" : "");
}

static void put_command_case(struct writer *writer, const struct command *command)
{
	FILE *script = writer->script;

	fprintf(script, "\t%s)\n\t\tcase $previous in\n", command->name ? command->name : "*");
	visit_options(command->argp, put_value_case, writer);
	fputs("\t\t*) [[ $current == -* ]] && words='--help --usage --version", script);
	visit_options(command->argp, put_option_name, script);
	fputs("' ;;\n\t\tesac\n", script);
	if (command->name) {
		fputs("\t\t((COMP_CWORD == 2)) && words+='", script);
		bool is_choice = put_choices(script, writer->program->completions, command->name);

		fprintf(script, "'%s\n", is_choice ? " files=" : "");
	}
	fputs("\t\t;;\n", script);
}

void completion_write(FILE *script, const struct program *program)
{
	const struct command *unnamed = unnamed_command(program);
	struct writer writer = {script, program};

	fprintf(script,
		"# shellcheck shell=bash\n"
		"# Made by %s --print-bash-completion.\n"
		"_%s() {\n"
		"\tlocal current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
		"\tlocal words='' files=yes\n"
		"\t# Bash splits --name=value into three words.\n"
		"\t[[ $current == = ]] && current=''\n"
		"\t[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
		"\t((COMP_CWORD == 1)) && words='",
		program->name, program->name);
	if (!unnamed)
		fputs("--help --usage --version", script);
	for (const struct command *command = program->commands; command->run; command++)
		if (command->name)
			fprintf(script, " %s", command->name);
	bool first_is_choice = put_choices(script, program->completions, "") || !unnamed;

	fprintf(script, "'%s\n\tcase ${COMP_WORDS[1]} in\n", first_is_choice ? " files=" : "");
	for (const struct command *command = program->commands; command->run; command++)
		if (command->name)
			put_command_case(&writer, command);
	if (unnamed)
		put_command_case(&writer, unnamed);
	fprintf(script,
		"\tesac\n"
		"\tmapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
		"\t[[ -z $files ]] || compopt -o default 2>/dev/null\n"
		"\treturn 0\n"
		"}\n"
		"complete -F _%s %s\n",
		program->name, program->name);
}
