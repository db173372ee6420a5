/* The flags that say how to read a table of links. */
#ifndef COMMON_LINKS_OPTIONS_H
#define COMMON_LINKS_OPTIONS_H

#include <argp.h>
#include <stdbool.h>

/* The parts of a link, as columns of a file. */
enum role {
	ROLE_FROM,
	ROLE_TO,
	ROLE_WEIGHT,
	ROLE_COUNT
};

enum links_form {
	FORM_DETECT,
	FORM_MATRIX,
	FORM_LIST
};

enum zeros {
	ZEROS_DETECT,
	ZEROS_ARCS,
	ZEROS_NONE
};

enum {
	MAX_WHERE = 16,
	MAX_NO_LINK = 16
};

/* Zero selects each default. */
struct links_options {
	enum links_form form;
	const char *columns;          /* "FROM,TO[,VALUE]", each a name or a position from 1 */
	const char *where[MAX_WHERE]; /* "COLUMN=VALUE", and NULL after the last */
	const char *comments;         /* the characters that start one */
	char delimiter;
	enum zeros zeros;
	bool directed;           /* each link goes only as listed, whatever the file says */
	const char *first_given; /* the name of a flag of these, or NULL */

	struct no_link {
		char text[32];
		double number; /* or NaN */
	} no_link[MAX_NO_LINK];
	int no_link_count;
};

/* A child for a command's argp. Its input is a zeroed struct links_options. */
extern const struct argp links_argp;

/* Indexed by enum zeros; ends with NULL. */
extern const char *const zeros_names[];

/* Add the items of a list such as "n/a,-1"; "" is the empty cell. Too many fail the program. */
void no_link_add(struct links_options *options, const char *list);

/* Whether the cell is listed, or is a number that is. `number` is NULL if the cell is none. */
bool no_link_has(const struct links_options *options, const char *cell, const double *number);

#endif
