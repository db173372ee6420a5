/* Tables that were typed to be read, in Markdown or with spaces, and not saved as CSV. */
#ifndef BROADCAST_TYPED_H
#define BROADCAST_TYPED_H

#include <stdbool.h>
#include <stddef.h>

enum text_form {
	DELIMITED, /* by commas, semicolons or tabs: for the table reader as it is */
	BARRED,
	SPACED
};

struct text_shape {
	enum text_form form;
	size_t first_line; /* from 1; those above it are titles */
};

/* From the first lines of a file, which have no line ends. */
struct text_shape find_text_shape(char *const *lines, size_t count);

/* The cells of a line. Starts zeroed, and may be used again; the owner frees `items`. */
struct cells {
	char **items;
	size_t count, capacity;
};

/* Cut up a line of either form in place. Prose and comments have no cells. */
void split_line(enum text_form form, char *line, struct cells *cells);

/* Whether it is a line such as |---|--:|, which parts a header from its rows. */
bool is_rule_line(const char *line);

#endif
