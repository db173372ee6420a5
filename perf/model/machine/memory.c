/* The machine's memory. It lies at a fixed address, as the library makes some choices by address.
 */
#include "caches.h"

#include <sys/mman.h>

enum {
	PAGE_SIZE = 4096,
	SIZE_CLASSES = 33,
	MOST_BLOCKS = 1 << 23
};

static uintptr_t unused_from;

/* In order of address. */
static struct block blocks[MOST_BLOCKS];
static size_t block_count;

/* As in malloc(), a thread reuses the blocks that it freed itself. Each holds the next. */
static void *spares[MOST_THREADS][SIZE_CLASSES];

static void *carve(size_t size, size_t alignment, code_address site)
{
	if (!unused_from) {
		if (mmap((void *)MEMORY_START, MEMORY_END - MEMORY_START, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE, -1,
			 0) == MAP_FAILED)
			machine_fail("cannot reserve addresses for the model's memory");
		unused_from = MEMORY_START;
	}
	uintptr_t start = (unused_from + alignment - 1) / alignment * alignment;

	unused_from = start + size;
	if (unused_from > MEMORY_END || block_count == MOST_BLOCKS)
		machine_fail("the model's memory is full");
	blocks[block_count++] = (struct block){start, site};
	return (void *)start;
}

static unsigned size_class(size_t size)
{
	unsigned class = 0;

	while ((size_t)LINE_SIZE << class < size && class < SIZE_CLASSES - 1)
		class ++;
	return class;
}

void *memory_allocate(size_t size, bool *fresh)
{
	void **spare = &spares[machine.self->id][size_class(size)], **block = *spare;

	pay(EXECUTING, COST_ALLOCATE);
	*fresh = !block;
	if (!block)
		return carve((size_t)LINE_SIZE << size_class(size), LINE_SIZE, machine.self->site);
	*spare = *block;
	return block;
}

void memory_release(void *block, size_t size)
{
	void **spare = &spares[machine.self->id][size_class(size)];

	if (!block)
		return;
	pay(EXECUTING, COST_ALLOCATE);
	cache_access(block, WRITE);
	*(void **)block = *spare;
	*spare = block;
}

void *memory_allocate_stack(size_t size)
{
	char *guard = carve(PAGE_SIZE + size, PAGE_SIZE, 0);

	mprotect(guard, PAGE_SIZE, PROT_NONE);
	return guard + PAGE_SIZE;
}

const struct block *memory_block_at(uintptr_t address)
{
	size_t count = block_count;

	while (count > 0 && blocks[count - 1].start > address)
		count--;
	return count > 0 ? &blocks[count - 1] : NULL;
}
