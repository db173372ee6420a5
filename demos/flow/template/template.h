/* From a template and a job's values to what is executed. The values are always literal text. */
#ifndef FLOW_TEMPLATE_H
#define FLOW_TEMPLATE_H

#include "common/error.h"
#include "flow/template/placeholder.h"

struct command_template {
	struct pattern pattern; /* release it with pattern_free() */
	const char *shell;      /* NULL: the command is executed directly */
};

/*
 * A template without a placeholder gets {} as its last argument. With a NULL shell, /bin/sh runs it
 * if it needs one. A template that would not do what it seems to fails the program.
 */
struct command_template template_compile(const char *text, const struct fields *fields,
					 const char *shell);

/* Returns false if the shell would lose a command's exit status. */
bool check_syntax(const char *command, const char *shell, const char *file, size_t line,
		  struct problem *problem);

/* A value that would be read as code, which the caller frees; or NULL if the job may run. */
char *template_unsafe_value(const struct command_template *command, const struct job_values *job);

/* Released with words_free(). */
char **template_arguments(const struct command_template *command, const struct job_values *job);

/* The same job as a line for a shell. The caller frees it. */
char *template_line(const struct command_template *command, const struct job_values *job);

#endif
