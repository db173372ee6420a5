/*
 * A host built with ThreadSanitizer cannot see the atomics of a library built without it. These
 * calls tell it that what preceded a release of a token precedes a later acquire of that token.
 */
#ifndef WP_OS_SANITIZER_H
#define WP_OS_SANITIZER_H

#include "os/cpu.h"

#include <stdbool.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own names */
#ifdef __ELF__
void __tsan_release(void *token) __attribute__((weak, visibility("default")));
void __tsan_acquire(void *token) __attribute__((weak, visibility("default")));

static inline bool wp_under_tsan(void)
{
	return wp_unlikely(__tsan_acquire != NULL);
}
#else
/* Other linkers refuse a weak symbol that nothing defines, so there the library is instrumented. */
#define __tsan_release(token) ((void)(token))
#define __tsan_acquire(token) ((void)(token))
#define wp_under_tsan() false
#endif
/* NOLINTEND(bugprone-reserved-identifier) */

/* Where the library's atomics are instrumented too, an added edge could only hide its races. */
#if defined(__SANITIZE_THREAD__)
#define WP_INSTRUMENTED 1
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define WP_INSTRUMENTED 1
#endif
#endif
#ifndef WP_INSTRUMENTED
#define WP_INSTRUMENTED 0
#endif

static inline void wp_tsan_release(void *token)
{
	if (!WP_INSTRUMENTED && wp_under_tsan())
		__tsan_release(token);
}

static inline void wp_tsan_acquire(void *token)
{
	if (!WP_INSTRUMENTED && wp_under_tsan())
		__tsan_acquire(token);
}

#endif
