#include "group/core.h"

#include "os/sanitizer.h"

int wp_pool_allocate(wpool **pool, const struct wp_memory *memory, size_t size)
{
	struct wp_pool_core *core =
		wp_new_processes_are_noticed() ? wp_allocate_lines(memory, 1, size) : NULL;
	if (!core)
		return -ENOMEM;
	core->process_generation = wp_process_generation;
	core->memory = *memory;
	core->size = size;
	*pool = (wpool *)core;
	wp_pool_retain(*pool);
	wp_wait_table_init(&core->waits);
	return 0;
}

void wp_pool_retain(wpool *pool)
{
	atomic_fetch_add_explicit(&wp_core_of(pool)->references, 1, memory_order_relaxed);
}

void wp_pool_release(wpool *pool)
{
	struct wp_pool_core *core = wp_core_of(pool);
	wp_tsan_release(core);
	/* Pairs with itself: the last holder frees the pool after the others' last use. */
	if (atomic_fetch_sub_explicit(&core->references, 1, memory_order_acq_rel) > 1)
		return;
	wp_tsan_acquire(core);
	struct wp_memory memory = core->memory;
	wp_release_lines(&memory, core, 1, core->size);
}
