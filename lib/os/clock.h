#ifndef WP_OS_CLOCK_H
#define WP_OS_CLOCK_H

#include "os/cpu.h"

#include <stdint.h>
#include <time.h>

#define WP_MICROSECOND INT64_C(1000)
#define WP_MILLISECOND INT64_C(1000000)
#define WP_SECOND INT64_C(1000000000)
#define WP_NEVER INT64_MAX

/* Nanoseconds on the monotonic clock. */
static inline int64_t wp_now(void)
{
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * WP_SECOND + now.tv_nsec;
}

/* The same, up to a few milliseconds late where that is much cheaper to read. */
static inline int64_t wp_now_roughly(void)
{
#ifdef WP_LINUX
	struct timespec now;
	clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
	return now.tv_sec * WP_SECOND + now.tv_nsec;
#else
	return wp_now();
#endif
}

/* The calling thread's CPU time, or 0 if the system does not say. */
static inline int64_t wp_own_cpu_time(void)
{
	struct timespec time = {0};
	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
	return time.tv_sec * WP_SECOND + time.tv_nsec;
}

/* When a timeout ends. A negative one, or one that would overflow, never does. */
static inline int64_t wp_deadline(int64_t timeout)
{
	int64_t deadline;
	if (timeout < 0 || __builtin_add_overflow(wp_now(), timeout, &deadline))
		return WP_NEVER;
	return deadline;
}

static inline struct timespec wp_timespec(int64_t time)
{
	/* Where time_t has 32 bits, a later time would wrap into the past. */
	if (sizeof(time_t) < sizeof time && time / WP_SECOND > INT32_MAX)
		time = INT32_MAX * WP_SECOND;
	return (struct timespec){.tv_sec = (time_t)(time / WP_SECOND),
				 .tv_nsec = (long)(time % WP_SECOND)};
}

/* Waits awake, for a time too short to sleep. */
static inline void wp_pause_for(int64_t time)
{
	for (int64_t until = wp_now() + time; wp_now() < until;)
		wp_relax();
}

#endif
