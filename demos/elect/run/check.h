/* Judging a finished election from outside, with all that no process knows. */
#ifndef ELECT_CHECK_H
#define ELECT_CHECK_H

#include "run/states.h"

enum {
	MAX_FINDINGS = 8
};

struct judgement {
	uint32_t leaders;
	/* What is wrong, then the causes. None if the run did what the theory says. */
	char *findings[MAX_FINDINGS];
	size_t finding_count;
	/* Exactly one leader, and nothing wrong that the faults asked for cannot explain. */
	bool success;

	bool bounds_apply;
	struct bounds bounds;

	/* If anonymous: each node's class of equal views, ranked from the smallest view. */
	uint32_t *ranks;
	uint32_t classes;
};

/* Any thread may call these. The caller frees the judgement. */
void judge(const struct election *election, const struct outcome *outcome,
	   struct judgement *judgement);
void judgement_free(struct judgement *judgement);

/* Without a run: the verdicts that an anonymous network's views imply, and no counts. */
void foresee(const struct election *election, struct outcome *outcome, struct judgement *judgement);

#endif
