#include "pool/search.h"

#include "pool/pool.h"

#include <sched.h>

/* Gives the masters time to pass work along before a worker pulls it from further away. */
enum {
	ROUNDS_A_SWEEP = 8
};

/* Memory is given back only after this much rest, so that close bursts can reuse it. */
#define TRIM_AFTER (10 * WP_MILLISECOND)
/* How often to look for work while the process-wide barrier fails. */
#define UNSURE_NAP WP_MILLISECOND

struct search {
	struct wp_worker *worker;
	wpool *pool;
	bool is_idle; /* and so counted as a searcher, whenever it is awake */
	struct wp_patience patience;
	struct wp_task task;
	struct wp_taken_fork fork; /* what was found, if it has an fn */
};

static bool shares_work(const struct wp_worker *worker)
{
	return worker->handle.network->topology->moves_work && wp_worker_state(worker) == WP_ACTIVE;
}

static bool take_fork(struct search *search, struct wp_runner *victim)
{
	struct wp_worker *worker = search->worker;
	struct wp_taken_fork fork;
	if (!wp_runner_take_fork(&worker->runner, victim, NULL, &search->patience, &fork))
		return false;
	search->fork = fork;
	wp_count(&worker->runner.forks_taken, 1);
	/* A guest has no run queue, so its forks cross no link. */
	struct wp_handle *handle = &worker->handle;
	if (victim->index >= 0)
		wp_handle_count_transfers(handle, &handle->network->run_queues[victim->index],
					  handle->own, 1);
	wp_trace_steal(worker, victim->index);
	return true;
}

static bool take_any_fork(struct search *search)
{
	unsigned runners = wp_pool_runners(search->pool), start = ++search->worker->handle.sweep;
	for (unsigned i = 0; i < runners; i++)
		if (take_fork(search, wp_pool_runner(search->pool, (start + i) % runners)))
			return true;
	return false;
}

static bool poll_peers(struct search *search, bool forks_too)
{
	struct wp_handle *handle = &search->worker->handle;
	struct wp_network *network = handle->network;
	unsigned active = wp_network_active(network);
	for (unsigned polls = 1; polls < active; polls++) {
		unsigned peer = network->topology->next_peer(&handle->poller, active);
		bool won = wp_handle_take_from(handle, &network->run_queues[peer], &search->task);
		if (won)
			wp_trace_steal(search->worker, (int)peer);
		else if (forks_too)
			won = take_fork(search, &search->pool->workers[peer].runner);
		wp_handle_count_poll(handle, won);
		if (won)
			return true;
	}
	return false;
}

/* Beyond what is at hand. Deferred tasks come last, after a look everywhere else. */
static bool look_further(struct search *search, bool everywhere)
{
	struct wp_handle *handle = &search->worker->handle;
	if (wp_worker_state(search->worker) != WP_ACTIVE)
		return false;
	if (wp_handle_take_by_priority(handle, WP_HIGH, &search->task))
		return true;
	bool deferred = wp_fifo_has_tasks(&handle->by_priority->inbox[WP_LOW]);
	const struct wp_topology *topology = handle->network->topology;
	if (topology->next_peer && poll_peers(search, true))
		return true;
	everywhere = topology->moves_work && (everywhere || deferred);
	if (everywhere && wp_worker_sweep(search->worker, &search->task))
		return true;
	if ((everywhere || topology->feed) && take_any_fork(search))
		return true;
	return deferred && wp_handle_take_by_priority(handle, WP_LOW, &search->task);
}

static bool spin_for_work(struct search *search)
{
	bool patient = !wp_pool_is_crowded(search->pool) && !wp_pool_is_closing(search->pool);
	struct wp_spin spin = {0};
	for (unsigned round = 1;; round++) {
		search->patience.exhausted = !patient;
		if (wp_worker_take(search->worker, &search->task) ||
		    look_further(search, !patient || round % ROUNDS_A_SWEEP == 0))
			return true;
		if (!patient)
			return false;
		patient = wp_spin_again(&spin);
	}
}

/* For F2, a trap that no sleeper has sprung counts too: forks may follow it unannounced. */
static bool sees_forks(wpool *pool, bool or_unwatched_request)
{
	for (unsigned i = 0, runners = wp_pool_runners(pool); i < runners; i++) {
		struct wp_fork_stack *forks = &wp_pool_runner(pool, i)->forks;
		if ((or_unwatched_request && wp_forks_request(forks) != WP_REQUEST_WATCHED) ||
		    wp_forks_peek(forks) != WP_NO_FORKS)
			return true;
	}
	return false;
}

