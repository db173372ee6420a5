/* Making a group, and freeing it once nothing points to it. */
#include "group/group.h"

#include "group/stripes.h"
#include "util/invariant.h"
#include "util/label.h"
#include "util/sized.h"

WP_ASSERT_NO_END_PADDING(wpool_group_options, reserved);

void wp_group_init(wpool_group *group, wpool *pool, const char *label)
{
	*group = (wpool_group){.priority = WP_NORMAL, .pool = pool};
	wp_list_init(&group->delayed);
	wp_copy_label(group->label, sizeof group->label, label);
}

static bool read_options(wpool_group_options *chosen, const wpool_group_options *options)
{
	return wp_sized_read(chosen, sizeof *chosen, options,
			     WP_SIZE_THROUGH(wpool_group_options, discard_arg)) &&
	       chosen->priority >= WPOOL_PRIORITY_LOW && chosen->priority <= WPOOL_PRIORITY_HIGH &&
	       !chosen->reserved[0] && !chosen->reserved[1] && !chosen->reserved[2];
}

static int apply_options(wpool_group *group, const wpool_group_options *options)
{
	group->is_users = true;
	group->priority = (enum wp_priority)(WP_NORMAL - options->priority);
	group->keep_going = options->keep_going;
	group->max_queued = options->max_queued;
	group->tracks = options->collect || options->max_queued > 0;
	group->on_discard = options->on_discard;
	group->discard_arg = options->discard_arg;
	group->joinable = options->joinable;
	group->has_own_queue = options->joinable || options->max_running > 0;
	group->own_queue.max_running = options->max_running ? options->max_running : UINT_MAX;
	wp_cells_init(group);
	int error = wp_event_init(&group->room);
	if (!error && options->collect)
		error = wp_completions_create(&group->completions, wp_group_memory(group));
	return error;
}

int wpool_group_create(wpool_group **group, wpool *pool, const wpool_group_options *options)
{
	wpool_group_options chosen = WPOOL_GROUP_OPTIONS_INIT;
	int error = group && read_options(&chosen, options) ? wp_pool_check(pool) : -EINVAL;
	if (error)
		return error;
	wpool_group *made = wp_allocate_lines(&wp_core_of(pool)->memory, 1, sizeof *made);
	if (!made)
		return -ENOMEM;
	wp_group_init(made, pool, chosen.label ? chosen.label : "task");
	wp_group_retain(made);
	wp_pool_retain(pool);
	error = apply_options(made, &chosen);
	if (error)
		wp_group_close(made);
	else
		*group = made;
	return error;
}

void wp_group_retain(wpool_group *group)
{
	atomic_fetch_add_explicit(&group->references, 1, memory_order_relaxed);
}

void wp_group_unretain(wpool_group *group)
{
	wp_tsan_release(&group->references);
	/* Pairs with itself: the last holder frees the group after the others' last use. */
	if (atomic_fetch_sub_explicit(&group->references, 1, memory_order_acq_rel) > 1)
		return;
	wp_tsan_acquire(&group->references);
	wpool *pool = group->pool;
	for (int part = 0; part < WP_GROUP_PARTS; part++)
		if (wp_group_hooks(group, part) && wp_group_hooks(group, part)->free)
			wp_group_hooks(group, part)->free(group);
	wp_assert(group->own_queue.ring.count == 0 && wp_list_is_empty(&group->delayed));
	wp_ring_destroy(&group->own_queue.ring, wp_group_memory(group));
	wp_cells_destroy(group);
	wp_stripes_destroy(group);
	wp_event_destroy(&group->room);
	wp_release_lines(wp_group_memory(group), group, 1, sizeof *group);
	wp_pool_release(pool);
}

/* The group's own reference is dropped only when the last of its cells is freed. */
void wp_group_close(wpool_group *group)
{
	for (int part = 0; part < WP_GROUP_PARTS; part++)
		if (wp_group_hooks(group, part) && wp_group_hooks(group, part)->close)
			wp_group_hooks(group, part)->close(group);
	if (group->completions)
		wp_completions_destroy(group->completions);
	wp_cells_close(group);
}

void wpool_group_release(wpool_group *group)
{
	if (!group || wp_pool_is_inherited(group->pool))
		return;
	wp_stripes_recall(group);
	/* Adding a unit and dropping it frees the group now if it is empty already. */
	atomic_fetch_add_explicit(&group->pending.word, WP_PENDING_UNIT + WP_PENDING_RELEASED,
				  memory_order_relaxed);
	wp_group_drop(group, 1);
}
