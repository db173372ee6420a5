/* Making a future, and the calls on its handle that do not wait. */
#include "group/stripes.h"
#include "patterns/future/need.h"

static void sweep_own_queue(wpool_group *group)
{
	if (group->has_own_queue)
		wp_own_queue_sweep(group, SIZE_MAX, wp_entry_end_if_dead);
}

static void cancel_futures(wpool_group *group)
{
	struct wp_worker *worker = wp_worker_in(group->pool);
	for (wpool_future *future = NULL; (future = wp_future_next_open(group, future, worker));)
		wp_future_cancel(future, worker);
	sweep_own_queue(group);
}

static const struct wp_group_hooks future_hooks = {
	.stop = cancel_futures, .close = sweep_own_queue, .free = wp_need_let_go};

static wp_always_inline int begin_future(wpool_future **future, wpool_group *group,
					 struct wp_worker *worker)
{
	if (wp_group_is_stopped(group))
		return -ECANCELED;
	if (wp_unlikely(!wp_group_hooks(group, WP_FUTURES))) {
		wp_group_add_hooks(group, WP_FUTURES, &future_hooks);
		/* Workers that wait for the group must now join its need. */
		wp_group_wake_helpers(group, WP_EVERY_HELPER);
	}
	wpool_future *made = *future = wp_future_allocate(group, worker);
	if (!made)
		return -ENOMEM;
	made->lock = (struct wp_lock){WP_UNLOCKED};
	atomic_store_explicit(&made->successors, NULL, memory_order_relaxed);
	made->group = group;
	made->marks = NULL;
	made->edge_count = made->deaths_before_pruning = 0;
	if (worker && worker->present.group == group)
		wp_pending_spend_credit(&group->pending, &worker->present.credits);
	else
		wp_group_count_task(group);
	if (group->keep_going)
		wp_group_forget_failure(group);
	return 0;
}

int wp_future_begin(wpool_future **future, wpool_group *group, struct wp_worker *worker)
{
	return begin_future(future, group, worker);
}

/* Returns how many are unresolved. One whose prerequisite has failed is, until it is linked. */
static wp_always_inline uint32_t fill_edges(wpool_future *future, wpool_future *const *after)
{
	struct wp_edge *edge = wp_future_edges(future);
	uint32_t unresolved = 0;
	for (uint32_t i = 0; i < future->edge_count; i++, edge++) {
		bool is_resolved = wp_future_has_ended(after[i]) && after[i]->status == 0;
		atomic_store_explicit(&edge->prerequisite, is_resolved ? NULL : after[i],
				      memory_order_relaxed);
		if (is_resolved)
			edge->trail = after[i]->trail;
		else
			edge->successor = future;
		unresolved += !is_resolved;
	}
	return unresolved;
}

static __attribute__((noinline)) void resolve_at_once(struct wp_edge *edge, wpool_future *ended,
						      struct wp_worker *worker)
{
	struct wp_aftermath aftermath = wp_aftermath_on(worker);
	wp_future_resolve(edge, ended, &aftermath);
	wp_discard_doomed(&aftermath);
}

static wp_always_inline void link_edges(wpool_future *future, struct wp_worker *worker)
{
	struct wp_edge *edge = wp_future_edges(future);
	for (struct wp_edge *end = edge + future->edge_count; edge < end; edge++) {
		/* Relaxed: nobody else resolves an edge before it is linked. */
		wpool_future *before =
			atomic_load_explicit(&edge->prerequisite, memory_order_relaxed);
		if (!before)
			continue;
		wp_racy_point(WP_BEFORE_LINKING_EDGE);
		/* The lock orders the list, and an end that we see in it. */
		wp_lock(&before->lock);
		struct wp_edge *next = edge->next =
			atomic_load_explicit(&before->successors, memory_order_relaxed);
		if (wp_likely(next != WP_ENDED))
			atomic_store_explicit(&before->successors, edge, memory_order_relaxed);
		wp_unlock(&before->lock);
		if (wp_unlikely(next == WP_ENDED))
			resolve_at_once(edge, before, worker);
	}
}

static __attribute__((noinline)) void tell_groups_need(wpool_future *future)
{
	/* Pairs with the release in wp_need_of_group(). */
	struct wp_need *need = atomic_load_explicit(&future->group->need, memory_order_acquire);
	if (!need)
		return;
	/*
	 * A waiter may have visited it before its edges were linked. The release pairs with the
	 * acquire in mark_groups_futures(), which then finds this future.
	 */
	if (!wp_need_mark(need, future, true, 0))
		atomic_store_explicit(&need->lacks_marks, true, memory_order_release);
	wp_need_wake(need, WP_ONE_HELPER, false);
}

