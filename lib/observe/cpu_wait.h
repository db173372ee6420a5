/* A trace leaves out waits for a CPU, so that a busy machine does not lengthen work and span. */
#ifndef WP_OBSERVE_CPU_WAIT_H
#define WP_OBSERVE_CPU_WAIT_H

#include "os/clock.h"

/* Asking the system costs some microseconds, so a thread does that only at such intervals. */
#define WP_CPU_WAIT_ERROR WP_MILLISECOND

/*
 * How long this thread has surely waited for a CPU between two readings of the clock. It is most
 * exact if it was also called at the first of them.
 */
uint64_t wp_cpu_wait_between(int64_t since, int64_t now);

#endif
