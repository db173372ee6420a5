/* Items as they arrive: lines, split into fields by --colsep. They are bytes, as file names are. */
#ifndef FLOW_ITEMS_H
#define FLOW_ITEMS_H

#include <regex.h>

#include "common/textfile.h"
#include "flow/input/jobs.h"

struct items {
	struct textfile file;
	size_t line; /* on which the last item starts */
	/* Private. */
	const struct job_form *form;
	struct splitter csv; /* if it has a delimiter; otherwise `separator` splits */
	regex_t separator;
	char **ahead;
};

/*
 * "-" is standard input. With a NULL path, only items_split() may be called. Without a form, the
 * items are commands, and comments are skipped. An error fails the program.
 */
struct items *items_open(const char *path, bool nul_ends_lines, const struct job_form *form);
void items_close(struct items *items);

/* Compile the form, if there is one. With --colsep, this waits for the first item. */
void items_begin(struct items *items, struct job_form *form);

/* These two never block. *fields is NULL unless an item is whole. False means a problem. */
bool items_split(struct items *items, struct span line, char ***fields, struct problem *problem);
bool items_next(struct items *items, char ***fields, struct problem *problem);

/* Wait for the next item. Returns NULL at the end, and fails the program on a problem. */
char **items_await(struct items *items);

#endif
