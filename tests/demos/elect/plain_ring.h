/*
 * A second opinion on LCR, HS and VariableSpeeds with wake-ups and faults. It shares no code with
 * the program, and visits every process in every round, silent or not.
 */
#ifndef ELECT_TEST_PLAIN_RING_H
#define ELECT_TEST_PLAIN_RING_H

#include "run/election.h"

enum {
	PLAIN_MAX_PROCESSES = 8
};

struct plain_result {
	bool leads[PLAIN_MAX_PROCESSES];
	uint64_t decided, last_round, messages;
};

/* Play that many rounds of an election on a two-way ring. It must have wakes and crashes. */
struct plain_result play_plainly(const struct election *election, uint64_t rounds);

#endif
