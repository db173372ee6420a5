#include "deque/chase_lev.h"

#include "os/racy.h"
#include "os/rcu.h"

enum {
	WIDEST_ENTRY = 4,
	/* A ring shrinks when under an eighth is used, to one that is at most half full. */
	SPARSE = 8,
	/* Growing and then shrinking once retires less than this many of the largest ring. */
	RETIRED_RINGS_ALLOWED = 3,
};

static size_t ring_bytes(const struct wp_deque *deque, size_t capacity)
{
	return sizeof(struct wp_ring) + capacity * deque->width * sizeof(_Atomic uintptr_t);
}

static struct wp_ring *own_ring(const struct wp_deque *deque)
{
	return atomic_load_explicit(&deque->ring, memory_order_relaxed);
}

static struct wp_ring *new_ring(const struct wp_deque *deque, size_t capacity)
{
	if (capacity > SIZE_MAX / 2 / WIDEST_ENTRY / sizeof(uintptr_t))
		return NULL;
	struct wp_ring *ring = wp_allocate(deque->memory, ring_bytes(deque, capacity));
	if (ring) {
		ring->mask = capacity - 1;
		ring->retired_before = NULL;
	}
	return ring;
}

static void release_rings(const struct wp_deque *deque, struct wp_ring *ring)
{
	while (ring) {
		struct wp_ring *before = ring->retired_before;
		wp_release(deque->memory, ring, ring_bytes(deque, ring->mask + 1));
		ring = before;
	}
}

/* An owner that never reclaims stops shrinking, or its retired rings would pile up for ever. */
static void plan_shrinking(struct wp_deque *deque)
{
	size_t capacity = own_ring(deque)->mask + 1;
	if (capacity > deque->most_capacity)
		deque->most_capacity = capacity;
	bool allowed = capacity > deque->least_capacity &&
		       deque->retired_capacity <= RETIRED_RINGS_ALLOWED * deque->most_capacity;
	deque->shrink_below = allowed ? (int64_t)((capacity + SPARSE - 1) / SPARSE) + 1 : 0;
}

static struct wp_ring *move_to_new_ring(struct wp_deque *deque, size_t capacity)
{
	struct wp_ring *old = own_ring(deque), *ring = new_ring(deque, capacity);
	if (!ring)
		return NULL;
	uint64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed);
	/* As [reuse] in wp_deque_push(): a thief that sees the new ring cannot claim below this. */
	uint64_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
	for (uint64_t number = top; (int64_t)(bottom - number) > 0; number++) {
		uintptr_t entry[WIDEST_ENTRY];
		wp_entry_read(wp_ring_entry(old, number, deque->width), entry, deque->width);
		wp_entry_write(wp_ring_entry(ring, number, deque->width), entry, deque->width);
	}
	/* [move] Pairs with the acquire of ring in read_entry(): it sees the copies. */
	atomic_store_explicit(&deque->ring, ring, memory_order_release);

	old->retired_before = deque->retired;
	deque->retired = old;
	deque->retired_capacity += old->mask + 1;
	plan_shrinking(deque);
	return ring;
}

int wp_deque_init(struct wp_deque *deque, const struct wp_memory *memory, unsigned width,
		  unsigned least_capacity)
{
	deque->memory = memory;
	deque->width = width;
	deque->least_capacity = least_capacity;
	deque->most_capacity = least_capacity;
	deque->retired = NULL;
	deque->retired_capacity = 0;
	deque->shrink_below = 0;
	atomic_init(&deque->top, 0);
	atomic_init(&deque->readers, 0);
	atomic_init(&deque->has_rcu_readers, false);
	atomic_init(&deque->bottom, 0);
	atomic_init(&deque->ring, new_ring(deque, least_capacity));
	return own_ring(deque) ? 0 : -ENOMEM;
}

void wp_deque_destroy(struct wp_deque *deque)
{
	release_rings(deque, deque->retired);
	release_rings(deque, own_ring(deque));
}

struct wp_ring *wp_deque_grow(struct wp_deque *deque)
{
	return move_to_new_ring(deque, 2 * (own_ring(deque)->mask + 1));
}

