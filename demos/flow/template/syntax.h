/* Where the placeholders of a command stand in the shell's syntax, and which would become code. */
#ifndef FLOW_SYNTAX_H
#define FLOW_SYNTAX_H

#include "flow/template/placeholder.h"

/* syntax.c: set each placeholder's `quote`, `is_code` and `is_void`. */
void classify_placeholders(struct pattern *command);

struct shell_word {
	char *text;                  /* without its quotes; a placeholder is an underscore */
	size_t first_mark, end_mark; /* the placeholders within it */
	bool expands;                /* the shell puts a variable or a command's output into it */
};

/* A program and its arguments, without redirections. */
struct simple_command {
	struct shell_word *words;
	size_t count, capacity;
	bool after_pipe;
};

/* code.c: mark the placeholders that this command may hand to a shell or an interpreter. */
void find_code(struct pattern *pattern, const struct simple_command *command);
void mark_as_code(struct pattern *pattern, size_t first_mark, size_t end_mark);

#endif
