/* Processes' states in words, for an observer. For one thread at a time. */
#ifndef ELECT_STATES_H
#define ELECT_STATES_H

#include "run/election.h"

/* What the observer last heard of each process. */
struct told_states {
	const struct election *election;
	char **by_position; /* NULL if nobody is watching */
};

struct process_state {
	const void *variables; /* the algorithm's */
	const char *held;      /* words for a token that waits to leave, or NULL */
	enum verdict verdict;
	bool halted;
};

struct told_states told_states_create(const struct election *election);
void told_states_free(struct told_states *told);

/* Tell the event with the state added. An EVENT_STATE that would repeat the last is left out. */
void tell_state(struct told_states *told, struct event event, struct process_state state);

const char *verdict_name(enum verdict verdict);

/* Add an item, unless it is NULL, to a list that starts as NULL and that its owner frees. */
void join(char **list, const char *separator, const char *item);

#endif
