/*
 * How a node of the probe algorithm decides. It can ask one thing of the network: on which port
 * does the last hop of this route arrive? The search hands out one such question at a time, as a
 * node must go on relaying while it waits. Any thread may work on a search of its own.
 */
#ifndef ELECT_PROBE_SEARCH_H
#define ELECT_PROBE_SEARCH_H

#include "algorithms/algorithm.h"

enum {
	PROBE_MAX_NODES = 255, /* so that every port, and the first that is missing, fits a byte */
	PROBE_MAX_ROUTE = 2 * PROBE_MAX_NODES - 2,
	NO_HOP = 0 /* the answer if the last hop does not exist */
};

/* A cursor over the routes that never turn straight back, shortest first, up to `limit` hops. */
struct walk {
	uint8_t length, goal, limit; /* it is now after routes of `goal` hops */
	uint8_t ports[PROBE_MAX_NODES];
	uint8_t back[PROBE_MAX_NODES]; /* the port that each hop must not take */
};

struct search {
	struct walk a, b; /* routes to the two nodes whose views are compared; empty: this node */
	struct walk path; /* followed from the end of each */
	enum question {
		END_OF_A,
		END_OF_B,
		PATH_FROM_A,
		PATH_FROM_B
	} question;
	uint8_t answer_from_a;
	uint8_t n, distinct;
};

/* Each returns the verdict, or UNDECIDED if search_route() has another question. */
enum verdict search_start(struct search *search, unsigned n);
enum verdict search_answer(struct search *search, unsigned arrival);

/* Write the route in question, and return its length. */
unsigned search_route(const struct search *search, uint8_t route[PROBE_MAX_ROUTE]);

/* The stage and the question, in words. The caller frees them. */
char *search_describe(const struct search *search);

uint64_t search_bits(const struct search *search);

/* The most that search_bits() can be. */
uint64_t search_most_bits(const struct facts *facts);

/* The most bits in a hop's two ports, of which the departure may be the first that is missing. */
static inline uint64_t hop_bits(uint64_t degree)
{
	return bit_length(degree + 1) + bit_length(degree);
}

/* The messages that all nodes' probes take, or some number over `cap` if they are more. */
uint64_t search_traffic(const struct network *network, uint64_t cap);

#endif
