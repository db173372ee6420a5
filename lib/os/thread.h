#ifndef WP_OS_THREAD_H
#define WP_OS_THREAD_H

#include <pthread.h>
#include <stddef.h>
#include <stdint.h>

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

/* The bytes of thread-local variables that the C library takes out of each thread's stack. */
size_t wp_thread_locals_size(void);

/* An affinity mask. It has a bit for as many CPUs as a kernel can be built for. */
struct wp_cpu_set {
	unsigned long words[8192 / (8 * sizeof(unsigned long))];
};

/* These return 0 or a negative errno value. They read or change the calling thread's mask. */
int wp_thread_get_cpus(struct wp_cpu_set *cpus);
int wp_thread_set_cpus(const struct wp_cpu_set *cpus);

/* Binds the calling thread to the n-th CPU of the set, counting round again past the last. */
int wp_thread_pin(const struct wp_cpu_set *cpus, unsigned n);

/* How the system schedules a thread. A policy below zero means that it would not say. */
struct wp_scheduling {
	int policy, priority, nice;
};

/* Both are for the calling thread. What the system refuses to change stays as it is. */
void wp_thread_get_scheduling(struct wp_scheduling *scheduling);
void wp_thread_set_scheduling(const struct wp_scheduling *scheduling);

/* What lets other threads read a thread's times, for as long as it runs. */
struct wp_thread_id {
	clockid_t cpu_clock;
	long number;
};

struct wp_thread_id wp_thread_identify(void);

/* Nanoseconds spent on a CPU, and ready to run but waiting for one. 0 if the system does not say.
 */
uint64_t wp_thread_cpu_time(struct wp_thread_id thread);
uint64_t wp_thread_ready_time(struct wp_thread_id thread);

/* How many CPUs' worth of time the caller can get: at least 1. */
unsigned wp_cpus_usable(void);

#endif
