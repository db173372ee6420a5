/* The owner's side of forks: when it shares them, and whom it wakes for them. */
#ifndef WP_POOL_SHARE_H
#define WP_POOL_SHARE_H

#include "pool/runner.h"

struct wp_eagerness wp_first_eagerness(void);

/* For a runner with no private fork: from now on it shares each fork as it makes it. */
void wp_runner_become_eager(struct wp_runner *runner);

/* Shares the runner's forks up to `at`, and wakes whoever should take them. */
void wp_runner_share(struct wp_runner *runner, wpool_cursor *at);

/* After a fence: wakes the nearest sleeping joiner that needs this frame's forks, if any. */
bool wp_wake_joiner_above(wpool *pool, const struct wp_frame *frame);

/* After a fence: wakes the joiner of a stolen frame's own fork, if it sleeps. */
bool wp_wake_joiner_of(const struct wp_frame *frame);

/*
 * After a fence: wakes idle workers for `count` pieces of work that this runner has published. At
 * the root of a tree of wake-ups, those who search already count among them.
 */
void wp_runner_wake_helpers(struct wp_runner *runner, int count, bool is_root, unsigned hint);

#endif
