#include "pool/poll.h"

#include "pool/crew.h"
#include "pool/join.h"
#include "pool/pool.h"

enum {
	AWAKE_VICTIMS_A_ROUND = 8,
	IDLE_VICTIMS_A_ROUND = 8,
	GUESTS_A_ROUND = 2,
	QUEUES_A_ROUND = 8,
	LOOKS_A_CLOCK_READING = 8,
};

static bool take_fork(struct wp_worker *worker, struct wp_runner *victim, struct wp_found *found)
{
	if (!wp_runner_steal(&worker->runner, victim, NULL, &found->fork))
		return false;
	found->victim = victim->id;
	/* Forks ignore all links but peer links, and guests have none. */
	struct wp_handle *handle = &worker->handle;
	if (victim->index >= 0 && handle->network->topology->has_peer_links)
		wp_handle_count_move(handle, &handle->network->queues[victim->index], handle->own,
				     1);
	return true;
}

static bool take_task(struct wp_worker *worker, unsigned victim, struct wp_found *found)
{
	struct wp_run_queue *queue = &worker->handle.network->queues[victim];
	if (!wp_handle_take_from(&worker->handle, queue, &found->task))
		return false;
	found->queue = queue;
	found->victim = victim;
	wp_trace_note(&worker->runner.trace, WP_TRACED_STEAL, 0, (int)victim);
	return true;
}

/* An idle worker has no forks and an empty deque, but outside submitters still use its inbox. */
static bool poll_worker(struct wp_worker *worker, unsigned victim, bool is_idle,
			enum wp_reach reach, struct wp_found *found)
{
	wpool *pool = worker->runner.pool;
	bool forks_too = reach != WP_TASKS_ONLY && !is_idle;
	if (!pool->network.topology->has_peer_links)
		return forks_too && take_fork(worker, &pool->workers[victim].runner, found);
	bool tasks_too =
		!is_idle || wp_fifo_has_tasks(&pool->network.queues[victim].inbox[WP_NORMAL]);
	bool won = (tasks_too && take_task(worker, victim, found)) ||
		   (forks_too && take_fork(worker, &pool->workers[victim].runner, found));
	wp_handle_count_poll(&worker->handle, won);
	return won;
}

/* Passing an idle worker by touches no memory, so the few that are awake are soon found. */
static bool poll_workers(struct wp_worker *worker, enum wp_reach reach, struct wp_found *found)
{
	/* Every wake-up writes the mask, so a round reads it once. */
	uint64_t mask[WPOOL_MAX_WORKERS / 64];
	wp_sleep_copy_idle_mask(&worker->runner.pool->sleep, mask);
	unsigned awake = 0, idle = 0;
	for (unsigned left = wp_handle_count_peers(&worker->handle);
	     left > 0 && awake < AWAKE_VICTIMS_A_ROUND; left--) {
		unsigned victim = wp_handle_next_peer(&worker->handle);
		bool is_idle = mask[victim / 64] >> victim % 64 & 1;
		if (victim == worker->runner.id || (is_idle && ++idle > IDLE_VICTIMS_A_ROUND))
			continue;
		if (poll_worker(worker, victim, is_idle, reach, found))
			return true;
		awake += !is_idle;
	}
	return false;
}

static bool poll_guests(struct wp_worker *worker, struct wp_found *found)
{
	struct wp_guests *guests = &worker->runner.pool->guests;
	unsigned count = wp_guest_count(guests);
	for (unsigned i = 0; i < count && i < GUESTS_A_ROUND; i++) {
		worker->last_guest = worker->last_guest + 1 < count ? worker->last_guest + 1 : 0;
		if (take_fork(worker, &wp_guest_at(guests, worker->last_guest)->runner, found))
			return true;
	}
	return false;
}

static bool poll_hint(struct wp_worker *worker, unsigned hint, struct wp_found *found)
{
	wpool *pool = worker->runner.pool;
	if (hint == WP_NO_HINT || hint == worker->runner.id)
		return false;
	if (hint < pool->worker_count)
		return poll_worker(worker, hint, false, WP_ALONG_LINKS, found);
	/* A hint orders nothing, so the guest may not be visible yet. */
	return hint - pool->worker_count < wp_guest_count(&pool->guests) &&
	       take_fork(worker, wp_pool_runner(pool, hint), found);
}

