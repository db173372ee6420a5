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

/* The oldest task in the worker's deque, if it is a single parcel of this list. */
static struct wp_parcel *take_oldest_shared(struct wp_lane *lane)
{
	struct wp_worker *worker = lane->worker;
	struct wp_task task;
	if (!worker->port.deque || !wp_port_take_oldest(&worker->port, &task))
		return NULL;
	struct wp_parcel *parcel = (struct wp_parcel *)task.words[WP_TASK_ARG];
	if (task.words[WP_TASK_GROUP] == (uintptr_t)worker->group &&
	    task.words[WP_TASK_FN] == (uintptr_t)wp_lane_receive && parcel->kind != WP_MAIL &&
	    !parcel->child) {
		worker->credits++;
		return parcel;
	}
	/* This cannot fail: it takes the room that was just freed. */
	wp_deque_push(worker->port.deque, task.words, WP_TASK_WORDS);
	wp_sleep_notify(&worker->runner.pool->sleep);
	return NULL;
}

static void give_to_bridge(struct wp_lane *lane, struct wp_parcel *parcel)
{
	struct wpool_bridge *bridge = lane->list->bridge;
	if (atomic_load_explicit(&bridge->wanted, memory_order_relaxed) <= 0)
		return;
	struct wp_parcel *spare = take_oldest_shared(lane);
	if (!spare && lane->unowned.heap)
		spare = wp_shelf_take(lane, &lane->unowned);
	if (!spare && !can_split(parcel))
		return;
	struct wp_parcel *source = spare ? spare : parcel;
	uint32_t count = spare ? spare->count : parcel->count / 2;
	struct wpool_batch batch = {cut_off(lane, source, count), count, NULL, source->priority,
				    WPOOL_ANY_WORKER};
	atomic_fetch_sub_explicit(&bridge->wanted, 1, memory_order_relaxed);
	int error = bridge->carry(bridge, &batch);
	if (error)
		wp_group_fail(&lane->list->group, error);
	if (spare)
		wp_lane_recycle(lane, spare);
}

void wp_lane_give(struct wp_lane *lane, struct wp_parcel *parcel)
{
	give_to_idle(lane, parcel);
	if (wp_unlikely(lane->list->bridge != NULL))
		give_to_bridge(lane, parcel);
}
