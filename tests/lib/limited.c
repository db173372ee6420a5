/* Loops on at most so many threads, whose participants index the caller's scratch space. */
#include "support/futures.h"

TestSuite(limited, .timeout = TIMEOUT);

enum {
	COUNT = 64,
	MOST = 18
};

struct loop {
	wpool *pool;
	unsigned most, bound;
	long meeting; /* this many threads must come, or it hangs */
	bool nests;
	atomic_long threads;
	const void *thread_of[MOST];
	unsigned char visits[COUNT];
};

static void check_loop(struct loop loop);

static void visit(size_t index, unsigned participant, void *arg)
{
	static _Thread_local char thread;
	struct loop *loop = arg;
	REQUIRE(participant < loop->bound);
	if (!loop->thread_of[participant]) {
		loop->thread_of[participant] = &thread;
		loop->threads++;
	}
	REQUIRE(loop->thread_of[participant] == &thread);
	await_count(&loop->threads, loop->meeting);
	loop->visits[index]++;
	if (loop->nests && index % 32 == 0)
		check_loop((struct loop){loop->pool, 2});
	else if (index % 16 == 0)
		nap_microseconds(100);
}

static void check_loop(struct loop loop)
{
	unsigned all = loop.pool ? wpool_max_workers(loop.pool) : 1;
	loop.bound = loop.most > 0 && loop.most < all ? loop.most : all;
	wpool_apply_limited(loop.pool, loop.most, COUNT, visit, &loop);
	for (int i = 0; i < COUNT; i++)
		REQUIRE_EQ(loop.visits[i], 1);
}

static const unsigned limits[] = {0, 1, 2, 3, 1000};

Test(limited, loop_reaches_its_limit_and_never_passes_it)
{
	for (int no_guests = 0; no_guests < 2; no_guests++) {
		FOR_POOLS(trial, ALL_POOLS, .no_guests = no_guests) {
			/* Each follows a wider one, whose helpers linger. */
			for (int i = 5; i-- > 0;) {
				unsigned most = limits[i];
				check_loop((struct loop){trial.pool, most,
							 .meeting = most && most < trial.workers
									    ? most
									    : trial.workers});
			}
		}
	}
}

static int loop_in_cancelled_task(wpool_context *context, void *unused)
{
	(void)unused;
	wpool_group_cancel(wpool_group_of(context));
	for (int i = 0; i < 5; i++)
		check_loop((struct loop){wpool_pool_of(context), limits[i], .nests = true});
	return 0;
}

Test(limited, loop_keeps_its_limit_on_the_last_worker_when_nested_and_after_a_cancel)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(submit_to(group, trial.workers - 1, loop_in_cancelled_task, NULL));
		FINISH(group, -ECANCELED);
	}
}

Test(limited, loop_gets_help_from_whichever_worker_is_free)
{
	FOR_POOLS(trial, SHARING_POOLS, .spare_workers = 2) {
		struct hold hold;
		hold_workers(&hold, trial.pool, trial.workers - 1);
		check_loop((struct loop){trial.pool, 2, .meeting = 2});
		release_workers(&hold);
	}
}

Test(limited, loop_needs_neither_a_pool_nor_an_index)
{
	check_loop((struct loop){NULL, 4});
	FOR_POOLS(trial, TWO_WORKERS) {
		struct loop loop = {.bound = 0};
		wpool_apply_limited(trial.pool, 2, 0, visit, &loop);
		CHECK_EQ(loop.threads, 0);
	}
}
