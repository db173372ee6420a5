/* A batch is a forest of tasks in one group, with a record of what became of each. */
#ifndef STRESS_BATCH_H
#define STRESS_BATCH_H

#include "trial.h"

enum {
	TASK_FAILURE = 5
};

struct batch;

struct batch_outcome {
	uint64_t accepted;
	uint32_t discarded, failed;
	bool cancelled;
};

/* The options must be the group's. Only a batch that `may_stop` fails or cancels on purpose. */
struct batch *batch_plan(wpool_group *group, const wpool_group_options *options, bool may_stop,
			 uint64_t *random);

/* Submits the roots, which make the other tasks. */
void batch_submit(struct batch *batch, uint64_t *random);

/* Takes the completions that are ready. Returns how many. */
size_t batch_collect(struct batch *batch);

/* Once the group is empty: expects that each accepted task ended once, and frees the batch. */
struct batch_outcome batch_settle(struct batch *batch);

/* The discard callback for a group of batches. */
void batch_discard(wpool_task_fn *fn, void *arg, void *unused);

#endif
