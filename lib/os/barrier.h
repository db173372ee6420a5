/*
 * A process-wide barrier acts as a full fence in every thread, wherever it is. The frequent side of
 * a store-then-load handshake then needs only a compiler barrier, and the rare side pays.
 */
#ifndef WP_OS_BARRIER_H
#define WP_OS_BARRIER_H

#include <stdbool.h>

/* Whether wp_process_barrier() can be used. */
bool wp_process_barrier_enable(void);

/* Returns false if the system refused, as it may for lack of memory. */
bool wp_process_barrier(void);

#endif
