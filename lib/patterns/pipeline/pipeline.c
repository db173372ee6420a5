/* The public pipeline, and what its caller and the helpers of the caller's crew do. */
#include "patterns/pipeline/pipeline.h"

#include "patterns/entry.h"
#include "pool/pool.h"
#include "util/invariant.h"

#include <stdio.h>

enum {
	/* A helper that arrives and finds more work calls this many, so they come in a tree. */
	CALLS_ON_ARRIVAL = 2,
	SEATS_WITHOUT_TURNSTILE = 16,
	/* A helper lets a submitted task wait for this many tokens. */
	TOKENS_A_STINT = 32,
	/* A helper judges from this many steps whether they are worth sharing. */
	STEPS_A_TRIAL = 24,
};

/* With steps shorter than this, a second thread only fights the first for the cache lines. */
#define SHORT_STEP 150
/* A helper then stands by for this long. Other tasks wait for it meanwhile. */
#define STANDBY_TIME (100 * WP_MICROSECOND)

static bool input_has_ended(void *tokens)
{
	return wp_tokens_have_ended(tokens);
}

static bool steps_are_short(struct wp_carrier *self)
{
	if (self->trial_steps < STEPS_A_TRIAL)
		return false;
	/* Time to spare carries over, as a row of ready tokens may pass a short stage after a long
	 * one. */
	int64_t spare = self->trial_time - (int64_t)self->trial_steps * SHORT_STEP;
	self->trial_steps = 0;
	self->trial_time = spare < 0 ? 0 : spare < STANDBY_TIME ? spare : STANDBY_TIME;
	return spare < 0;
}

/* Returns false if another helper stands by already, so that this one is not needed. */
static bool stand_by_for_tokens(struct wp_carrier *self)
{
	struct wp_pipeline *pipeline = self->pipeline;
	if (atomic_exchange_explicit(&pipeline->has_standby, true, memory_order_seq_cst))
		return false;
	wp_pipeline_recruit(self);
	struct wp_activity *activity = &self->runner->activity;
	int64_t now = wp_now();
	wp_activity_enter_at(activity, WP_ASLEEP, now);
	wp_wait(wp_pool_waits(pipeline->pool), &(struct wp_wait){.key = pipeline,
								 .deadline = now + STANDBY_TIME,
								 .is_over = input_has_ended,
								 .arg = &pipeline->tokens,
								 .event = &self->runner->event,
								 .sleep = wp_event_wait});
	wp_activity_enter(activity, WP_WORKING);
	atomic_store_explicit(&pipeline->has_standby, false, memory_order_seq_cst);
	return true;
}

static bool is_called_away(struct wp_carrier *self)
{
	struct wp_visit *visit = self->visit;
	struct wp_tokens *tokens = &self->pipeline->tokens;
	if (!wp_stint_is_over(visit->helper, &visit->stint, TOKENS_A_STINT) &&
	    !wp_stint_neglects_others(visit->helper, &visit->stint, self->now))
		return false;
	wp_pipeline_put_down(self);
	/* The reader may be blocked until the ready tokens are out, and nobody else may come. */
	return !wp_tokens_have_ready(tokens) || !wp_tokens_are_being_read(tokens);
}

static struct wp_carrier participant_at(wpool_cursor *at, struct wp_pipeline *pipeline,
					struct wp_visit *visit)
{
	struct wp_runner *runner = wp_runner_at(at);
	return (struct wp_carrier){.pipeline = pipeline,
				   .runner = runner,
				   .visit = visit,
				   .group = wp_forks_frame(&runner->forks)->group,
				   .number = visit ? visit->seats.first : 0};
}

static enum wp_visit_end help_with_pipeline(wpool_cursor *at, struct wp_visit *visit, void *arg)
{
	struct wp_pipeline *pipeline = arg;
	struct wp_carrier self = participant_at(at, pipeline, visit);
	wp_assert(visit->kind == WP_CALLED);
	atomic_fetch_sub_explicit(&pipeline->called, 1, memory_order_seq_cst);
	self.extra_calls = CALLS_ON_ARRIVAL;
	enum wp_visit_end end = WP_JOB_IS_DONE;
	for (struct wp_item *item; (item = wp_pipeline_find(&self));) {
		wp_pipeline_carry(at, &self, item);
		self.extra_calls = 0;
		end = is_called_away(&self) ? WP_GAVE_SEAT_UP : WP_JOB_IS_DONE;
		if (end != WP_GAVE_SEAT_UP && !steps_are_short(&self))
			continue;
		wp_pipeline_put_down(&self);
		if (end == WP_GAVE_SEAT_UP || !stand_by_for_tokens(&self))
			break;
	}
	atomic_fetch_add_explicit(&pipeline->vacancies, 1, memory_order_seq_cst);
	atomic_fetch_or_explicit(&pipeline->vacant[self.number / 64],
				 UINT64_C(1) << self.number % 64, memory_order_seq_cst);
	wp_pipeline_recruit(&self);
	return end;
}

