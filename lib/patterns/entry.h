/* How a call that takes a pool gets a cursor, wherever it is called from. */
#ifndef WP_PATTERNS_ENTRY_H
#define WP_PATTERNS_ENTRY_H

#include "pool/runner.h"

struct wp_entry {
	wpool_fork_fn *fn;
	uintptr_t value;   /* the argument, and then the result */
	const char *label; /* for a trace */
	bool ignores_cancel;
	wp_fp_mode fp_mode; /* wp_enter() sets it */
};

/*
 * Calls the function in a new frame, in the caller's floating-point mode. `runner` is what the
 * caller is in the pool, or NULL: it then becomes a guest, or waits for a worker if the pool has
 * no_guests. Only that last can fail, with -ENOMEM and nothing run.
 */
int wp_enter(wpool *pool, struct wp_runner *runner, struct wp_entry *entry);

/* The same on this thread alone, with no use of the pool. */
void wp_enter_alone(wpool *pool, struct wp_entry *entry);

/* Runs a task on that worker, or on any, and waits for it. From outside the pool. */
int wp_run_and_wait(wpool *pool, int worker, wpool_task_fn *fn, void *arg);

#endif
