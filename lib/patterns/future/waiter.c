/* A worker's wait: run what is needed, and sleep when all of that runs elsewhere. */
#include "patterns/future/need.h"
#include "pool/own_tasks.h"

/* Without memory for a need or a mark, nobody will wake the waiter, so it looks this often. */
#define RETRY_TIME WP_MILLISECOND

enum {
	VISITS_A_CLOCK_READING = 64
};

struct waiter {
	struct wp_worker *worker;
	wpool_future *future; /* NULL if it waits for the whole group */
	wpool_group *group;
	int64_t deadline;
	int error; /* -ETIMEDOUT or -EDEADLK ends the wait */

	struct wp_need *need; /* or NULL, if it has had no use for one */
	bool lacks_memory;
	unsigned steps, running_found;
	int64_t earliest_delayed; /* when it last looked */
};

void wp_future_announce_sleeper(void *future, bool sleeps)
{
	wpool_future *awaited = future;
	if (!sleeps)
		return;
	/* Under the lock, which its end takes too: that sees the flag, or we see the end. */
	wp_lock(&awaited->lock);
	wp_state_ask_for_news(&awaited->state, WP_AWAITED);
	wp_unlock(&awaited->lock);
}

static bool has_come(struct waiter *waiter)
{
	return waiter->future ? wp_future_has_ended(waiter->future)
			      : wp_pending_is_zero(&waiter->group->pending);
}

static void check_time(struct waiter *waiter)
{
	if (!waiter->error && waiter->deadline != WP_NEVER && wp_now() >= waiter->deadline)
		waiter->error = -ETIMEDOUT;
}

static bool may_start_task(struct waiter *waiter)
{
	if (!wp_worker_can_nest(waiter->worker))
		waiter->error = -EDEADLK;
	else if (waiter->need && wp_need_has_todo(waiter->need))
		wp_need_wake(waiter->need, WP_ONE_HELPER, true);
	return !waiter->error;
}

/* Returns false if it is not runnable. */
static wp_always_inline bool try_to_run(struct waiter *waiter, wpool_future *future)
{
	if (!wp_state_is_runnable(wp_future_state(future)))
		return false;
	if (may_start_task(waiter) && wp_future_run_in_wait(future, waiter->worker))
		check_time(waiter);
	return true;
}

/* In place of marks: follows edges at random to a future that can run. Returns whether one could.
 */
static bool probe(struct waiter *waiter, wpool_future *future)
{
	bool ran = false;
	wp_future_reference(future);
	while (future) {
		wpool_future *before = NULL;
		ran = try_to_run(waiter, future);
		if (wp_future_runs_below(future, NULL, NULL))
			waiter->error = -EDEADLK;
		uint32_t count = wp_future_state(future) & WP_OPEN ? future->edge_count : 0;
		uint32_t first = wp_random_below(&waiter->worker->runner.random, count);
		for (uint64_t i = 0; i < count && !before; i++)
			before = wp_future_follow(future, (uint32_t)((first + i) % count));
		wp_future_unreference(future, waiter->worker);
		future = before;
	}
	return ran;
}

static __attribute__((noinline)) bool probe_all(struct waiter *waiter)
{
	if (waiter->future)
		return probe(waiter, waiter->future);
	bool ran = false;
	for (wpool_future *future = NULL;
	     (future = wp_future_next_open(waiter->group, future, waiter->worker));)
		ran |= !waiter->error && probe(waiter, future);
	return ran;
}

static __attribute__((noinline)) void mark_groups_futures(struct waiter *waiter)
{
	struct wp_need *need = waiter->need;
	/* Pairs with the release of a maker that could not mark its future: we find that. */
	if (!atomic_exchange_explicit(&need->lacks_marks, false, memory_order_acquire))
		return;
	/* [needed] Pairs with [open]: we find each new future, or its maker finds the need. */
	wp_full_fence();
	for (wpool_future *future = NULL;
	     (future = wp_future_next_open(waiter->group, future, waiter->worker));)
		if (!(wp_future_state(future) & WP_IN_OWN_QUEUE) &&
		    !wp_need_mark(need, future, false, 0))
			waiter->lacks_memory = true;
	if (waiter->lacks_memory)
		atomic_store_explicit(&need->lacks_marks, true, memory_order_relaxed);
}

/* The first prerequisite goes on the to-do list last, so that it runs first. */
static __attribute__((noinline)) void visit(struct waiter *waiter, wpool_future *future,
					    uint64_t discards)
{
	struct wp_need *need = waiter->need;
	if (!(wp_future_state(future) & WP_OPEN)) {
		/* It may be running below another of this need's waiters, which must notice that.
		 */
		atomic_fetch_add_explicit(&need->running_found, 1, memory_order_relaxed);
		wp_need_wake(need, WP_EVERY_HELPER, true);
		return;
	}
	for (uint32_t edge = future->edge_count; edge-- > 0 && !waiter->lacks_memory;) {
		wpool_future *before = wp_future_follow(future, edge);
		if (!before)
			continue;
		waiter->lacks_memory = !wp_need_mark(need, before, false, discards);
		wp_future_unreference(before, waiter->worker);
	}
	if (waiter->lacks_memory)
		wp_need_put_back(need, future);
	if (waiter->steps % VISITS_A_CLOCK_READING < 2)
		check_time(waiter);
}

static bool lacks_need(const struct waiter *waiter)
{
	if (waiter->need)
		return false;
	if (!waiter->future)
		return wp_group_hooks(waiter->group, WP_FUTURES) != NULL;
	uint64_t state = wp_future_state(waiter->future);
	return state & WP_OPEN && wp_state_has_edges(state);
}

