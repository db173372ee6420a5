#ifndef WP_QUEUES_TASK_H
#define WP_QUEUES_TASK_H

#include <stdint.h>

/* A waiting task: three words, which only the pool interprets. Run queues copy them by value. */
enum {
	WP_TASK_FN,
	WP_TASK_ARG,
	WP_TASK_GROUP,
	WP_TASK_WORDS
};

struct wp_task {
	uintptr_t words[WP_TASK_WORDS];
};

#endif
