/* Every allocation of the library: from the host's allocator if it gave one. */
#ifndef WP_OS_MEMORY_H
#define WP_OS_MEMORY_H

#include <stddef.h>

/* All zero selects the system's allocator. */
/* A block of just this size is mapped as one page, where the system allows that. */
#define WP_HUGE_PAGE ((size_t)2 << 20)

struct wp_memory {
	void *(*allocate)(size_t size, size_t alignment, void *arg);
	void (*release)(void *block, size_t size, void *arg);
	void *arg;
};

/* Uninitialised, and aligned as malloc() would. Releasing NULL does nothing. */
void *wp_allocate(const struct wp_memory *memory, size_t size);
void wp_release(const struct wp_memory *memory, void *block, size_t size);

/* A zeroed array that starts on a cache line. NULL also if its size would overflow. */
void *wp_allocate_lines(const struct wp_memory *memory, size_t count, size_t size);
void wp_release_lines(const struct wp_memory *memory, void *block, size_t count, size_t size);

#endif
