/*
 * Who runs a pipeline's steps. The caller takes part throughout. Whenever a step could run and
 * nobody is about to take it, an internal task invites a helper, which leaves when it runs out. A
 * participant stays with its token for as long as it can, so the slot stays in its cache.
 */
#include "patterns/entry.h"
#include "patterns/pipeline/flow.h"
#include "pool/pool.h"
#include "pool/submit.h"
#include "sleep/spin.h"

#include <stdio.h>

enum {
	/* Each helper that arrives invites more, so they come in a tree. */
	MOST_INVITED = 2,
	/* A helper judges from this many steps whether they are worth sharing. */
	STEPS_A_TRIAL = 24,
	/* For the report, the caller times the steps of the first tokens, and then of a few. */
	FIRST_TIMED_TOKENS = 64,
	TOKENS_A_SAMPLE = 256,
};

/* With steps shorter than this, a second thread only fights the first for the lock. */
#define SHORT_STEP 150
/* A helper then stands by for this long before it tries again. Other tasks wait for it meanwhile.
 */
#define STANDBY_TIME (100 * WP_MICROSECOND)
#define TIME_BETWEEN_LOOKS (200 * WP_MICROSECOND)

struct pipeline {
	struct wp_lock lock; /* for all but the last line */
	struct wp_flow flow;
	unsigned helpers, most_helpers; /* those that are invited included */
	unsigned invited, spinning;
	bool caller_sleeps, has_standby;
	/* Helpers may come after the call has returned, so the last to leave frees this. */
	bool caller_has_left;
	uint64_t *numbers_in_use; /* a bit for each participant */

	alignas(WP_CACHE_LINE) _Atomic unsigned news; /* changes when those who spin should look */
	alignas(WP_CACHE_LINE) wpool *pool;
	struct wp_runner *caller;
	wpool_group *group;
	wp_fp_mode fp_mode;
	void *arg;
};

struct participant {
	struct pipeline *pipeline;
	struct wp_runner *runner;
	unsigned number;
	unsigned trial_steps;
	int64_t trial_time, now, looked_at;
};

static int help(wpool_context *context, void *arg);

static size_t number_words(const wpool *pool)
{
	return pool->worker_count / 64 + 1;
}

static void free_pipeline(struct pipeline *pipeline)
{
	const struct wp_memory *memory = &pipeline->pool->core.memory;
	wp_flow_destroy(&pipeline->flow, memory);
	wp_release_lines(memory, pipeline->numbers_in_use, number_words(pipeline->pool),
			 sizeof(uint64_t));
	wp_release_lines(memory, pipeline, 1, sizeof *pipeline);
}

static void unlock_and_free_if_last(struct pipeline *pipeline)
{
	bool is_last = pipeline->caller_has_left && pipeline->helpers == 0;
	wp_unlock(&pipeline->lock);
	if (is_last)
		free_pipeline(pipeline);
}

/* Releases the lock, and sees to it that someone takes any step that can run, or sees the end. */
static void unlock_and_recruit(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	bool has_work = wp_flow_has_work(&pipeline->flow), wakes_caller = false, invites = false;
	if (has_work || wp_flow_is_finished(&pipeline->flow)) {
		if (pipeline->spinning > 0)
			atomic_fetch_add_explicit(&pipeline->news, 1, memory_order_relaxed);
		wakes_caller = pipeline->caller_sleeps;
		pipeline->caller_sleeps = false;
		invites = has_work && !wakes_caller && pipeline->spinning == 0 &&
			  !pipeline->has_standby && pipeline->invited < MOST_INVITED &&
			  pipeline->helpers < pipeline->most_helpers;
		pipeline->invited += invites;
		pipeline->helpers += invites;
	}
	wp_unlock(&pipeline->lock);
	if (wakes_caller)
		wp_event_signal(&pipeline->caller->event);
	if (invites && !wp_post(pipeline->pool, wp_worker_of_runner(self->runner), WP_NORMAL,
				WP_NEWEST_FIRST, help, pipeline)) {
		/* Without memory, those who are here do the work. */
		wp_lock(&pipeline->lock);
		pipeline->invited--;
		pipeline->helpers--;
		wp_unlock(&pipeline->lock);
	}
}

static void count_timed_step(struct participant *self, struct wp_item *item, int64_t time)
{
	struct wp_stage_state *stage = &self->pipeline->flow.stages[item->stage];
	stage->timed_steps++;
	stage->time += (uint64_t)time;
	self->trial_steps++;
	self->trial_time += time;
	if (!wp_trace_is_on(&self->runner->trace))
		return;
	if (!stage->stage.parallel && stage->path > item->path)
		item->path = stage->path;
	stage->path = item->path += (uint64_t)time;
	wp_trace_add_path(&self->runner->trace, (uint64_t)time, item->path);
}

