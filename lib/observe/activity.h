/*
 * The statistics of one thread that runs a pool's work. Only that thread writes them, and any may
 * read them. They are relaxed; the acquire that ends a wait brings them up to date.
 */
#ifndef WP_OBSERVE_ACTIVITY_H
#define WP_OBSERVE_ACTIVITY_H

#include "os/clock.h"
#include "os/cpu.h"

#include <workpool/stats.h>

enum wp_phase {
	WP_OUTSIDE, /* a guest between calls, or a worker without a thread */
	WP_WORKING,
	WP_WAITING, /* within a task, in a join or another of the library's waits */
	WP_BLOCKED, /* within a task, in a blocking region */
	WP_SEARCHING,
	WP_ASLEEP,
	WP_PHASES
};

struct wp_activity {
	_Atomic uint64_t tasks_run;
	_Atomic uint64_t phase_since; /* the time, times 8, plus the phase */
	int64_t checked_at;           /* see wp_activity_check() */
	_Atomic uint64_t time_in[WP_PHASES];
	_Atomic uint64_t tasks_discarded, tasks_addressed, tasks_dependent;
	_Atomic uint64_t forks_taken, forks_helped, times_idle, sleeps;
	_Atomic uint64_t longest_run, longest_sleep, lock_wait;
	_Atomic uint64_t
		crews; /* how many it has made: one for each depth of loops, pipelines and teams */
	_Atomic uint64_t own_queued; /* what it put into groups' own queues, less what it took */
};

/* Only for measuring what statistics and traces cost: it compiles the hot paths' share out. */
#ifdef WPOOL_NO_TRACING
#define WP_OBSERVING false
#else
#define WP_OBSERVING true
#endif

enum wp_phase wp_activity_phase(const struct wp_activity *activity);

/* Ends the present phase at `now`, and returns how long it lasted. */
int64_t wp_activity_enter_at(struct wp_activity *activity, enum wp_phase phase, int64_t now);

static inline int64_t wp_activity_enter(struct wp_activity *activity, enum wp_phase phase)
{
	return wp_activity_enter_at(activity, phase, wp_now());
}

/*
 * Reading the clock for each task would cost more than a short task does. A worker calls this
 * every few tasks and when it runs out, so the longest gap bounds its longest task.
 */
static inline void wp_activity_check(struct wp_activity *activity, int64_t now)
{
	if (now <= activity->checked_at)
		return;
	wp_count_most(&activity->longest_run, (uint64_t)(now - activity->checked_at));
	activity->checked_at = now;
}

/* Any thread. Adds to the counts and times of *stats. */
void wp_activity_add_to(const struct wp_activity *activity, wpool_worker_stats *stats);

/* Any thread. The sleep that it may be in now counts too. */
uint64_t wp_activity_longest_sleep(const struct wp_activity *activity);

#endif
