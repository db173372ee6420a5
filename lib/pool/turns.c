#include "pool/turns.h"

#include "pool/crew.h"
#include "pool/pool.h"

#ifndef WP_TASKS_A_ROUND
#define WP_TASKS_A_ROUND 32
#endif

enum {
	LONGEST_URGENT_STREAK = 64,
	/* A worker keeps to its own urgent queue, but for two tasks in this many. */
	URGENT_TASKS_A_ROTATION = 32,
	/* With more urgent queues than this there are more workers too, and each looks at some. */
	URGENT_QUEUES_A_LOOK = 8,
	/* The promise is 1,000, and a round and an urgent streak may come on top of this. */
	LOW_PATIENCE = 900,
	/* A helper that has left has short rounds, so that long tasks do not keep it away for long.
	 */
	TASKS_A_ROUND_WHILE_AWAY = 2,
	QUEUES_A_SCAN = 16,
	/* A free worker may be without a CPU, so a helper counts on it for only so many steps. */
	STEPS_LEFT_TO_OTHERS = 32,
};

#define OLDEST_INTERVAL WP_MILLISECOND
/* Beside other work, a worker helps for this long, and then stays away for as long. */
#define STINT (2 * WP_MILLISECOND)

enum stop {
	SUBMITS,
	BUFFERS,
	GROUPS,
	NEW_SEATS,
	LEFT_SEATS,
	OLDEST,
	STOPS
};

struct wp_run_queue *wp_take_by_priority(struct wp_worker *worker, enum wp_priority priority,
					 unsigned hint, unsigned most, struct wp_task *task)
{
	struct wp_turns *turns = &worker->turns;
	unsigned turn = priority == WP_LOW ? ++turns->low_turns : turns->urgent_streak;
	/* Two turns in a row, so that each of the two lanes comes first in one. */
	bool rotates =
		priority == WP_LOW || turn % URGENT_TASKS_A_ROTATION >= URGENT_TASKS_A_ROTATION - 2;
	enum wp_lane lanes[] = {wp_task_lane(priority), wp_group_lane(priority)};
	struct wp_run_queue *queue = NULL;
	for (unsigned i = 0; i < 2 && !queue; i++) {
		enum wp_lane lane = lanes[(turn + i) % 2];
		queue = rotates ? wp_lane_take_next(&worker->handle, lane, most, task) : NULL;
		if (!queue && (!rotates || most != UINT_MAX))
			queue = wp_lane_take_nearest(&worker->handle, lane, hint, most, task);
	}
	return queue;
}

bool wp_take_urgent(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_turns *turns = &worker->turns;
	wp_delays_queue_due(worker);
	if (turns->urgent_streak >= LONGEST_URGENT_STREAK) {
		/* Only one other task runs before the next streak, so let the round choose it.
		 */
		turns->until_round = 0;
	} else if (wp_take_by_priority(worker, WP_HIGH, WP_NO_HINT, URGENT_QUEUES_A_LOOK, task)) {
		turns->urgent_streak++;
		return true;
	}
	turns->urgent_streak = 0;
	return false;
}

static bool low_is_overdue(struct wp_worker *worker)
{
	struct wp_turns *turns = &worker->turns;
	uint64_t begun = wp_worker_progress(worker) + turns->steps_as_helper;
	if (!wp_lanes_have_work(&worker->handle, WP_LOW))
		turns->low_passed_since = begun;
	return begun - turns->low_passed_since >= LOW_PATIENCE;
}

/* Its own oldest task, or one in a run queue whose worker may be blocked, alternately. */
static bool take_oldest(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_turns *turns = &worker->turns;
	int64_t now = wp_now_roughly();
	if (now - turns->oldest_taken_at < OLDEST_INTERVAL)
		return false;
	turns->oldest_taken_at = now;
	wp_activity_check(&worker->runner.activity, now);
	struct wp_handle *handle = &worker->handle;
	return (++turns->oldest_turns % 2 && wp_handle_take_oldest(handle, task)) ||
	       wp_worker_scan(worker, QUEUES_A_SCAN, task) || wp_handle_take_oldest(handle, task);
}

static bool stays_away(struct wp_turns *turns)
{
	if (turns->helps_again_at != 0 && wp_now() >= turns->helps_again_at)
		turns->helps_again_at = 0;
	return turns->helps_again_at != 0;
}

