/* The times or the rates of one table, between the nodes in use. */
#ifndef BROADCAST_MEASUREMENTS_H
#define BROADCAST_MEASUREMENTS_H

#include "broadcast/input.h"
#include "broadcast/input/entry.h"

struct sender {
	struct entry *entries; /* by receiver, as far as there are any */
	size_t capacity;
};

/* Starts zeroed. */
struct measurements {
	const char *file;
	enum unit_id unit;      /* may stay NO_UNIT for times that are used alone */
	struct name_list nodes; /* without names of their own, their numbers */
	int *order;             /* of the nodes: by row in a matrix, else by first mention */
	struct sender *senders; /* by node */
	bool has_names, is_list;
	bool is_symmetric; /* a link that is missing costs what the way back does */
};

/*
 * Adds to `left_out` the items of --without that the table has. Prints any remarks. Free the
 * measurements whether or not this succeeds.
 */
bool measurements_read(struct measurements *table, enum quantity quantity,
		       const struct input_options *options, struct name_list *left_out,
		       struct problem *problem);
void measurements_free(struct measurements *table);

/* The median of a link's measurements in the table's unit, or an empty entry. Nodes go by `order`.
 */
struct entry measurement(const struct measurements *table, int from, int to);

/* costs.c: set the costs, their places and their unit. Returns false if one does not fit. */
bool set_costs(struct network *network, const struct measurements *times,
	       const struct measurements *rates, uint64_t message_bytes, struct problem *problem);

#endif
