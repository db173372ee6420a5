#include "os/memory.h"

#include "os/cpu.h"
#include "os/sanitizer.h"
#include "os/unwind.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* malloc() would keep the blocks of a burst for good, so large ones are mapped and unmapped. */
#define MAPPED_FROM ((size_t)128 << 10)

static size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) / alignment * alignment;
}

static bool is_mapped(const struct wp_memory *memory, size_t size)
{
	return !memory->allocate && size >= MAPPED_FROM;
}

/* The host's allocator is often called with a lock held, so it must not throw. */
static __attribute__((noinline)) void *take_from_host(const struct wp_memory *memory, size_t size,
						      size_t alignment)
{
	WP_STOP_EXCEPTIONS();
	return memory->allocate(size, alignment, memory->arg);
}

static __attribute__((noinline)) void give_to_host(const struct wp_memory *memory, void *block,
						   size_t size)
{
	WP_STOP_EXCEPTIONS();
	memory->release(block, size, memory->arg);
}

static void *map(size_t size)
{
	void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return block == MAP_FAILED ? NULL : block;
}

/* Faulting a burst's memory in page by page would cost more than the tasks that it holds. */
static void *map_huge_pages(size_t size)
{
	char *wide = map(size + WP_HUGE_PAGE);
	if (!wide)
		return NULL;
	size_t before = -(uintptr_t)wide % WP_HUGE_PAGE;
	if (before > 0)
		munmap(wide, before);
	munmap(wide + before + size, WP_HUGE_PAGE - before);
#ifdef MADV_HUGEPAGE
	madvise(wide + before, size, MADV_HUGEPAGE);
#endif
	return wide + before;
}

static void *obtain(const struct wp_memory *memory, size_t size, size_t alignment)
{
	if (memory->allocate)
		return take_from_host(memory, size, alignment);
	if (!is_mapped(memory, size))
		return aligned_alloc(alignment, size);
	return size == WP_HUGE_PAGE ? map_huge_pages(size) : map(size);
}

static void give_back(const struct wp_memory *memory, void *block, size_t size)
{
	if (!block)
		return;
	wp_tsan_acquire(block);
	if (memory->release)
		give_to_host(memory, block, size);
	else if (is_mapped(memory, size))
		munmap(block, size);
	else
		free(block);
}

void *wp_allocate(const struct wp_memory *memory, size_t size)
{
	void *block = obtain(memory, round_up(size, alignof(max_align_t)), alignof(max_align_t));
	if (block)
		wp_tsan_release(block);
	return block;
}

void wp_release(const struct wp_memory *memory, void *block, size_t size)
{
	give_back(memory, block, round_up(size, alignof(max_align_t)));
}

void *wp_allocate_lines(const struct wp_memory *memory, size_t count, size_t size)
{
	if (count > SIZE_MAX / 2 / size)
		return NULL;
	size_t bytes = round_up(count * size, WP_CACHE_LINE);
	void *block = obtain(memory, bytes, WP_CACHE_LINE);
	if (!block)
		return NULL;
	if (!is_mapped(memory, bytes))
		memset(block, 0, bytes);
	wp_tsan_release(block);
	return block;
}

void wp_release_lines(const struct wp_memory *memory, void *block, size_t count, size_t size)
{
	give_back(memory, block, round_up(count * size, WP_CACHE_LINE));
}
