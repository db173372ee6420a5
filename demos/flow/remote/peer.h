/*
 * The coordinator's end of the wire to one agent. It trusts nothing that the agent says: results
 * go only to spools made here. A zeroed peer is ready, once the guard has started.
 */
#ifndef FLOW_PEER_H
#define FLOW_PEER_H

#include "flow/input/tally.h"
#include "flow/remote/assignment.h"

/* An assignment's bundle in the hands of a task, which reads or writes its files. */
struct bundle_task {
	struct assignment *assignment; /* NULL: there is none */
	bool forgotten;                /* the assignment is to be freed when the task has ended */
	bool ended, accepted;
	struct wire packed; /* sending: the frames that the task has made */
	struct frame frame; /* receiving: the one that it is to take */
};

struct peer {
	struct tasks *tasks; /* may be NULL */
	struct wire wire;
	struct assignments assignments;
	bool greeted, introduced;
	size_t capacity, cores; /* as the agent has introduced itself */
	struct tally cached;    /* the paths that the agent keeps */
	struct bundle_task in_task[DIRECTIONS];
	double link_idle_since[DIRECTIONS];
	double output_left; /* bytes announced and not yet here */
};

enum peer_news {
	PEER_NOTHING, /* until more bytes are read */
	PEER_BROKEN,  /* it does not follow the protocol */
	PEER_GREETED,
	PEER_ARRIVED,
	PEER_PRINTED,
	PEER_WAITING,
	PEER_COMPUTED, /* the assignment's note has the verdict */
	PEER_RETURNED  /* its bundle has the results; then call peer_forget() */
};

struct peer_event {
	enum peer_news news;
	struct assignment *assignment;
	double bytes, seconds; /* of the transfer that has ended, not counting its wait */
	struct frame frame;    /* of PEER_PRINTED and PEER_WAITING */
};

/* Takes the order over. Inputs that are TO_CACHE are sent only if the agent lacks them. */
void peer_send(struct peer *peer, uint32_t id, struct order order, double bytes, double now);
void peer_start(struct peer *peer, uint32_t id);
void peer_cancel(struct peer *peer, uint32_t id);
void peer_forget(struct peer *peer, struct assignment *assignment);

/* Have more of the inputs put on the wire, unless it is full. */
void peer_send_inputs(struct peer *peer);

double peer_input_left(const struct peer *peer, uint32_t id);

struct peer_event peer_next_event(struct peer *peer, double now);

/* Whether a task is storing a frame. No more bytes may be read meanwhile. */
bool peer_is_storing(const struct peer *peer);

/* None of its tasks may be pending. */
void peer_free(struct peer *peer);

#endif
