#include "broadcast/study.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/progress.h"

struct studying {
	const struct study *study;
	wpool *pool;
};

static void plan_matrix(const struct study *study, wpool *pool, size_t index)
{
	uint64_t seed = study->first_seed + index;
	struct network network = network_random(study->nodes, seed, study->model);
	struct planning planning = {.network = &network, .pool = pool, .seed = seed};

	for (int id = 0; id < ALGORITHM_COUNT; id++) {
		if (!study->runs[id])
			continue;
		struct schedule schedule = algorithms[id].plan(&planning);

		study->completions[id][index] = (double)schedule.completion;
		schedule_free(&schedule);
	}
	network_free(&network);
	progress_advance(1);
}

static int plan_matrices(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct studying *studying = arg;

	(void)at;
	for (int64_t index = span->begin; index < span->end; index++)
		plan_matrix(studying->study, studying->pool, (size_t)index);
	return 0;
}

void study_run(struct study *study, wpool *pool)
{
	for (int id = 0; id < ALGORITHM_COUNT; id++)
		study->completions[id] =
			study->runs[id] ? xmalloc(study->matrices, sizeof(double)) : NULL;
	must(wpool_for(pool, 0, (int64_t)study->matrices, 1, plan_matrices,
		       &(struct studying){study, pool}),
	     "plan the matrices");
}

void study_free(struct study *study)
{
	for (int id = 0; id < ALGORITHM_COUNT; id++)
		free(study->completions[id]);
}

struct estimate study_mean(const struct study *study, enum algorithm_id algorithm)
{
	return estimate_mean(study->completions[algorithm], study->matrices);
}

struct estimate study_ratio(const struct study *study, enum algorithm_id algorithm)
{
	return estimate_ratio(study->completions[algorithm], study->completions[LOOKAHEAD],
			      study->matrices);
}
