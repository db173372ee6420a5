/* Collecting a group's finished tasks, and the descriptor that tells an event loop of them. */
#include "group/completions.h"

#include "group/group.h"

int wp_completions_create(struct wp_completions **completions, const struct wp_memory *memory)
{
	struct wp_completions *made = wp_allocate_lines(memory, 1, sizeof *made);
	if (!made)
		return -ENOMEM;
	*made = (struct wp_completions){.memory = memory, .notifying = PTHREAD_MUTEX_INITIALIZER};
	int error = wp_notifier_open(&made->notifier);
	if (error)
		wp_release_lines(memory, made, 1, sizeof *made);
	else
		*completions = made;
	return error;
}

void wp_completions_destroy(struct wp_completions *completions)
{
	wp_ring_destroy(&completions->ring, completions->memory);
	wp_notifier_close(&completions->notifier);
	wp_release_lines(completions->memory, completions, 1, sizeof *completions);
}

bool wp_completions_reserve(struct wp_completions *completions)
{
	wp_lock(&completions->lock);
	bool room =
		wp_ring_reserve(&completions->ring, completions->memory, completions->reserved + 1);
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

/*
 * Follows each change between empty and not empty. Whoever comes last reads the final count, so the
 * descriptor ends up right. It is set even if it is set already: edge-triggered polling needs that.
 */
static void update_descriptor(struct wp_completions *completions)
{
	pthread_mutex_lock(&completions->notifying);
	wp_lock(&completions->lock);
	bool any = completions->ring.count > 0;
	wp_unlock(&completions->lock);
	if (any)
		wp_notifier_set(&completions->notifier);
	else
		wp_notifier_clear(&completions->notifier);
	pthread_mutex_unlock(&completions->notifying);
}

void wp_completions_add(struct wp_completions *completions, wpool_completion completion)
{
	wp_lock(&completions->lock);
	wp_ring_push(&completions->ring, (union wp_ring_entry){.completion = completion});
	bool is_first = completions->ring.count == 1;
	wp_unlock(&completions->lock);
	if (is_first)
		update_descriptor(completions);
}

static size_t take(struct wp_completions *completions, wpool_completion *out, size_t most)
{
	size_t count = 0;
	wp_lock(&completions->lock);
	for (; count < most && completions->ring.count > 0; count++)
		out[count] = wp_ring_pop(&completions->ring).completion;
	bool emptied = count > 0 && completions->ring.count == 0;
	completions->reserved -= count;
	wp_ring_trim(&completions->ring, completions->memory, completions->reserved);
	wp_unlock(&completions->lock);
	if (emptied)
		update_descriptor(completions);
	return count;
}

static int check_collects(const wpool_group *group)
{
	if (!group || !group->completions)
		return -EINVAL;
	return wp_pool_is_inherited(group->pool) ? -ECHILD : 0;
}

int wpool_group_fd(const wpool_group *group, int *fd)
{
	int error = fd ? check_collects(group) : -EINVAL;
	if (!error)
		*fd = group->completions->notifier.read_fd;
	return error;
}

int wpool_group_collect(wpool_group *group, wpool_completion *completions, size_t capacity,
			size_t *count)
{
	int error = count && (completions || capacity == 0) ? check_collects(group) : -EINVAL;
	if (!error)
		*count = take(group->completions, completions, capacity);
	return error;
}
