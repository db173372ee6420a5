/* What a worker does when no task is at hand: poll, spin, and park by the steps of sleep/sleep.h.
 */
#ifndef WP_POOL_SEARCH_H
#define WP_POOL_SEARCH_H

#include "pool/worker.h"

/* Finds one task or fork, sleeping if need be, and runs it. False once the worker is stopped. */
bool wp_search(struct wp_worker *worker);

/* Polls one round for a task, and runs it. For a local buffer that would rather wait than go on. */
bool wp_search_briefly(struct wp_worker *worker);

#endif
