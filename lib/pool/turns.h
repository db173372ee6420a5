/*
 * Which task a worker takes next, so that every queue gets its turn.
 *
 * Urgent tasks come first, but never more than 64 in a row. Otherwise the worker takes mail, then
 * its newest spawn, then a submitted task. After every 32 of those it goes through a *round*: it
 * takes one task from each lane, and within a lane from the next listed queue in rotation. So each
 * queue of submits is served within a count of tasks that does not depend on their length: a round
 * for each queue of its lane. Low priority is served when it has been passed over 900 times.
 *
 * The last stop of a round takes the worker's oldest spawn, or one from another worker. That opens
 * a new subtree, which costs memory, so it is rationed by time as well. It displaces no other stop.
 *
 * Code that runs several tasks without going through the worker loop asks here before each, so
 * that they count too. All calls are for the worker's own thread.
 */
#ifndef WP_POOL_TURNS_H
#define WP_POOL_TURNS_H

#include "queues/lanes.h"

struct wp_worker;

/* It starts as zero. */
struct wp_turns {
	int until_round; /* not above zero while a round is due or under way */
	unsigned stop;   /* the next of the round's */
	unsigned urgent_streak, oldest_turns, low_turns;
	uint64_t steps_as_helper, low_passed_since;
	int64_t oldest_taken_at, helps_again_at;
};

/* For the worker loop, when anything urgent is listed, and when a round is due. */
bool wp_take_urgent(struct wp_worker *worker, struct wp_task *task);
bool wp_take_in_round(struct wp_worker *worker, struct wp_task *task);

/* wp_lane_take_nearest() for both lanes of high or of low priority, each in its turn. */
struct wp_run_queue *wp_take_by_priority(struct wp_worker *worker, enum wp_priority priority,
					 unsigned hint, unsigned most, struct wp_task *task);

/* Whether the worker may run one more task of that priority before it returns to its loop. */
bool wp_may_go_on(struct wp_worker *worker, enum wp_priority priority);

/* A stint is the time that a worker helps a crew in one go. A step is a claim of pieces, or a
 * token. */
struct wp_stint {
	int64_t began, looked_at;
	unsigned steps;
	unsigned overdue; /* steps in a row after which it should have left */
};

static inline struct wp_stint wp_stint_at(int64_t now)
{
	return (struct wp_stint){.began = now, .looked_at = now};
}

/*
 * Whether a helper should leave before its next step: at once for an urgent task or for mail, and
 * for a submitted task once it has helped for a while, or has let that task wait `most_steps`.
 */
bool wp_stint_is_over(struct wp_worker *worker, struct wp_stint *stint, unsigned most_steps);

/* The same for spawns and for other crews. It seldom looks; `now` may be by the coarse clock. */
bool wp_stint_neglects_others(struct wp_worker *worker, struct wp_stint *stint, int64_t now);

/* For a helper that has left for other work: that comes first, and then it helps again. */
void wp_stint_end(struct wp_worker *worker);

#endif
