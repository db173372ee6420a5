/* A worker's wait: run what is needed, and sleep when all of that runs elsewhere. */
#include "patterns/future/waiter.h"

#include "pool/proxy.h"
#include "pool/submit.h"
#include "sleep/spin.h"

static bool has_come(struct wp_waiter *waiter)
{
	return waiter->future ? wp_future_has_ended(waiter->future)
			      : wp_pending_is_zero(&waiter->group->pending);
}

bool wp_waiter_is_done(struct wp_waiter *waiter)
{
	return waiter->error || has_come(waiter);
}

static void check_time(struct wp_waiter *waiter)
{
	if (!waiter->error && waiter->deadline != WP_NEVER && wp_now() >= waiter->deadline)
		waiter->error = -ETIMEDOUT;
}

static bool end_if_stale(const struct wp_task *task, void *unused)
{
	(void)unused;
	return wp_future_end_if_stale(task) || wp_proxy_end_if_stale(task);
}

/* A waiter leaves a stale task for each that it runs, and they would pile up in its deque. */
static void drop_stale_tasks(struct wp_worker *worker)
{
	for (struct wp_task task;
	     wp_worker_take_back(worker, WP_NEWEST_FIRST, end_if_stale, NULL, &task);)
		continue;
}

static void run_claimed(struct wp_worker *worker, void *future)
{
	wp_future_run(future, worker);
}

void wp_waiter_run(struct wp_waiter *waiter, wpool_future *future)
{
	drop_stale_tasks(waiter->worker);
	wp_worker_nest(waiter->worker, run_claimed, future);
	check_time(waiter);
}

static void sleep_for_future(struct wp_waiter *waiter, uint32_t ticket)
{
	/* [await] Pairs with [end]: we see the end, or its maker sees the flag. */
	atomic_fetch_or_explicit(&waiter->future->state, WP_AWAITED, memory_order_seq_cst);
	wp_racy_point(WP_BEFORE_WAITING);
	if (!has_come(waiter) && !wp_waiter_has_news(waiter))
		wp_runner_sleep(&waiter->worker->runner, waiter->group->event, ticket,
				waiter->deadline);
}

static void sleep_for_group(struct wp_waiter *waiter, uint32_t ticket)
{
	wpool_group *group = waiter->group;
	bool is_busy = wp_pending_add_waiter(&group->pending);
	if (wp_own_queue_add_waiter(group) && is_busy && !wp_waiter_has_news(waiter))
		wp_runner_sleep(&waiter->worker->runner, group->event, ticket, waiter->deadline);
	wp_own_queue_remove_waiter(group);
	wp_pending_remove_waiter(&group->pending);
}

static void await_news(struct wp_waiter *waiter)
{
	struct wp_runner *runner = &waiter->worker->runner;
	enum wp_phase phase = wp_runner_begin_wait(runner);
	struct wp_spin spin = {0};
	while (!wp_pool_is_crowded(runner->pool) && !has_come(waiter) &&
	       !wp_waiter_has_news(waiter) && wp_spin_again(&spin) && spin.now < waiter->deadline)
		continue;
	if (!has_come(waiter))
		(waiter->future ? sleep_for_future
				: sleep_for_group)(waiter, wp_event_ticket(waiter->group->event));
	wp_runner_end_wait(runner, phase);
	check_time(waiter);
}

/* Most waits are for a future that is ready or running, and need no walk. */
static void begin_future_wait(struct wp_waiter *waiter)
{
	wpool_future *future = waiter->future;
	if (wp_future_claim_to_run(future))
		wp_waiter_run(waiter, future);
	else if (atomic_load_explicit(&future->worker, memory_order_relaxed) == waiter->worker)
		waiter->error = -EDEADLK;
	else if ((wp_future_state(future) & (WP_OPEN | WP_PROMISE)) == WP_OPEN)
		wp_waiter_list(waiter);
}

/* A group is listed only when it runs out of plain tasks, as a future can come at any time. */
static bool help_group(struct wp_waiter *waiter)
{
	if (wp_own_queue_help(waiter->worker, waiter->group)) {
		drop_stale_tasks(waiter->worker);
		check_time(waiter);
		return true;
	}
	if (!waiter->is_listed)
		wp_waiter_list(waiter);
	return false;
}

int wp_wait_as_worker(struct wp_worker *worker, wpool_future *future, wpool_group *group,
		      int64_t deadline)
{
	struct wp_waiter waiter = {
		.worker = worker, .future = future, .group = group, .deadline = deadline};
	if (future)
		begin_future_wait(&waiter);
	while (!wp_waiter_is_done(&waiter))
		if (!(!future && help_group(&waiter)) && !wp_waiter_run_needed(&waiter))
			await_news(&waiter);
	if (waiter.is_listed)
		wp_waiter_unlist(&waiter);
	return has_come(&waiter) ? 0 : waiter.error;
}
