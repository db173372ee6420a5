/* A changing set of jobs, kept in a fixed order. Each change and each step costs a few words. */
#ifndef FLOW_RANKING_H
#define FLOW_RANKING_H

#include <stdint.h>

#include "flow/model/model.h"

enum {
	RANKING_LEVELS = 4
};

/* Jobs are ranked by rising key, and by row where keys are equal. */
typedef double ranking_key(const struct job *job);

struct ranking {
	struct workload workload;
	ranking_key *key;
	uint32_t *job_at, *rank_of;
	/* Level 0 has a bit for each rank; each higher one, a bit for each word below it. */
	uint64_t *bits[RANKING_LEVELS];
};

/* The set starts with every job. */
void ranking_init(struct ranking *ranking, struct workload workload, ranking_key *key);
void ranking_free(struct ranking *ranking);

void ranking_add(struct ranking *ranking, size_t job);
void ranking_remove(struct ranking *ranking, size_t job);

/* The first rank from `rank` on whose job is in the set, or NONE. */
size_t ranking_next(const struct ranking *ranking, size_t rank);

/* How many jobs, in the set or not, have a key below this one. */
size_t ranking_count_below(const struct ranking *ranking, double key);

#endif
