/* The two halves of election_run(), which has already zeroed the outcome and given it verdicts. */
#ifndef ELECT_MODELS_H
#define ELECT_MODELS_H

#include "run/election.h"

bool run_in_rounds(const struct election *election, const struct engine *engine,
		   struct outcome *outcome, struct problem *problem);
bool run_anonymously(const struct election *election, const struct engine *engine,
		     struct outcome *outcome, struct problem *problem);

/* Say that the run takes more of something, such as "messages", than its budget. Returns false. */
bool over_budget(const struct election *election, const char *what, struct problem *problem);

#endif