static bool scan(struct wp_worker *worker, unsigned most, struct wp_found *found)
{
	found->queue = wp_worker_scan(worker, most, &found->task);
	if (found->queue && found->queue->number < worker->runner.pool->worker_count)
		found->victim = found->queue->number;
	return found->queue != NULL;
}

static bool take_any_fork(struct wp_worker *worker, struct wp_found *found)
{
	struct wp_runner *victim;
	for (unsigned cursor = 0; (victim = wp_pool_next_runner(worker->runner.pool, &cursor));)
		if (take_fork(worker, victim, found))
			return true;
	return false;
}

static bool poll_others(struct wp_worker *worker, unsigned hint, enum wp_reach reach,
			struct wp_found *found)
{
	bool has_peers = worker->handle.network->topology->has_peer_links;
	if (reach == WP_TASKS_ONLY)
		return has_peers ? poll_workers(worker, reach, found)
				 : scan(worker, QUEUES_A_ROUND, found);
	if (poll_hint(worker, hint, found) || poll_workers(worker, reach, found) ||
	    poll_guests(worker, found))
		return true;
	if (reach == WP_EVERYWHERE)
		return scan(worker, UINT_MAX, found) || take_any_fork(worker, found);
	return reach == WP_ACROSS_LINKS && !has_peers && scan(worker, QUEUES_A_ROUND, found);
}

static unsigned queues_within(enum wp_reach reach)
{
	return reach == WP_EVERYWHERE ? UINT_MAX : QUEUES_A_ROUND;
}

static bool accept_invitation(struct wp_worker *worker, unsigned hint, enum wp_reach reach,
			      struct wp_found *found)
{
	struct wp_handle *handle = &worker->handle;
	unsigned most = queues_within(reach);
	found->queue = wp_lane_take_nearest(handle, WP_NORMAL_GROUPS, hint, most, &found->task);
	if (found->queue || reach == WP_TASKS_ONLY)
		return found->queue != NULL;
	found->queue = wp_lane_take_nearest(handle, WP_SEATS, hint, most, &found->task);
	return found->queue || wp_seat_take_back(worker, &found->task);
}

bool wp_poll(struct wp_worker *worker, unsigned hint, enum wp_reach reach, struct wp_found *found)
{
	struct wp_handle *handle = &worker->handle;
	found->fork.fn = NULL;
	found->queue = NULL;
	found->victim = WP_NO_HINT;
	if (!wp_worker_takes_any_work(worker))
		return false;
	if (wp_worker_may_have_urgent_work(worker) &&
	    (found->queue = wp_take_by_priority(worker, WP_HIGH, hint, queues_within(reach),
						&found->task)))
		return true;
	bool has_low = reach != WP_TASKS_ONLY && wp_lanes_have_work(handle, WP_LOW);
	reach = has_low ? WP_EVERYWHERE : reach;
	return (handle->network->topology->moves_work && poll_others(worker, hint, reach, found)) ||
	       accept_invitation(worker, hint, reach, found) ||
	       (has_low &&
		(found->queue = wp_take_by_priority(worker, WP_LOW, hint, UINT_MAX, &found->task)));
}

static bool is_overdue(unsigned looks, int64_t deadline)
{
	return deadline != WP_NEVER && looks % LOOKS_A_CLOCK_READING == 0 && wp_now() > deadline;
}

bool wp_may_have_work(struct wp_worker *worker, int64_t deadline)
{
	wpool *pool = worker->runner.pool;
	for (enum wp_lane lane = 0; lane < WP_LANES; lane++)
		if (lane != WP_NORMAL_TASKS && wp_lane_has_work(&worker->handle, lane))
			return true;
	if (wp_delays_need_watcher(&pool->delays))
		return true;
	if (!wp_pool_moves_work(pool))
		return wp_handle_sees_tasks(&worker->handle);
	unsigned looks = 0;
	for (unsigned i = 0, count = wp_network_in_use(&pool->network); i < count; i++)
		if (wp_run_queue_size(pool->network.in_use[i]) > 0 || is_overdue(++looks, deadline))
			return true;
	struct wp_runner *other;
	for (unsigned cursor = 0; (other = wp_pool_next_runner(pool, &cursor));)
		if (wp_runner_has_forks(other) || is_overdue(++looks, deadline))
			return true;
	return false;
}
