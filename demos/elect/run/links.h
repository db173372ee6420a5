/*
 * Links with random delays. A message takes 1 to max_delay ticks, and a link delivers in order, one
 * message a tick. For one thread at a time, so that a seed always gives the same run.
 */
#ifndef ELECT_LINKS_H
#define ELECT_LINKS_H

#include "run/election.h"
#include "run/timed.h"

/* A message on its way. The links set `next` and `arrival`, and carry the rest unread. */
struct transit {
	struct transit *next;
	uint64_t arrival;
	uint32_t sender, arc;
	struct token token; /* unless anonymous */
	char *text;         /* for the observer, or NULL; whoever receives the message frees it */
};

struct links {
	struct link *by_arc;
	struct heap arrivals; /* of every message, with its arc */
	uint64_t max_delay, random;
};

struct links links_create(const struct election *election);

/* Send a message after the steps of `tick`. Returns the tick of its arrival. */
uint64_t links_send(struct links *links, uint64_t tick, struct transit message);

/* Take the message that arrives first, of which there must be one. */
struct transit links_receive(struct links *links);

void links_free(struct links *links);

#endif
