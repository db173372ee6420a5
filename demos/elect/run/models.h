/* The two halves of election_run(), which has already zeroed the outcome and given it verdicts. */
#ifndef ELECT_MODELS_H
#define ELECT_MODELS_H

#include "common/random.h"
#include "run/election.h"

bool run_in_rounds(const struct election *election, const struct engine *engine,
		   struct outcome *outcome, struct problem *problem);
bool run_anonymously(const struct election *election, const struct engine *engine,
		     struct outcome *outcome, struct problem *problem);

/* Say that the run takes more of something, such as "messages", than its budget. Returns false. */
bool over_budget(const struct election *election, const char *what, struct problem *problem);

/* A process's own random numbers. The seed is inverted to keep them apart from losses and delays.
 */
static inline uint64_t stream_of_process(const struct election *election, uint32_t position)
{
	return random_stream(~election->seed, position);
}

/* A draw for an algorithm. Fails the program if the bound is 0. */
uint64_t draw_below(const struct election *election, uint64_t *random, uint64_t bound);

#endif
