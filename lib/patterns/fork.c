/* Entering fork/join work, and the slow halves of the inline calls. */
#include "os/unwind.h"
#include "patterns/entry.h"
#include "pool/join.h"
#include "pool/pool.h"
#include "pool/share.h"
#include "pool/traced.h"

wpool_cursor *wpool_fork_slow(wpool_cursor *at)
{
	struct wp_runner *runner = wp_runner_at(at);
	/* The sentinel and the last cursor of a segment come here even if nobody wants work. */
	if (wp_forks_request(&runner->forks) != WP_REQUEST_CLEAR && at != &runner->forks.sentinel &&
	    !wp_pool_is_inherited(runner->pool)) {
		if (wp_trace_is_on(&runner->trace))
			wp_fork_traced(runner, at);
		else
			wp_runner_share(runner, at);
	}
	return wp_forks_above(&runner->forks, at);
}

bool wpool_join_slow(wpool_cursor *at)
{
	struct wp_runner *runner = wp_runner_at(at);
	if (wp_trace_is_on(&runner->trace))
		return wp_join_traced(runner, at);
	if (wp_forks_withdraw(&runner->forks, at))
		return false;
	wp_runner_await_fork(runner, at);
	wp_forks_drop(&runner->forks, at);
	return true;
}

__attribute__((noinline)) uintptr_t wpool_call(wpool_context *context, wpool_fork_fn *fn,
					       uintptr_t arg)
{
	WP_STOP_EXCEPTIONS();
	struct wp_runner *runner = &wp_worker_of(context)->runner;
	wpool_cursor *at = wp_forks_top(&runner->forks);
	uintptr_t result = fn(at, arg);
	wp_runner_check_joined(runner, at);
	return result;
}

static int run_root(wpool_context *context, void *arg)
{
	struct wp_entry *root = arg;
	root->value = wpool_call(context, root->fn, root->value);
	return 0;
}

int wpool_run(wpool *pool, wpool_fork_fn *fn, uintptr_t arg, uintptr_t *result)
{
	int error = fn ? wp_pool_check(pool) : -EINVAL;
	if (error)
		return error;
	if (wp_runner_in(pool))
		return -EDEADLK;
	struct wp_entry root = {.fn = fn, .value = arg};
	error = wp_run_and_wait(pool, WPOOL_ANY_WORKER, run_root, &root);
	if (!error && result)
		*result = root.value;
	return error;
}

uintptr_t wpool_invoke(wpool *pool, wpool_fork_fn *fn, uintptr_t arg)
{
	struct wp_entry entry = {.fn = fn, .value = arg, .label = "invoke", .ignores_cancel = true};
	if (wp_pool_check(pool) != 0 || wp_enter(pool, wp_runner_in(pool), &entry) != 0)
		wp_enter_alone(pool, &entry);
	return entry.value;
}