static uintptr_t work_as_caller(wpool_cursor *at, uintptr_t arg)
{
	struct wp_pipeline *pipeline = (struct wp_pipeline *)arg;
	struct wp_runner *runner = wp_runner_at(at);
	unsigned seats =
		wp_runner_is_alone(runner) ? 1 : wp_network_active(&pipeline->pool->network);
	pipeline->seats = seats = seats < WP_MOST_SEATS ? seats : WP_MOST_SEATS;
	atomic_init(&pipeline->vacancies, seats - 1);
	for (unsigned word = 0; word * 64 < seats; word++)
		atomic_init(
			&pipeline->vacant[word],
			(seats - word * 64 < 64 ? (UINT64_C(1) << seats % 64) - 1 : UINT64_MAX) -
				(word == 0));
	if (wp_trace_is_on(&runner->trace))
		pipeline->traced = wp_pipeline_trace_begin(runner, &pipeline->tokens);
	if (seats > SEATS_WITHOUT_TURNSTILE &&
	    pipeline->tokens.item_count > SEATS_WITHOUT_TURNSTILE &&
	    !wp_pool_is_crowded(pipeline->pool))
		pipeline->turnstile = wp_allocate_lines(&pipeline->pool->core.memory, 1,
							sizeof *pipeline->turnstile);
	struct wp_job job = {.help = help_with_pipeline, .arg = pipeline};
	struct wp_visit visit;
	bool has_crew = seats > 1 && wp_crew_begin(runner, &job, 1, &visit);
	struct wp_carrier self = participant_at(at, pipeline, has_crew ? &visit : NULL);
	do {
		do {
			atomic_store_explicit(&pipeline->caller_is_idle, false,
					      memory_order_seq_cst);
			for (struct wp_item *item; (item = wp_pipeline_find(&self));)
				wp_pipeline_carry(at, &self, item);
			atomic_store_explicit(&pipeline->caller_is_idle, true,
					      memory_order_seq_cst);
		} while (wp_tokens_have_work(&pipeline->tokens));
		if (wp_tokens_have_ended(&pipeline->tokens) && has_crew)
			wp_wake(wp_pool_waits(pipeline->pool), pipeline, WP_EVERY_WAITER);
	} while (has_crew && !wp_crew_await(&visit, WP_JOB_IS_DONE));
	if (has_crew)
		wp_crew_end(&visit);
	wp_pipeline_trace_end(pipeline->traced, &pipeline->tokens);
	wp_assert(wp_tokens_have_ended(&pipeline->tokens));
	return 0;
}

static void record_slowest_serial_stage(struct wp_pipeline *pipeline)
{
	size_t slowest = 0;
	double longest = 0;
	for (size_t i = 0; i < pipeline->tokens.stage_count; i++) {
		const struct wp_stage_figures *stage = &pipeline->figures[i];
		if (stage->timed_steps == 0)
			continue;
		double time = (double)stage->time / (double)stage->timed_steps *
			      (double)pipeline->tokens.next_number;
		slowest = time > longest ? i : slowest;
		longest = time > longest ? time : longest;
	}
	const char *label = pipeline->tokens.stages[slowest].label;
	char numbered[32];
	if (!label)
		snprintf(numbered, sizeof numbered, "stage %zu", slowest);
	wp_serial_stages_add(&pipeline->pool->serial_stages, label ? label : numbered,
			     (uint64_t)longest);
}

static bool are_valid(const wpool_stage *stages, size_t count)
{
	for (size_t i = 0; stages && i < count; i++)
		if (!stages[i].fn)
			return false;
	return stages && count > 0 && !stages[0].parallel;
}

int wpool_pipeline(wpool *pool, const wpool_stage *stages, size_t stage_count, void *slots,
		   size_t slot_size, size_t slot_count, void *arg)
{
	if (!are_valid(stages, stage_count) || slot_count == 0 || (!slots && slot_size > 0) ||
	    slot_size > PTRDIFF_MAX / slot_count)
		return -EINVAL;
	int error = wp_pool_check(pool);
	if (error)
		return error;
	const struct wp_memory *memory = &pool->core.memory;
	struct wp_pipeline pipeline = {.pool = pool, .arg = arg};
	struct wp_entry entry = {
		.fn = work_as_caller, .value = (uintptr_t)&pipeline, .label = "pipeline"};
	if (wp_tokens_init(&pipeline.tokens, memory, stages, stage_count, slots, slot_size,
			   slot_count))
		pipeline.figures = wp_allocate_lines(memory, stage_count, sizeof *pipeline.figures);
	error = pipeline.figures ? wp_enter(pool, wp_runner_in(pool), &entry) : -ENOMEM;
	if (!error) {
		record_slowest_serial_stage(&pipeline);
		error = atomic_load_explicit(&pipeline.tokens.status, memory_order_relaxed);
	}
	wp_release_lines(memory, pipeline.figures, stage_count, sizeof *pipeline.figures);
	wp_release_lines(memory, pipeline.turnstile, 1, sizeof *pipeline.turnstile);
	wp_tokens_destroy(&pipeline.tokens, memory);
	return error;
}
