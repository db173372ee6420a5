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

#endif