/* These two return false if there was nothing to do. */

static bool help_with_futures(struct waiter *waiter)
{
	if (waiter->future && try_to_run(waiter, waiter->future))
		return true;
	if (lacks_need(waiter)) {
		waiter->need = waiter->future ? wp_need_of_future(waiter->future, waiter->worker)
					      : wp_need_of_group(waiter->group);
		waiter->lacks_memory = !waiter->need;
	}
	if (waiter->need && atomic_load_explicit(&waiter->need->lacks_marks, memory_order_relaxed))
		mark_groups_futures(waiter);
	bool is_new;
	uint64_t discards;
	wpool_future *future = waiter->need && !waiter->lacks_memory
				       ? wp_need_take(waiter->need, &is_new, &discards)
				       : NULL;
	if (future && !waiter->future && future->group != waiter->group &&
	    !wp_need_includes(future, waiter->need)) {
		wp_future_unreference(future, waiter->worker);
	} else if (future) {
		bool was_runnable = try_to_run(waiter, future);
		if (waiter->error == -EDEADLK)
			wp_need_put_back(waiter->need, future);
		else if (is_new && (!was_runnable || !wp_future_has_ended(future)))
			visit(waiter, future, discards);
		wp_future_unreference(future, waiter->worker);
	}
	return waiter->lacks_memory ? probe_all(waiter) : future != NULL;
}

static bool help_with_tasks(struct waiter *waiter)
{
	if (waiter->future)
		return false;
	if (wp_group_hooks(waiter->group, WP_DELAYED_TASKS))
		wp_delays_queue_due(waiter->worker);
	if (!wp_own_queue_can_start(waiter->group))
		return false;
	if (may_start_task(waiter))
		wp_own_queue_help(waiter->worker, waiter->group);
	check_time(waiter);
	return true;
}

/* A waiter may be the only worker, and so must watch for its group's delayed tasks. */
static int64_t earliest_delayed(const struct waiter *waiter)
{
	return !waiter->future && wp_group_hooks(waiter->group, WP_DELAYED_TASKS)
		       ? wp_delays_earliest(&waiter->group->pool->delays)
		       : WP_NEVER;
}

static unsigned running_found(const struct waiter *waiter)
{
	/* Relaxed: the future's lock orders its mark, and a wake follows. */
	return waiter->need
		       ? atomic_load_explicit(&waiter->need->running_found, memory_order_relaxed)
		       : 0;
}

static bool has_news(void *arg)
{
	struct waiter *waiter = arg;
	if (has_come(waiter) || running_found(waiter) != waiter->running_found)
		return true;
	if (!waiter->lacks_memory &&
	    (waiter->need ? wp_need_has_todo(waiter->need) : lacks_need(waiter)))
		return true;
	if (waiter->future)
		return wp_state_is_runnable(wp_future_state(waiter->future));
	return earliest_delayed(waiter) != waiter->earliest_delayed ||
	       wp_own_queue_can_start(waiter->group);
}

static void announce(void *arg, bool sleeps)
{
	struct waiter *waiter = arg;
	if (waiter->future) {
		wp_future_announce_sleeper(waiter->future, sleeps);
	} else {
		wp_pending_count_waiter(&waiter->group->pending, sleeps);
		wp_own_queue_count_waiter(waiter->group, sleeps);
	}
}

static __attribute__((noinline)) void await_news(struct waiter *waiter)
{
	waiter->running_found = running_found(waiter);
	if (wp_future_runs_below(waiter->future, waiter->need ? wp_need_includes : NULL,
				 waiter->need)) {
		waiter->error = -EDEADLK;
		return;
	}
	waiter->earliest_delayed = earliest_delayed(waiter);
	int64_t until = waiter->lacks_memory ? wp_now() + RETRY_TIME : WP_NEVER;
	until = waiter->earliest_delayed < until ? waiter->earliest_delayed : until;
	struct wp_wait wait = {
		.key = waiter->future ? (void *)waiter->future : &waiter->group->pending,
		.deadline = waiter->deadline < until ? waiter->deadline : until,
		.helps = true,
		.is_over = has_news,
		.announce = announce,
		.arg = waiter,
	};
	wp_runner_wait(&waiter->worker->runner, &wait);
	check_time(waiter);
}

int wp_wait_as_worker(struct wp_worker *worker, wpool_future *future, wpool_group *group,
		      int64_t deadline)
{
	struct waiter waiter = {
		.worker = worker, .future = future, .group = group, .deadline = deadline};
	/* A group's tasks and its futures take turns. */
	for (unsigned in_vain = 0; !waiter.error && !has_come(&waiter); waiter.steps++) {
		bool helped;
		if (waiter.steps % 2 == 0) {
			waiter.lacks_memory = false;
			helped = help_with_futures(&waiter);
		} else {
			helped = help_with_tasks(&waiter);
		}
		in_vain = helped ? 0 : in_vain + 1;
		if (in_vain == 2 && !has_come(&waiter)) {
			await_news(&waiter);
			in_vain = 0;
		}
	}
	if (waiter.need)
		wp_need_leave(waiter.need);
	/* A wake-up for one of the group's tasks may have come to us, who now leave it undone. */
	if (waiter.error && !future)
		wp_group_wake_helpers(group, WP_ONE_HELPER);
	return has_come(&waiter) ? 0 : waiter.error;
}
