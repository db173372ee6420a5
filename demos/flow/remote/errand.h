/* An attempt on a remote node, as either end of the wire keeps it, and lists of them. */
#ifndef FLOW_ERRAND_H
#define FLOW_ERRAND_H

#include "flow/model/history.h"
#include "flow/remote/message.h"
#include "flow/remote/parcel.h"
#include "flow/system/outputs.h"

struct errand {
	uint32_t id;
	enum stage stage;
	struct order order;
	struct parcel parcel; /* the inputs; from RETURNING on, the streams and the outputs */
	struct exit_note note;
	struct errand *next;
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
struct errand_list {
	struct errand *first, *last;
};

/*
 * Slots bound the errands that are not yet RETURNING. Any number may be, but they return in
 * order, so frames are about the first. Keeping them apart keeps each search short.
 */
struct errands {
	struct errand_list held, returning;
};

/* Add a zeroed errand that is SENDING. */
struct errand *errands_add(struct errands *errands, uint32_t id);

/* NULL if there is none. */
struct errand *errands_find(const struct errands *errands, uint32_t id);

/* Enter RETURNING. The parcel gets a part for each stream and, after a success, each output. */
void errands_begin_return(struct errands *errands, struct errand *errand, struct verdict verdict);

void errands_remove(struct errands *errands, struct errand *errand);
void errand_free(struct errand *errand); /* once it is removed */

/* Any one, or NULL. */
struct errand *errands_any(const struct errands *errands);

#endif
