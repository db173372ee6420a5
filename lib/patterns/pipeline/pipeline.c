/*
 * Who runs a pipeline's steps: its caller, and the helpers of the caller's crew. A participant
 * stays with its token for as long as it can, so the token's data stays in its cache. One that
 * makes a step possible which it will not take at once *recruits*: it tells the caller if that is
 * idle, and otherwise calls a helper to a vacant seat.
 *
 * A participant that runs out of work says so, and then looks for work once more. A recruiter makes
 * the work, and then looks for such a participant. Both are sequentially consistent, as in
 * tokens.h.
 */
#include "os/spin.h"
#include "patterns/entry.h"
#include "patterns/pipeline/traced.h"
#include "patterns/pipeline/turnstile.h"
#include "pool/crew.h"
#include "pool/pool.h"
#include "util/invariant.h"

#include <stdio.h>

enum {
	/* No more helpers than this are on their way, ... */
	MOST_CALLED = 2,
	/* ... but one that arrives and finds more work than it can do calls these, so they come in
	 * a tree. */
	CALLS_ON_ARRIVAL = 2,
	SLOTS_A_SLOT_HELD = 32,
	SEATS_WITHOUT_TURNSTILE = 16,
	/* A helper lets a submitted task wait for this many tokens. */
	TOKENS_A_STINT = 32,
	/* A helper judges from this many steps whether they are worth sharing. */
	STEPS_A_TRIAL = 24,
	/* For the report, participants time the steps of the first tokens, and then of a few. */
	FIRST_TIMED_TOKENS = 64,
	TOKENS_A_SAMPLE = 256,
};

/* With steps shorter than this, a second thread only fights the first for the cache lines. */
#define SHORT_STEP 150
/* A helper then stands by for this long before it tries again. Other tasks wait for it meanwhile.
 */
#define STANDBY_TIME (100 * WP_MICROSECOND)
/* Leaving the job and being called again costs about this, so a participant first looks for work.
 */
#define LOOKING_TIME (3 * WP_MICROSECOND)

/* For the report. Only a serial stage has any, so its own order protects them. */
struct stage_figures {
	alignas(WP_CACHE_LINE) uint64_t timed_steps, time;
};

struct pipeline {
	struct wp_tokens tokens;

	alignas(WP_CACHE_LINE) _Atomic unsigned vacancies; /* never less than the bits below */
	_Atomic unsigned called;                           /* and not yet arrived */
	_Atomic bool caller_is_idle, has_standby;
	_Atomic uint64_t vacant[WP_MOST_SEATS / 64];

	alignas(WP_CACHE_LINE) wpool *pool;
	struct stage_figures *figures;
	struct wp_traced_pipeline *traced; /* or NULL */
	struct wp_turnstile *turnstile; /* or NULL */
	unsigned seats;
	void *arg;
};

struct participant {
	struct pipeline *pipeline;
	struct wp_runner *runner;
	struct wp_visit *visit; /* NULL if the caller runs alone */
	wpool_group *group;
	struct wp_item *spent, *ready; /* what its last steps left it; the spent ones are a chain */
	size_t spent_count;
	unsigned number, trial_steps;
	unsigned extra_calls, ticket;
	bool has_ticket;
	bool has_read_token;
	int64_t trial_time, now;
};

static void call_helper(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	for (unsigned word = 0; word * 64 < pipeline->seats; word++) {
		uint64_t bits = atomic_load_explicit(&pipeline->vacant[word], memory_order_seq_cst);
		while (bits && !atomic_compare_exchange_weak_explicit(
				       &pipeline->vacant[word], &bits, bits & (bits - 1),
				       memory_order_seq_cst, memory_order_seq_cst))
			continue;
		if (!bits)
			continue;
		atomic_fetch_sub_explicit(&pipeline->vacancies, 1, memory_order_seq_cst);
		atomic_fetch_add_explicit(&pipeline->called, 1, memory_order_seq_cst);
		wp_crew_call(self->runner, self->visit->crew,
			     word * 64 + (unsigned)__builtin_ctzll(bits));
		return;
	}
}

static void recruit(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	bool caller_is_idle = atomic_load_explicit(&pipeline->caller_is_idle, memory_order_seq_cst);
	bool may_call =
		atomic_load_explicit(&pipeline->vacancies, memory_order_seq_cst) > 0 &&
		(self->extra_calls > 0 ||
		 atomic_load_explicit(&pipeline->called, memory_order_seq_cst) < MOST_CALLED) &&
		!atomic_load_explicit(&pipeline->has_standby, memory_order_seq_cst);
	if ((!caller_is_idle && !may_call) || !wp_tokens_have_work(&pipeline->tokens))
		return;
	if (caller_is_idle &&
	    atomic_exchange_explicit(&pipeline->caller_is_idle, false, memory_order_seq_cst))
		wp_crew_tell_caller(self->visit->crew);
	else if (may_call && self->extra_calls == 0)
		call_helper(self);
	for (; may_call && self->extra_calls > 0; self->extra_calls--)
		call_helper(self);
}

