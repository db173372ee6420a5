/* What happens in a run, for those who log it or draw it. */
#ifndef ELECT_EVENT_H
#define ELECT_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include "algorithms/node.h"

enum event_kind {
	EVENT_WAKE,
	EVENT_SEND,
	EVENT_RECEIVE,  /* the message has crossed its link */
	EVENT_LOSE,     /* it has not: `fate` says why */
	EVENT_CONFLICT, /* it has pushed another message off its link */
	EVENT_CRASH,
	EVENT_VERDICT,
	EVENT_STATE, /* it has changed, and this is how the round leaves it */
	EVENT_HALT,  /* on hearing the announcement */
};

enum fate {
	DELIVERED,
	LOST_ON_LINK,
	RECEIVER_CRASHED
};

struct event {
	enum event_kind kind;
	uint64_t round;
	uint32_t position; /* for a message, the sender's */
	enum verdict verdict;

	/* For a new state, or the first, with which a process wakes by itself. */
	const char *state; /* valid during the call */
	uint32_t phases;   /* how many it has begun; 0 if the algorithm has none */

	/* For a message. */
	uint32_t receiver;
	unsigned port;
	enum fate fate;
	bool announcement;
	uint64_t arrival; /* the round */
	uint64_t uid;     /* 0 if anonymous */
	const char *text; /* valid during the call */
	char *label;      /* in a history: a shorter text for the diagram, or NULL */
};

/* Gets events in the order of their rounds, the same on every engine, on one thread at a time. */
struct observer {
	void (*see)(void *data, const struct event *event); /* NULL: nobody is watching */
	void *data;
};

static inline void observe(const struct observer *observer, struct event event)
{
	if (observer->see)
		observer->see(observer->data, &event);
}

#endif
