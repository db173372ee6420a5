/* Promises. The pool lists the open ones, so that wpool_destroy() can cancel them. */
#include "patterns/future/future.h"

int wpool_promise_create(wpool_future **future, wpool_group *group)
{
	int error = future && group ? wp_pool_check(group->pool) : -EINVAL;
	if (error)
		return error;
	struct wp_worker *worker = wp_worker_of_runner(wp_runner_in(group->pool));
	wpool_future *promise;
	error = wp_future_begin(&promise, group, worker);
	if (error)
		return error;
	struct wp_future_lists *lists = &group->pool->futures;
	wp_lock(&lists->lock);
	cds_list_add(&promise->in_open_promises, &lists->open_promises);
	wp_tsan_release(promise);
	/*
	 * It counts an edge that is never resolved, so it is never ready.
	 * [open] Pairs with [stop]: its canceller finds the promise, or we see the group stopped.
	 */
	atomic_store_explicit(&promise->state, WP_OPEN + WP_PROMISE + WP_REFERENCE + WP_UNRESOLVED,
			      memory_order_seq_cst);
	wp_unlock(&lists->lock);
	if (atomic_load_explicit(&group->stopped, memory_order_seq_cst))
		wpool_future_cancel(promise);
	*future = promise;
	return 0;
}

void wp_promise_unlist(wpool_future *promise)
{
	struct wp_future_lists *lists = &promise->group->pool->futures;
	wp_lock(&lists->lock);
	cds_list_del(&promise->in_open_promises);
	wp_unlock(&lists->lock);
}

/* The waiter that this releases may give the handle up, so it takes a reference of its own. */
int wpool_promise_complete(wpool_future *future, int status)
{
	if (!future || !(wp_future_state(future) & WP_PROMISE))
		return -EINVAL;
	wpool_group *group = future->group;
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	if (!wp_future_claim(future, 0, 0))
		return wp_future_state(future) & WP_DISCARDED ? -ECANCELED : -EALREADY;
	atomic_fetch_add_explicit(&future->state, WP_REFERENCE, memory_order_relaxed);
	struct wp_worker *worker = wp_worker_of_runner(wp_runner_in(group->pool));
	wp_promise_unlist(future);
	if (status != 0)
		wp_group_fail(group, status);
	wp_future_end(future, worker, status);
	wp_future_unreference(future, worker);
	return 0;
}

/* A listed promise has not ended, so it still has the reference of its handle or its claimer. */
static wpool_future *reference_open_promise(wpool *pool)
{
	wpool_future *promise = NULL;
	wp_lock(&pool->futures.lock);
	if (!cds_list_empty(&pool->futures.open_promises)) {
		promise = cds_list_entry(pool->futures.open_promises.next, wpool_future,
					 in_open_promises);
		atomic_fetch_add_explicit(&promise->state, WP_REFERENCE, memory_order_relaxed);
	}
	wp_unlock(&pool->futures.lock);
	return promise;
}

bool wp_promises_cancel_all(wpool *pool)
{
	bool any = false;
	for (wpool_future *promise; (promise = reference_open_promise(pool)); any = true)
		wpool_future_release(promise);
	return any;
}

bool wp_promises_are_open(wpool *pool)
{
	wp_lock(&pool->futures.lock);
	bool any = !cds_list_empty(&pool->futures.open_promises);
	wp_unlock(&pool->futures.lock);
	return any;
}