/* For a future that was ready at once and could not be queued. False if it has been claimed. */
static __attribute__((noinline)) bool refuse_future(wpool_future *future, struct wp_worker *worker)
{
	uint64_t state;
	bool is_ours = wp_state_claim_to_discard(&future->state, &state);
	wp_future_unreference(future, worker);
	if (is_ours) {
		/* It has no successor and no handle, but a waiter for the group may have marked it.
		 */
		struct wp_aftermath aftermath = wp_aftermath_on(worker);
		wp_group_unadmit(future->group);
		wp_future_end(future, -ECANCELED, &aftermath);
		wp_future_unreference(future, worker);
	}
	return is_ours;
}

/* Opens the future. Returns false, with the future gone, if there is no memory to queue it. */
static wp_always_inline bool launch(wpool_future *future, struct wp_worker *worker,
				    wpool_future *const *after, bool is_traced)
{
	wpool_group *group = future->group;
	uint32_t unresolved = fill_edges(future, after);
	if (is_traced)
		wp_future_trace_making(future, after);
	uint64_t flags = group->priority == WP_HIGH ? WP_URGENT : 0;
	/* From outside it counts as a submit, and must keep its place among the group's tasks. */
	if (wp_unlikely(group->joinable) && !worker && unresolved == 0)
		flags |= WP_IN_OWN_QUEUE;
	wp_tsan_release(future);
	wp_state_open(&future->state, unresolved, flags);
	/* [open] Pairs with [stop] and [needed]: each finds the future, or we see what it wrote. */
	if (unresolved > 0) {
		link_edges(future, worker);
		wp_fence_after_change();
		if (flags & WP_URGENT)
			wp_future_raise_prerequisites(future, worker);
	} else {
		if (!wp_future_queue(future, worker, flags) && refuse_future(future, worker))
			return false;
		wp_full_fence();
	}
	if (wp_unlikely(wp_group_is_stopped(group)))
		wp_future_cancel(future, worker);
	else if (wp_unlikely(group->joinable) && !(flags & WP_IN_OWN_QUEUE))
		tell_groups_need(future);
	return true;
}

static int check_arguments(const wpool_group *group, wpool_task_fn *fn, wpool_future *const *after,
			   size_t count)
{
	if (!group || !fn || (!after && count > 0) || count > WP_MOST_EDGES ||
	    group->own_queue.max_running != UINT_MAX)
		return -EINVAL;
	for (size_t i = 0; i < count; i++)
		if (!after[i] || (after[i]->group != group && after[i]->group->pool != group->pool))
			return -EINVAL;
	return wp_pool_is_inherited(group->pool) ? -ECHILD : 0;
}

static wp_always_inline int make_future(wpool_future **future, wpool_group *group,
					wpool_task_fn *fn, void *arg, wpool_future *const *after,
					size_t after_count, bool is_traced)
{
	struct wp_runner *runner = wp_runner_in(group->pool);
	struct wp_worker *worker = wp_worker_of_runner(runner);
	wpool_future *made;
	int error = begin_future(&made, group, worker);
	if (error)
		return error;
	made->fn = fn;
	made->arg = arg;
	if (after_count <= WP_INLINE_EDGES)
		made->edge_count = (uint32_t)after_count;
	else if (!wp_future_allocate_edges(made, worker, after_count))
		error = -ENOMEM;
	if (!error && group->tracks)
		error = wp_group_admit(group, runner ? 0 : WPOOL_FOREVER);
	if (error) {
		wp_future_free(made, worker);
		wp_group_drop(group, 1);
		return error;
	}
	if (!launch(made, worker, after, is_traced))
		return -ENOMEM;
	if (future)
		*future = made;
	else
		wp_future_unreference(made, worker);
	return 0;
}

int wpool_async(wpool_future **future, wpool_group *group, wpool_task_fn *fn, void *arg,
		wpool_future *const *after, size_t after_count)
{
	int error = check_arguments(group, fn, after, after_count);
	if (error)
		return error;
	enum wp_pool_mode mode = wp_pool_mode(group->pool);
	if (wp_likely(mode == WP_POOL_OPEN))
		return make_future(future, group, fn, arg, after, after_count, false);
	return mode == WP_POOL_CLOSED
		       ? -ESHUTDOWN
		       : make_future(future, group, fn, arg, after, after_count, true);
}

bool wpool_future_cancel(wpool_future *future)
{
	if (!future || wp_pool_is_inherited(future->group->pool))
		return false;
	uint64_t state = wp_future_state(future);
	if (!(state & WP_OPEN))
		return wp_state_will_never_run(state);
	/* on_discard, or a waiter that this releases, may give the handle up. */
	wp_future_reference(future);
	struct wp_worker *worker = wp_worker_in(future->group->pool);
	bool will_never_run = wp_future_cancel(future, worker);
	wp_future_unreference(future, worker);
	return will_never_run;
}

void wpool_future_release(wpool_future *future)
{
	if (!future || wp_pool_is_inherited(future->group->pool))
		return;
	if (wp_unlikely(wp_future_state(future) & WP_PROMISE))
		wpool_future_cancel(future);
	wp_tsan_release(future);
	if (wp_state_unreference(&future->state))
		wp_future_free(future, wp_worker_in(future->group->pool));
}
