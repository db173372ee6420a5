/* Entering fork/join work, and the slow halves of the inline calls. */
#include "pool/pool.h"

wpool_cursor *wpool_fork_slow(wpool_cursor *at)
{
	struct wp_runner *runner = wp_runner_at(at);
	/* The last slot of a segment comes here even if nobody wants work. */
	if (wp_forks_request(&runner->forks) != WP_REQUEST_CLEAR &&
	    !wp_pool_is_inherited(runner->pool))
		wp_runner_share(runner, at);
	return wp_forks_above(&runner->forks, at);
}

bool wpool_join_slow(wpool_cursor *at)
{
	struct wp_runner *runner = wp_runner_at(at);
	if (wp_forks_withdraw(&runner->forks, at))
		return false;
	wp_runner_await_fork(runner, at);
	wp_forks_drop(&runner->forks, at);
	return true;
}

uintptr_t wpool_call(wpool_context *context, wpool_fork_fn *fn, uintptr_t arg)
{
	return fn(wp_forks_top(&wp_worker_of(context)->runner.forks), arg);
}

struct root {
	wpool_fork_fn *fn;
	uintptr_t value; /* the argument, then the result */
};

static int run_root(wpool_context *context, void *arg)
{
	struct root *root = arg;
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
	struct root root = {fn, arg};
	wpool_group group;
	wp_group_init(&group, pool, "run");
	error = wpool_submit(&group, run_root, &root);
	if (!error)
		error = wpool_group_wait(&group);
	if (!error && result)
		*result = root.value;
	return error;
}

int wpool_worker_index_at(const wpool_cursor *at)
{
	return wp_runner_at(at)->index;
}

void *wpool_worker_data_at(const wpool_cursor *at)
{
	return wp_runner_at(at)->data;
}

bool wpool_cancelled_at(const wpool_cursor *at)
{
	return wp_group_was_cancelled(wp_forks_of(at)->scope);
}
