/*
 * Sleeping in the middle of a task. The task's pool wants to know, for its statistics and to let a
 * spare worker stand in, even if the task waits for another pool. So each worker's thread has a
 * hook, and every wait of the library sleeps through wp_block().
 */
#ifndef WP_SLEEP_BLOCK_H
#define WP_SLEEP_BLOCK_H

#include "os/cpu.h"
#include "os/event.h"
#include "os/thread.h"

struct wp_block_hook {
	/* Called for the outermost begin and end only. */
	void (*begin)(struct wp_block_hook *hook, bool in_library);
	void (*end)(struct wp_block_hook *hook);
	unsigned depth;
};

/* NULL except on a worker's thread. */
extern WP_THREAD_LOCAL struct wp_block_hook *wp_this_block_hook WP_HIDDEN;

/* wp_event_wait(), with the hook called around it. */
bool wp_block(struct wp_event *event, uint32_t ticket, int64_t deadline);

#endif
