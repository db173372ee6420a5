#include "sleep/block.h"

#include <workpool/pool.h>

WP_THREAD_LOCAL struct wp_block_hook *wp_this_block_hook;

static void begin(bool in_library)
{
	struct wp_block_hook *hook = wp_this_block_hook;
	if (hook && hook->depth++ == 0)
		hook->begin(hook, in_library);
}

void wpool_blocking_begin(void)
{
	begin(false);
}

void wpool_blocking_end(void)
{
	struct wp_block_hook *hook = wp_this_block_hook;
	if (hook && hook->depth > 0 && --hook->depth == 0)
		hook->end(hook);
}

bool wp_block(struct wp_event *event, uint32_t ticket, int64_t deadline)
{
	begin(true);
	bool in_time = wp_event_wait(event, ticket, deadline);
	wpool_blocking_end();
	return in_time;
}
