/* Where the placeholders of a command stand in the shell's syntax, and which would become code. */
#ifndef FLOW_SYNTAX_H
#define FLOW_SYNTAX_H

#include "flow/template/placeholder.h"

/* Set what each placeholder has "in a command". */
void classify_placeholders(struct pattern *command);

/*
 * Whether a command has &> for a shell that takes it for & and then >. The program then runs in
 * the background, and its exit status is lost. A NULL shell is /bin/sh.
 */
bool loses_status(const char *command, const char *shell);

struct shell_word {
	char *text;                  /* without its quotes; a placeholder is an underscore */
	size_t first_mark, end_mark; /* the placeholders within it */
	bool expands;                /* the shell puts a variable or a command's output into it */
};

/* A program and its arguments, without redirections. */
struct simple_command {
	struct shell_word *words;
	size_t count, capacity;
	size_t input_marks; /* so many placeholders may reach its standard input */
	bool in_test;       /* between [[ and ]] */
};

/*
 * code.c: mark the placeholders that this command may hand to a shell or an interpreter. Returns
 * whether it evaluates variables as arithmetic, which in bash can run commands.
 */
bool find_code(struct pattern *pattern, const struct simple_command *command);
void mark_as_code(struct pattern *pattern, size_t first_mark, size_t end_mark);

#endif
