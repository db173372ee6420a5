/* The public deque: a Chase-Lev deque of one pointer an entry. */
#include "deque/chase_lev.h"

#include "os/sanitizer.h"

enum {
	WIDTH = 1,
	LEAST_CAPACITY = 64
};

struct wpool_deque {
	struct wp_deque entries;
};

static const struct wp_memory system_memory;

int wpool_deque_create(wpool_deque **deque)
{
	if (!deque)
		return -EINVAL;
	wpool_deque *made = wp_allocate_lines(&system_memory, 1, sizeof *made);
	if (!made || wp_deque_init(&made->entries, &system_memory, WIDTH, LEAST_CAPACITY) != 0) {
		wpool_deque_destroy(made);
		return -ENOMEM;
	}
	*deque = made;
	return 0;
}

void wpool_deque_destroy(wpool_deque *deque)
{
	if (!deque)
		return;
	wp_deque_destroy(&deque->entries);
	wp_release_lines(&system_memory, deque, 1, sizeof *deque);
}

int wpool_deque_push(wpool_deque *deque, void *item)
{
	uintptr_t entry = (uintptr_t)item;
	if (!item)
		return -EINVAL;
	wp_tsan_release(deque);
	return wp_deque_push(&deque->entries, &entry, WIDTH) ? 0 : -ENOMEM;
}

void *wpool_deque_pop(wpool_deque *deque)
{
	uintptr_t entry;
	return wp_deque_pop(&deque->entries, &entry, WIDTH) ? (void *)entry : NULL;
}

wpool_steal_result wpool_deque_steal(wpool_deque *deque, void **item)
{
	uintptr_t entry;
	wpool_steal_result result = wp_deque_steal_with_rcu(&deque->entries, &entry);
	if (result == WPOOL_STOLEN) {
		wp_tsan_acquire(deque);
		*item = (void *)entry;
	}
	return result;
}

void wpool_deque_reclaim(wpool_deque *deque)
{
	wp_deque_reclaim(&deque->entries);
}
