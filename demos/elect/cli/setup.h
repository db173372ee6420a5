/* From a request to an election that is ready to run. */
#ifndef ELECT_SETUP_H
#define ELECT_SETUP_H

#include "cli/request.h"

/* The election points into it, so it must not move. */
struct setup {
	struct election election;
	struct network network;
	const char *network_name;
	struct graph graph; /* with --graph */
	uint64_t *uids, *wakes, *crashes;
	struct loss *losses;
};

/* Fails the program on bad input. */
void setup_build(struct setup *setup, const struct request *request);
void setup_free(struct setup *setup);

/* faults.c. These fail the program too, and the caller frees what they return. */

/* From "POS:ROUND,...": a round for each of n positions, or 0 where none is given. */
uint64_t *parse_rounds(const char *option, const char *text, uint32_t n);
/* From "ROUND:POS:LINK,...", sorted. */
struct loss *parse_losses(const char *text, const struct network *network, size_t *count);

#endif
