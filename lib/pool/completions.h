/* A group's finished tasks, until the host collects them. A submit reserves their room. */
#ifndef WP_POOL_COMPLETIONS_H
#define WP_POOL_COMPLETIONS_H

#include "os/lock.h"
#include "os/memory.h"
#include "os/notifier.h"

#include <workpool/group.h>

struct wp_completions {
	struct wp_lock lock;
	struct wp_notifier notifier; /* rung exactly while count > 0 */
	const struct wp_memory *memory;
	wpool_completion *ring;
	size_t slots, first, count;
	size_t reserved; /* those in the ring included */
};

/* Returns 0 or a negative errno value. */
int wp_completions_init(struct wp_completions *completions, const struct wp_memory *memory);
void wp_completions_destroy(struct wp_completions *completions);

/* Each successful reservation ends in one of the two calls after it. */
bool wp_completions_reserve(struct wp_completions *completions);
void wp_completions_unreserve(struct wp_completions *completions);
void wp_completions_add(struct wp_completions *completions, wpool_completion completion);

size_t wp_completions_take(struct wp_completions *completions, wpool_completion *out, size_t most);

#endif
