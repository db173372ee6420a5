#include "pool/completions.h"

enum {
	LEAST_SLOTS = 64
};

static wpool_completion *entry(struct wp_completions *completions, size_t place)
{
	return &completions->ring[(completions->first + place) & (completions->slots - 1)];
}

static void release_ring(struct wp_completions *completions)
{
	wp_release(completions->memory, completions->ring,
		   completions->slots * sizeof *completions->ring);
}

static bool resize(struct wp_completions *completions, size_t slots)
{
	wpool_completion *ring = wp_allocate(completions->memory, slots * sizeof *ring);
	if (!ring)
		return false;
	for (size_t i = 0; i < completions->count; i++)
		ring[i] = *entry(completions, i);
	release_ring(completions);
	completions->ring = ring;
	completions->slots = slots;
	completions->first = 0;
	return true;
}

int wp_completions_init(struct wp_completions *completions, const struct wp_memory *memory)
{
	*completions = (struct wp_completions){.memory = memory};
	wp_lock_init(&completions->lock);
	return wp_notifier_open(&completions->notifier);
}

void wp_completions_destroy(struct wp_completions *completions)
{
	release_ring(completions);
	wp_notifier_close(&completions->notifier);
}

bool wp_completions_reserve(struct wp_completions *completions)
{
	wp_lock(&completions->lock);
	bool room = completions->reserved < completions->slots ||
		    resize(completions, completions->slots ? 2 * completions->slots : LEAST_SLOTS);
	completions->reserved += room;
	wp_unlock(&completions->lock);
	return room;
}

void wp_completions_unreserve(struct wp_completions *completions)
{
	wp_lock(&completions->lock);
	completions->reserved--;
	wp_unlock(&completions->lock);
}

void wp_completions_add(struct wp_completions *completions, wpool_completion completion)
{
	wp_lock(&completions->lock);
	*entry(completions, completions->count++) = completion;
	if (completions->count == 1)
		wp_notifier_set(&completions->notifier);
	wp_unlock(&completions->lock);
}

size_t wp_completions_take(struct wp_completions *completions, wpool_completion *out, size_t most)
{
	wp_lock(&completions->lock);
	size_t count = completions->count < most ? completions->count : most;
	for (size_t i = 0; i < count; i++)
		out[i] = *entry(completions, i);
	completions->first += count;
	completions->count -= count;
	completions->reserved -= count;
	if (count > 0 && completions->count == 0)
		wp_notifier_clear(&completions->notifier);

	size_t slots = completions->slots;
	while (slots > LEAST_SLOTS && completions->reserved < slots / 8)
		slots /= 2;
	if (slots < completions->slots)
		resize(completions, slots);
	wp_unlock(&completions->lock);
	return count;
}
