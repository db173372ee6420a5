/* Which of a lane's parcels runs next, and when. */
#include "patterns/worklist/lane.h"

#include "pool/search.h"

#include <string.h>

/* The longest pause for a worker that is behind the window. */
#define PATIENCE (200 * WP_MICROSECOND)

/* Mail that nobody seems to be waiting for still leaves after this many chunks. */
enum {
	CHUNKS_A_FLUSH = 64
};

static void set_level(struct wp_lane *lane, int64_t level)
{
	if (atomic_load_explicit(&lane->post->level, memory_order_relaxed) != level)
		atomic_store_explicit(&lane->post->level, level, memory_order_relaxed);
}

/* Has the most urgent parcel, or NULL. Equals take turns. */
static struct wp_shelf *next_shelf(struct wp_lane *lane)
{
	const struct wp_parcel *unowned = lane->unowned.heap, *owned = lane->owned.heap;
	if (!unowned || !owned)
		return unowned ? &lane->unowned : owned ? &lane->owned : NULL;
	if (unowned->priority == owned->priority)
		return lane->chunks % 2 ? &lane->owned : &lane->unowned;
	return unowned->priority < owned->priority ? &lane->unowned : &lane->owned;
}

static int run_next(wpool_context *context, void *arg)
{
	struct wp_lane *lane = arg;
	struct wp_parcel *parcel = wp_shelf_take(lane, next_shelf(lane));
	if (parcel->priority != lane->chunk.priority || ++lane->chunks % CHUNKS_A_FLUSH == 0)
		wp_outbox_flush(lane, true);
	set_level(lane, parcel->priority);
	wp_lane_share(lane, parcel->priority);
	wp_lane_give(lane, parcel);

	lane->chunk = (wpool_chunk){parcel->items, parcel->count, parcel->priority, parcel->owner};
	/* A bridge may have taken every item. */
	int status = parcel->count ? lane->list->fn(context, &lane->chunk, lane->list->arg) : 0;
	wp_lane_recycle(lane, parcel);
	wp_outbox_flush(lane, false);
	return status;
}

static void hand_over(struct wp_lane *lane, struct wp_shelf *shelf)
{
	struct wp_parcel *heap = wp_shelf_take_all(lane, shelf);
	if (heap)
		wp_lane_send(lane, heap);
}

/* After a failure or a cancel too: the tasks are then discarded, which frees them. */
static void publish(struct wp_holding *holding)
{
	struct wp_lane *lane = wp_container_of(holding, struct wp_lane, holding);
	wp_outbox_flush(lane, true);
	hand_over(lane, &lane->unowned);
	hand_over(lane, &lane->owned);
	set_level(lane, WP_NO_LEVEL);
	lane->roomy_bytes = 0;
	lane->paused_at = 0;
	wp_worker_let_go(lane->worker);
}

static int64_t level_of_others(const struct wp_lane *lane)
{
	const wpool_worklist *list = lane->list;
	int64_t here = wp_list_level(list, lane->worker->runner.index);
	if (!list->bridge)
		return here;
	int64_t elsewhere = atomic_load_explicit(&list->bridge->level, memory_order_relaxed);
	return elsewhere < here ? elsewhere : here;
}

static bool should_pause(struct wp_lane *lane, int64_t priority)
{
	if (lane->list->window == 0 || priority <= lane->chunk.priority)
		return false;
	int64_t behind = level_of_others(lane);
	if (behind >= priority || (uint64_t)priority - (uint64_t)behind < lane->list->window ||
	    behind == lane->given_up_on)
		return false;
	int64_t now = wp_now();
	if (lane->paused_at == 0)
		lane->paused_at = now;
	if (now - lane->paused_at < PATIENCE)
		return true;
	lane->given_up_on = behind;
	return false;
}