/* Called with the lock, which it gives up for the step. Returns the item if it can go on. */
static struct wp_item *run_step(wpool_cursor *at, struct participant *self, struct wp_item *item)
{
	struct pipeline *pipeline = self->pipeline;
	struct wp_stage_state *stage = &pipeline->flow.stages[item->stage];
	wpool_stage what = stage->stage;
	unlock_and_recruit(self);

	struct wp_trace_span span;
	wp_trace_begin(&self->runner->trace, &span, what.label ? what.label : "stage");
	bool timed = self->number > 0 || span.began || item->token.number < FIRST_TIMED_TOKENS ||
		     item->token.number % TOKENS_A_SAMPLE == 0;
	int64_t began = timed ? wp_now() : 0;
	item->token.participant = self->number;
	int status = wp_group_was_cancelled(pipeline->group)
			     ? -ECANCELED
			     : what.fn(at, &item->token, pipeline->arg);
	if (timed)
		self->now = wp_now();
	wp_runner_check_joined(self->runner, at);
	wp_trace_end(&self->runner->trace, &span);
	wp_racy_point(WP_BETWEEN_STAGES);

	wp_lock(&pipeline->lock);
	stage->steps++;
	if (timed)
		count_timed_step(self, item, self->now - began);
	return wp_flow_advance(&pipeline->flow, item, status);
}

/* Called with the lock. Runs one token as far as it goes. False if no step could run. */
static bool run_token(wpool_cursor *at, struct participant *self)
{
	struct wp_item *item = wp_flow_take(&self->pipeline->flow);
	if (!item)
		return false;
	while ((item = run_step(at, self, item)))
		continue;
	return true;
}

/* Called with the lock, which it gives up meanwhile. Returns whether there is news. */
static bool spin_for_news(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	if (wp_pool_is_crowded(pipeline->pool))
		return false;
	unsigned news = atomic_load_explicit(&pipeline->news, memory_order_relaxed);
	pipeline->spinning++;
	wp_unlock(&pipeline->lock);
	struct wp_spin spin = {0};
	while (atomic_load_explicit(&pipeline->news, memory_order_relaxed) == news &&
	       wp_spin_again(&spin))
		continue;
	wp_lock(&pipeline->lock);
	pipeline->spinning--;
	return wp_flow_has_work(&pipeline->flow) || wp_flow_is_finished(&pipeline->flow);
}

/* Called with the lock, which it gives up meanwhile. */
static void stand_by(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	pipeline->has_standby = true;
	unlock_and_recruit(self);
	struct wp_activity *activity = &self->runner->activity;
	int64_t now = wp_now();
	wp_activity_enter_at(activity, WP_ASLEEP, now);
	wp_event_wait(&self->runner->event, wp_event_ticket(&self->runner->event),
		      now + STANDBY_TIME);
	wp_activity_enter(activity, WP_WORKING);
	wp_lock(&pipeline->lock);
	pipeline->has_standby = false;
}

/* Called with the lock. A stream may never end, so other tasks must get the worker now and then. */
static bool should_leave(struct participant *self)
{
	if (self->trial_steps >= STEPS_A_TRIAL) {
		bool short_steps = self->trial_time < (int64_t)self->trial_steps * SHORT_STEP;
		self->trial_steps = 0;
		self->trial_time = 0;
		if (short_steps && self->pipeline->has_standby)
			return true;
		if (short_steps)
			stand_by(self);
	}
	if (self->now - self->looked_at < TIME_BETWEEN_LOOKS)
		return false;
	self->looked_at = self->now;
	wp_unlock(&self->pipeline->lock);
	bool is_wanted = wp_worker_is_wanted_elsewhere(wp_worker_of_runner(self->runner));
	wp_lock(&self->pipeline->lock);
	return is_wanted;
}

static unsigned take_number(struct pipeline *pipeline)
{
	size_t word = 0;
	while (pipeline->numbers_in_use[word] == UINT64_MAX)
		word++;
	unsigned bit = (unsigned)__builtin_ctzll(~pipeline->numbers_in_use[word]);
	pipeline->numbers_in_use[word] |= UINT64_C(1) << bit;
	return (unsigned)word * 64 + bit;
}

static uintptr_t work_as_helper(wpool_cursor *at, uintptr_t arg)
{
	struct pipeline *pipeline = (struct pipeline *)arg;
	struct participant self = {.pipeline = pipeline, .runner = wp_runner_at(at)};
	self.now = self.looked_at = wp_now();
	wp_lock(&pipeline->lock);
	pipeline->invited--;
	self.number = take_number(pipeline);
	while (run_token(at, &self) ? !should_leave(&self)
				    : !wp_flow_is_finished(&pipeline->flow) && spin_for_news(&self))
		continue;
	pipeline->numbers_in_use[self.number / 64] &= ~(UINT64_C(1) << self.number % 64);
	unlock_and_recruit(&self);
	return 0;
}

