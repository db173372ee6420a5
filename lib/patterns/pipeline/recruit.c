/*
 * Finding a participant for a step that can run. One that runs out of work says so, and then looks
 * for work once more. A recruiter makes the work, and then looks for such a participant. Both are
 * sequentially consistent, as in tokens.h, so one sees the other.
 */
#include "patterns/pipeline/pipeline.h"

/* No more helpers than this are on their way, but for those that new arrivals call. */
enum {
	MOST_CALLED = 2
};

static void call_helper(struct wp_carrier *self)
{
	struct wp_pipeline *pipeline = self->pipeline;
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

void wp_pipeline_recruit(struct wp_carrier *self)
{
	struct wp_pipeline *pipeline = self->pipeline;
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
