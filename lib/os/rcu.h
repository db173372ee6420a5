/*
 * Read-copy-update for the public deque, from liburcu's mb flavour. That one makes no membarrier
 * call, which a sandbox could refuse, and takes no lock when the process exits. A read section
 * never runs a task, locks or sleeps.
 *
 * liburcu's state belongs to the whole process, and the host may use it too. So workers keep away
 * from it: a task may want to register its thread, and a reader may be waiting for that task. So
 * does a forked child, whose registry may list readers that did not survive the fork.
 */
#ifndef WP_OS_RCU_H
#define WP_OS_RCU_H

#include <stdbool.h>

#ifndef WP_WITHOUT_LIBURCU

/* Whether this thread may have a read section. */
bool wp_rcu_usable(void);

/* A thread's first call registers it. False, with no section begun, if that found no memory. */
bool wp_rcu_read_lock(void);
void wp_rcu_read_unlock(void);

/* Waits for a grace period. Returns false if this thread cannot, and nothing may be freed. */
bool wp_rcu_synchronize(void);

#else

#define wp_rcu_usable() false
#define wp_rcu_read_lock() false
#define wp_rcu_read_unlock() ((void)0)
#define wp_rcu_synchronize() false

#endif

#endif