static bool take_at_stop(struct wp_worker *worker, enum stop stop, struct wp_task *task)
{
	struct wp_handle *handle = &worker->handle;
	switch (stop) {
	case SUBMITS:
		/* On a line, the tasks in the buffers are older than the master's. */
		return handle->own->has_buffer
			       ? wp_handle_draw(handle, task)
			       : wp_lane_take_next(handle, WP_NORMAL_TASKS, UINT_MAX, task) != NULL;
	case BUFFERS:
		return wp_handle_take_buffered(handle, task);
	case GROUPS:
		return wp_lane_take_next(handle, WP_NORMAL_GROUPS, UINT_MAX, task);
	case LEFT_SEATS:
		return !stays_away(&worker->turns) && wp_seat_take_back(worker, task);
	case NEW_SEATS:
		return !stays_away(&worker->turns) &&
		       wp_lane_take_next(handle, WP_SEATS, UINT_MAX, task);
	default:
		return take_oldest(worker, task);
	}
}

bool wp_take_in_round(struct wp_worker *worker, struct wp_task *task)
{
	struct wp_turns *turns = &worker->turns;
	turns->until_round = 0;
	if (low_is_overdue(worker) &&
	    wp_take_by_priority(worker, WP_LOW, WP_NO_HINT, UINT_MAX, task)) {
		turns->low_passed_since = wp_worker_progress(worker) + turns->steps_as_helper;
		return true;
	}
	while (turns->stop < STOPS)
		if (take_at_stop(worker, (enum stop)turns->stop++, task))
			return true;
	turns->stop = 0;
	turns->until_round = turns->helps_again_at ? TASKS_A_ROUND_WHILE_AWAY : WP_TASKS_A_ROUND;
	return false;
}

static wp_always_inline bool is_needed_by_name(struct wp_worker *worker)
{
	return !wp_worker_takes_any_work(worker) || wp_fifo_has_tasks(&worker->handle.own->mailbox);
}

static wp_always_inline bool has_urgent_work(struct wp_worker *worker)
{
	if (wp_likely(!wp_worker_may_have_urgent_work(worker)))
		return false;
	wp_delays_queue_due(worker);
	return wp_lanes_have_work(&worker->handle, WP_HIGH);
}

bool wp_may_go_on(struct wp_worker *worker, enum wp_priority priority)
{
	struct wp_turns *turns = &worker->turns;
	if (is_needed_by_name(worker) || has_urgent_work(worker))
		return false;
	if (priority == WP_HIGH)
		return ++turns->urgent_streak < LONGEST_URGENT_STREAK;
	if (priority == WP_LOW && (wp_handle_backlog(&worker->handle) > 0 ||
				   wp_lanes_have_work(&worker->handle, WP_NORMAL)))
		return false;
	return --turns->until_round >= 0;
}

static bool keeps_task_waiting(struct wp_worker *worker, struct wp_stint *stint,
			       unsigned most_steps)
{
	struct wp_handle *handle = &worker->handle;
	if (has_urgent_work(worker))
		return true;
	/* No roster lists the buffers of a line. */
	if (wp_lanes_have_work(handle, WP_NORMAL) ||
	    (handle->own->has_buffer && wp_handle_sees_tasks(handle)))
		return ++stint->steps >= most_steps || wp_now() - stint->began >= STINT;
	return (wp_lane_is_listed(handle, WP_LOW_TASKS) ||
		wp_lane_is_listed(handle, WP_LOW_GROUPS)) &&
	       low_is_overdue(worker);
}

/* If not, other work is left to a worker that is idle or searching. */
static bool all_are_busy(const struct wp_worker *worker)
{
	return wp_sleep_hungry(&worker->runner.pool->sleep) <= 0;
}

bool wp_stint_is_over(struct wp_worker *worker, struct wp_stint *stint, unsigned most_steps)
{
	worker->turns.steps_as_helper++;
	if (is_needed_by_name(worker))
		return true;
	stint->overdue = keeps_task_waiting(worker, stint, most_steps) ? stint->overdue + 1 : 0;
	return stint->overdue > 0 &&
	       (stint->overdue > STEPS_LEFT_TO_OTHERS || all_are_busy(worker));
}

bool wp_stint_neglects_others(struct wp_worker *worker, struct wp_stint *stint, int64_t now)
{
	if (now - stint->looked_at < STINT)
		return false;
	stint->looked_at = now;
	struct wp_handle *handle = &worker->handle;
	return worker->left_seats.count > 0 ||
	       (all_are_busy(worker) && (wp_handle_backlog(handle) > 0 ||
					 wp_handle_scan_would_find(handle, QUEUES_A_SCAN) ||
					 wp_lane_take_next(handle, WP_SEATS, QUEUES_A_SCAN, NULL)));
}

void wp_stint_end(struct wp_worker *worker)
{
	struct wp_turns *turns = &worker->turns;
	turns->helps_again_at = wp_now() + STINT;
	turns->until_round = 0;
}
