/* Running or discarding a future, and passing its end on to its successors. */
#include "patterns/future/future.h"

#include "pool/submit.h"
#include "sleep/spin.h"

/* A worker goes straight on to a successor at most this often, so that no other task starves. */
enum {
	LONGEST_STREAK = 32,
	WORKER_BITS = 16
};

/* What the end of one future leads to. */
struct aftermath {
	struct wp_worker *worker;
	bool takes_next;
	wpool_future *next;     /* a successor that this worker has claimed, to run it next */
	struct wp_cell *doomed; /* successors that this thread has claimed, to discard them */
};

static int run_queued(wpool_context *context, void *arg);

bool wp_future_claim(wpool_future *future, uint64_t unless, uint64_t marks)
{
	wp_racy_point(WP_BEFORE_CLAIMING_FUTURE);
	for (uint64_t state = wp_future_state(future); state & WP_OPEN && !(state & unless);)
		if (wp_future_change(future, &state, (state & ~WP_OPEN) | marks)) {
			wp_tsan_acquire(future);
			return true;
		}
	return false;
}

bool wp_future_claim_to_run(wpool_future *future)
{
	return wp_future_claim(future, ~(WP_UNRESOLVED - 1) | WP_DOOMED,
			       wp_group_was_cancelled(future->group) ? WP_DISCARDED : 0);
}

bool wp_future_queue(wpool_future *future, struct wp_worker *worker, uint64_t state)
{
	wpool_group *group = future->group;
	/* Offered first, as once it is queued it may be gone. */
	if (state & WP_NEEDED)
		wp_future_offer(future);
	return wp_post(group->pool, worker, group->priority, WP_NEWEST_FIRST, run_queued, future);
}

static void add_doomed(struct aftermath *aftermath, wpool_future *future)
{
	future->cell.next = aftermath->doomed;
	aftermath->doomed = &future->cell;
}

/* One change of the successor's state both counts the edge and, if we will need to, claims it. */
static uint64_t count_edge(wpool_future *successor, bool failed, bool runs_it, uint64_t *before)
{
	for (*before = wp_future_state(successor);;) {
		if (*before & WP_INSPECTED) {
			wp_give_way(true);
			*before = wp_future_state(successor);
			continue;
		}
		uint64_t state = (*before - WP_UNRESOLVED) | (failed ? WP_DOOMED : 0);
		bool is_last = state < WP_UNRESOLVED;
		if (state & WP_OPEN && failed)
			state = (state ^ WP_OPEN ^ WP_DISCARDED) + (is_last ? 0 : WP_REFERENCE);
		else if (state & WP_OPEN && is_last && runs_it && !(state & WP_DOOMED))
			state ^= WP_OPEN;
		if (wp_future_change(successor, before, state))
			return state;
	}
}

static void resolve(struct wp_edge *edge, const wpool_future *ended, struct aftermath *aftermath)
{
	wpool_future *successor = edge->successor;
	/* The oldest successor goes first, since programs keep their data in the order of making.
	 */
	bool runs_it = aftermath->takes_next && !edge->next && successor->group == ended->group;
	edge->trail = ended->trail;
	atomic_store_explicit(&edge->prerequisite, NULL, memory_order_relaxed);
	wp_racy_point(WP_BEFORE_RESOLVING_EDGE);
	wp_tsan_release(successor);
	uint64_t before, state = count_edge(successor, ended->status != 0, runs_it, &before);
	bool claimed = before & WP_OPEN && !(state & WP_OPEN);
	if (!claimed && state >= WP_UNRESOLVED)
		return;
	wp_tsan_acquire(successor);
	if (claimed && state & WP_DISCARDED) {
		add_doomed(aftermath, successor);
	} else if (claimed) {
		aftermath->next = successor;
	} else if (!(state & WP_OPEN) || state & WP_DOOMED) {
		/* If it is doomed but open, its maker is about to discard it. */
		wp_future_unreference(successor, aftermath->worker);
	} else if (!wp_future_queue(successor, aftermath->worker, state)) {
		if (wp_future_claim(successor, 0, WP_DISCARDED)) {
			wp_group_fail(successor->group, -ENOMEM);
			add_doomed(aftermath, successor);
		} else {
			wp_future_unreference(successor, aftermath->worker);
		}
	}
}

/* The caller has set the trail. After this the future's group may have been destroyed. */
static void end_one(wpool_future *future, int status, struct aftermath *aftermath)
{
	wpool_group *group = future->group;
	future->status = wp_waitable_status(status);
	wp_tsan_release(&future->successors);
	/* [end] Pairs with [await], and with link_edge() in create.c. */
	struct wp_edge *edge =
		atomic_exchange_explicit(&future->successors, WP_ENDED, memory_order_seq_cst);
	wp_tsan_acquire(&future->successors);
	if (atomic_load_explicit(&future->state, memory_order_seq_cst) & WP_AWAITED)
		wp_event_signal(group->event);
	for (struct wp_edge *next; edge; edge = next) {
		next = edge->next;
		__builtin_prefetch(next, 1);
		resolve(edge, future, aftermath);
	}
	if (aftermath->worker && aftermath->worker->present.group == group)
		aftermath->worker->present.credits++;
	else
		wp_group_drop(group, 1);
}

