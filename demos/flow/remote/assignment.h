/* An attempt on a remote node, as either end of the wire keeps it, and lists of them. */
#ifndef FLOW_ASSIGNMENT_H
#define FLOW_ASSIGNMENT_H

#include "flow/model/history.h"
#include "flow/remote/bundle.h"
#include "flow/remote/message.h"
#include "flow/system/outputs.h"

struct assignment {
	uint32_t id;
	enum stage stage;
	struct order order;
	struct bundle bundle; /* the inputs; from RETURNING on, the streams and the outputs */
	struct exit_note note;
	struct assignment *next;
	/* On the coordinator. */
	double transfer_began, bytes_left;
	bool ordered, sent; /* the order is on the wire; so are all its inputs */
	/* On the agent. */
	char *folder; /* the order's paths are made to begin with it */
	struct stamp *stamps[DIRECTIONS];
	struct process process;
	bool cancelled;
};

/* Oldest first. A zeroed list is empty. */
struct assignment_list {
	struct assignment *first, *last;
};

/*
 * Slots bound the assignments that are not yet RETURNING. Any number may be, but they return in
 * order, so frames are about the first. Keeping them apart keeps each search short.
 */
struct assignments {
	struct assignment_list held, returning;
};

/* Add a zeroed assignment that is SENDING. */
struct assignment *assignments_add(struct assignments *assignments, uint32_t id);

/* NULL if there is none. */
struct assignment *assignments_find(const struct assignments *assignments, uint32_t id);

/* Enter RETURNING. The bundle gets a part for each stream and, after a success, each output. */
void assignments_begin_return(struct assignments *assignments, struct assignment *assignment,
			      struct verdict verdict);

void assignments_remove(struct assignments *assignments, struct assignment *assignment);
void assignment_free(struct assignment *assignment); /* once it is removed */

/* Any one, or NULL. */
struct assignment *assignments_any(const struct assignments *assignments);

#endif
