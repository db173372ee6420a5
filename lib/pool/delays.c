#include "pool/delays.h"

#include "pool/pool.h"
#include "pool/submit.h"

/* The coarse clock is never further behind than this. */
#define LONGEST_TICK (20 * WP_MILLISECOND)

enum {
	LEAST_CAPACITY = 16,
	SPARSE = 8
};

struct wp_delayed {
	int64_t due;
	uint64_t number; /* puts tasks that are due together in the order of their submits */
	size_t place;    /* in the heap */
	struct wp_link in_group;
	struct wp_task task;
	int to;
};

static wpool_group *group_of(const struct wp_delayed *delayed)
{
	return (wpool_group *)(delayed->task.words[WP_TASK_GROUP] & ~WP_TASK_FLAGS);
}

static bool comes_before(const struct wp_delayed *one, const struct wp_delayed *other)
{
	return one->due != other->due ? one->due < other->due : one->number < other->number;
}

static void put_in_heap(struct wp_delays *delays, size_t place, struct wp_delayed *delayed)
{
	delays->heap[place] = delayed;
	delayed->place = place;
}

/* Fills a free place, and moves the task up or down to where it belongs. */
static void settle_in_heap(struct wp_delays *delays, size_t place, struct wp_delayed *delayed)
{
	struct wp_delayed **heap = delays->heap;
	for (; place > 0 && comes_before(delayed, heap[(place - 1) / 2]); place = (place - 1) / 2)
		put_in_heap(delays, place, heap[(place - 1) / 2]);
	for (size_t child; (child = 2 * place + 1) < delays->count; place = child) {
		child += child + 1 < delays->count && comes_before(heap[child + 1], heap[child]);
		if (!comes_before(heap[child], delayed))
			break;
		put_in_heap(delays, place, heap[child]);
	}
	put_in_heap(delays, place, delayed);
}

static bool resize_heap(wpool *pool, size_t capacity)
{
	struct wp_delays *delays = &pool->delays;
	struct wp_delayed **heap =
		capacity ? wp_allocate(&pool->core.memory, capacity * sizeof(void *)) : NULL;
	if (capacity && !heap)
		return false;
	for (size_t i = 0; heap && i < delays->count; i++)
		heap[i] = delays->heap[i];
	wp_release(&pool->core.memory, delays->heap, delays->capacity * sizeof(void *));
	delays->heap = heap;
	delays->capacity = capacity;
	return true;
}

static void take_out(wpool *pool, struct wp_delayed *delayed)
{
	struct wp_delays *delays = &pool->delays;
	struct wp_delayed *last = delays->heap[--delays->count];
	if (last != delayed)
		settle_in_heap(delays, delayed->place, last);
	wp_list_remove(&delayed->in_group);
}

/* Ends a locked section. Returns whether the earliest task is now due sooner than it was. */
static bool publish_and_unlock(wpool *pool)
{
	struct wp_delays *delays = &pool->delays;
	if (delays->count == 0 ||
	    (delays->capacity > LEAST_CAPACITY && delays->count < delays->capacity / SPARSE))
		resize_heap(pool, delays->count > 0 ? LEAST_CAPACITY + 2 * delays->count : 0);
	int64_t before = wp_delays_earliest(delays);
	int64_t earliest = delays->count > 0 ? delays->heap[0]->due : WP_NEVER;
	atomic_store_explicit(&delays->earliest, earliest, memory_order_relaxed);
	/* Relaxed, like the rosters' changes of it. */
	if ((before == WP_NEVER) != (earliest == WP_NEVER))
		atomic_fetch_add_explicit(&pool->network.urgent, before == WP_NEVER ? 1 : UINT_MAX,
					  memory_order_relaxed);
	wp_unlock(&delays->lock);
	return earliest < before;
}

/* With the lock held, which keeps the order. Without memory the task goes on the list `dropped`. */
static void queue_now(wpool *pool, struct wp_worker *sender, struct wp_delayed *delayed,
		      struct wp_link *dropped)
{
	take_out(pool, delayed);
	if (pool->delays.closed)
		delayed->task.words[WP_TASK_GROUP] |= WP_ONLY_DISCARD;
	if (wp_queue_task(group_of(delayed), sender, delayed->to, &delayed->task))
		wp_release(&pool->core.memory, delayed, sizeof *delayed);
	else
		wp_list_append(dropped, &delayed->in_group);
}

static struct wp_delayed *first_in(const struct wp_link *list)
{
	return wp_container_of(list->next, struct wp_delayed, in_group);
}

/* A task that should have run fails its group. */
static void discard_dropped(wpool *pool, struct wp_link *dropped)
{
	while (!wp_list_is_empty(dropped)) {
		struct wp_delayed *delayed = first_in(dropped);
		struct wp_task task = delayed->task;
		wpool_group *group = group_of(delayed);
		wp_list_remove(dropped->next);
		wp_release(&pool->core.memory, delayed, sizeof *delayed);
		if (!wp_group_is_stopped(group) && !(task.words[WP_TASK_GROUP] & WP_ONLY_DISCARD))
			wp_group_fail(group, -ENOMEM);
		wp_group_discard(group, &task);
		wp_group_drop(group, 1);
	}
}

