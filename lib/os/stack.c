#include "os/stack.h"

#include <sys/mman.h>
#include <unistd.h>

/* Left alone for the frames of the calls made here. */
#define MARGIN ((uintptr_t)16 << 10)

void wp_stack_give_back(uintptr_t end)
{
	uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
	uintptr_t low = (end + page - 1) / page * page;
	uintptr_t high = (wp_stack_position() - MARGIN) / page * page;
	if (low < high)
		madvise((void *)low, high - low, MADV_DONTNEED);
}
