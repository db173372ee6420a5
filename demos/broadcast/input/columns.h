/* Whether a table is a matrix or has a row for each link, and which columns then hold what. */
#ifndef BROADCAST_COLUMNS_H
#define BROADCAST_COLUMNS_H

#include "broadcast/input.h"
#include "broadcast/input/rows.h"

enum {
	NO_COLUMN = -1
};

struct link_columns {
	bool is_long; /* else it is a matrix, and the rest is not set */
	int from, to, value;
	int unit;                 /* a column that gives each value's unit, or NO_COLUMN */
	const struct row *header; /* in the head, or NULL */
	int first_row;            /* of links, in the head */
};

/* From the head. Prints a notice where it had a choice, and returns false where it cannot choose.
 */
bool find_link_columns(const struct rows *rows, const struct input_options *options,
		       enum quantity quantity, struct link_columns *columns,
		       struct problem *problem);

#endif
