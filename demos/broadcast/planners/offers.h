/* For each waiting node, the informed node that could reach it first, as a schedule grows. */
#ifndef BROADCAST_OFFERS_H
#define BROADCAST_OFFERS_H

#include "broadcast/schedule.h"
#include "common/heap.h"

/*
 * An offer is a sender, and the time at which its transfer would end. A sender only gets busier,
 * so an old offer errs on the early side, and needs correcting only when it seems to win.
 */
struct inbox {
	struct timed best; /* at NEVER if there is none; may be out of date */
	int64_t best_cost;
	int senders_seen; /* how many of the informed nodes have been put in the heap */
	struct heap heap;
};

struct offers {
	const struct network *network;
	const struct schedule *schedule;
	struct inbox *inboxes; /* for each node */
	int64_t *scratch;
};

struct offers offers_new(const struct network *network, const struct schedule *schedule);
void offers_free(struct offers *offers);

/* For each node, as soon as the schedule informs it. */
void offers_add_sender(struct offers *offers, int node);

/* Bring the best offer to a waiting node, which has one, up to date. */
void offers_correct(struct offers *offers, int to);

#endif
