/* What an algorithm's file defines. The table of algorithms is in meson.build, beside it. */
#ifndef ELECT_ALGORITHM_H
#define ELECT_ALGORITHM_H

#include "algorithms/node.h"
#include "algorithms/process.h"
#include "arithmetic.h"
#include "common/alloc.h"

/* What the theory may use to predict a run. No process sees it. */
struct facts {
	uint64_t n, arcs, diameter;
	uint64_t least_uid;
	uint64_t hops_to_greatest; /* round the ring from the least UID, 1 to n */
	uint64_t degree;           /* the greatest; for an anonymous algorithm */
	uint64_t messages;         /* by its forecast, or 0 */
};

/* A range that ends at 0 makes no claim. */
struct range {
	uint64_t least, most;
};

static inline struct range exactly(uint64_t value)
{
	return (struct range){value, value};
}

static inline struct range at_most(uint64_t value)
{
	return (struct range){0, value};
}

/* What holds with a common start and no faults. */
struct bounds {
	struct range messages, decided, last_round;
	struct range message_bits, state_bits; /* the greatest of each */
	struct range total_bits;               /* of all messages */
};

/*
 * An algorithm for processes with UIDs, in rounds. Its state is a struct of uint64_t alone, so that
 * the engine can measure it.
 */
struct round_rules {
	enum {
		ON_A_RING,
		ON_ANY_NETWORK
	} runs_on;
	enum {
		GREATEST_UID,
		LEAST_UID
	} elects;
	bool one_way; /* it sends only to NEXT, so its ring is drawn with arrows */
	bool needs_common_start;
	bool needs_diameter;
	bool tolerates_delays; /* it needs only links that keep order, and so takes --delay */

	void (*step)(struct process *self, void *state, const struct inbox *inbox);
	void (*start)(struct process *self, void *state);

	/* Optional. */
	struct bounds (*bounds)(const struct facts *facts);
	char *(*describe)(struct token token); /* the caller frees it; NULL shows the UID */
	uint32_t (*phase)(const void *state);  /* from 0; the diagram marks where each begins */
};

struct network;

/* What a run will take, under any schedule. Counting may stop once `cost` is past the budget. */
struct forecast {
	uint64_t messages;
	uint64_t cost;  /* in messages, of which a long one counts as several */
	uint64_t bytes; /* of memory, roughly, where that may be much */
};

/* An algorithm for anonymous asynchronous networks. A message has no particular alignment. */
struct anonymous_rules {
	void (*start)(struct node *self, void *state);
	void (*receive)(struct node *self, void *state, unsigned port, const void *message,
			size_t size);
	uint64_t (*message_bits)(const void *message, size_t size);
	uint64_t (*state_bits)(const void *state);
	char *(*describe)(const void *message, size_t size); /* the caller frees it */

	/* Optional. */
	unsigned max_nodes;
	struct forecast (*forecast)(const struct network *network, uint64_t budget);
	void (*release)(void *state);
	struct bounds (*bounds)(const struct facts *facts);
};

/* Each process gets state_size bytes of zeros. Fill in one of the two sets of rules. */
struct algorithm {
	const char *name;  /* on the command line */
	const char *title; /* in reports and pictures */
	size_t state_size;
	bool any_leader; /* the check takes any one, and not only the best UID or smallest view */
	struct round_rules rounds;
	struct anonymous_rules anonymous;
	/* Optional: a few words for the log and the table of states. The caller frees them. */
	char *(*describe_state)(const void *state);
	/* Optional: a diagram's short label for a message's text, and a line that explains it. */
	char *(*label)(const char *text);
	const char *label_key;
};

static inline bool is_anonymous(const struct algorithm *algorithm)
{
	return algorithm->anonymous.receive != NULL;
}

/* The names in the table, and then NULL. For one thread at a time. */
const char *const *algorithm_names(void);

/* Fails the program, listing the names, if there is no such algorithm. */
const struct algorithm *algorithm_named(const char *name);

#endif
