#include "queues/invitations.h"

#include "util/invariant.h"

/* With the lock held. An invitation is in its list exactly while it has places. */
static void set_places(struct wp_invitations *list, struct wp_invitation *invitation,
		       unsigned places)
{
	wp_assert(invitation->list == list);
	if (invitation->places == 0 && places > 0)
		wp_list_append(&list->all, &invitation->in_list);
	else if (invitation->places > 0 && places == 0)
		wp_list_remove(&invitation->in_list);
	/* Relaxed: the poster's fence, or the lock, orders it. */
	atomic_store_explicit(&list->places,
			      wp_invitations_places(list) + places - invitation->places,
			      memory_order_relaxed);
	invitation->places = places;
}

void wp_invitation_post(struct wp_invitation *invitation, struct wp_invitations *list)
{
	struct wp_invitations *last = invitation->list ? invitation->list : list;
	wp_lock(&last->lock);
	if (invitation->places > 0) {
		list = last;
	} else if (last != list) {
		wp_unlock(&last->lock);
		wp_lock(&list->lock);
	}
	invitation->list = list;
	wp_listing_ensure(&list->listing);
	set_places(list, invitation, invitation->places + 1);
	wp_unlock(&list->lock);
}

unsigned wp_invitation_withdraw(struct wp_invitation *invitation, unsigned most)
{
	struct wp_invitations *list = invitation->list;
	wp_lock(&list->lock);
	unsigned removed = invitation->places < most ? invitation->places : most;
	set_places(list, invitation, invitation->places - removed);
	wp_unlock(&list->lock);
	return removed;
}

bool wp_invitations_accept(struct wp_invitations *list, bool waits, struct wp_task *task)
{
	if (wp_invitations_places(list) == 0 || !wp_lock_if(&list->lock, waits))
		return false;
	bool any = !wp_list_is_empty(&list->all);
	if (any) {
		struct wp_invitation *first =
			wp_container_of(list->all.next, struct wp_invitation, in_list);
		*task = first->task;
		/* Its other places go to the back. */
		wp_list_remove(&first->in_list);
		wp_list_append(&list->all, &first->in_list);
		set_places(list, first, first->places - 1);
	}
	wp_unlock(&list->lock);
	return any;
}

void wp_invitations_unlist_if_empty(struct wp_invitations *list)
{
	wp_lock(&list->lock);
	if (wp_list_is_empty(&list->all))
		wp_listing_remove(&list->listing);
	wp_unlock(&list->lock);
}
