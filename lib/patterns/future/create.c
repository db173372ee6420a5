/* Making a future, and the calls on its handle that do not wait. */
#include "patterns/future/future.h"

static struct wp_worker *this_worker(const wpool_future *future)
{
	return wp_worker_of_runner(wp_runner_in(future->group->pool));
}

static void cancel_all(wpool_group *group)
{
	struct wp_worker *worker = wp_worker_of_runner(wp_runner_in(group->pool));
	for (wpool_future *next, *future = wp_future_next_open(group, NULL); future;
	     future = next) {
		if (wp_future_claim(future, 0, WP_DISCARDED))
			wp_future_discard(future, worker);
		next = wp_future_next_open(group, future);
		wp_future_unreference(future, worker);
	}
}

static void count_as_pending(wpool_group *group, struct wp_worker *worker)
{
	if (worker && worker->present.group == group)
		wp_pending_spend_credit(&group->pending, &worker->present.credits);
	else
		wp_pending_add(&group->pending, 1);
}

int wp_future_begin(wpool_future **future, wpool_group *group, struct wp_worker *worker)
{
	if (wp_group_is_stopped(group))
		return -ECANCELED;
	/* As [open]: the canceller must find this function too. */
	if (!atomic_load_explicit(&group->cancel_futures, memory_order_seq_cst))
		atomic_store_explicit(&group->cancel_futures, cancel_all, memory_order_seq_cst);
	wpool_future *made = *future = wp_future_allocate(group, worker);
	if (!made)
		return -ENOMEM;
	made->group = group;
	made->edge_count = 0;
	atomic_store_explicit(&made->successors, NULL, memory_order_relaxed);
	atomic_store_explicit(&made->worker, NULL, memory_order_relaxed);
	atomic_store_explicit(&made->visit, 0, memory_order_relaxed);
	count_as_pending(group, worker);
	if (group->keep_going)
		wp_group_forget_failure(group);
	return 0;
}

void wp_future_abandon(wpool_future *future, struct wp_worker *worker)
{
	wpool_group *group = future->group;
	wp_future_free(future, worker);
	wp_group_drop(group, 1);
}

/* Returns false, with the edge resolved, if the prerequisite has ended. */
static bool link_edge(struct wp_edge *edge, wpool_future *prerequisite, wpool_future *successor)
{
	atomic_store_explicit(&edge->prerequisite, prerequisite, memory_order_relaxed);
	edge->successor = successor;
	/* These pair with [end]: it sees the edge, or we see the result. */
	edge->next = atomic_load_explicit(&prerequisite->successors, memory_order_acquire);
	while (edge->next != WP_ENDED) {
		wp_tsan_release(&prerequisite->successors);
		if (atomic_compare_exchange_weak_explicit(&prerequisite->successors, &edge->next,
							  edge, memory_order_acq_rel,
							  memory_order_acquire))
			return true;
	}
	wp_tsan_acquire(&prerequisite->successors);
	atomic_store_explicit(&edge->prerequisite, NULL, memory_order_relaxed);
	edge->trail = prerequisite->trail;
	return false;
}

/*
 * Links the edges and opens the future. Until then it counts one edge more than it has, so that no
 * prerequisite finds it ready. Returns its state.
 */
static uint64_t link_and_open(wpool_future *future, wpool_future *const *after)
{
	struct wp_edge *edges = wp_future_edges(future);
	uint64_t all = future->edge_count + UINT64_C(1), resolved = 1, marks = WP_OPEN;
	uint64_t state = 2 * WP_REFERENCE + all * WP_UNRESOLVED;
	atomic_store_explicit(&future->state, state, memory_order_relaxed);
	for (uint32_t i = 0; i < future->edge_count; i++) {
		if (link_edge(&edges[i], after[i], future))
			continue;
		resolved++;
		marks |= after[i]->status != 0 ? WP_DOOMED : 0;
	}
	marks |= future->group->joinable ? WP_NEEDED : 0;
	wp_tsan_release(future);
	/* [open] Pairs with [stop]: its canceller finds the future, or we see the group stopped. */
	while (!atomic_compare_exchange_weak_explicit(&future->state, &state,
						      (state | marks) - resolved * WP_UNRESOLVED,
						      memory_order_seq_cst, memory_order_relaxed))
		continue;
	wp_tsan_acquire(future);
	return (state | marks) - resolved * WP_UNRESOLVED;
}

