#include "pool/delays.h"

#include "pool/pool.h"
#include "pool/submit.h"

/* The coarse clock is never further behind than this. */
#define LONGEST_TICK (20 * WP_MILLISECOND)
/* A task that is due, but for which there is no memory in its queue, tries again after this. */
#define RETRY_TIME WP_MILLISECOND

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

static void put_in(wpool *pool, struct wp_delayed *delayed)
{
	wp_list_append(&group_of(delayed)->delayed, &delayed->in_group);
	settle_in_heap(&pool->delays, pool->delays.count++, delayed);
}

/* With the lock held, which keeps the order. Without memory the task stays, for a later try. */
static void queue_now(wpool *pool, struct wp_worker *sender, struct wp_delayed *delayed)
{
	take_out(pool, delayed);
	if (pool->delays.closed)
		delayed->task.words[WP_TASK_GROUP] |= WP_ONLY_DISCARD;
	if (wp_queue_task(group_of(delayed), sender, delayed->to, &delayed->task)) {
		wp_release(&pool->core.memory, delayed, sizeof *delayed);
		return;
	}
	delayed->due = wp_now() + RETRY_TIME;
	put_in(pool, delayed);
}

void wp_delays_queue_due(struct wp_worker *worker)
{
	wpool *pool = worker->runner.pool;
	struct wp_delays *delays = &pool->delays;
	int64_t earliest = wp_delays_earliest(delays), now;
	if (earliest == WP_NEVER || earliest - wp_now_roughly() > LONGEST_TICK ||
	    earliest > (now = wp_now()))
		return;
	wp_lock(&delays->lock);
	while (delays->count > 0 && delays->heap[0]->due <= now)
		queue_now(pool, worker, delays->heap[0]);
	publish_and_unlock(pool);
}

static struct wp_delayed *delayed_at(struct wp_link *link)
{
	return wp_container_of(link, struct wp_delayed, in_group);
}

/*
 * A group's own queue discards its tasks by itself, within max_running. So for such a group, and
 * where discards are deferred, the tasks only join their queue early.
 */
static void discard_delayed(wpool_group *group)
{
	wpool *pool = group->pool;
	bool queues = group->has_own_queue || wp_discards_are_deferred();
	struct wp_link waiting, taken;
	wp_list_init(&taken);
	wp_lock(&pool->delays.lock);
	/* A task that could not be queued goes back behind this mark. */
	wp_list_append(&group->delayed, &waiting);
	while (group->delayed.next != &waiting) {
		struct wp_delayed *delayed = delayed_at(group->delayed.next);
		if (queues) {
			queue_now(pool, NULL, delayed);
		} else {
			take_out(pool, delayed);
			wp_list_append(&taken, &delayed->in_group);
		}
	}
	wp_list_remove(&waiting);
	if (publish_and_unlock(pool))
		wp_notify_anyone(pool);
	while (!wp_list_is_empty(&taken)) {
		struct wp_delayed *delayed = delayed_at(taken.next);
		wp_list_remove(taken.next);
		wp_group_discard(group, &delayed->task);
		wp_release(&pool->core.memory, delayed, sizeof *delayed);
		wp_group_drop(group, 1);
	}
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
	wp_group_add_hooks(group, WP_DELAYED_TASKS, &delay_hooks);
	wp_lock(&delays->lock);
	/* [delay] Pairs with [stop]: its canceller comes for the lock, or we see the group stopped.
	 */
	wp_fence_after_change();
	bool added = delays->count < delays->capacity ||
		     resize_heap(pool, LEAST_CAPACITY + 2 * delays->count);
	if (added) {
		delayed->number = delays->added++;
		put_in(pool, delayed);
		if (delays->closed || wp_group_is_stopped(group))
			queue_now(pool, NULL, delayed);
	} else {
		wp_release(&pool->core.memory, delayed, sizeof *delayed);
	}
	if (publish_and_unlock(pool))
		wp_notify_anyone(pool);
	if (waiters_key)
		wp_wake(wp_pool_waits(pool), waiters_key, WP_EVERY_HELPER);
	return added;
}

void wp_delays_init(struct wp_delays *delays)
{
	atomic_init(&delays->earliest, WP_NEVER);
	atomic_init(&delays->watched, WP_NEVER);
}

/* The workers queue them, as they do any that are due. The heap's order stays valid. */
void wp_delays_close(wpool *pool)
{
	struct wp_delays *delays = &pool->delays;
	wp_lock(&delays->lock);
	delays->closed = true;
	for (size_t i = 0; i < delays->count; i++) {
		delays->heap[i]->due = 0;
		delays->heap[i]->number = i;
	}
	if (publish_and_unlock(pool))
		wp_notify_anyone(pool);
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
