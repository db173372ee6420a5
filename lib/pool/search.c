#include "pool/search.h"

#include "pool/join.h"
#include "pool/poll.h"
#include "pool/pool.h"
#include "pool/submit.h"
#include "sleep/spin.h"

enum {
	/* Gives the masters time to pass work along before a worker takes it from further away. */
	ROUNDS_ALONG_LINKS = 8,
	/* Each woken worker that sees more work wakes this many, so the wake-ups form a tree. */
	WAKE_FANOUT = 3,
	/* After this many short stints of work between long sleeps, a worker stops spinning. */
	SPARSE_WAKES = 2,
	/* From this many searchers on, their count is a hot word. See spin_uncounted(). */
	MANY_SEARCHERS = 4,
};

/* A worker that holds a task looks for more only this long. Waking another to look is cheaper. */
#define LONGEST_LOOK (3 * WP_MICROSECOND)
#define UNCOUNTED_SPIN_TIME (5 * WP_MICROSECOND)
/* Memory is given back only after this much rest, so that close bursts can reuse it. */
#define TRIM_AFTER (10 * WP_MILLISECOND)

struct search {
	struct wp_found found;
	struct wp_worker *worker;
	wpool *pool;
	bool is_searcher; /* counted as one while awake, and idle while asleep */
	bool may_spin, was_woken, saw_work;
	unsigned hint;
};

static bool shares_work(const struct wp_worker *worker)
{
	return wp_pool_moves_work(worker->runner.pool) && wp_worker_takes_any_work(worker);
}

static int most_searchers(const wpool *pool)
{
	int half = (int)wp_network_active(&pool->network) / 2;
	return half > 2 ? half : 2;
}

static void start_searching(struct search *search)
{
	search->is_searcher = true;
	if (wp_sleep_start_searching(&search->pool->sleep) >= most_searchers(search->pool))
		search->may_spin = false;
}

/* How much more work there is where this came from, or came with it. */
static int64_t work_nearby(struct search *search)
{
	struct wp_found *found = &search->found;
	struct wp_handle *handle = &search->worker->handle;
	if (found->fork.fn)
		return wp_runner_has_forks(wp_pool_runner(search->pool, found->victim)) ? 1 : 0;
	return wp_handle_backlog(handle) + wp_fifo_size(&handle->by_priority->inbox[WP_HIGH]) +
	       (found->queue ? wp_run_queue_size(found->queue) : 0);
}

static void stop_searching(struct search *search, bool has_found)
{
	struct wp_sleep *sleep = &search->pool->sleep;
	search->is_searcher = false;
	enum wp_after_search next = wp_sleep_stop_searching(sleep); /* F1 */
	bool branches = has_found && search->was_woken && wp_sleep_idle(sleep) > 0;
	int64_t more = branches ? work_nearby(search) : 0;
	int woken = 0;
	/* We send the first to where we found work, and the others to our own queues. */
	unsigned self = search->worker->runner.id;
	unsigned source =
		has_found && search->found.victim != WP_NO_HINT ? search->found.victim : self;
	while (woken < more && woken < WAKE_FANOUT &&
	       wp_sleep_wake_one(sleep, woken ? self : source))
		woken++;
	wp_sleep_allow_extra_wakes(branches ? (unsigned)(WAKE_FANOUT - woken) : 0);
	if (woken == 0 && next != WP_LEAVE_SLEEPERS &&
	    (next == WP_WAKE_ONE || wp_may_have_work(search->worker, wp_now() + LONGEST_LOOK)))
		wp_sleep_wake_one(sleep, source); /* F2 */
}

/* Under a trickle of short tasks, spinning would cost several times the CPU of all else. */
static bool spinning_pays(struct search *search)
{
	struct wp_worker *worker = search->worker;
	if (!search->may_spin || wp_pool_is_crowded(search->pool) ||
	    wp_sleep_is_closing(&search->pool->sleep))
		return false;
	return worker->sparse_wakes < SPARSE_WAKES || wp_now() - worker->woke_at > WP_SPIN_TIME;
}

static void note_sleep(struct wp_worker *worker, int64_t fell_asleep, int64_t woke)
{
	bool sparse = fell_asleep - worker->woke_at < 3 * WP_SPIN_TIME &&
		      woke - fell_asleep > 4 * WP_SPIN_TIME;
	if (!sparse)
		worker->sparse_wakes = 0;
	else if (worker->sparse_wakes < SPARSE_WAKES)
		worker->sparse_wakes++;
	worker->woke_at = woke;
}

static bool look(struct search *search, enum wp_reach reach)
{
	struct wp_found *found = &search->found;
	found->fork.fn = NULL;
	found->queue = NULL;
	found->victim = WP_NO_HINT;
	return wp_worker_take(search->worker, &found->task) ||
	       wp_poll(search->worker, search->hint, reach, found);
}

/*
 * When many workers live on a stream of short tasks, counting each as a searcher between two tasks
 * would hold up the submitters, who read that count. To sleep.h, this worker is still working.
 */
static bool spin_uncounted(struct search *search)
{
	int searchers = wp_sleep_searchers(&search->pool->sleep);
	if (searchers < MANY_SEARCHERS || searchers >= most_searchers(search->pool) ||
	    !spinning_pays(search))
		return false;
	struct wp_spin spin = {0};
	while (wp_spin_again(&spin) && spin.now - spin.began < UNCOUNTED_SPIN_TIME)
		if (look(search, WP_ALONG_LINKS))
			return true;
	return false;
}

