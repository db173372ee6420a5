/*
 * All that a node of an anonymous asynchronous network can see and do. Links are reliable and
 * first in, first out, and a message may take any time.
 *
 * Only an algorithm's start() and receive() may make these calls, on the handle that they were
 * given. None blocks. A port that does not exist, or a bound of 0, fails the program.
 */
#ifndef ELECT_NODE_H
#define ELECT_NODE_H

#include <stddef.h>
#include <stdint.h>

struct node;

enum verdict {
	UNDECIDED,
	LEADER,
	FOLLOWER,
	IMPOSSIBLE
};

/* Ports count from 1 to the degree. */
enum {
	ANY_PORT = 0
};

unsigned node_count(const struct node *self);
unsigned node_degree(const struct node *self);

/* A random number from 0 to bound - 1. Each node has its own sequence, which --seed fixes. */
uint64_t node_random(struct node *self, uint64_t bound);

/* The message is copied. */
void node_send(struct node *self, unsigned port, const void *message, size_t size);

/* From now on receive from this port alone; other messages wait. At first it is ANY_PORT. */
void node_listen(struct node *self, unsigned port);

/* What the node has sent is still delivered, but it receives no more. */
void node_halt(struct node *self, enum verdict verdict);

#endif
