/* Pipelines: serial stages see the tokens in order, and each step that can run finds a thread. */
#include "meeting.h"

enum {
	TOKENS = 4,
	FAILURE = 7
};

/* All of it is plain, so steps of a serial stage or of a token that are not ordered are a race. */
struct stream {
	uint64_t tokens, failing; /* the number of the token whose second step fails */
	uint64_t read, written;
	struct meeting meeting; /* of the last tokens, in their second steps */
};

static int read_token(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct stream *stream = arg;
	(void)at;
	model_expect(token->number == stream->read++);
	model_dawdle();
	token->end = token->number == stream->tokens;
	job_prepare(token->slot);
	return 0;
}

static int change_token(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct stream *stream = arg;
	(void)at;
	model_dawdle();
	if (token->number + stream->meeting.size >= stream->tokens)
		attend(NULL, &stream->meeting);
	job_run(token->slot);
	return token->number == stream->failing ? FAILURE : 0;
}

static int write_token(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct stream *stream = arg;
	(void)at;
	model_expect(token->number == stream->written++);
	jobs_expect_done(token->slot, 1);
	return 0;
}

/* The slots are freed at once, while helpers may still be arriving or leaving. */
static void run_stream(wpool_options options, struct stream stream, size_t slot_count)
{
	static const wpool_stage stages[] = {
		{.fn = read_token}, {.fn = change_token, .parallel = true}, {.fn = write_token}};
	options.no_guests = model_choose(3) == 0;
	wpool *pool = start_pool(options);
	struct job *slots = model_allocate(slot_count * sizeof *slots, 0);
	int status = wpool_pipeline(pool, stages, 3, slots, sizeof *slots, slot_count, &stream);
	model_release(slots);
	bool fails = stream.failing < stream.tokens;
	model_expect(status == (fails ? FAILURE : 0));
	model_expect(stream.written == (fails ? stream.failing : stream.tokens));
	end_pool(pool);
}

MODEL_SCENARIO(pipeline_keeps_order_and_ends, 4000)
{
	struct stream stream = {.tokens = TOKENS, .failing = model_choose(2 * TOKENS)};
	run_stream(choose_options_or_static(2 + model_choose(2)), stream, 1 + model_choose(3));
}

/* The meeting needs every participant, of which some may be leaving for want of a step. */
MODEL_SCENARIO(pipeline_finds_a_helper_for_each_step, 4000)
{
	unsigned workers = 2 + model_choose(2);
	struct stream stream = {.tokens = TOKENS, .failing = TOKENS, .meeting = {.size = workers}};
	run_stream(choose_options(workers), stream, workers);
}

enum {
	STAGES = 4
};

struct gated {
	wpool_stage stages[STAGES];
	unsigned failing_token, failing_stage;
	uint64_t seen[STAGES]; /* by each serial stage */
	unsigned steps[TOKENS + 1];
};

static int take_step(wpool_cursor *at, wpool_token *token, void *arg)
{
	struct gated *gated = arg;
	(void)at;
	unsigned stage = gated->steps[token->number]++;
	if (!gated->stages[stage].parallel)
		model_expect(token->number == gated->seen[stage]++);
	model_dawdle();
	token->end = token->number == TOKENS;
	return token->number == gated->failing_token && stage == gated->failing_stage ? FAILURE : 0;
}

/* Any stage may fail while tokens wait at several gates, and a task may call a helper away. */
MODEL_SCENARIO(pipeline_lets_earlier_tokens_through_after_a_failure, 2000)
{
	struct gated gated = {.failing_token = model_choose(TOKENS),
			      .failing_stage = model_choose(STAGES + 1)};
	for (int i = 0; i < STAGES; i++)
		gated.stages[i] = (wpool_stage){take_step, i > 0 && model_choose(3) == 0, NULL};
	wpool_options options = choose_options_or_static(2 + model_choose(2));
	options.no_guests = false;
	wpool *pool = start_pool(options);
	unsigned interrupter = model_start(interrupt, pool);
	int status =
		wpool_pipeline(pool, gated.stages, STAGES, NULL, 0, 2 + model_choose(2), &gated);
	bool fails = gated.failing_stage < STAGES;
	model_expect(status == (fails ? FAILURE : 0));
	for (unsigned token = 0; token < TOKENS; token++) {
		unsigned steps = gated.steps[token], stage = gated.failing_stage;
		if (!fails || token < gated.failing_token)
			model_expect(steps == STAGES);
		else if (token == gated.failing_token)
			model_expect(steps == stage + 1);
		else if (!gated.stages[stage].parallel)
			model_expect(steps <= stage);
	}
	model_join(interrupter);
	end_pool(pool);
}
