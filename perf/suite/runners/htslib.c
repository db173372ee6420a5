/* htslib's ordered pool. The caller is the first and the last stage, beside the pool's threads. */
#include "runtime.h"

#include <err.h>
#include <htslib/thread_pool.h>
#include <stdlib.h>

static hts_tpool *pool;

static void *pass_on(void *number)
{
	return number;
}

static uint64_t pipeline(uint64_t tokens)
{
	hts_tpool_process *queue = hts_tpool_process_init(pool, PIPELINE_SLOTS, 0);
	uint64_t sent = 0, in_order = 0;

	if (!queue)
		errx(EXIT_FAILURE, "hts_tpool_process_init failed");
	for (uint64_t received = 0; received < tokens; received++) {
		for (; sent < tokens && sent - received < PIPELINE_SLOTS; sent++)
			if (hts_tpool_dispatch(pool, queue, pass_on, (void *)(uintptr_t)sent))
				errx(EXIT_FAILURE, "hts_tpool_dispatch failed");
		hts_tpool_result *result = hts_tpool_next_result_wait(queue);

		in_order += (uintptr_t)hts_tpool_result_data(result) == in_order;
		hts_tpool_delete_result(result, 0);
	}
	hts_tpool_process_destroy(queue);
	return in_order;
}

static void stop(void)
{
	hts_tpool_destroy(pool);
}

void runtime_open(const runtime_setup *setup, runtime *offered)
{
	pool = hts_tpool_init((int)setup->workers);
	if (!pool)
		errx(EXIT_FAILURE, "hts_tpool_init failed");
	*offered = (runtime){.pipeline = pipeline, .close = stop};
}
