/* Items for other owners, which travel in batches. */
#include "patterns/worklist/lane.h"

static _Atomic int64_t *level_of(const wpool_worklist *list, int owner)
{
	return &list->posts[wp_list_worker(list, owner)].level;
}

static void carry_away(struct wp_lane *lane, struct wp_parcel *mail)
{
	struct wpool_bridge *bridge = lane->list->bridge;
	int error = bridge->carry(bridge, &(struct wpool_batch){mail->items, mail->count,
								wp_mail_priorities(mail),
								mail->priority, mail->owner});
	if (error)
		wp_group_fail(&lane->list->group, error);
	wp_lane_recycle(lane, mail);
}

static void send_mail(struct wp_lane *lane, size_t slot)
{
	struct wp_parcel *mail = lane->outboxes[slot];
	lane->outboxes[slot] = NULL;
	wp_slot_set_remove(&lane->addressed, slot);
	if (!wp_list_is_local(lane->list, mail->owner)) {
		carry_away(lane, mail);
		return;
	}
	/* An idle owner counts as at this level from now, so nobody runs ahead while it wakes. */
	_Atomic int64_t *level = level_of(lane->list, mail->owner);
	int64_t idle = WP_NO_LEVEL;
	if (atomic_load_explicit(level, memory_order_relaxed) == idle)
		atomic_compare_exchange_strong_explicit(level, &idle, mail->priority,
							memory_order_relaxed, memory_order_relaxed);
	wp_lane_send(lane, mail);
}

static inline void *append(struct wp_lane *lane, struct wp_parcel *mail, int64_t priority)
{
	size_t index = mail->count++;
	wp_mail_priorities(mail)[index] = priority;
	mail->priority = priority < mail->priority ? priority : mail->priority;
	return mail->items + index * lane->item_size;
}

static __attribute__((noinline)) void *open_mail(struct wp_lane *lane, int64_t priority, int owner)
{
	if ((unsigned)owner >= lane->list->owners)
		return wp_lane_refuse(lane, -EINVAL);
	size_t slot = (unsigned)owner % WP_SLOTS;
	if (lane->outboxes[slot])
		send_mail(lane, slot);
	struct wp_parcel *mail = wp_lane_parcel(lane, WP_MAIL, priority, owner);
	if (!mail)
		return wp_lane_refuse(lane, -ENOMEM);
	lane->outboxes[slot] = mail;
	wp_slot_set_add(&lane->addressed, slot);
	return append(lane, mail, priority);
}

void *wp_outbox_room(struct wp_lane *lane, int64_t priority, int owner)
{
	struct wp_parcel *mail = lane->outboxes[(unsigned)owner % WP_SLOTS];
	if (wp_likely(mail && mail->owner == owner &&
		      mail->count < lane->list->shapes[WP_MAIL].capacity))
		return append(lane, mail, priority);
	return open_mail(lane, priority, owner);
}

static bool is_awaited(const wpool_worklist *list, const struct wp_parcel *mail)
{
	if (!wp_list_is_local(list, mail->owner))
		return false;
	int64_t level = atomic_load_explicit(level_of(list, mail->owner), memory_order_relaxed);
	return mail->priority < level || level == WP_NO_LEVEL;
}

void wp_outbox_flush(struct wp_lane *lane, bool all)
{
	for (size_t i = 0; (i = wp_slot_set_next(&lane->addressed, i)) < WP_SLOTS; i++)
		if (all || is_awaited(lane->list, lane->outboxes[i]))
			send_mail(lane, i);
}
