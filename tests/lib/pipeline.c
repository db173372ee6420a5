/* Pipelines: order, bounds, and stopping. */
#include "support/futures.h"
#include "support/ledger.h"

TestSuite(pipeline, .timeout = TIMEOUT);

enum {
	SLOTS = 7,
	STAGES = 5
};

struct slot {
	uint64_t number;
	int stage; /* the next; 0 while it is free */
};

/* The even stages are serial. */
struct stream {
	uint64_t length, failing_token, seen[STAGES];
	int failing_stage; /* from 1; 0: none */
	bool is_uneven, waits_for_output;
	wpool_group *to_cancel;
	wpool *nests_in;
	atomic_long finished;
	atomic_int busy[16];
	struct slot slots[SLOTS];
};

static int run_stream(wpool *pool, struct stream *stream);

static int pass(wpool_cursor *at, wpool_token *token, struct stream *stream, int stage)
{
	struct slot *slot = token->slot;
	REQUIRE_EQ(token->participant < wpool_max_workers(wpool_pool_at(at)), true);
	REQUIRE_EQ(stream->busy[token->participant]++, 0);
	REQUIRE_EQ(slot->stage, stage);
	REQUIRE_EQ(slot->number, token->number);
	if (stage % 2 == 0)
		REQUIRE_EQ(token->number, stream->seen[stage]++);
	else if (stream->is_uneven && token->number % 5 == 0)
		nap_microseconds((long)fib(at, 8));
	if (stream->nests_in && stage == 1)
		REQUIRE_EQ(run_stream(stream->nests_in, &(struct stream){.length = 20}), 0);
	slot->stage = (stage + 1) % STAGES;
	stream->busy[token->participant]--;
	if (stream->failing_stage != stage + 1 || token->number != stream->failing_token)
		return 0;
	wpool_group_cancel(stream->to_cancel);
	return stream->to_cancel ? 0 : 7;
}

static int produce(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct stream *stream = arg;
	if (stream->waits_for_output && token->number % 4 == 0)
		await_count(&stream->finished, (long)token->number);
	token->end = token->number == stream->length;
	((struct slot *)token->slot)->number = token->number;
	return token->end ? 0 : pass(at, token, stream, 0);
}

static int transform(wpool_cursor *at, wpool_token *token, void *stream)
{
	return pass(at, token, stream, ((struct slot *)token->slot)->stage | 1);
}

static int reorder(wpool_cursor *at, wpool_token *token, void *stream)
{
	return pass(at, token, stream, 2);
}

static int consume(wpool_cursor *at, wpool_token *token, void *stream)
{
	int status = pass(at, token, stream, 4);
	((struct stream *)stream)->finished += status == 0;
	return status;
}

static const wpool_stage stages[STAGES] = {
	{produce, false, "produce"}, {transform, true}, {reorder}, {transform, true}, {consume},
};

static int run_stream(wpool *pool, struct stream *stream)
{
	int status = wpool_pipeline(pool, stages, STAGES, stream->slots, sizeof *stream->slots,
				    SLOTS, stream);
	if (status == 0)
		REQUIRE_EQ(stream->finished, stream->length);
	return status;
}

static int stream_task(wpool_context *context, void *stream)
{
	return run_stream(wpool_pool_of(context), stream);
}

Test(pipeline, keeps_the_order_from_outside_and_from_a_task)
{
	for (int no_guests = 0; no_guests < 2; no_guests++)
		FOR_POOLS(trial, ALL_POOLS, .no_guests = no_guests) {
			CHECK_OK(run_stream(trial.pool, &(struct stream){0}));
			CHECK_OK(run_stream(trial.pool, &(struct stream){SCALED(20000)}));
			CHECK_OK(run_stream(trial.pool, &(struct stream){100, .is_uneven = true}));
			CHECK_OK(run_task(trial.pool, stream_task,
					  &(struct stream){100, .is_uneven = true}));
		}
}

