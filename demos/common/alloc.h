/* Allocation that fails the program instead of returning NULL. Release with free(). */
#ifndef COMMON_ALLOC_H
#define COMMON_ALLOC_H

#include <stddef.h>

#include "common/error.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Any thread may call these. count * size is checked for overflow, and may be 0. */
void *xmalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull));
void *xrealloc(void *array, size_t count, size_t size) __attribute__((returns_nonnull));
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xstrndup(const char *text, size_t length) __attribute__((returns_nonnull));
char *xasprintf(const char *format, ...) PRINTF_LIKE(1, 2) __attribute__((returns_nonnull));

/* Return the array with room for `needed` elements, at least doubling *capacity if it must. */
void *xgrow(void *array, size_t *capacity, size_t needed, size_t size)
	__attribute__((returns_nonnull));

_Noreturn void fail_out_of_memory(void);

#endif
