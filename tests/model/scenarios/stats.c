/* Statistics that are read while a worker changes phase. */
#include "os/clock.h"
#include "pool.h"

MODEL_SCENARIO(stats_count_no_time_twice, 2000)
{
	struct job job;
	int64_t began = wp_now();
	wpool *pool = start_pool(choose_options(1));
	wpool_group *group = start_group(pool, NULL);
	/* Each reading moves the model's clock on, so this makes one long phase. */
	while (wp_now() - began < 10 * WP_MILLISECOND)
		continue;
	submit_to(group, WPOOL_ANY_WORKER, job_task, job_prepare(&job));
	for (int i = 0; i < 4; i++) {
		wpool_worker_stats stats = WPOOL_WORKER_STATS_INIT;
		model_dawdle();
		model_expect(wpool_stats_of_worker(pool, 0, &stats) == 0);
		model_expect(stats.working_ns + stats.searching_ns + stats.asleep_ns <=
			     (uint64_t)(wp_now() - began));
	}
	end_group(group);
	end_pool(pool);
}
