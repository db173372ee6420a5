/* When items without an owner leave a lane. */
#include "patterns/worklist/lane.h"

#include <string.h>

/* Moving a few quick items costs more than it gains, so gifts are rationed by time. */
#define GIFT_INTERVAL (20 * WP_MICROSECOND)

void wp_lane_send(struct wp_lane *lane, struct wp_parcel *parcels)
{
	wpool_worklist *list = lane->list;
	int to = wp_list_worker(list, parcels->owner);
	bool sent = to == WPOOL_ANY_WORKER && !list->oldest_first
			    ? wp_worker_spawn(lane->worker, wp_lane_receive, parcels)
			    : wp_worker_send(lane->worker, to, wp_lane_receive, parcels);
	if (sent)
		return;
	wp_group_fail(&list->group, -ENOMEM);
	wp_heap_free(parcels);
}

void wp_lane_share(struct wp_lane *lane, int64_t priority)
{
	struct wp_shelf *shelf = &lane->unowned;
	while (shelf->heap && shelf->heap->priority <= priority &&
	       !wp_shelf_is_filling(shelf, shelf->heap))
		wp_lane_send(lane, wp_shelf_take(lane, shelf));
}

static const char *cut_off(struct wp_lane *lane, struct wp_parcel *parcel, uint32_t count)
{
	parcel->count -= count;
	return parcel->items + parcel->count * lane->item_size;
}

static void split(struct wp_lane *lane, struct wp_parcel *parcel, unsigned takers)
{
	for (; takers > 0 && parcel->count > 1; takers--) {
		struct wp_parcel *part =
			wp_lane_parcel(lane, parcel->kind, parcel->priority, WPOOL_ANY_WORKER);
		if (!part)
			return;
		part->count = parcel->count > takers ? parcel->count / (takers + 1) : 1;
		memcpy(part->items, cut_off(lane, parcel, part->count),
		       part->count * lane->item_size);
		wp_lane_send(lane, part);
	}
}

static bool can_split(const struct wp_parcel *parcel)
{
	return parcel->owner == WPOOL_ANY_WORKER && parcel->count > 1;
}

static void give_to_idle(struct wp_lane *lane, struct wp_parcel *parcel)
{
	struct wp_port *port = &lane->worker->port;
	if (!lane->unowned.heap && !can_split(parcel))
		return;
	int idle = wp_sleep_idle(&lane->worker->runner.pool->sleep);
	if (idle <= 0 || wp_port_has_spare(port))
		return;
	int64_t now = wp_now();
	if (now - lane->gave_at < GIFT_INTERVAL)
		return;
	lane->gave_at = now;
	/* With a window, later priorities are not worth starting early. */
	bool ahead = lane->list->window > 0 && can_split(parcel);
	for (; !ahead && idle > 0 && lane->unowned.heap; idle--)
		wp_lane_send(lane, wp_shelf_take(lane, &lane->unowned));
	if (can_split(parcel))
		split(lane, parcel, (unsigned)idle);
}

void wp_lane_give(struct wp_lane *lane, struct wp_parcel *parcel)
{
	give_to_idle(lane, parcel);
	if (wp_unlikely(lane->list->bridge != NULL))
		wp_bridge_serve(lane, parcel);
}
