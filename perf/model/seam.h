/*
 * Included before each source of the library and each workload. It sends to standins.c what the
 * compiler's hooks do not report: the C library's calls that take time or wait, and the pause.
 */
#ifndef MODEL_SEAM_H
#define MODEL_SEAM_H

#include <pthread.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void *model_memcpy(void *to, const void *from, size_t size);
void *model_memset(void *to, int byte, size_t size);
int model_mutex_lock(pthread_mutex_t *mutex);
int model_mutex_trylock(pthread_mutex_t *mutex);
int model_mutex_unlock(pthread_mutex_t *mutex);
int model_join(pthread_t thread, void **result);
int model_yield(void);
int model_advise(void *start, size_t size, int advice);
int model_nanosleep(const struct timespec *length, struct timespec *left);
int model_read_clock(clockid_t clock, struct timespec *time);
long model_futex(const void *word, int operation, unsigned value, const struct timespec *timeout);
void model_pause(void);

#ifdef WP_MODEL_CHECK
#define memcpy model_memcpy
#define memmove model_memcpy
#define memset model_memset
#define pthread_mutex_lock model_mutex_lock
#define pthread_mutex_trylock model_mutex_trylock
#define pthread_mutex_unlock model_mutex_unlock
#define pthread_join model_join
#define sched_yield model_yield
/* The model's stacks are smaller than the library believes, and its pages cost nothing. */
#define madvise model_advise
#define nanosleep model_nanosleep
#define clock_gettime model_read_clock
#define syscall(number, word, operation, value, timeout, ...) \
	model_futex(word, operation, value, timeout)
#define __builtin_ia32_pause model_pause /* NOLINT(bugprone-reserved-identifier) */

/* The sanitizer ignores fences, but the model does not. */
#if !defined(__clang__) && __GNUC__ >= 11
#pragma GCC diagnostic ignored "-Wtsan"
#endif

/* These have no stand-in, and would stop the one real thread. */
#pragma GCC poison pthread_cond_wait pthread_cond_timedwait clock_nanosleep usleep
#endif

#endif