void wp_delays_queue_due(struct wp_worker *worker)
{
	wpool *pool = worker->runner.pool;
	struct wp_delays *delays = &pool->delays;
	int64_t earliest = wp_delays_earliest(delays);
	if (earliest == WP_NEVER || earliest - wp_now_roughly() > LONGEST_TICK)
		return;
	int64_t now = wp_now();
	if (now < earliest)
		return;
	struct wp_link dropped;
	wp_list_init(&dropped);
	wp_lock(&delays->lock);
	while (delays->count > 0 && delays->heap[0]->due <= now)
		queue_now(pool, worker, delays->heap[0], &dropped);
	publish_and_unlock(pool);
	wp_count(&worker->runner.activity.tasks_discarded, !wp_list_is_empty(&dropped));
	discard_dropped(pool, &dropped);
}

/*
 * A group's own queue discards its tasks by itself, within max_running. So for such a group, and
 * where discards are deferred, the tasks only join their queue early.
 */
static void discard_delayed(wpool_group *group)
{
	wpool *pool = group->pool;
	struct wp_link dropped;
	wp_list_init(&dropped);
	wp_lock(&pool->delays.lock);
	while (!wp_list_is_empty(&group->delayed)) {
		struct wp_delayed *delayed = first_in(&group->delayed);
		if (group->has_own_queue || wp_group_defers_discards(group)) {
			queue_now(pool, NULL, delayed, &dropped);
		} else {
			take_out(pool, delayed);
			wp_list_append(&dropped, &delayed->in_group);
		}
	}
	publish_and_unlock(pool);
	discard_dropped(pool, &dropped);
}

static const struct wp_group_hooks delay_hooks = {.stop = discard_delayed};

bool wp_delays_add(wpool_group *group, int to, int64_t delay, const struct wp_task *task)
{
	wpool *pool = group->pool;
	struct wp_delays *delays = &pool->delays;
	const void *waiters_key = group->joinable ? &group->pending : NULL;
	struct wp_delayed *delayed = wp_allocate(&pool->core.memory, sizeof *delayed);
	if (!delayed)
		return false;
	/* WP_NEVER stands for "none", so the latest time is just before it. */
	int64_t due = wp_deadline(delay);
	*delayed = (struct wp_delayed){.due = due - (due == WP_NEVER), .task = *task, .to = to};
	wp_pool_note_held_task(pool);
	wp_group_add_hooks(group, WP_DELAYED_TASKS, &delay_hooks);
	wp_lock(&delays->lock);
	/* [delay] Pairs with [stop]: its canceller comes for the lock, or we see the group stopped.
	 */
	wp_fence_after_change();
	bool added, waits = !delays->closed && !wp_group_is_stopped(group);
	if (waits) {
		added = delays->count < delays->capacity ||
			resize_heap(pool, LEAST_CAPACITY + 2 * delays->count);
	} else {
		delayed->task.words[WP_TASK_GROUP] |= WP_ONLY_DISCARD;
		added = wp_queue_task(group, NULL, to, &delayed->task);
	}
	if (added && waits) {
		delayed->number = delays->added++;
		wp_list_append(&group->delayed, &delayed->in_group);
		settle_in_heap(delays, delays->count++, delayed);
	} else {
		wp_release(&pool->core.memory, delayed, sizeof *delayed);
	}
	if (publish_and_unlock(pool))
		wp_notify_anyone(pool, WP_NO_HINT);
	if (waiters_key)
		wp_wake(wp_pool_waits(pool), waiters_key, WP_EVERY_HELPER);
	return added;
}

void wp_delays_init(struct wp_delays *delays)
{
	atomic_init(&delays->earliest, WP_NEVER);
	atomic_init(&delays->watched, WP_NEVER);
}

void wp_delays_close(wpool *pool)
{
	struct wp_delays *delays = &pool->delays;
	struct wp_link dropped;
	wp_list_init(&dropped);
	wp_lock(&delays->lock);
	delays->closed = true;
	while (delays->count > 0)
		queue_now(pool, NULL, delays->heap[0], &dropped);
	publish_and_unlock(pool);
	discard_dropped(pool, &dropped);
	/* One that sleeps until a delayed task is due would seem able to go on until then. */
	wp_wake_all_helpers(wp_pool_waits(pool));
}

int64_t wp_delays_watch(struct wp_delays *delays)
{
	int64_t earliest = wp_delays_earliest(delays);
	int64_t watched = atomic_load_explicit(&delays->watched, memory_order_relaxed);
	while (earliest < watched)
		if (atomic_compare_exchange_weak_explicit(&delays->watched, &watched, earliest,
							  memory_order_relaxed,
							  memory_order_relaxed))
			return earliest;
	return WP_NEVER;
}

void wp_delays_stop_watching(struct wp_delays *delays, int64_t until)
{
	if (until != WP_NEVER)
		atomic_compare_exchange_strong_explicit(&delays->watched, &until, WP_NEVER,
							memory_order_relaxed, memory_order_relaxed);
}
