/*
 * The coordinator's end of the wire to one agent. It trusts nothing that the agent says: results
 * go only to spools made here. A zeroed peer is ready, once the guard has started.
 */
#ifndef FLOW_PEER_H
#define FLOW_PEER_H

#include "flow/remote/errand.h"

struct peer {
	struct wire wire;
	struct errands errands;
	bool greeted;
	double link_idle_since[DIRECTIONS];
	double output_left; /* bytes announced and not yet here */
};

enum peer_news {
	PEER_NOTHING, /* until more bytes are read */
	PEER_BROKEN,  /* it does not follow the protocol */
	PEER_GREETED,
	PEER_ARRIVED,
	PEER_COMPUTED, /* the errand's note has the verdict */
	PEER_RETURNED  /* its parcel has the results; then call peer_forget() */
};

struct peer_event {
	enum peer_news news;
	struct errand *errand;
	double bytes, seconds; /* of the transfer that has ended, not counting its wait */
};

/* What the order points to must outlive the errand. */
void peer_send(struct peer *peer, uint32_t id, const struct order *order, double now);
void peer_start(struct peer *peer, uint32_t id);
void peer_cancel(struct peer *peer, uint32_t id);
void peer_forget(struct peer *peer, struct errand *errand);

/* Put what it can of the inputs on the wire. Returns whether more are to come. */
bool peer_send_inputs(struct peer *peer);

double peer_input_left(const struct peer *peer, uint32_t id);

struct peer_event peer_next_event(struct peer *peer, double now);

void peer_free(struct peer *peer);

#endif