static void discard_one(wpool_future *future, struct aftermath *aftermath)
{
	wpool_group *group = future->group;
	if (wp_future_state(future) & WP_PROMISE) {
		wp_promise_unlist(future);
	} else {
		struct wp_task task =
			wp_task_make(future->fn, future->arg, (uintptr_t)group | group->tracks);
		if (aftermath->worker)
			wp_count(&aftermath->worker->runner.activity.tasks_discarded, 1);
		wp_group_discard(group, &task);
	}
	future->trail = (struct wp_trail){0};
	end_one(future, -ECANCELED, aftermath);
}

/* A list, not a recursion, since a chain of futures can be millions long. */
static void discard_doomed(struct aftermath *aftermath)
{
	while (aftermath->doomed) {
		wpool_future *future = (wpool_future *)aftermath->doomed;
		aftermath->doomed = future->cell.next;
		discard_one(future, aftermath);
		wp_future_unreference(future, aftermath->worker);
	}
}

void wp_future_discard(wpool_future *future, struct wp_worker *worker)
{
	struct aftermath aftermath = {.worker = worker};
	discard_one(future, &aftermath);
	discard_doomed(&aftermath);
}

void wp_future_end(wpool_future *future, struct wp_worker *worker, int status)
{
	struct aftermath aftermath = {.worker = worker};
	future->trail = (struct wp_trail){0};
	end_one(future, status, &aftermath);
	discard_doomed(&aftermath);
}

/* Draws an arrow from each prerequisite, and extends the longest chain among them. */
static int call_traced(wpool_context *context, void *arg)
{
	wpool_future *future = arg;
	struct wp_runner *runner = &wp_worker_of(context)->runner;
	uint64_t longest = 0, origin = (uint64_t)runner->pool->made_at;
	const struct wp_edge *edges = wp_future_edges(future);
	for (uint32_t i = 0; i < future->edge_count; i++) {
		struct wp_trail trail = edges[i].trail;
		longest = trail.path > longest ? trail.path : longest;
		uint64_t since_end = ((uint64_t)wp_now() - origin - (trail.end >> WORKER_BITS))
					     << WORKER_BITS >>
				     WORKER_BITS;
		if (trail.end)
			wp_trace_note(&runner->trace, WP_TRACED_ARROW, (int64_t)since_end,
				      (int)(trail.end % (1 << WORKER_BITS)));
	}
	int64_t began = wp_now();
	int status = future->fn(context, future->arg);
	int64_t ended = wp_now();
	future->trail = (struct wp_trail){((uint64_t)ended - origin) << WORKER_BITS | runner->id,
					  longest + (uint64_t)(ended - began)};
	wp_trace_add_path(&runner->trace, (uint64_t)(ended - began), future->trail.path);
	return status;
}

static int call(wpool_future *future, struct wp_worker *worker)
{
	wpool_group *group = future->group;
	wpool_completion done = {.fn = future->fn, .arg = future->arg};
	atomic_store_explicit(&future->worker, worker, memory_order_relaxed);
	wp_count(&worker->runner.activity.tasks_dependent, future->edge_count > 0);
	if (group->tracks)
		wp_group_leave_queue(group);
	if (wp_trace_is_on(&worker->runner.trace)) {
		done.status = wp_worker_call(worker, call_traced, future);
	} else {
		future->trail = (struct wp_trail){0};
		done.status = wp_worker_call(worker, done.fn, done.arg);
	}
	if (group->completions)
		wp_completions_add(group->completions, done);
	return done.status;
}

/* Returns a successor that it has claimed, if it may take one. */
static wpool_future *run_one(wpool_future *future, struct wp_worker *worker, bool may_go_on)
{
	struct aftermath aftermath = {.worker = worker};
	wp_racy_point(WP_BEFORE_RUNNING_FUTURE);
	wp_worker_enter_group(worker, future->group);
	if (wp_future_state(future) & WP_DISCARDED) {
		discard_one(future, &aftermath);
	} else {
		int status = call(future, worker);
		aftermath.takes_next = may_go_on && !wp_group_is_stopped(future->group) &&
				       !wp_worker_has_pressing_work(worker);
		end_one(future, status, &aftermath);
	}
	discard_doomed(&aftermath);
	return aftermath.next;
}

void wp_future_run(wpool_future *future, struct wp_worker *worker)
{
	run_one(future, worker, false);
}

static int run_queued(wpool_context *context, void *arg)
{
	struct wp_worker *worker = wp_worker_of(context);
	wpool_future *future = arg;
	if (!wp_future_claim_to_run(future)) {
		wp_future_unreference(future, worker);
		return 0;
	}
	for (unsigned streak = 1; future; streak++) {
		wpool_future *next = run_one(future, worker, streak < LONGEST_STREAK);
		wp_future_unreference(future, worker);
		future = next;
	}
	return 0;
}

bool wp_future_end_if_stale(const struct wp_task *task)
{
	wpool_future *future = (wpool_future *)task->words[WP_TASK_ARG];
	if (task->words[WP_TASK_FN] != (uintptr_t)run_queued || wp_future_state(future) & WP_OPEN)
		return false;
	wp_future_unreference(future, NULL);
	return true;
}
