/* The fork stack alone: each fork runs once, whether it is shared, forced, withdrawn or taken. */

/* The inline fork and join call these in place of the pool's slow halves. */
#define wpool_fork_slow share_if_asked
#define wpool_join_slow withdraw_or_wait

#include "deque/fork_stack.h"
#include "job.h"

static const struct wp_memory memory;

wpool_cursor *share_if_asked(wpool_cursor *at)
{
	struct wp_fork_stack *stack = wp_forks_of(at);
	if (wp_forks_request(stack) != WP_REQUEST_CLEAR) {
		wp_forks_share(stack, at);
		wp_forks_set_request(stack, model_choose(4) ? WP_REQUEST_CLEAR : WP_REQUEST_EAGER);
	}
	return wp_forks_above(stack, at);
}

bool withdraw_or_wait(wpool_cursor *at)
{
	if (wp_forks_withdraw(wp_forks_of(at), at))
		return false;
	while (wp_fork_state(at) != WP_FORK_DONE)
		model_dawdle();
	wp_forks_drop(wp_forks_of(at), at);
	return true;
}

static uintptr_t run_job(wpool_cursor *at, uintptr_t job)
{
	(void)at;
	job_run((struct job *)job);
	return ~job;
}

static void fork_nest(wpool_cursor *at, unsigned depth)
{
	if (depth == 0) {
		model_dawdle();
		return;
	}
	struct job job;
	uintptr_t arg = (uintptr_t)job_prepare(&job), result;
	fork_nest(wpool_fork(at, run_job, arg), depth - 1);
	if (!wpool_join(at, &result))
		result = run_job(at, arg);
	model_expect(result == ~arg && job.runs == 1);
}

static void *steal(void *stack)
{
	for (unsigned tries = 1 + model_choose(4); tries > 0; tries--) {
		model_dawdle();
		enum wp_forks_seen seen = wp_forks_peek(stack);
		if (seen == WP_PRIVATE_FORKS && model_choose(4) == 0)
			wp_forks_ask(stack, 0);
		else if (seen == WP_PRIVATE_FORKS)
			wp_forks_force(stack);
		struct wp_stolen_fork fork;
		if (seen != WP_NO_FORKS &&
		    wp_forks_take(stack, &(struct wp_thief){.mark = WP_FORK_TAKEN}, &fork))
			wp_fork_finish(fork.cursor, fork.fn(NULL, fork.arg));
	}
	return NULL;
}

static void fork_beside_thieves(void *(*thief)(void *), bool eager, unsigned most_depth)
{
	struct wp_fork_stack stack;
	wp_forks_init(&stack, &memory, eager ? WP_REQUEST_EAGER : WP_REQUEST_CLEAR);
	unsigned thieves[2], thief_count = 1 + model_choose(2);
	for (unsigned i = 0; i < thief_count; i++)
		thieves[i] = model_start(thief, &stack);
	for (unsigned nests = 2 + model_choose(2); nests > 0; nests--) {
		fork_nest(wp_forks_top(&stack), 1 + model_choose(most_depth));
		if (model_choose(2))
			wp_forks_trim(&stack);
	}
	for (unsigned i = 0; i < thief_count; i++)
		model_join(thieves[i]);
	wp_forks_destroy(&stack);
}

MODEL_SCENARIO(fork_stack_hands_over, 30000)
{
	fork_beside_thieves(steal, model_choose(8) == 0, 2);
}

static void *force_and_take(void *stack)
{
	for (int tries = 0; tries < 3; tries++) {
		struct wp_stolen_fork fork;
		wp_forks_force(stack);
		if (model_choose(2) &&
		    wp_forks_take(stack, &(struct wp_thief){.mark = WP_FORK_TAKEN}, &fork))
			wp_fork_finish(fork.cursor, fork.fn(NULL, fork.arg));
	}
	return NULL;
}

/* During one thief's barrier the owner reuses the marked cursors, and another thief forces too. */
MODEL_SCENARIO(fork_stack_is_forced_while_its_owner_goes_on, 60000)
{
	model_set_system(1, model_choose(2) ? MODEL_BARRIER_WORKS : MODEL_BARRIER_MAY_FAIL);
	fork_beside_thieves(force_and_take, false, 2);
}

MODEL_SCENARIO(fork_stack_grows_and_is_trimmed, 20000)
{
	fork_beside_thieves(steal, model_choose(8) == 0, WP_FIRST_FORK_CURSORS + 2);
}