static bool spin_for_work(struct search *search)
{
	struct wp_spin spin = {0};
	enum wp_reach reach = search->saw_work ? WP_EVERYWHERE : WP_ALONG_LINKS;
	for (unsigned round = 1; !look(search, reach); round++) {
		if ((round == 1 && !spinning_pays(search)) || !wp_spin_again(&spin))
			return false;
		reach = round < ROUNDS_ALONG_LINKS ? WP_ALONG_LINKS : WP_ACROSS_LINKS;
		search->hint = WP_NO_HINT;
	}
	return true;
}

/* S3. */
static bool has_reason_to_stay_up(struct search *search, bool everywhere)
{
	struct wp_worker *worker = search->worker;
	search->saw_work = everywhere && wp_may_have_work(worker, WP_NEVER);
	return search->saw_work || wp_worker_state(worker) == WP_STOPPED ||
	       shares_work(worker) != search->is_searcher ||
	       wp_fifo_has_tasks(&worker->handle.own->mailbox);
}

static void trim(struct search *search)
{
	/* It may wait for a grace period, so meanwhile nobody must count on this worker. */
	if (search->is_searcher)
		stop_searching(search, false);
	wp_forks_trim(&search->worker->runner.forks);
	wp_handle_trim(&search->worker->handle);
}

static bool sleep_until(struct search *search, int64_t nap)
{
	struct wp_worker *worker = search->worker;
	struct wp_activity *activity = &worker->runner.activity;
	int64_t began = wp_now();
	wp_count(&activity->sleeps, 1);
	wp_activity_enter_at(activity, WP_ASLEEP, began);
	bool woken = wp_sleep_park(&search->pool->sleep, worker->runner.id,
				   nap ? began + nap : WP_NEVER, &search->hint);
	int64_t ended = wp_now();
	wp_activity_enter_at(activity, WP_SEARCHING, ended);
	wp_trace_note(&worker->runner.trace, WP_TRACED_SLEEP, ended - began, 0);
	note_sleep(worker, began, ended);
	return woken;
}

static void park(struct search *search)
{
	struct wp_worker *worker = search->worker;
	struct wp_sleep *sleep = &search->pool->sleep;
	wp_racy_point(WP_BEFORE_GOING_IDLE);
	bool is_last = false;
	if (search->is_searcher)
		is_last = wp_sleep_go_idle(sleep, worker->runner.id, wp_ask_all_to_share,
					   search->pool);
	else
		wp_sleep_await_addressed(sleep, worker->runner.id);
	/* Where nothing moves, "everywhere" is the worker's own run queue. */
	bool everywhere = is_last || !wp_pool_moves_work(search->pool);
	bool saw_work_before = search->saw_work;
	wp_racy_point(WP_BEFORE_LAST_LOOK);
	if (has_reason_to_stay_up(search, everywhere)) {
		wp_sleep_withdraw(sleep, worker->runner.id);
		/* We could not take what we saw last time either, so its owner may need our CPU. */
		if (saw_work_before)
			wp_give_way(wp_pool_is_crowded(search->pool));
		return;
	}
	bool needs_trimming = wp_forks_are_oversized(&worker->runner.forks) ||
			      wp_handle_needs_trimming(&worker->handle, everywhere);
	search->was_woken = sleep_until(search, needs_trimming ? TRIM_AFTER : 0);
	search->may_spin = search->was_woken;
	if (!search->was_woken && needs_trimming)
		trim(search);
}

static bool idle_until_work(struct search *search)
{
	struct wp_worker *worker = search->worker;
	struct wp_activity *activity = &worker->runner.activity;
	int64_t now = wp_now();
	wp_count(&activity->times_idle, 1);
	wp_activity_check(activity, now);
	wp_activity_enter_at(activity, WP_SEARCHING, now);
	wp_worker_leave_group(worker);
	wp_worker_notify_of_moves(worker);
	bool found = spin_uncounted(search);
	while (!found && wp_worker_state(worker) != WP_STOPPED) {
		if (shares_work(worker) && !search->is_searcher)
			start_searching(search);
		else if (!shares_work(worker) && search->is_searcher)
			stop_searching(search, false);
		found = spin_for_work(search);
		if (!found)
			park(search);
	}
	if (search->is_searcher)
		stop_searching(search, found);
	activity->checked_at = wp_now();
	wp_activity_enter_at(activity, WP_WORKING, activity->checked_at);
	return found;
}

bool wp_search(struct wp_worker *worker)
{
	struct search search = {.worker = worker,
				.pool = worker->runner.pool,
				.may_spin = true,
				.hint = WP_NO_HINT};
	/* A stream of submits keeps entering the same inbox, so that is worth asking first. */
	if (!wp_poll(worker, worker->last_victim, WP_ALONG_LINKS, &search.found) &&
	    !idle_until_work(&search))
		return false;
	worker->last_victim = search.found.victim;
	if (!search.found.fork.fn) {
		wp_worker_run(worker, &search.found.task);
		return true;
	}
	/* The fork's owner keeps its group busy, so running it takes no credit. */
	wp_worker_leave_group(worker);
	wp_worker_notify_of_moves(worker);
	wp_runner_run_fork(&worker->runner, &search.found.fork, "fork");
	return true;
}

bool wp_search_briefly(struct wp_worker *worker)
{
	struct wp_found found;
	if (!wp_poll(worker, WP_NO_HINT, WP_TASKS_ONLY, &found)) {
		wp_give_way(wp_pool_is_crowded(worker->runner.pool));
		return false;
	}
	wp_worker_run(worker, &found.task);
	return true;
}
