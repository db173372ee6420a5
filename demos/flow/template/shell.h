/* Shell words, and arrays of strings, which end with NULL and are released with words_free(). */
#ifndef FLOW_SHELL_H
#define FLOW_SHELL_H

#include <stdbool.h>
#include <stdio.h>

#define BLANKS " \t"

/* An expression for matches(): a program in any folder, perhaps with a version, as in python3.11.
 */
#define PROGRAM_NAMED(names) "^([^ ]*/)?(" names ")[0-9.]*(-static)?$"

/* With an extended regular expression that is a constant. Only the main thread may call it. */
bool matches(const char *expression, const char *text);

/* Whether a shell would take this text for one literal word. Journals depend on the answer. */
bool is_plain_word(const char *text);

/* Write text so that a shell takes it for one literal word. */
void put_word(FILE *stream, const char *text);

/* The same for each of several, with spaces between them. The caller frees it. */
char *words_quoted(char *const *words);

/* Whether a command is more than a program's name and plain arguments. */
bool needs_shell(const char *command);

/* What to execute. Without a shell, a plain command is split, and any other goes to /bin/sh. */
char **command_arguments(const char *command, const char *shell);

/* Starts zeroed. */
struct words {
	char **list;
	size_t count, capacity;
};

/* Takes the word over. */
void words_add(struct words *words, char *word);

void put_joined(FILE *stream, char *const *list, char separator);
char **words_copy(char *const *list, size_t count);
size_t words_count(char *const *list);
void words_free(char **list); /* NULL is ignored */

/* A string that is written as a stream. */
struct text {
	FILE *stream;
	char *bytes;
	size_t size;
};

FILE *text_open(struct text *text);
char *text_close(struct text *text); /* the caller frees it */

#endif
