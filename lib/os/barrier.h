/*
 * A process-wide barrier acts as a full fence in every running thread of the process.
 * In a handshake where each side stores and then loads, the frequent side then needs only a
 * compiler barrier, and the rare side pays for both.
 */
#ifndef WP_OS_BARRIER_H
#define WP_OS_BARRIER_H

#include <stdbool.h>

/* Whether wp_process_barrier() can be used. */
bool wp_process_barrier_enable(void);

/* Returns false if the system refuses, as a sandbox may. The caller must not try again. */
bool wp_process_barrier(void);

#endif