static void count_timed_step(struct participant *self, struct stage_figures *figures, int64_t time)
{
	/* A row of ready tokens may pass a short stage, though the other stages are long. */
	self->trial_steps += self->has_read_token;
	self->trial_time += self->has_read_token || time > SHORT_STEP ? time : 0;
	if (figures) {
		figures->timed_steps++;
		figures->time += (uint64_t)time;
	}
}

static int run_step(wpool_cursor *at, struct participant *self, struct wp_item *item)
{
	struct pipeline *pipeline = self->pipeline;
	const wpool_stage *stage = &pipeline->tokens.stages[item->stage];
	bool is_sample = item->token.number < FIRST_TIMED_TOKENS ||
			 item->token.number % TOKENS_A_SAMPLE == 0;
	bool timed = is_sample || self->number > 0;
	struct stage_figures *figures =
		is_sample && !stage->parallel ? &pipeline->figures[item->stage] : NULL;
	int64_t began = timed ? wp_now() : 0;
	item->token.participant = self->number;
	int status = wp_group_was_cancelled(self->group) ? -ECANCELED
		     : wp_trace_is_on(&self->runner->trace)
			     ? wp_step_run_traced(pipeline->traced, &pipeline->tokens, at, item,
						  pipeline->arg)
			     : stage->fn(at, &item->token, pipeline->arg);
	if (timed) {
		self->now = wp_now();
		count_timed_step(self, figures, self->now - began);
	}
	wp_runner_check_joined(self->runner, at);
	return status;
}

static void wait_at_turnstile(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	self->ticket = wp_turnstile_draw(pipeline->turnstile);
	self->has_ticket = true;
	for (struct wp_spin spin = {0}; !wp_turnstile_admits(pipeline->turnstile, self->ticket) &&
					!wp_tokens_have_ready(&pipeline->tokens) && wp_spin_once(&spin);)
		continue;
}

static void pass_turnstile(struct participant *self)
{
	if (self->has_ticket)
		wp_turnstile_pass(self->pipeline->turnstile, self->ticket);
	self->has_ticket = false;
}

/* For others to take. */
static void put_items_down(struct participant *self)
{
	if (self->ready)
		wp_tokens_add_ready(&self->pipeline->tokens, self->ready);
	if (self->spent)
		wp_tokens_give_back(&self->pipeline->tokens, self->spent);
	self->ready = self->spent = NULL;
	self->spent_count = 0;
}

/* Runs a token as far as it goes. */
static void carry_token(wpool_cursor *at, struct participant *self, struct wp_item *item)
{
	enum wp_after_step next = WP_TOKEN_GOES_ON;
	self->has_read_token = item->stage == 0;
	/*
	 * Whoever takes work passes the call on, if there is more. But one that works off a row of tokens
	 * at the last stage holds all others up, so it gives a few of many slots back at a time.
	 */
	bool made_work = self->spent_count == 0 ||
			 self->spent_count >= self->pipeline->tokens.item_count / SLOTS_A_SLOT_HELD;
	while (next == WP_TOKEN_GOES_ON) {
		if (made_work) {
			put_items_down(self);
			if (self->visit && !self->has_ticket)
				recruit(self);
		}
		bool reads = item->stage == 0;
		next = wp_tokens_advance(&self->pipeline->tokens, item, run_step(at, self, item),
					 &self->ready);
		pass_turnstile(self);
		made_work = reads || self->ready;
	}
	if (next == WP_TOKEN_IS_SPENT) {
		item->next = self->spent;
		self->spent = item;
		self->spent_count++;
	}
}

static struct wp_item *find_token(struct participant *self)
{
	struct wp_tokens *tokens = &self->pipeline->tokens;
	struct wp_item *item = self->ready;
	self->ready = NULL;
	if (item)
		return item;
	if (self->pipeline->turnstile)
		wait_at_turnstile(self);
	item = wp_tokens_take(tokens, self->spent);
	self->spent = NULL;
	if (!item || item->stage > 0)
		pass_turnstile(self);
	self->spent_count = 0;
	if (item || !self->visit || self->pipeline->turnstile || wp_pool_is_crowded(self->pipeline->pool))
		return item;
	enum wp_phase phase = wp_runner_begin_wait(self->runner);
	struct wp_spin spin = {0};
	while (!item && !wp_tokens_have_ended(tokens) && wp_spin_again(&spin) &&
	       spin.now - spin.began < LOOKING_TIME)
		item = wp_tokens_take(tokens, NULL);
	wp_runner_end_wait(self->runner, phase);
	return item;
}

