/* A group's finished tasks, until the host collects them. A submit reserves their room. */
#ifndef WP_GROUP_COMPLETIONS_H
#define WP_GROUP_COMPLETIONS_H

#include "group/ring.h"
#include "os/lock.h"
#include "os/notifier.h"

#include <workpool/group.h>

struct wp_completions {
	struct wp_lock lock;
	struct wp_task_ring ring;
	size_t reserved; /* those in the ring included */
	const struct wp_memory *memory;

	pthread_mutex_t notifying; /* held across the system calls, which the lock must not be */
	struct wp_notifier notifier;
};

/* Returns 0 or a negative errno value. */
int wp_completions_create(struct wp_completions **completions, const struct wp_memory *memory);
void wp_completions_destroy(struct wp_completions *completions);

/* Each successful reservation ends in one of the two calls after it. */
bool wp_completions_reserve(struct wp_completions *completions);
void wp_completions_unreserve(struct wp_completions *completions);
void wp_completions_add(struct wp_completions *completions, wpool_completion completion);

#endif
