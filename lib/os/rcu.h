/*
 * Read-copy-update, from liburcu's mb flavour. That one makes no membarrier call, which a sandbox
 * could refuse, and takes no lock when the process exits. A read section never runs a task, locks
 * or sleeps.
 *
 * A forked child keeps away from liburcu, whose registry may list readers that did not survive the
 * fork. There the read side does nothing, and no grace period ever ends.
 */
#ifndef WP_OS_RCU_H
#define WP_OS_RCU_H

#include <stdbool.h>

bool wp_rcu_usable(void);

/* A thread's first call registers it. False, with no section begun, if that found no memory. */
bool wp_rcu_read_lock(void);
void wp_rcu_read_unlock(void);

/* Waits for a grace period. Returns false if there can be none, and nothing may be freed. */
bool wp_rcu_synchronize(void);

#endif
