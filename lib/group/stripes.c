#include "group/stripes.h"

#ifndef WP_CHANGES_BEFORE_STRIPES
#define WP_CHANGES_BEFORE_STRIPES 256
#define WP_STRIPES 64
#endif

struct wp_stripes {
	struct {
		alignas(WP_CACHE_LINE) _Atomic unsigned credits;
	} each[WP_STRIPES];
};

/* Without memory the group does without. */
void wp_stripes_note_new_submitter(wpool_group *group)
{
	atomic_store_explicit(&group->last_submitter, wp_submitter_number(), memory_order_relaxed);
	if (!group->is_users ||
	    atomic_fetch_add_explicit(&group->submitter_changes, 1, memory_order_relaxed) !=
		    WP_CHANGES_BEFORE_STRIPES)
		return;
	struct wp_stripes *stripes = wp_allocate_lines(wp_group_memory(group), 1, sizeof *stripes);
	/* Pairs with the acquires of those who use them. */
	if (!atomic_compare_exchange_strong_explicit(&group->stripes, &(struct wp_stripes *){NULL},
						     stripes, memory_order_release,
						     memory_order_relaxed))
		wp_release_lines(wp_group_memory(group), stripes, 1, sizeof *stripes);
}

static bool are_recalled(const wpool_group *group)
{
	return atomic_load_explicit(&group->recalls, memory_order_relaxed) > 0;
}

static void empty_stripe(wpool_group *group, _Atomic unsigned *stripe)
{
	if (atomic_load_explicit(stripe, memory_order_relaxed) == 0)
		return;
	/* Pairs with [fill]: the credits were counted before we return them. */
	unsigned credits = atomic_exchange_explicit(stripe, 0, memory_order_acquire);
	if (credits > 0)
		wp_group_drop(group, credits);
}

void wp_stripes_spend(wpool_group *group, struct wp_stripes *stripes)
{
	_Atomic unsigned *stripe = &stripes->each[wp_submitter_number() % WP_STRIPES].credits;
	/* Pairs with [fill]: the credit was counted before our task can end. */
	for (unsigned credits = atomic_load_explicit(stripe, memory_order_relaxed); credits > 0;)
		if (atomic_compare_exchange_weak_explicit(stripe, &credits, credits - 1,
							  memory_order_acquire,
							  memory_order_relaxed))
			return;
	unsigned more = are_recalled(group) ? 0 : WP_CREDIT_BATCH;
	wp_pending_add(&group->pending, 1 + more);
	if (more == 0)
		return;
	/* [fill] Pairs with the two acquires above. */
	atomic_fetch_add_explicit(stripe, more, memory_order_release);
	/* [filled] Pairs with [recall]: it sees these credits, or we see it. */
	wp_fence_after_change();
	if (are_recalled(group))
		empty_stripe(group, stripe);
}

void wp_stripes_recall(wpool_group *group)
{
	atomic_fetch_add_explicit(&group->recalls, 1, memory_order_relaxed);
	/* [recall] Pairs with [filled]. */
	wp_fence_after_change();
	/* Pairs with the release in wp_stripes_note_new_submitter(). */
	struct wp_stripes *stripes = atomic_load_explicit(&group->stripes, memory_order_acquire);
	for (int i = 0; stripes && i < WP_STRIPES; i++)
		empty_stripe(group, &stripes->each[i].credits);
}

void wp_stripes_end_recall(wpool_group *group)
{
	atomic_fetch_sub_explicit(&group->recalls, 1, memory_order_relaxed);
}

void wp_stripes_destroy(wpool_group *group)
{
	wp_release_lines(wp_group_memory(group),
			 atomic_load_explicit(&group->stripes, memory_order_relaxed), 1,
			 sizeof(struct wp_stripes));
}
