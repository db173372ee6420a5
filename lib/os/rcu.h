/*
 * liburcu's bp flavour. A read section never runs a task, locks or sleeps.
 *
 * A forked child keeps away from liburcu, whose registry may list readers that did not survive the
 * fork. There the read side does nothing, and no grace period ever ends.
 */
#ifndef WP_OS_RCU_H
#define WP_OS_RCU_H

#include <stdbool.h>

bool wp_rcu_usable(void);

/* Optional: it keeps the cost of registering away from the thread's first read section. */
void wp_rcu_register(void);

void wp_rcu_read_lock(void);
void wp_rcu_read_unlock(void);

/* Waits for a grace period. Returns false if there can be none, and nothing may be freed. */
bool wp_rcu_synchronize(void);

#endif