static bool input_has_ended(void *tokens)
{
	return wp_tokens_have_ended(tokens);
}

static bool steps_are_short(struct participant *self)
{
	if (self->trial_steps < STEPS_A_TRIAL)
		return false;
	bool are_short = self->trial_time < (int64_t)self->trial_steps * SHORT_STEP;
	self->trial_steps = 0;
	self->trial_time = 0;
	return are_short;
}

/* Returns false if another helper stands by already, so that this one is not needed. */
static bool stand_by_for_tokens(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	if (atomic_exchange_explicit(&pipeline->has_standby, true, memory_order_seq_cst))
		return false;
	recruit(self);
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

static bool is_called_away(struct participant *self)
{
	struct wp_visit *visit = self->visit;
	struct wp_tokens *tokens = &self->pipeline->tokens;
	if (!wp_stint_is_over(visit->helper, &visit->stint, TOKENS_A_STINT) &&
	    !wp_stint_neglects_others(visit->helper, &visit->stint, self->now))
		return false;
	put_items_down(self);
	/* The reader may be blocked until the ready tokens are out, and nobody else may come. */
	return !wp_tokens_have_ready(tokens) || !wp_tokens_are_being_read(tokens);
}

static struct participant participant_at(wpool_cursor *at, struct pipeline *pipeline,
					 struct wp_visit *visit)
{
	struct wp_runner *runner = wp_runner_at(at);
	return (struct participant){.pipeline = pipeline,
				    .runner = runner,
				    .visit = visit,
				    .group = wp_forks_frame(&runner->forks)->group,
				    .number = visit ? visit->seats.first : 0};
}

static enum wp_visit_end help_with_pipeline(wpool_cursor *at, struct wp_visit *visit, void *arg)
{
	struct pipeline *pipeline = arg;
	struct participant self = participant_at(at, pipeline, visit);
	wp_assert(visit->kind == WP_CALLED);
	atomic_fetch_sub_explicit(&pipeline->called, 1, memory_order_seq_cst);
	self.extra_calls = CALLS_ON_ARRIVAL;
	enum wp_visit_end end = WP_JOB_IS_DONE;
	for (struct wp_item *item; (item = find_token(&self));) {
		carry_token(at, &self, item);
		self.extra_calls = 0;
		end = is_called_away(&self) ? WP_GAVE_SEAT_UP : WP_JOB_IS_DONE;
		if (end != WP_GAVE_SEAT_UP && !steps_are_short(&self))
			continue;
		put_items_down(&self);
		if (end == WP_GAVE_SEAT_UP || !stand_by_for_tokens(&self))
			break;
	}
	atomic_fetch_add_explicit(&pipeline->vacancies, 1, memory_order_seq_cst);
	atomic_fetch_or_explicit(&pipeline->vacant[self.number / 64],
				 UINT64_C(1) << self.number % 64, memory_order_seq_cst);
	recruit(&self);
	return end;
}

static uintptr_t work_as_caller(wpool_cursor *at, uintptr_t arg)
{
	struct pipeline *pipeline = (struct pipeline *)arg;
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
	if (seats > SEATS_WITHOUT_TURNSTILE && pipeline->tokens.item_count > SEATS_WITHOUT_TURNSTILE &&
	    !wp_pool_is_crowded(pipeline->pool))
		pipeline->turnstile = wp_allocate_lines(&pipeline->pool->core.memory, 1, sizeof *pipeline->turnstile);
	struct wp_job job = {.help = help_with_pipeline, .arg = pipeline};
	struct wp_visit visit;
	bool has_crew = seats > 1 && wp_crew_begin(runner, &job, 1, &visit);
	struct participant self = participant_at(at, pipeline, has_crew ? &visit : NULL);
	do {
		do {
			atomic_store_explicit(&pipeline->caller_is_idle, false,
					      memory_order_seq_cst);
			for (struct wp_item *item; (item = find_token(&self));)
				carry_token(at, &self, item);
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

static void record_slowest_serial_stage(struct pipeline *pipeline)
{
	size_t slowest = 0;
	double longest = 0;
	for (size_t i = 0; i < pipeline->tokens.stage_count; i++) {
		const struct stage_figures *stage = &pipeline->figures[i];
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
	struct pipeline pipeline = {.pool = pool, .arg = arg};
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