static void set_is_idle(struct search *search, bool is_idle)
{
	struct wp_sleep *sleep = &search->pool->sleep;
	if (is_idle == search->is_idle)
		return;
	search->is_idle = is_idle;
	if (is_idle)
		wp_sleep_start_searching(sleep);
	else if (wp_sleep_stop_searching(sleep) &&
		 (wp_handle_sees_tasks(&search->worker->handle) || sees_forks(search->pool, true)))
		wp_sleep_wake_any(sleep); /* F2 */
}

/* S4. */
static bool has_reason_to_stay_up(struct search *search)
{
	struct wp_worker *worker = search->worker;
	enum wp_state state = wp_worker_state(worker);
	if (state == WP_STOPPED || shares_work(worker) != search->is_idle ||
	    wp_fifo_has_tasks(&worker->handle.own->mailbox))
		return true;
	if (state == WP_ACTIVE && wp_handle_sees_tasks(&worker->handle))
		return true;
	return search->is_idle && sees_forks(search->pool, false);
}

static void trim(struct search *search)
{
	/* It may wait for a grace period, so meanwhile nobody must count on this worker. */
	set_is_idle(search, false);
	wp_forks_trim(&search->worker->runner.forks);
	wp_handle_trim(&search->worker->handle);
}

static void park(struct search *search)
{
	struct wp_worker *worker = search->worker;
	struct wp_sleep *sleep = &search->pool->sleep;
	unsigned self = (unsigned)worker->runner.index;
	bool needs_trimming = wp_forks_are_oversized(&worker->runner.forks) ||
			      wp_handle_needs_trimming(&worker->handle);
	int64_t nap = needs_trimming ? TRIM_AFTER : -1;

	wp_racy_point(WP_BEFORE_GOING_IDLE);
	wp_sleep_prepare(sleep, self, search->is_idle ? WP_IDLE : WP_ADDRESSED_ONLY); /* S1 */
	if (search->is_idle) {
		for (unsigned i = 0, runners = wp_pool_runners(search->pool); i < runners; i++)
			wp_forks_watch(&wp_pool_runner(search->pool, i)->forks); /* S2 */
		if (!wp_sleep_barrier(sleep))                                    /* S3 */
			nap = UNSURE_NAP;
	}
	wp_racy_point(WP_BEFORE_LAST_LOOK);
	if (has_reason_to_stay_up(search)) {
		wp_sleep_withdraw(sleep, self);
		return;
	}
	wp_count(&worker->sleeps, 1);
	wp_worker_enter_phase(worker, WP_ASLEEP);
	bool woken = wp_sleep_park(sleep, self, wp_deadline(nap));
	wp_trace_sleep(worker, wp_worker_enter_phase(worker, WP_SEARCHING));
	if (!woken && needs_trimming)
		trim(search);
}

static bool idle_until_work(struct search *search)
{
	struct wp_worker *worker = search->worker;
	wp_worker_leave_group(worker);
	wp_worker_notify_of_moves(worker);
	wp_worker_enter_phase(worker, WP_SEARCHING);
	bool found = false;
	while (!found && wp_worker_state(worker) != WP_STOPPED) {
		set_is_idle(search, shares_work(worker));
		found = spin_for_work(search);
		if (!found)
			park(search);
	}
	set_is_idle(search, false);
	wp_worker_enter_phase(worker, WP_WORKING);
	return found;
}

bool wp_search(struct wp_worker *worker)
{
	struct search search = {.worker = worker, .pool = worker->runner.pool};
	if (!look_further(&search, false) && !idle_until_work(&search))
		return false;
	if (!search.fork.fn) {
		wp_worker_run(worker, &search.task);
		return true;
	}
	/* The fork's owner keeps its group busy, so running it takes no credit. */
	wp_worker_leave_group(worker);
	wp_worker_notify_of_moves(worker);
	worker->runner.forks.scope = search.fork.scope;
	int64_t began = wp_trace_begin(worker);
	wp_runner_run_fork(&worker->runner, &search.fork);
	wp_trace_span(worker, began, "fork");
	return true;
}

bool wp_search_briefly(struct wp_worker *worker)
{
	struct search search = {.worker = worker, .pool = worker->runner.pool};
	if (shares_work(worker) &&
	    (worker->handle.network->topology->next_peer ? poll_peers(&search, false)
							 : wp_worker_sweep(worker, &search.task))) {
		wp_worker_run(worker, &search.task);
		return true;
	}
	if (wp_pool_is_crowded(search.pool))
		sched_yield();
	else
		wp_relax();
	return false;
}