/* The invitation. */
static int help(wpool_context *context, void *arg)
{
	struct pipeline *pipeline = arg;
	struct wp_worker *worker = wp_worker_of(context);
	wp_worker_leave_group(worker);
	struct wp_frame frame =
		wp_runner_new_frame(&worker->runner, pipeline->group, pipeline->fp_mode);
	wp_runner_call(&worker->runner, &frame, NULL, work_as_helper, (uintptr_t)pipeline);
	/* Nobody invites another while we count as a helper, so look for steps as we stop. */
	wp_lock(&pipeline->lock);
	if (wp_flow_has_work(&pipeline->flow) && !pipeline->has_standby) {
		pipeline->invited++;
		wp_unlock(&pipeline->lock);
		if (wp_post(pipeline->pool, worker, WP_NORMAL, WP_OLDEST_FIRST, help, pipeline))
			return 0;
		wp_lock(&pipeline->lock);
		pipeline->invited--;
	}
	pipeline->helpers--;
	unlock_and_free_if_last(pipeline);
	return 0;
}

/* Called with the lock, which it gives up meanwhile. */
static void await_work(struct participant *self)
{
	struct pipeline *pipeline = self->pipeline;
	struct wp_runner *runner = self->runner;
	enum wp_phase phase = wp_runner_begin_wait(runner);
	if (!spin_for_news(self)) {
		uint32_t ticket = wp_event_ticket(&runner->event);
		pipeline->caller_sleeps = true;
		wp_unlock(&pipeline->lock);
		wp_runner_sleep(runner, &runner->event, ticket, WP_NEVER);
		wp_lock(&pipeline->lock);
		pipeline->caller_sleeps = false;
	}
	wp_runner_end_wait(runner, phase);
}

static uintptr_t work_as_caller(wpool_cursor *at, uintptr_t arg)
{
	struct pipeline *pipeline = (struct pipeline *)arg;
	struct participant self = {.pipeline = pipeline, .runner = wp_runner_at(at)};
	const struct wp_frame *frame = wp_forks_frame(&self.runner->forks);
	pipeline->caller = self.runner;
	pipeline->group = frame->group;
	pipeline->fp_mode = frame->fp_mode;
	if (!wp_runner_is_alone(self.runner))
		pipeline->most_helpers = wp_network_active(&pipeline->pool->network) - 1;
	wp_lock(&pipeline->lock);
	take_number(pipeline);
	while (!wp_flow_is_finished(&pipeline->flow))
		if (!run_token(at, &self) && !wp_flow_is_finished(&pipeline->flow))
			await_work(&self);
	atomic_fetch_add_explicit(&pipeline->news, 1, memory_order_relaxed);
	wp_unlock(&pipeline->lock);
	return 0;
}

/* Called with the lock. */
static void record_slowest_serial_stage(struct pipeline *pipeline)
{
	size_t slowest = 0;
	double longest = 0;
	for (size_t i = 0; i < pipeline->flow.stage_count; i++) {
		const struct wp_stage_state *stage = &pipeline->flow.stages[i];
		if (stage->stage.parallel || stage->timed_steps == 0)
			continue;
		double time =
			(double)stage->time / (double)stage->timed_steps * (double)stage->steps;
		slowest = time > longest ? i : slowest;
		longest = time > longest ? time : longest;
	}
	const char *label = pipeline->flow.stages[slowest].stage.label;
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
	struct pipeline *pipeline = wp_allocate_lines(memory, 1, sizeof *pipeline);
	if (!pipeline)
		return -ENOMEM;
	pipeline->pool = pool;
	pipeline->arg = arg;
	pipeline->numbers_in_use = wp_allocate_lines(memory, number_words(pool), sizeof(uint64_t));
	struct wp_entry entry = {.fn = work_as_caller, .value = (uintptr_t)pipeline};
	error = pipeline->numbers_in_use && wp_flow_init(&pipeline->flow, memory, stages,
							 stage_count, slots, slot_size, slot_count)
			? wp_enter(pool, wp_runner_in(pool), &entry)
			: -ENOMEM;
	wp_lock(&pipeline->lock);
	if (!error) {
		record_slowest_serial_stage(pipeline);
		error = pipeline->flow.status;
	}
	pipeline->caller_has_left = true;
	unlock_and_free_if_last(pipeline);
	return error;
}
