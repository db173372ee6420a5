#include "util/sized.h"

#include <string.h>

/* Beyond this, the size field is taken to be uninitialised. */
enum {
	MOST_SIZE = 4096
};

/* The caller's size, or 0 if it is impossible. */
static size_t size_of(const void *theirs, size_t least_size)
{
	size_t size = *(const size_t *)theirs;
	return size >= least_size && size <= MOST_SIZE ? size : 0;
}

bool wp_sized_read(void *ours, size_t our_size, const void *theirs, size_t least_size)
{
	if (!theirs)
		return true;
	size_t size = size_of(theirs, least_size);
	for (size_t i = our_size; i < size; i++)
		if (((const char *)theirs)[i] != 0)
			return false;
	memcpy(ours, theirs, size < our_size ? size : our_size);
	return size > 0;
}

bool wp_sized_write(void *theirs, const void *ours, size_t our_size, size_t least_size)
{
	size_t size = theirs ? size_of(theirs, least_size) : 0;
	if (size == 0)
		return false;
	memset(theirs, 0, size);
	memcpy(theirs, ours, size < our_size ? size : our_size);
	*(size_t *)theirs = size;
	return true;
}