Test(pipeline, finishes_earlier_tokens_while_its_first_stage_blocks)
{
	FOR_POOLS(trial, ALL_POOLS)
		CHECK_OK(run_stream(trial.pool, &(struct stream){100, .is_uneven = true,
								 .waits_for_output = true}));
}

Test(pipeline, waits_for_no_free_worker)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		hold_workers(&hold, trial.pool, trial.workers);
		CHECK_OK(run_stream(trial.pool, &(struct stream){100}));
		release_workers(&hold);
	}
}

Test(pipeline, nests)
{
	FOR_POOLS(trial, ALL_POOLS)
		CHECK_OK(run_stream(trial.pool, &(struct stream){50, .nests_in = trial.pool}));
}

Test(pipeline, after_a_failure_finishes_only_the_earlier_tokens)
{
	FOR_POOLS(trial, ALL_POOLS)
		for (int stage = 0; stage < STAGES; stage++) {
			struct stream stream = {UINT64_MAX, .failing_token = 30,
						.failing_stage = stage + 1, .is_uneven = true};
			CHECK_EQ(run_stream(trial.pool, &stream), 7);
			CHECK_EQ(stream.finished, 30);
			CHECK(stream.seen[0] <= 30 + SLOTS);
			for (int later = stage + stage % 2; later < STAGES; later += 2)
				CHECK_EQ(stream.seen[later], 30 + (later == stage));
		}
}

static int expect_cancel(wpool_context *context, void *stream)
{
	((struct stream *)stream)->to_cancel = wpool_group_of(context);
	REQUIRE_EQ(stream_task(context, stream), -ECANCELED);
	return 0;
}

Test(pipeline, is_cancelled_with_its_task)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct stream stream = {UINT64_MAX, .failing_token = 30, .failing_stage = 2};
		CHECK_EQ(run_task(trial.pool, expect_cancel, &stream), -ECANCELED);
		CHECK(stream.finished <= 30);
	}
}

static int two_tokens(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = token->number == 2;
	return token->slot != NULL;
}

static int meet(wpool_cursor *at, wpool_token *token, void *arrived)
{
	(void)at, (void)token;
	count_task(NULL, arrived);
	await_count(arrived, 2);
	return 0;
}

Test(pipeline, runs_a_parallel_stage_in_parallel)
{
	FOR_POOLS(trial, SHARING_POOLS) {
		atomic_long arrived = 0;
		const wpool_stage two[] = {{two_tokens}, {meet, true}};
		CHECK_OK(wpool_pipeline(trial.pool, two, 2, NULL, 0, 2, &arrived));
		CHECK_EQ(arrived, 2);
	}
}

Test(pipeline, allocates_nothing_for_a_token)
{
	static struct ledger ledger;
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		long before = ledger.calls;
		CHECK_OK(run_stream(trial.pool, &(struct stream){SCALED(40000)}));
		CHECK(ledger.calls - before < 100);
	}
	CHECK_EQ(ledger.bytes, 0);
}

Test(pipeline, refuses_bad_arguments)
{
	char slots[2];
	CHECK_EQ(wpool_pipeline(NULL, stages, 1, slots, 1, 2, NULL), -EINVAL);
	FOR_POOLS(trial, ONE_WORKER) {
		CHECK_EQ(wpool_pipeline(trial.pool, NULL, 1, slots, 1, 2, NULL), -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, stages, 0, slots, 1, 2, NULL), -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, stages + 1, 2, slots, 1, 2, NULL), -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, &(wpool_stage){0}, 1, slots, 1, 2, NULL),
			 -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, stages, 1, NULL, 1, 2, NULL), -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, stages, 1, slots, 1, 0, NULL), -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, stages, 1, slots, SIZE_MAX, 2, NULL), -EINVAL);
		CHECK_EQ(wpool_pipeline(trial.pool, stages, 1, NULL, 0, SIZE_MAX, NULL), -ENOMEM);
	}
}
