/* Running a pipeline's steps. A participant stays with its token, whose data is in its cache. */
#include "patterns/pipeline/pipeline.h"

#include "os/spin.h"
#include "pool/pool.h"

enum {
	/* A participant holds back at most one spent item for this many that the pipeline has. */
	ITEMS_AN_ITEM_HELD = 32,
	/* For the report, participants time the steps of the first tokens, and then of a few. */
	FIRST_TIMED_TOKENS = 64,
	TOKENS_A_SAMPLE = 256,
};

/* Leaving the job and being called again costs about this, so a participant first looks around. */
#define LOOKING_TIME (3 * WP_MICROSECOND)

static void count_timed_step(struct wp_carrier *self, struct wp_stage_figures *figures,
			     int64_t time)
{
	self->trial_steps++;
	self->trial_time += time;
	if (figures) {
		figures->timed_steps++;
		figures->time += (uint64_t)time;
	}
}

static int run_step(wpool_cursor *at, struct wp_carrier *self, struct wp_item *item)
{
	struct wp_pipeline *pipeline = self->pipeline;
	const wpool_stage *stage = &pipeline->tokens.stages[item->stage];
	bool is_sample = item->token.number < FIRST_TIMED_TOKENS ||
			 item->token.number % TOKENS_A_SAMPLE == 0;
	bool timed = is_sample || self->number > 0;
	struct wp_stage_figures *figures =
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

static void wait_at_turnstile(struct wp_carrier *self)
{
	struct wp_pipeline *pipeline = self->pipeline;
	self->ticket = wp_turnstile_draw(pipeline->turnstile);
	self->has_ticket = true;
	for (struct wp_spin spin = {0}; !wp_turnstile_admits(pipeline->turnstile, self->ticket) &&
					!wp_tokens_have_ready(&pipeline->tokens) &&
					wp_spin_once(&spin);)
		continue;
}

static void pass_turnstile(struct wp_carrier *self)
{
	if (self->has_ticket)
		wp_turnstile_pass(self->pipeline->turnstile, self->ticket);
	self->has_ticket = false;
}

void wp_pipeline_put_down(struct wp_carrier *self)
{
	if (self->ready)
		wp_tokens_add_ready(&self->pipeline->tokens, self->ready);
	if (self->spent)
		wp_tokens_give_back(&self->pipeline->tokens, self->spent);
	self->ready = self->spent = NULL;
	self->spent_count = 0;
}

void wp_pipeline_carry(wpool_cursor *at, struct wp_carrier *self, struct wp_item *item)
{
	enum wp_after_step next = WP_TOKEN_GOES_ON;
	/*
	 * Whoever takes work passes the call on, if there is more. But one that works off a row of
	 * tokens at the last stage holds all others up, so it gives its spent items back several at
	 * a time.
	 */
	bool made_work =
		self->spent_count == 0 ||
		self->spent_count >= self->pipeline->tokens.item_count / ITEMS_AN_ITEM_HELD;
	while (next == WP_TOKEN_GOES_ON) {
		if (made_work) {
			wp_pipeline_put_down(self);
			if (self->visit && !self->has_ticket)
				wp_pipeline_recruit(self);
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

struct wp_item *wp_pipeline_find(struct wp_carrier *self)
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
	if (item || !self->visit || self->pipeline->turnstile ||
	    wp_pool_is_crowded(self->pipeline->pool))
		return item;
	enum wp_phase phase = wp_runner_begin_wait(self->runner);
	struct wp_spin spin = {0};
	while (!item && !wp_tokens_have_ended(tokens) && wp_spin_again(&spin) &&
	       spin.now - spin.began < LOOKING_TIME)
		item = wp_tokens_take(tokens, NULL);
	wp_runner_end_wait(self->runner, phase);
	return item;
}
