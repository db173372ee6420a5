#include "pool/proxy.h"

#include "os/racy.h"
#include "pool/submit.h"

/* Going through the run queues would wake another worker each time, so a proxy runs a few tasks. */
enum {
	TASKS_A_PROXY = 16
};

static int run_proxy(wpool_context *context, void *group);

/* What must be done once the lock is released. By then the group may be gone. */
struct wake_ups {
	wpool *pool;
	struct wp_worker *sender;
	struct wp_run_queue *queue;
	struct wp_event *waiters;
};

static void unlock_and_wake(wpool_group *group, const struct wake_ups *wake_ups)
{
	wp_unlock(&group->own_queue.lock);
	if (wake_ups->queue)
		wp_notify(wake_ups->pool, wake_ups->sender, wake_ups->queue);
	if (wake_ups->waiters)
		wp_event_signal(wake_ups->waiters);
}

/* With the lock held, after a change that may have made one more task startable. */
static bool provide_proxy(wpool_group *group, enum wp_order order, struct wake_ups *wake_ups)
{
	struct wp_own_queue *queue = &group->own_queue;
	size_t startable = wp_own_queue_startable(queue);
	if (startable > 0 && queue->waiters > 0)
		wake_ups->waiters = group->event;
	if (queue->proxies >= startable)
		return true;
	struct wp_task proxy = wp_task_make(run_proxy, group, WP_INTERNAL);
	wp_tsan_release(group);
	wake_ups->queue = wp_place(group->pool, wake_ups->sender, group->priority, order, &proxy);
	if (!wake_ups->queue)
		return false;
	/* The proxy takes the lock before it gives its reference up. */
	wp_group_retain(group);
	queue->proxies++;
	return true;
}

bool wp_own_queue_add(wpool_group *group, struct wp_worker *sender, const struct wp_task *task)
{
	struct wp_own_queue *queue = &group->own_queue;
	struct wake_ups wake_ups = {.pool = group->pool, .sender = sender};
	wp_lock(&queue->lock);
	bool added = wp_ring_reserve(&queue->ring, wp_group_memory(group), queue->ring.count + 1);
	if (added) {
		wp_ring_push(&queue->ring, (union wp_ring_entry){.task = *task});
		/* A sender that waits for the group next finds its stale proxies at its deque's
		 * end. */
		added = provide_proxy(group, group->joinable ? WP_NEWEST_FIRST : WP_OLDEST_FIRST,
				      &wake_ups);
		queue->ring.count -= !added;
	}
	unlock_and_wake(group, &wake_ups);
	return added;
}

static bool has_other_work(struct wp_worker *worker)
{
	return wp_worker_has_pressing_work(worker) || wp_handle_backlog(&worker->handle) > 0;
}

/*
 * Starts with the lock held, and releases it. It runs up to `most` tasks, and more if the group has
 * stopped, since they are only discarded, or if there is no memory for a proxy to leave them to.
 */
static bool run_tasks(struct wp_worker *worker, wpool_group *group, unsigned most)
{
	struct wp_own_queue *queue = &group->own_queue;
	struct wake_ups wake_ups = {.pool = group->pool, .sender = worker};
	unsigned ran = 0;
	for (struct wp_task task; wp_own_queue_take(group, &task);) {
		wp_unlock(&queue->lock);
		wp_worker_run(worker, &task);
		bool goes_on = ++ran < most && !has_other_work(worker);
		wp_racy_point(WP_BEFORE_TAKING_FROM_GROUP);
		wp_lock(&queue->lock);
		queue->running--;
		if (!goes_on && !wp_group_is_stopped(group) &&
		    provide_proxy(group, WP_OLDEST_FIRST, &wake_ups))
			break;
	}
	unlock_and_wake(group, &wake_ups);
	return ran > 0;
}

static int run_proxy(wpool_context *context, void *group)
{
	struct wp_own_queue *queue = &((wpool_group *)group)->own_queue;
	wp_racy_point(WP_BEFORE_TAKING_FROM_GROUP);
	wp_lock(&queue->lock);
	queue->proxies--;
	run_tasks(wp_worker_of(context), group, TASKS_A_PROXY);
	wp_group_unretain(group);
	return 0;
}

struct helping {
	wpool_group *group;
	bool ran;
};

static void run_one(struct wp_worker *worker, void *arg)
{
	struct helping *helping = arg;
	wp_lock(&helping->group->own_queue.lock);
	helping->ran = run_tasks(worker, helping->group, 1);
}

bool wp_own_queue_help(struct wp_worker *worker, wpool_group *group)
{
	struct helping helping = {group, false};
	wp_worker_nest(worker, run_one, &helping);
	return helping.ran;
}

bool wp_own_queue_add_waiter(wpool_group *group)
{
	struct wp_own_queue *queue = &group->own_queue;
	wp_lock(&queue->lock);
	queue->waiters++;
	bool none = wp_own_queue_startable(queue) == 0;
	wp_unlock(&queue->lock);
	return none;
}

void wp_own_queue_remove_waiter(wpool_group *group)
{
	wp_lock(&group->own_queue.lock);
	group->own_queue.waiters--;
	wp_unlock(&group->own_queue.lock);
}

bool wp_proxy_end_if_stale(const struct wp_task *task)
{
	if (task->words[WP_TASK_FN] != (uintptr_t)run_proxy)
		return false;
	wpool_group *group = (wpool_group *)task->words[WP_TASK_ARG];
	struct wp_own_queue *queue = &group->own_queue;
	wp_lock(&queue->lock);
	bool stale = queue->proxies > wp_own_queue_startable(queue);
	queue->proxies -= stale;
	wp_unlock(&queue->lock);
	if (stale)
		wp_group_unretain(group);
	return stale;
}
