/* The algorithms' completion times on a series of random matrices of one size. */
#ifndef BROADCAST_STUDY_H
#define BROADCAST_STUDY_H

#include "broadcast/estimate.h"
#include "broadcast/planner.h"

struct study {
	int nodes; /* at least 2 */
	size_t matrices;
	uint64_t first_seed; /* a matrix's seed is also the seed of its planning */
	struct random_model model;
	bool runs[ALGORITHM_COUNT];
	double *completions[ALGORITHM_COUNT]; /* by matrix, for those that run; set by study_run()
					       */
};

/* Plan the matrices side by side on the pool, and advance the progress by one for each. Blocks. */
void study_run(struct study *study, wpool *pool);
void study_free(struct study *study);

/* Of algorithms that have run. The ratio is to the mean of LOOKAHEAD. */
struct estimate study_mean(const struct study *study, enum algorithm_id algorithm);
struct estimate study_ratio(const struct study *study, enum algorithm_id algorithm);

#endif
