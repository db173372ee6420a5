#include "pool/search.h"

#include "observe/outside.h"
#include "os/spin.h"
#include "os/stack.h"
#include "pool/join.h"
#include "pool/poll.h"
#include "pool/pool.h"
#include "pool/submit.h"

#include <sched.h>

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
/* A spare that has rested this long is not about to be needed, and gives back its stack too. */
#define GIVE_STACK_BACK_AFTER WP_SECOND

struct search {
	struct wp_found found;
	struct wp_worker *worker;
	wpool *pool;
	bool is_searcher; /* counted as one while awake, and idle while asleep */
	bool may_spin, was_woken, saw_work;
	unsigned hint;
	struct wp_spin stalled; /* while it sees work that it cannot take */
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
	int64_t work = wp_handle_backlog(handle);
	struct wp_run_queue *queue = found->queue;
	if (!queue)
		return work + wp_fifo_size(&handle->by_priority->inbox[WP_HIGH]);
	for (enum wp_lane lane = WP_HIGH_GROUPS; lane <= WP_LOW_GROUPS; lane++)
		work += wp_invitations_places(wp_invitations_of(queue, lane));
	return work + wp_run_queue_size(queue) + wp_fifo_size(&queue->inbox[WP_HIGH]);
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
	    search->worker->handle.stream.deferred || !spinning_pays(search))
		return false;
	struct wp_spin spin = {0};
	while (wp_spin_again(&spin) && spin.now - spin.began < UNCOUNTED_SPIN_TIME)
		if (look(search, WP_ALONG_LINKS))
			return true;
	return false;
}

static bool stand_by(struct search *search)
{
	struct wp_activity *activity = &search->worker->runner.activity;
	wp_activity_enter(activity, WP_ASLEEP);
	bool defers = wp_stream_stand_by(&search->worker->handle.stream, search->worker->runner.id);
	wp_activity_enter(activity, WP_SEARCHING);
	return defers;
}

static bool spin_for_work(struct search *search)
{
	struct wp_spin spin = {0};
	enum wp_reach reach = search->saw_work ? WP_EVERYWHERE : WP_ALONG_LINKS;
	struct wp_stream *stream = &search->worker->handle.stream;
	for (unsigned round = 1; !look(search, reach); round++) {
		/* The last searcher would not get to sleep, since it sees the stream's tasks. */
		if (stream->deferred) {
			if (!shares_work(search->worker) ||
			    (stand_by(search) && wp_sleep_searchers(&search->pool->sleep) > 1)) {
				stream->deferred = NULL;
				return false;
			}
			reach = WP_EVERYWHERE;
			continue;
		}
		if ((round == 1 && !spinning_pays(search)) || !wp_spin_again(&spin))
			return false;
		reach = round < ROUNDS_ALONG_LINKS ? WP_ALONG_LINKS : WP_ACROSS_LINKS;
		search->hint = WP_NO_HINT;
	}
	return true;
}

/* The last look before sleep: step S3 of sleep/sleep.h. */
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
	/* Unmapping memory takes a while, so meanwhile nobody must count on this worker. */
	if (search->is_searcher)
		stop_searching(search, false);
	wp_forks_trim(&search->worker->runner.forks);
	wp_handle_trim(&search->worker->handle);
}

static bool sleep_until(struct search *search, int64_t began, int64_t deadline)
{
	struct wp_worker *worker = search->worker;
	struct wp_activity *activity = &worker->runner.activity;
	wp_count(&activity->sleeps, 1);
	wp_activity_enter_at(activity, WP_ASLEEP, began);
	bool woken =
		wp_sleep_park(&search->pool->sleep, worker->runner.id, deadline, &search->hint);
	int64_t ended = wp_now();
	wp_activity_enter_at(activity, WP_SEARCHING, ended);
	wp_trace_note(&worker->runner.trace, WP_TRACED_SLEEP, ended - began, 0);
	note_sleep(worker, began, ended);
	return woken;
}

static bool has_stack_to_give_back(const struct wp_worker *worker)
{
	bool is_spare = worker->runner.id >= worker->handle.network->first_spare;
	return (is_spare || wp_worker_state(worker) == WP_RETIRED) &&
	       worker->stack_given_back_at != wp_worker_progress(worker);
}

/* Sleeps until it is woken, until `watched`, or until it is time to give memory back. */
static void rest(struct search *search, bool everywhere, int64_t watched)
{
	struct wp_worker *worker = search->worker;
	bool trims = wp_forks_are_oversized(&worker->runner.forks) ||
		     wp_handle_needs_trimming(&worker->handle, everywhere);
	int64_t now = wp_now(), tidies_at = WP_NEVER;
	if (trims || has_stack_to_give_back(worker))
		tidies_at = now + (trims ? TRIM_AFTER : GIVE_STACK_BACK_AFTER);
	search->was_woken = sleep_until(search, now, watched < tidies_at ? watched : tidies_at);
	search->may_spin = search->was_woken;
	search->stalled = (struct wp_spin){0};
	if (search->was_woken || watched <= tidies_at)
		return;
	if (trims) {
		wp_delays_stop_watching(&search->pool->delays, watched);
		trim(search);
	} else {
		worker->stack_given_back_at = wp_worker_progress(worker);
		wp_stack_give_back(worker->stack_end);
	}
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
	struct wp_delays *delays = &search->pool->delays;
	int64_t watched = wp_worker_takes_any_work(worker) ? wp_delays_watch(delays) : WP_NEVER;
	wp_racy_point(WP_BEFORE_LAST_LOOK);
	if (has_reason_to_stay_up(search, everywhere)) {
		wp_sleep_withdraw(sleep, worker->runner.id);
		wp_delays_stop_watching(delays, watched);
		/* We could not take what we saw last time either, so its owner may need our CPU. */
		if (saw_work_before)
			wp_give_way(&search->stalled);
		return;
	}
	rest(search, everywhere, watched);
	wp_delays_stop_watching(delays, watched);
}

static bool idle_until_work(struct search *search)
{
	struct wp_worker *worker = search->worker;
	struct wp_activity *activity = &worker->runner.activity;
	int64_t now = wp_now();
	wp_count(&activity->times_idle, 1);
	wp_activity_check(activity, now);
	wp_activity_enter_at(activity, WP_SEARCHING, now);
	if (wp_trace_is_on(&worker->runner.trace))
		wp_trace_set_busy(&worker->runner.trace, false);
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
	else if (found && wp_delays_need_watcher(&search->pool->delays))
		wp_notify_anyone(search->pool, WP_NO_HINT);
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
	wp_worker_mark_free(worker);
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
	wp_runner_run_fork(&worker->runner, &search.found.fork);
	return true;
}

bool wp_search_briefly(struct wp_worker *worker)
{
	struct wp_found found;
	if (!wp_poll(worker, WP_NO_HINT, WP_TASKS_ONLY, &found)) {
		if (wp_pool_is_crowded(worker->runner.pool))
			sched_yield();
		return false;
	}
	wp_worker_run(worker, &found.task);
	return true;
}
