/*
 * A shared fork costs tens of nanoseconds, and a private one about two. But a private fork whose
 * owner then works for long, or blocks, costs a thief a process-wide barrier. So once a runner has
 * been asked for work it stays *eager*, and shares every fork, for as long as that is cheap or
 * wanted: until a window of forks has come quickly, while no worker slept.
 */
#include "pool/share.h"

#include "pool/pool.h"

/* The length of a window adapts. The longest costs about as much as one barrier. */
#define LEAST_EAGER_FORKS 8U
#ifndef WP_MOST_EAGER_FORKS
#define WP_MOST_EAGER_FORKS 256U
#endif

/* With forks this far apart on average, sharing all of them costs a few percent. */
#ifndef WP_SLOW_FORK_INTERVAL
#define WP_SLOW_FORK_INTERVAL 700
#endif

struct wp_eagerness wp_first_eagerness(void)
{
	return (struct wp_eagerness){.window = WP_MOST_EAGER_FORKS, .left = WP_MOST_EAGER_FORKS};
}

static void begin_window(struct wp_eagerness *eagerness)
{
	eagerness->left = eagerness->window;
	eagerness->window_began = 0;
}

void wp_runner_become_eager(struct wp_runner *runner)
{
	if (wp_forks_request(&runner->forks) == WP_REQUEST_EAGER)
		return;
	wp_forks_set_request(&runner->forks, WP_REQUEST_EAGER);
	/* A forced split shows that the last window was too short to judge by. */
	if (atomic_load_explicit(&runner->forks.was_forced, memory_order_relaxed)) {
		atomic_store_explicit(&runner->forks.was_forced, false, memory_order_relaxed);
		runner->eagerness.window = WP_MOST_EAGER_FORKS;
	}
	begin_window(&runner->eagerness);
}

/* Counts a fork that nobody asleep wanted. Returns true at the end of a window of quick ones. */
static bool forks_come_quickly(struct wp_eagerness *eagerness)
{
	if (eagerness->window_began == 0)
		eagerness->window_began = wp_now();
	if (--eagerness->left > 0)
		return false;
	bool quickly = wp_now() - eagerness->window_began <
		       (int64_t)eagerness->window * WP_SLOW_FORK_INTERVAL;
	if (quickly && eagerness->window > LEAST_EAGER_FORKS)
		eagerness->window /= 2;
	else if (!quickly && eagerness->window < WP_MOST_EAGER_FORKS)
		eagerness->window *= 2;
	begin_window(eagerness);
	return quickly;
}

bool wp_wake_joiner_of(const struct wp_frame *frame)
{
	struct wp_runner *joiner = wp_runner_of(frame->joiner);
	const wpool_cursor *cursor = frame->stolen;
	/* Relaxed: the caller's fence pairs with J1 of pool/join.c. */
	if (atomic_load_explicit(&joiner->asleep_for, memory_order_relaxed) != cursor ||
	    !atomic_compare_exchange_strong_explicit(&joiner->asleep_for, &cursor, NULL,
						     memory_order_acquire, memory_order_relaxed))
		return false;
	wp_event_signal(&joiner->event);
	return true;
}

bool wp_wake_joiner_above(wpool *pool, const struct wp_frame *frame)
{
	if (atomic_load_explicit(&pool->sleeping_joiners, memory_order_relaxed) == 0)
		return false;
	for (; frame; frame = frame->parent)
		if (frame->stolen && wp_wake_joiner_of(frame))
			return true;
	return false;
}

void wp_runner_share(struct wp_runner *runner, wpool_cursor *at)
{
	wpool *pool = runner->pool;
	struct wp_frame *frame = wp_forks_frame(&runner->forks);
	wp_forks_share(&runner->forks, at);
	wp_runner_become_eager(runner);
	wp_racy_point(WP_BEFORE_NOTIFYING);
	wp_full_fence(); /* P1 of sleep/sleep.h, and pairs with J1 of pool/join.c */
	bool wanted = wp_wake_joiner_above(pool, frame);
	wanted |= wp_sleep_wake_unless_searched(&pool->sleep, runner->id);
	if (wanted || wp_sleep_is_fenced(&pool->sleep) || !forks_come_quickly(&runner->eagerness))
		return;
	wp_forks_set_request(&runner->forks, WP_REQUEST_CLEAR); /* D1 */
	wp_sleep_disarm(&pool->sleep, runner->id);
	wp_full_fence(); /* pairs with J1: a joiner sees that we are not eager, or we see it */
	wp_wake_joiner_above(pool, frame);
}

/* Further down a tree of wake-ups, each searcher is on its way to other work. */
void wp_runner_wake_helpers(struct wp_runner *runner, int count, bool is_root, unsigned hint)
{
	struct wp_sleep *sleep = &runner->pool->sleep;
	if (wp_sleep_idle(sleep) <= 0)
		return;
	count -= is_root ? wp_sleep_searchers(sleep) : 0;
	while (count-- > 0 && wp_sleep_wake_one(sleep, hint))
		continue;
}
