/* One algorithm on one network, in many orders: of the UIDs or, if anonymous, of the ports. */
#ifndef ELECT_SURVEY_H
#define ELECT_SURVEY_H

#include "run/election.h"

enum {
	SURVEY_EVERY_ORDER = 7 /* up to this many UIDs */
};

enum measure {
	MESSAGES,
	ROUNDS,
	MESSAGE_BITS,
	STATE_BITS,
	TOTAL_BITS,
	MEASURES
};

struct spread {
	uint64_t best, worst; /* of the orders tried */
	double random;        /* the mean over the random ones */
	struct range bounds;
};

struct survey {
	const struct algorithm *algorithm;
	uint32_t n;
	uint64_t least_uid; /* the UIDs count up from here */
	struct spread spreads[MEASURES];
	uint64_t orders;
	char *finding; /* of the first run that failed its check, or NULL; the caller frees it */
};

/*
 * Run the election with other UIDs in place of its own, or with the ports of its network, which is
 * `network`, renumbered. `trials` of the orders are random. The survey comes with its first three
 * fields set. Blocks; fails as election_run() does.
 */
bool survey_orders(const struct election *election, struct network *network,
		   const struct engine *engine, unsigned trials, struct survey *survey,
		   struct problem *problem);

/* Whether the algorithm's bounds on time depend on the values of the UIDs, and not only their
 * order. */
bool depends_on_least_uid(const struct algorithm *algorithm);

#endif
