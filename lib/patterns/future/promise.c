/* Promises. The pool lists the open ones, so that wpool_destroy() can cancel them. */
#include "patterns/future/future.h"

#include "sleep/spin.h"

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
	wp_future_reference(future);
	struct wp_worker *worker = wp_worker_of_runner(wp_runner_in(group->pool));
	if (status != 0)
		wp_group_fail(group, status);
	wp_future_end(future, worker, status);
	/* Only now, or that waiter could destroy the pool before the successors are queued. */
	wp_promise_unlist(future);
	wp_future_unreference(future, worker);
	return 0;
}

/* A listed promise still has the reference of its handle or of its claimer. */
static wpool_future *reference_first(wpool *pool, struct cds_list_head *promises)
{
	wpool_future *promise = NULL;
	wp_lock(&pool->futures.lock);
	if (!cds_list_empty(promises)) {
		promise = cds_list_entry(promises->next, wpool_future, in_open_promises);
		wp_future_reference(promise);
	}
	wp_unlock(&pool->futures.lock);
	return promise;
}

/* The tasks that this lets go on may make new promises, which it must leave alone. */
bool wp_promises_cancel_all(wpool *pool)
{
	CDS_LIST_HEAD(promises);
	wp_lock(&pool->futures.lock);
	bool any = !cds_list_empty(&pool->futures.open_promises);
	cds_list_splice(&pool->futures.open_promises, &promises);
	CDS_INIT_LIST_HEAD(&pool->futures.open_promises);
	wp_unlock(&pool->futures.lock);
	for (wpool_future *promise; (promise = reference_first(pool, &promises));) {
		/* If another thread is ending it, that thread takes it off our list. */
		if (!(wp_future_state(promise) & WP_OPEN))
			wp_give_way(true);
		wpool_future_release(promise);
	}
	return any;
}

bool wp_pool_is_drained(wpool *pool)
{
	wp_lock(&pool->futures.lock);
	bool drained = cds_list_empty(&pool->futures.open_promises) &&
		       wp_sleep_unparked(&pool->sleep) == 0;
	wp_unlock(&pool->futures.lock);
	return drained;
}
