/* Promises. The pool lists the open ones, so that wpool_destroy() can cancel them. */
#include "patterns/future/future.h"

int wpool_promise_create(wpool_future **future, wpool_group *group)
{
	int error = future && group ? wp_pool_check(group->pool) : -EINVAL;
	if (error)
		return error;
	wpool_future *promise;
	error = wp_future_begin(&promise, group, wp_worker_in(group->pool));
	if (error)
		return error;
	struct wp_pool_futures *futures = &group->pool->futures;
	wp_lock(&futures->lock);
	wp_list_append(&futures->open_promises, &promise->in_open_promises);
	wp_tsan_release(promise);
	wp_state_open(&promise->state, 0, WP_PROMISE);
	wp_unlock(&futures->lock);
	/* [open] Pairs with [stop]: its canceller finds the promise, or we see the group stopped.
	 */
	wp_full_fence();
	if (wp_group_is_stopped(group))
		wpool_future_cancel(promise);
	*future = promise;
	return 0;
}

void wp_promise_unlist(wpool_future *promise)
{
	struct wp_pool_futures *futures = &promise->group->pool->futures;
	wp_lock(&futures->lock);
	wp_list_remove(&promise->in_open_promises);
	wp_unlock(&futures->lock);
}

int wpool_promise_complete(wpool_future *future, int status)
{
	if (!future || !(wp_future_state(future) & WP_PROMISE))
		return -EINVAL;
	wpool_group *group = future->group;
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	uint64_t state;
	wp_racy_point(WP_BEFORE_CLAIMING_FUTURE);
	if (!wp_state_claim_to_complete(&future->state, &state))
		return wp_state_will_never_run(state) ? -ECANCELED : -EALREADY;
	wp_tsan_acquire(future);
	/* The waiter that this releases may give the handle up. */
	wp_future_reference(future);
	struct wp_aftermath aftermath = wp_aftermath_on(wp_worker_in(group->pool));
	if (status != 0)
		wp_group_fail(group, status);
	future->trail = 0;
	if (wp_pool_is_traced(group->pool))
		wp_promise_trace_end(future);
	wp_future_end(future, status, &aftermath);
	wp_discard_doomed(&aftermath);
	/* Only now, or that waiter could destroy the pool before the successors are queued. */
	wp_promise_unlist(future);
	wp_future_unreference(future, aftermath.worker);
	return 0;
}

/*
 * The oldest listed promise, unless that is `end`. A listed promise still has the reference of its
 * handle or of its claimer.
 */
static wpool_future *reference_oldest(struct wp_pool_futures *futures, const struct wp_link *end)
{
	wpool_future *promise = NULL;
	wp_lock(&futures->lock);
	if (futures->open_promises.next != end) {
		promise = wp_container_of(futures->open_promises.next, wpool_future,
					  in_open_promises);
		wp_future_reference(promise);
	}
	wp_unlock(&futures->lock);
	return promise;
}

bool wp_promises_cancel_all(wpool *pool)
{
	struct wp_pool_futures *futures = &pool->futures;
	/* The tasks that this lets go on may make new promises, behind this link, which must stay.
	 */
	struct wp_link end;
	wp_lock(&futures->lock);
	bool any = !wp_list_is_empty(&futures->open_promises);
	wp_list_append(&futures->open_promises, &end);
	wp_unlock(&futures->lock);
	struct wp_spin spin = {0};
	for (wpool_future *promise; (promise = reference_oldest(futures, &end));) {
		struct wp_aftermath aftermath = {0};
		uint64_t state;
		/* If another thread is ending it, that thread takes it off the list. */
		if (wp_state_claim_to_discard(&promise->state, &state)) {
			wp_tsan_acquire(promise);
			wp_future_discard(promise, &aftermath);
		} else {
			wp_give_way(&spin);
		}
		wp_discard_doomed(&aftermath);
		wp_future_unreference(promise, NULL);
	}
	wp_lock(&futures->lock);
	wp_list_remove(&end);
	wp_unlock(&futures->lock);
	return any;
}

bool wp_pool_is_drained(wpool *pool)
{
	wp_lock(&pool->futures.lock);
	bool drained = wp_list_is_empty(&pool->futures.open_promises) &&
		       wp_sleep_unparked(&pool->sleep) == 0;
	wp_unlock(&pool->futures.lock);
	return drained;
}