void wp_deque_shrink(struct wp_deque *deque)
{
	size_t size = (size_t)wp_deque_size(deque), capacity = deque->least_capacity;
	while (capacity < 2 * size)
		capacity *= 2;
	/* Without memory, do not try again at every pop. */
	if (capacity <= own_ring(deque)->mask && !move_to_new_ring(deque, capacity))
		deque->shrink_below = 0;
}

bool wp_deque_is_oversized(const struct wp_deque *deque)
{
	return deque->most_capacity > deque->least_capacity;
}

static bool old_rings_are_unread(struct wp_deque *deque)
{
	/*
	 * [census] A write, so that each thief's count comes either before it or after it. The
	 * acquire pairs with [leave]: earlier readers are done. The release pairs with [enter]:
	 * later ones find the present ring.
	 */
	if (atomic_fetch_add_explicit(&deque->readers, 0, memory_order_acq_rel) > 0)
		return false;
	/* Relaxed: it is set between [enter] and [leave], so we see it or its setter is later. */
	return !atomic_load_explicit(&deque->has_rcu_readers, memory_order_relaxed) ||
	       wp_rcu_synchronize();
}

void wp_deque_reclaim(struct wp_deque *deque)
{
	if (!wp_deque_is_oversized(deque))
		return;
	wp_deque_shrink(deque);
	if (!deque->retired || !old_rings_are_unread(deque))
		return;
	release_rings(deque, deque->retired);
	deque->retired = NULL;
	deque->retired_capacity = 0;
	deque->most_capacity = 0;
	plan_shrinking(deque);
}

static void read_entry(struct wp_deque *deque, uint64_t number, uintptr_t *entry)
{
	/* Pairs with [move] in move_to_new_ring(). */
	struct wp_ring *ring = atomic_load_explicit(&deque->ring, memory_order_acquire);
	wp_entry_read(wp_ring_entry(ring, number, deque->width), entry, deque->width);
}

/* The first thief that could use RCU is counted all the same, while it tells the owner of that. */
static void read_guarded(struct wp_deque *deque, uint64_t number, uintptr_t *entry, bool with_rcu)
{
	/* Pairs with [announce]: we find no older ring than that thief did. */
	if (with_rcu && atomic_load_explicit(&deque->has_rcu_readers, memory_order_acquire) &&
	    wp_rcu_read_lock()) {
		read_entry(deque, number, entry);
		wp_rcu_read_unlock();
		return;
	}
	/* [enter] Pairs with [census]. */
	atomic_fetch_add_explicit(&deque->readers, 1, memory_order_acquire);
	if (with_rcu) /* [announce] Pairs with the acquire above. */
		atomic_store_explicit(&deque->has_rcu_readers, true, memory_order_release);
	read_entry(deque, number, entry);
	/* [leave] Pairs with [census]. */
	atomic_fetch_sub_explicit(&deque->readers, 1, memory_order_release);
}

static wpool_steal_result steal(struct wp_deque *deque, uintptr_t *entry, bool with_rcu)
{
	uint64_t top = atomic_load_explicit(&deque->top, memory_order_relaxed);
	/* [look] Pairs with [claim] in wp_deque_pop(), and with another thief's [take]. */
	wp_full_fence();
	/* Pairs with [publish] in wp_deque_push(). */
	uint64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_acquire);
	if ((int64_t)(bottom - top) <= 0)
		return WPOOL_EMPTY;

	read_guarded(deque, top, entry, with_rcu);
	wp_racy_point(WP_BEFORE_CLAIMING_OLDEST);
	/* [take] Pairs with [reuse] in wp_deque_push(), and is ordered against [claim]. */
	bool won = atomic_compare_exchange_strong_explicit(
		&deque->top, &top, top + 1, memory_order_seq_cst, memory_order_relaxed);
	return won ? WPOOL_STOLEN : WPOOL_LOST_RACE;
}

wpool_steal_result wp_deque_steal(struct wp_deque *deque, uintptr_t *entry)
{
	return steal(deque, entry, false);
}

wpool_steal_result wp_deque_steal_with_rcu(struct wp_deque *deque, uintptr_t *entry)
{
	return steal(deque, entry, wp_rcu_usable());
}
