/* The links of one table between the nodes in use, whether it is a matrix or a long table. */
#ifndef BROADCAST_LINKS_H
#define BROADCAST_LINKS_H

#include "broadcast/input/values.h"

/* Which nodes are in use. One serves both tables of a network. */
struct selection {
	const struct input_options *options;
	struct names left_out; /* the items of --without that a table has had */
};

/* A list may differ from a table in letter case, unless its spelling is among `rivals` too. */
bool is_selected(struct selection *selection, const char *name, const struct names *rivals);

struct link_cell {
	struct entry entry; /* a number in the table's unit, or empty */
	struct position at;
};

/* Starts zeroed, and must not move once it has been read. */
struct links {
	struct rows rows;
	struct values values;
	struct names nodes; /* in the table's order; without names of their own, their numbers */
	bool has_names;
	struct matrix *matrix; /* one of these two */
	struct long_table *long_table;
};

/* Free the links whether or not this succeeds. */
bool links_read(struct links *links, enum quantity quantity, struct selection *selection,
		struct problem *problem);
void links_free(struct links *links);

/* For two different nodes. */
struct link_cell links_cell(const struct links *links, int from, int to);

#endif
