/* From a command, or a template and an item, to the arguments that are executed. */
#ifndef FLOW_COMMAND_H
#define FLOW_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

/*
 * A plain command is split at spaces; one with shell syntax goes to /bin/sh -c. Unless `item` is
 * empty, it fills each placeholder, or else is the last argument. It is never part of a script.
 *
 * The array ends with NULL, and is released with command_free().
 */
char **command_arguments(const char *command, const char *item);
void command_free(char **arguments);

/* The first `length` bytes of a word, with its placeholders filled. The caller frees it. */
char *fill_word(const char *word, size_t length, const char *item);

/* Whether a template hands {} on as code, as in sh -c 'cat {}', eval {} or $(({})). */
bool template_makes_code(const char *template);

/* Whether a shell would take this text for one literal word. */
bool is_plain_word(const char *text);

#endif
