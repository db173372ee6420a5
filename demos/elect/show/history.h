/* As much of a run as a diagram or a table can show. For one thread at a time. */
#ifndef ELECT_HISTORY_H
#define ELECT_HISTORY_H

#include <stddef.h>

#include "run/event.h"

enum {
	/* A longer run is kept up to here. */
	HISTORY_MAX_ROUNDS = 500, /* that are not silent */
	HISTORY_MAX_MESSAGES = 10000
};

/*
 * It starts as zeros. A message is kept as its sending alone, which tells its fate. One-bit
 * messages that leave by one port at one time are kept as one, which arrives with the last of them.
 */
struct history {
	struct event *events; /* with copies of their texts, long ones cut */
	size_t count, capacity;
	size_t rounds, messages;
	uint64_t cut_in_round; /* from which events are missing; 0 if none are */
	bool joined_bits;
};

void history_add(struct history *history, const struct event *event);
void history_free(struct history *history);

#endif
