/*
 * The inside of an anonymous run. In a *turn* (node.c) a node takes in the messages that have
 * arrived, and packs what it sends on each port into a batch. Batches travel in one of two ways
 * (anonymous.c): freely, each as a task for the receiver's thread, or by a clock.
 */
#ifndef ELECT_ANONYMOUS_H
#define ELECT_ANONYMOUS_H

#include <stdatomic.h>

#include "run/links.h"
#include "run/states.h"

struct batch {
	struct batch *next;
	struct node *receiver;
	unsigned port;   /* the receiver's */
	size_t messages; /* how many were packed */
	size_t taken, size, capacity;
	unsigned char bytes[]; /* for each message, a uint32_t size and the contents */
};

struct message {
	const void *contents;
	size_t size;
};

/* Read the message at *offset, and step past it. */
struct message batch_read(const struct batch *batch, size_t *offset);

struct port {
	struct batch *packing;
	struct batch *first, *last; /* incoming */
	size_t arrived;             /* by a clock, the rest of those are still on their way */
};

struct node {
	struct anonymous_run *run;
	struct port *ports; /* from port 1 */
	void *state;
	uint32_t position, degree, listening;
	enum verdict verdict;
	bool started, listed;
	uint64_t sent, uncharged; /* messages; the latter not yet counted against the budget */
	uint64_t message_bits, state_bits, total_bits;
	uint64_t random;
};

struct anonymous_run {
	const struct election *election;
	const struct anonymous_rules *rules;
	struct node *nodes;
	atomic_uint_fast64_t charged; /* relaxed: it publishes nothing */

	/* When running freely. */
	wpool_group *group;
	uint32_t workers;

	/* When running by a clock. */
	struct links links;
	uint32_t *due;
	size_t due_count;
	uint64_t tick;
	struct told_states told;
};

/* Queue a batch at its receiver, which then owns it. Its messages have not arrived yet. */
void node_accept(struct batch *batch);

/* One thread at a time may give a node its turn. */
void node_take_turn(struct node *node);

/* Release what the node holds, and return the number of messages that it never read. */
uint64_t node_release(struct node *node);

#endif
