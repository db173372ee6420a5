/* Ending or discarding a future, and passing that on to its successors. */
#include "patterns/future/need.h"
#include "pool/ending.h"

/* Only a call of on_discard is worth deferring. */
static bool defers_discard(const struct wp_aftermath *aftermath, const wpool_future *future)
{
	return aftermath->defers_discards && future->group->on_discard &&
	       !(wp_future_state(future) & WP_PROMISE);
}

static void add_doomed(struct wp_aftermath *aftermath, wpool_future *future)
{
	future->cell.next = aftermath->doomed;
	aftermath->doomed = &future->cell;
}

/* Without memory for its entry a future is discarded here and now, which fails its group. */
static void queue_or_discard(wpool_future *future, uint64_t state, struct wp_aftermath *aftermath)
{
	if (wp_likely(wp_future_queue(future, aftermath->worker, state)))
		return;
	if (!wp_state_claim_to_discard(&future->state, &state)) {
		wp_future_unreference(future, aftermath->worker);
		return;
	}
	wp_tsan_acquire(future);
	if (!(state & WP_DOOMED))
		wp_group_fail(future->group, -ENOMEM);
	add_doomed(aftermath, future);
}

static wp_always_inline void resolve(struct wp_edge *edge, const wpool_future *ended,
				     struct wp_aftermath *aftermath)
{
	wpool_future *successor = edge->successor;
	enum wp_resolution how = WP_QUEUE_IF_READY;
	if (wp_unlikely(ended->status != 0))
		how = defers_discard(aftermath, successor) ? WP_DOOM : WP_DISCARD;
	/* The oldest successor goes first, since programs keep their data in the order of making.
	 */
	else if (aftermath->may_go_on && !edge->next && successor->group == ended->group &&
		 wp_may_go_on(aftermath->worker, ended->group->priority))
		how = WP_RUN_IF_READY;
	if (wp_unlikely((edge->trail = ended->trail) != 0))
		wp_future_trace_edge(ended, successor);
	atomic_store_explicit(&edge->prerequisite, NULL, memory_order_relaxed);
	wp_racy_point(WP_BEFORE_RESOLVING_EDGE);
	wp_tsan_release(successor);
	uint64_t state;
	enum wp_duty duty = wp_state_resolve(&successor->state, how, &state);
	if (duty == WP_NOTHING)
		return;
	wp_tsan_acquire(successor);
	if (duty == WP_RUN_IT)
		aftermath->next = successor;
	else if (duty == WP_QUEUE_IT)
		queue_or_discard(successor, state, aftermath);
	else if (duty == WP_DISCARD_IT)
		add_doomed(aftermath, successor);
	else
		wp_future_unreference(successor, aftermath->worker);
}

void wp_future_resolve(struct wp_edge *edge, const wpool_future *ended,
		       struct wp_aftermath *aftermath)
{
	resolve(edge, ended, aftermath);
}

void wp_future_end(wpool_future *future, int status, struct wp_aftermath *aftermath)
{
	wpool_group *group = future->group;
	wp_assert(!(wp_future_state(future) & WP_OPEN) && !wp_future_has_ended(future));
	future->status = wp_waitable_status(status);
	if (aftermath->between_tasks)
		wp_ending_begin_between_tasks(aftermath->worker);
	else
		wp_ending_begin(group);

	wp_tsan_release(&future->successors);
	wp_lock(&future->lock);
	struct wp_edge *edge = atomic_load_explicit(&future->successors, memory_order_relaxed);
	/* [end] Pairs with the acquire in wp_future_has_ended(). */
	atomic_store_explicit(&future->successors, WP_ENDED, memory_order_release);
	uint64_t state = wp_future_state(future);
	struct wp_mark *marks = NULL;
	if (wp_unlikely(state & WP_MARKED)) {
		marks = future->marks;
		future->marks = NULL;
	}
	wp_unlock(&future->lock);
	wp_racy_point(WP_AFTER_FUTURE_ENDS);

	if (wp_unlikely(state & WP_AWAITED))
		wp_wake(wp_pool_waits(group->pool), future, WP_EVERY_WAITER);
	if (wp_unlikely(marks != NULL))
		wp_marks_remove(marks);
	for (struct wp_edge *next; edge; edge = next) {
		next = edge->next;
		__builtin_prefetch(next, 1);
		resolve(edge, future, aftermath);
	}
	if (aftermath->between_tasks) {
		aftermath->worker->present.credits++;
	} else {
		wp_group_drop(group, 1);
		wp_ending_finish(group);
	}
}

void wp_future_discard(wpool_future *future, struct wp_aftermath *aftermath)
{
	wpool_group *group = future->group;
	uint64_t state = wp_future_state(future);
	wp_assert(state & WP_DISCARDED);
	if (wp_state_has_edges(state) && state & WP_MARKED)
		wp_needs_note_discard(future);
	if (wp_state_has_edges(state))
		wp_future_drop_edges(future, aftermath->worker);
	if (!(state & WP_PROMISE)) {
		struct wp_task task =
			wp_task_make(future->fn, future->arg, (uintptr_t)group | group->tracks);
		if (aftermath->worker)
			wp_count(&aftermath->worker->runner.activity.tasks_discarded, 1);
		wp_group_discard(group, &task);
	}
	future->trail = 0;
	wp_future_end(future, -ECANCELED, aftermath);
	/* Only now, or a waiter could destroy the pool before the successors are queued. */
	if (state & WP_PROMISE)
		wp_promise_unlist(future);
}

/* A list, not a recursion, since a chain of futures can be millions long. */
void wp_discard_doomed(struct wp_aftermath *aftermath)
{
	/* on_discard may take long, and the group of the future that has just ended may be empty.
	 */
	if (aftermath->between_tasks && aftermath->doomed) {
		wp_worker_leave_group(aftermath->worker);
		aftermath->between_tasks = false;
	}
	while (aftermath->doomed) {
		wpool_future *future = (wpool_future *)aftermath->doomed;
		aftermath->doomed = future->cell.next;
		wp_future_discard(future, aftermath);
		wp_future_unreference(future, aftermath->worker);
	}
}

bool wp_future_cancel(wpool_future *future, struct wp_worker *worker)
{
	struct wp_aftermath aftermath = wp_aftermath_on(worker);
	uint64_t state;
	wp_racy_point(WP_BEFORE_CLAIMING_FUTURE);
	if (defers_discard(&aftermath, future)) {
		if (wp_state_doom(&future->state, &state) == WP_QUEUE_IT)
			queue_or_discard(future, state, &aftermath);
	} else if (wp_state_claim_to_discard(&future->state, &state)) {
		wp_tsan_acquire(future);
		if (wp_state_is_runnable(state))
			wp_future_note_dead_entry(future, worker);
		wp_future_discard(future, &aftermath);
		state = WP_DISCARDED;
	}
	wp_discard_doomed(&aftermath);
	return wp_state_will_never_run(state);
}
