/* Structs that begin with their size, from callers built against any version of the headers. */
#ifndef WP_UTIL_SIZED_H
#define WP_UTIL_SIZED_H

#include <stdbool.h>
#include <stddef.h>

/* The size of a struct that ends with this member, as in the release that first had the struct. */
#define WP_SIZE_THROUGH(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/* A field that a later release adds in such padding would read an older caller's garbage. */
#define WP_ASSERT_NO_END_PADDING(type, last_member)                                          \
	_Static_assert(sizeof(type) == WP_SIZE_THROUGH(type, last_member), #type " ends in " \
										 "padding")

/*
 * Copies the caller's struct over our defaults; NULL leaves them. Fails if it is smaller than any
 * release made it, or sets a field that this library does not know.
 */
bool wp_sized_read(void *ours, size_t our_size, const void *theirs, size_t least_size);

/* Fills the caller's struct, with zero for fields that this library does not know. */
bool wp_sized_write(void *theirs, const void *ours, size_t our_size, size_t least_size);

#endif
