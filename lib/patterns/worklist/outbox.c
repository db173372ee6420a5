/* Items for other owners, which travel in batches. */
#include "patterns/worklist/local.h"

static _Atomic int64_t *priority_of(const wpool_worklist *list, int owner)
{
	return &list->published[wp_list_worker(list, owner)].priority;
}

void wp_local_carry_away(struct wp_local_list *local, struct wp_chunk *chunk)
{
	struct wpool_bridge *bridge = local->list->bridge;
	struct wpool_batch batch = {chunk->items, chunk->count,
				    chunk->kind == WP_MAIL ? wp_mail_priorities(chunk) : NULL,
				    chunk->priority, chunk->owner};
	int error = bridge->carry(bridge, &batch);
	if (error)
		wp_group_fail(&local->list->group, error);
	wp_local_recycle(local, chunk);
}

static void send_mail(struct wp_local_list *local, size_t bin)
{
	struct wp_chunk *mail = local->outboxes[bin];
	local->outboxes[bin] = NULL;
	wp_bin_set_remove(&local->addressed, bin);
	if (!wp_list_is_local(local->list, mail->owner)) {
		wp_local_carry_away(local, mail);
		return;
	}
	/* An idle owner counts as at this priority from now, so nobody runs ahead while it wakes.
	 */
	_Atomic int64_t *priority = priority_of(local->list, mail->owner);
	int64_t idle = WP_NO_PRIORITY;
	if (atomic_load_explicit(priority, memory_order_relaxed) == idle)
		atomic_compare_exchange_strong_explicit(priority, &idle, mail->priority,
							memory_order_relaxed, memory_order_relaxed);
	wp_local_send(local, mail);
}

static inline void *append(struct wp_local_list *local, struct wp_chunk *mail, int64_t priority)
{
	size_t index = mail->count++;
	wp_mail_priorities(mail)[index] = priority;
	mail->priority = priority < mail->priority ? priority : mail->priority;
	return mail->items + index * local->item_size;
}

static __attribute__((noinline)) void *open_mail(struct wp_local_list *local, int64_t priority,
						 int owner)
{
	if ((unsigned)owner >= local->list->owners)
		return wp_local_refuse(local, -EINVAL);
	size_t bin = (unsigned)owner % WP_BINS;
	if (local->outboxes[bin])
		send_mail(local, bin);
	struct wp_chunk *mail = wp_local_chunk(local, WP_MAIL, priority, owner);
	if (!mail)
		return wp_local_refuse(local, -ENOMEM);
	local->outboxes[bin] = mail;
	wp_bin_set_add(&local->addressed, bin);
	return append(local, mail, priority);
}

void *wp_outbox_room(struct wp_local_list *local, int64_t priority, int owner)
{
	struct wp_chunk *mail = local->outboxes[(unsigned)owner % WP_BINS];
	if (wp_likely(mail && mail->owner == owner &&
		      mail->count < local->list->shapes[WP_MAIL].capacity))
		return append(local, mail, priority);
	return open_mail(local, priority, owner);
}

static bool is_awaited(const wpool_worklist *list, const struct wp_chunk *mail)
{
	if (!wp_list_is_local(list, mail->owner))
		return false;
	int64_t priority =
		atomic_load_explicit(priority_of(list, mail->owner), memory_order_relaxed);
	return mail->priority < priority || priority == WP_NO_PRIORITY;
}

void wp_outbox_flush(struct wp_local_list *local, bool all)
{
	for (size_t i = 0; (i = wp_bin_set_next(&local->addressed, i)) < WP_BINS; i++)
		if (all || is_awaited(local->list, local->outboxes[i]))
			send_mail(local, i);
}
