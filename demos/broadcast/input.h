/* Reading a network from tables of measurements. docs/broadcast-tables.md has the rules. */
#ifndef BROADCAST_INPUT_H
#define BROADCAST_INPUT_H

#include "broadcast/names.h"
#include "broadcast/network.h"
#include "broadcast/units.h"
#include "common/error.h"
#include "common/links/options.h"

struct table_options {
	const char *path;    /* "-" is standard input; NULL: there is no such table */
	const char *columns; /* in place of those of `links` */
	enum unit_id unit;   /* of cells that have none; NO_UNIT: look in the header */
};

/* Zero selects each default. */
struct input_options {
	struct table_options tables[QUANTITIES]; /* one or both */
	uint64_t message_bytes;                  /* with a table of rates */
	bool symmetric;
	struct name_list only, without; /* nodes to keep, if any are listed, and to leave out */
	struct links_options links;     /* for both tables */
};

/*
 * Make a prepared network, with root 0. Prints any remarks on its tables. Returns
 * false, with nothing to free, on a problem.
 */
bool input_read(const struct input_options *options, struct network *network,
		struct problem *problem);

void input_options_free(struct input_options *options);

#endif
