/* Pipelines of random stages, from outside and nested, some of which fail or wait for input. */
#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

enum {
	MOST_STAGES = 6,
	STAGE_FAILURE = 8
};

struct slot {
	uint64_t number;
	unsigned next_stage; /* 0 while it is free */
};

struct stream {
	struct lineage lineage;
	wpool_stage stages[MOST_STAGES];
	unsigned stage_count, slot_count, failing_stage, nested_bits;
	uint64_t count, fails_at, seed, whim_odds, pause_odds;
	struct slot *slots;
	uint64_t next_number[MOST_STAGES];
	bool is_running[MOST_WORKERS];
	_Atomic uint64_t finished;
	uint8_t steps[]; /* how many stages each token has entered */
};

/* As a producer that sends no more until it has had its answers. */
static void await_earlier_tokens(struct stream *stream, uint64_t number, uint64_t *random)
{
	while (read_count(&stream->finished) < number)
		stall(random);
}

static void pass_slot_on(struct stream *stream, const wpool_token *token, unsigned stage)
{
	struct slot *slot = token->slot;
	expect(slot >= stream->slots && slot < stream->slots + stream->slot_count);
	if (stage > 0)
		expect(slot->number == token->number && slot->next_stage == stage);
	else
		expect(slot->next_stage == 0);
	*slot = (struct slot){token->number, (stage + 1) % stream->stage_count};
}

static int run_stage(wpool_cursor *at, wpool_token *token, struct stream *stream, unsigned stage)
{
	uint64_t number = token->number, random = stream->seed + number * MOST_STAGES + stage;
	expect(!token->end && number <= stream->count);
	if (!stream->stages[stage].parallel)
		expect(number == stream->next_number[stage]++);
	if (stage == 0 && stream->pause_odds > 0 && one_in(&random, stream->pause_odds))
		await_earlier_tokens(stream, number, &random);
	token->end = stage == 0 && number == stream->count;
	if (token->end)
		return 0;
	expect(number < stream->count && stream->steps[number]++ == stage);
	pass_slot_on(stream, token, stage);
	if (one_in(&random, stream->whim_odds))
		digress_at(at, &random, stream->nested_bits);
	if (number == stream->fails_at && stage == stream->failing_stage)
		return STAGE_FAILURE;
	add_to(&stream->finished, stage + 1 == stream->stage_count);
	return 0;
}

static int step(wpool_cursor *at, wpool_token *token, struct stream *stream, unsigned stage)
{
	struct lineage work = {.parent = &stream->lineage};
	const struct lineage *outer = lineage_enter(&work);
	unsigned participant = token->participant;
	expect(participant < wpool_max_workers(trial.pool) && !stream->is_running[participant]);
	stream->is_running[participant] = true;
	int status = run_stage(at, token, stream, stage);
	stream->is_running[participant] = false;
	lineage_leave(outer);
	return status;
}

/* A stage is not told its index, so each has its own function. */
#define DEFINE_STAGE(index)                                                          \
	static int stage_##index(wpool_cursor *at, wpool_token *token, void *stream) \
	{                                                                            \
		return step(at, token, stream, index);                               \
	}
DEFINE_STAGE(0)
DEFINE_STAGE(1)
DEFINE_STAGE(2)
DEFINE_STAGE(3)
DEFINE_STAGE(4)
DEFINE_STAGE(5)

static struct stream *plan(uint64_t *random, unsigned size_bits)
{
	static wpool_stage_fn *const fns[MOST_STAGES] = {stage_0, stage_1, stage_2,
							 stage_3, stage_4, stage_5};
	uint32_t count = random_size(random, size_bits) - 1;
	struct stream *stream = zeroed(1, sizeof *stream + count);
	stream->lineage.parent = present_work;
	stream->count = count;
	stream->stage_count = 1 + (unsigned)random_below(random, MOST_STAGES);
	for (unsigned i = 0; i < stream->stage_count; i++)
		stream->stages[i] = (wpool_stage){fns[i], i > 0 && one_in(random, 2),
						  one_in(random, 2) ? "step" : NULL};
	stream->slot_count = 1 + random_size(random, 6) - one_in(random, 4);
	stream->slots = zeroed(stream->slot_count, sizeof *stream->slots);
	stream->fails_at = one_in(random, 4) ? random_below(random, count + 1) : count;
	stream->failing_stage = (unsigned)random_below(random, stream->stage_count);
	stream->seed = random_next(random);
	stream->whim_odds = 1 + count * stream->stage_count / random_size(random, 4);
	stream->nested_bits = size_bits / 4;
	return stream;
}

/* Tokens after a failed one may be ahead of it, but cannot get through a serial stage before it. */
static unsigned most_steps_after_failure(const struct stream *stream)
{
	unsigned stage = stream->failing_stage;
	while (stage < stream->stage_count && stream->stages[stage].parallel)
		stage++;
	return stage;
}

static void check_steps(const struct stream *stream, int status)
{
	for (uint64_t number = 0; number < stream->count; number++) {
		unsigned steps = stream->steps[number];
		if (status == -ENOMEM)
			expect(steps == 0);
		else if (number < stream->fails_at)
			expect(steps == stream->stage_count);
		else if (number == stream->fails_at)
			expect(steps == stream->failing_stage + 1);
		else
			expect(steps <= most_steps_after_failure(stream));
	}
}

static void run(struct stream *stream)
{
	const struct lineage *outer = lineage_enter(&stream->lineage);
	int status = wpool_pipeline(trial.pool, stream->stages, stream->stage_count, stream->slots,
				    sizeof *stream->slots, stream->slot_count, stream);
	lineage_leave(outer);
	if (status == -ECANCELED)
		expect(outer);
	else if (!host_caused(status))
		expect(status == (stream->fails_at < stream->count ? STAGE_FAILURE : 0));
	/* A cancel can drop earlier tokens even after a failure. */
	if (status != -ECANCELED && !(outer && status == STAGE_FAILURE))
		check_steps(stream, status);
	add_to(&totals.tokens, read_count(&stream->finished));
	free(stream->slots);
	free(stream);
}

void nest_pipeline(uint64_t *random, unsigned size_bits)
{
	run(plan(random, size_bits));
}

void use_pipeline(uint64_t *random)
{
	struct stream *stream = plan(random, trial.size_bits * 3 / 4);
	/* A paused caller relies on helpers, so it must hold no worker that a meeting waits for. */
	if (pool_takes_guests() && !host_is_failing() && stream->fails_at == stream->count &&
	    one_in(random, 2))
		stream->pause_odds = 1 + stream->count / random_size(random, 3);
	run(stream);
}
