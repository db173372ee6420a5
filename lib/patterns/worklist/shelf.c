/* How a lane keeps the items that its own worker may run. */
#include "patterns/worklist/lane.h"

enum {
	MOST_SPARE_BYTES = 256 * 1024,
	/* Priorities may all differ, so only this much is opened at full size before it is earned.
	 */
	MOST_ROOMY_BYTES = 256 * 1024,
};

struct wp_parcel *wp_lane_parcel(struct wp_lane *lane, enum wp_parcel_kind kind, int64_t priority,
				 int owner)
{
	struct wp_parcel *parcel = lane->spares[kind];
	if (parcel) {
		lane->spares[kind] = parcel->child;
		lane->spare_bytes -= lane->list->shapes[kind].bytes;
	} else if (!(parcel = wp_parcel_make(lane->list, kind))) {
		return NULL;
	}
	*parcel = (struct wp_parcel){
		.priority = priority, .list = lane->list, .owner = owner, .kind = (uint8_t)kind};
	return parcel;
}

void wp_lane_recycle(struct wp_lane *lane, struct wp_parcel *parcel)
{
	size_t bytes = lane->list->shapes[parcel->kind].bytes;
	if (parcel->kind == WP_FULL_SIZE)
		lane->roomy_bytes -= lane->roomy_bytes < bytes ? lane->roomy_bytes : bytes;
	if (lane->spares[parcel->kind] && lane->spare_bytes + bytes > MOST_SPARE_BYTES) {
		wp_parcel_free(parcel);
		return;
	}
	parcel->child = lane->spares[parcel->kind];
	parcel->sibling = NULL;
	lane->spares[parcel->kind] = parcel;
	lane->spare_bytes += bytes;
}

void *wp_lane_refuse(struct wp_lane *lane, int error)
{
	wp_group_fail(&lane->list->group, error);
	return lane->scratch;
}

static void close_slot(struct wp_lane *lane, struct wp_shelf *shelf, struct wp_slot *slot)
{
	if (!slot->open)
		return;
	slot->open->count = lane->list->shapes[slot->open->kind].capacity - (uint32_t)slot->left;
	slot->open = NULL;
	slot->left = 0;
	wp_slot_set_remove(&shelf->open, (size_t)(slot - shelf->slots));
}

void wp_shelf_put(struct wp_lane *lane, struct wp_parcel *parcel)
{
	struct wp_shelf *shelf = wp_lane_shelf(lane, parcel->owner);
	close_slot(lane, shelf, wp_shelf_slot(shelf, parcel->priority));
	/* Those without an owner leave oldest first even so: the deque then turns them round. */
	bool newest_first = shelf == &lane->owned && !lane->list->oldest_first;
	lane->next_order++;
	parcel->order = newest_first ? -lane->next_order : lane->next_order;
	shelf->heap = wp_heap_meld(shelf->heap, parcel);
}

struct wp_parcel *wp_shelf_take(struct wp_lane *lane, struct wp_shelf *shelf)
{
	struct wp_parcel *top = shelf->heap;
	struct wp_slot *slot = wp_shelf_slot(shelf, top->priority);
	if (slot->open == top)
		close_slot(lane, shelf, slot);
	shelf->heap = top->child ? wp_heap_pop(top) : NULL;
	return top;
}

struct wp_parcel *wp_shelf_take_all(struct wp_lane *lane, struct wp_shelf *shelf)
{
	for (size_t i = 0; (i = wp_slot_set_next(&shelf->open, i)) < WP_SLOTS; i++)
		close_slot(lane, shelf, &shelf->slots[i]);
	struct wp_parcel *heap = shelf->heap;
	shelf->heap = NULL;
	return heap;
}

static enum wp_parcel_kind kind_to_open(struct wp_lane *lane, bool filled_one)
{
	size_t bytes = lane->list->shapes[WP_FULL_SIZE].bytes;
	if (filled_one)
		return WP_FULL_SIZE;
	if (lane->roomy_bytes + bytes > MOST_ROOMY_BYTES)
		return WP_SMALL;
	lane->roomy_bytes += bytes;
	return WP_FULL_SIZE;
}

static __attribute__((noinline)) void *open_parcel(struct wp_lane *lane, int64_t priority,
						   int owner)
{
	struct wp_shelf *shelf = wp_lane_shelf(lane, owner);
	struct wp_slot *slot = wp_shelf_slot(shelf, priority);
	bool filled_one = slot->open && slot->priority == priority;
	enum wp_parcel_kind kind = kind_to_open(lane, filled_one);
	struct wp_parcel *parcel = wp_lane_parcel(lane, kind, priority, owner);
	if (!parcel)
		return wp_lane_refuse(lane, -ENOMEM);
	wp_shelf_put(lane, parcel);
	*slot = (struct wp_slot){priority, parcel->items + lane->item_size,
				 lane->list->shapes[kind].capacity - 1, parcel};
	wp_slot_set_add(&shelf->open, (size_t)(slot - shelf->slots));
	return parcel->items;
}

static __attribute__((noinline)) void *share_and_open(struct wp_lane *lane, int64_t priority)
{
	/* A long callback must not keep full chunks from workers that have none. */
	bool wanted = wp_sleep_idle(&lane->worker->runner.pool->sleep) > 0;
	wp_lane_share(lane, wanted && lane->unowned.heap ? lane->unowned.heap->priority
							 : lane->chunk.priority);
	return open_parcel(lane, priority, WPOOL_ANY_WORKER);
}

void *wpool_emit(wpool_chunk *chunk, int64_t priority, int owner)
{
	struct wp_lane *lane = wp_container_of(chunk, struct wp_lane, chunk);
	if (owner != WPOOL_ANY_WORKER && owner != lane->self)
		return wp_outbox_room(lane, priority, owner);
	struct wp_slot *slot = wp_shelf_slot(wp_lane_shelf(lane, owner), priority);
	if (wp_likely(slot->priority == priority && slot->left > 0)) {
		char *room = slot->room;
		slot->room += lane->item_size;
		slot->left--;
		return room;
	}
	if (owner == WPOOL_ANY_WORKER && slot->open && slot->left == 0)
		return share_and_open(lane, priority);
	return open_parcel(lane, priority, owner);
}