static bool has_prerequisite_in_other_group(const wpool_future *future, wpool_future *const *after)
{
	for (uint32_t i = 0; i < future->edge_count; i++)
		if (after[i]->group != future->group)
			return true;
	return false;
}

/* Returns false if it is ready but there is no memory to queue it. It is then ours alone again. */
static bool launch(wpool_future *future, struct wp_worker *worker, wpool_future *const *after)
{
	wpool_group *group = future->group;
	uint64_t state = link_and_open(future, after);
	bool is_ready = state < WP_UNRESOLVED;
	if (state & WP_DOOMED || atomic_load_explicit(&group->stopped, memory_order_seq_cst)) {
		if (wp_future_claim(future, 0, WP_DISCARDED))
			wp_future_discard(future, worker);
	} else if (!is_ready) {
		if (group->joinable && has_prerequisite_in_other_group(future, after))
			wp_future_offer(future);
	} else if (wp_future_queue(future, worker, state)) {
		return true;
	} else if (wp_future_claim(future, 0, WP_DISCARDED)) {
		wp_future_unreference(future, worker);
		return false;
	}
	if (is_ready)
		wp_future_unreference(future, worker);
	return true;
}

static int check_arguments(const wpool_group *group, wpool_task_fn *fn, wpool_future *const *after,
			   size_t count)
{
	if (!group || !fn || (!after && count > 0) || count > WP_MOST_EDGES ||
	    group->own_queue.max_running != UINT_MAX)
		return -EINVAL;
	for (size_t i = 0; i < count; i++)
		if (!after[i] || after[i]->group->pool != group->pool)
			return -EINVAL;
	return wp_pool_check(group->pool);
}

int wpool_async(wpool_future **future, wpool_group *group, wpool_task_fn *fn, void *arg,
		wpool_future *const *after, size_t after_count)
{
	int error = check_arguments(group, fn, after, after_count);
	if (error)
		return error;
	struct wp_runner *runner = wp_runner_in(group->pool);
	struct wp_worker *worker = wp_worker_of_runner(runner);
	wpool_future *made;
	error = wp_future_begin(&made, group, worker);
	if (error)
		return error;
	made->fn = fn;
	made->arg = arg;
	if (!wp_future_allocate_edges(made, worker, after_count))
		error = -ENOMEM;
	else if (group->tracks)
		error = wp_group_admit(group, runner ? 0 : WPOOL_FOREVER);
	if (error) {
		wp_future_abandon(made, worker);
		return error;
	}
	if (!launch(made, worker, after)) {
		wp_group_unadmit(group);
		wp_future_unreference(made, worker);
		wp_group_drop(group, 1);
		return -ENOMEM;
	}
	if (future)
		*future = made;
	else
		wp_future_unreference(made, worker);
	return 0;
}

bool wpool_future_cancel(wpool_future *future)
{
	if (!future || wp_pool_is_inherited(future->group->pool))
		return false;
	if (!wp_future_claim(future, 0, WP_DISCARDED))
		return wp_future_state(future) & WP_DISCARDED;
	/* on_discard, or a waiter that this releases, may give the handle up. */
	wp_future_reference(future);
	struct wp_worker *worker = this_worker(future);
	wp_future_discard(future, worker);
	wp_future_unreference(future, worker);
	return true;
}

void wpool_future_release(wpool_future *future)
{
	if (!future || wp_pool_is_inherited(future->group->pool))
		return;
	if (wp_future_state(future) & WP_PROMISE)
		wpool_future_cancel(future);
	wp_future_unreference(future, this_worker(future));
}
