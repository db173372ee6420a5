/* Large arrays, and loops over them on a pool. */
#ifndef COMMON_GRAPH_BULK_H
#define COMMON_GRAPH_BULK_H

#include <stddef.h>
#include <stdint.h>

struct wpool;

/* As xmalloc(), but on huge pages if it can: page faults were a third of the time to load. */
void *bulk_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* The bytes of memory that the machine has. */
uint64_t bulk_memory(void);

/* Call fn for each index below count, and wait. With a NULL pool, the caller does it all. */
void bulk_for(struct wpool *pool, size_t count, void (*fn)(void *arg, size_t index), void *arg);

/* How many calls bulk_for() makes at a time, at most. */
unsigned bulk_width(struct wpool *pool);

#endif