static void advance(struct wp_holding *holding)
{
	struct wp_lane *lane = wp_container_of(holding, struct wp_lane, holding);
	if (wp_unlikely(wp_worker_duty(lane->worker) != WP_ON_DUTY))
		hand_over(lane, &lane->unowned);
	struct wp_shelf *shelf = next_shelf(lane);
	if (!shelf || wp_group_is_stopped(&lane->list->group)) {
		publish(holding);
	} else if (should_pause(lane, shelf->heap->priority)) {
		wp_outbox_flush(lane, true);
		set_level(lane, shelf->heap->priority);
		wp_search_briefly(lane->worker);
	} else {
		lane->paused_at = 0;
		wp_worker_run_held(lane->worker, run_next, lane);
	}
}

static size_t lane_bytes(const wpool_worklist *list)
{
	return sizeof(struct wp_lane) + list->item_size;
}

static struct wp_lane *make_lane(wpool_worklist *list, struct wp_worker *worker)
{
	struct wp_lane *lane = wp_allocate_lines(list->memory, 1, lane_bytes(list));
	if (!lane)
		return NULL;
	int index = worker->runner.index;
	lane->item_size = list->item_size;
	lane->self = (unsigned)index < list->local_owners ? (int)list->first_owner + index
							  : WPOOL_ANY_WORKER;
	lane->holding = (struct wp_holding){advance, publish};
	lane->list = list;
	lane->worker = worker;
	lane->post = &list->posts[index];
	lane->given_up_on = WP_NO_LEVEL;
	return lane;
}

void wp_lane_free(struct wp_lane *lane)
{
	if (!lane)
		return;
	for (int kind = 0; kind < WP_PARCEL_KINDS; kind++)
		wp_heap_free(lane->spares[kind]);
	wp_release_lines(lane->list->memory, lane, 1, lane_bytes(lane->list));
}

static inline void sort_items(struct wp_lane *lane, struct wp_parcel *mail, size_t item_size)
{
	const int64_t *priorities = wp_mail_priorities(mail);
	for (size_t i = 0; i < mail->count; i++)
		memcpy(wpool_emit(&lane->chunk, priorities[i], mail->owner),
		       mail->items + i * item_size, item_size);
}

static void open_mail(struct wp_lane *lane, struct wp_parcel *mail)
{
	/* A size that the compiler knows makes each copy one instruction. */
	if (lane->item_size == 8)
		sort_items(lane, mail, 8);
	else if (lane->item_size == 16)
		sort_items(lane, mail, 16);
	else
		sort_items(lane, mail, lane->item_size);
	wp_lane_recycle(lane, mail);
}

static void unpack_chain(struct wp_lane *lane, struct wp_parcel *parcel)
{
	for (struct wp_parcel *next; parcel; parcel = next) {
		next = parcel->child;
		parcel->child = NULL;
		parcel->unordered = false;
		if (parcel->kind == WP_MAIL)
			open_mail(lane, parcel);
		else
			wp_shelf_put(lane, parcel);
	}
}

static void adopt_heap(struct wp_lane *lane, struct wp_parcel *heap)
{
	struct wp_shelf *shelf = wp_lane_shelf(lane, heap->owner);
	/* The stations have chosen it, so it goes before its equals here. */
	heap->order = INT64_MIN;
	shelf->heap = wp_heap_meld(heap, shelf->heap);
}

int wp_lane_receive(wpool_context *context, void *parcels)
{
	struct wp_worker *worker = wp_worker_of(context);
	struct wp_parcel *first = parcels;
	struct wp_post *post = &first->list->posts[worker->runner.index];
	if (!post->lane && !(post->lane = make_lane(first->list, worker))) {
		wp_heap_free(first);
		return -ENOMEM;
	}
	struct wp_lane *lane = post->lane;
	if (!worker->holding)
		wp_worker_hold(worker, &lane->holding);
	bool is_mail = first->kind == WP_MAIL;
	if (is_mail || first->unordered)
		unpack_chain(lane, first);
	else
		adopt_heap(lane, first);
	/* More mail may follow, and it is cheaper to run in full chunks. */
	return is_mail ? 0 : run_next(context, lane);
}
