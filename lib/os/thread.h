#ifndef WP_OS_THREAD_H
#define WP_OS_THREAD_H

#include <pthread.h>
#include <stddef.h>

/* Under glibc this model never allocates, so a first use after dlopen() cannot abort. */
#ifdef __GLIBC__
#define WP_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#else
#define WP_THREAD_LOCAL _Thread_local
#endif

#define WP_THREAD_NAME_SIZE 16

/* Starts a thread with every signal blocked. Returns 0 or a negative errno value. */
int wp_thread_start(pthread_t *thread, size_t stack_size, void *(*body)(void *), void *arg);

/* Lets the calling thread receive its own faults, and the profiler's signal. */
void wp_thread_unblock_faults(void);

void wp_thread_name(const char *name);

/*
 * Stores in cpus[] the first `count` CPUs that the caller may use, repeating them if there are
 * fewer. Returns 0 or a negative errno value.
 */
int wp_cpus_list(unsigned *cpus, unsigned count);

/* Binds the calling thread to one CPU. Returns 0 or a negative errno value. */
int wp_thread_pin(unsigned cpu);

/* How many CPUs' worth of time the caller can get: at least 1. */
unsigned wp_cpus_usable(void);

#endif
