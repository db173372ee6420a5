/*
 * What a group's tasks carry while a trace is on. A task has no room for the path that leads to it,
 * so its function and argument move into an *envelope*, and the task points to that.
 */
#ifndef WP_GROUP_ENVELOPE_H
#define WP_GROUP_ENVELOPE_H

#include "group/group.h"
#include "observe/path.h"

struct wp_envelope {
	struct wp_task task;
	struct wp_path path;
};

/* For a task with WP_ENVELOPED. Frees the envelope, and returns what was in it. */
static inline struct wp_envelope wp_envelope_open(const struct wp_task *task)
{
	wpool_group *group = (wpool_group *)(task->words[WP_TASK_GROUP] & ~WP_TASK_FLAGS);
	struct wp_envelope *kept = (struct wp_envelope *)task->words[WP_TASK_ARG];
	wp_tsan_acquire(kept);
	struct wp_envelope envelope = *kept;
	wp_release(wp_group_memory(group), kept, sizeof *kept);
	envelope.task.words[WP_TASK_GROUP] = task->words[WP_TASK_GROUP] & ~WP_ENVELOPED;
	return envelope;
}

#endif
