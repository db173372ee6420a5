/*
 * Credits for threads that submit to a group from outside it. Once several do so by turns, its
 * pending count would be the one word that all of them write. The group then gets *stripes*, which
 * hold credits as a worker does; see pending.h. Each thread spends from its own.
 *
 * Nobody is there to return those when the submits stop. So whoever wants to know whether the group
 * is empty first *recalls* them, and until it is done, submitters count their tasks one by one.
 */
#ifndef WP_GROUP_STRIPES_H
#define WP_GROUP_STRIPES_H

#include "group/group.h"

void wp_stripes_spend(wpool_group *group, struct wp_stripes *stripes);
void wp_stripes_note_new_submitter(wpool_group *group);

/* Adds one task to the pending count, for a thread that has no credits of its own. */
static inline void wp_group_count_task(wpool_group *group)
{
	/* Pairs with the release in wp_stripes_note_new_submitter(): they are zeroed. */
	struct wp_stripes *stripes = atomic_load_explicit(&group->stripes, memory_order_acquire);
	if (wp_unlikely(stripes != NULL)) {
		wp_stripes_spend(group, stripes);
		return;
	}
	wp_pending_add(&group->pending, 1);
	/* Relaxed: it only decides when to make stripes. */
	if (wp_unlikely(atomic_load_explicit(&group->last_submitter, memory_order_relaxed) !=
			wp_submitter_number()))
		wp_stripes_note_new_submitter(group);
}

/* For a caller that keeps the group from being freed. Recalls may overlap, or never end. */
void wp_stripes_recall(wpool_group *group);
void wp_stripes_end_recall(wpool_group *group);

void wp_stripes_destroy(wpool_group *group);

#endif
