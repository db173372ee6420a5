/* The options that say how to read tables. */
#ifndef BROADCAST_INPUT_FLAGS_H
#define BROADCAST_INPUT_FLAGS_H

#include <argp.h>

#include "broadcast/input.h"

/* Its input is a zeroed struct input_flags. */
extern const struct argp input_argp;

struct input_flags {
	struct input_options options; /* the caller sets the table of times, and the size */
	const char *first_given;      /* the name of an option of these, or NULL */
	char ends[256];               /* the columns of the rates, if they follow from --columns */
};

/* Indexed by enum links_form; ends with NULL. */
extern const char *const form_names[];

/* Once all is set: fail the program if the options do not go together. */
void input_flags_finish(struct input_flags *flags);

/* Add the items of an option's value, or fail the program if there are none. */
void option_names(const char *option, const char *list, struct name_list *names);

#endif
