/* A group's life: making, failing, limiting, waiting and collecting. */
#include "pool/group.h"

#include "os/sanitizer.h"
#include "pool/label.h"
#include "pool/pool.h"
#include "pool/sized.h"

#define REPORTED (UINT64_C(1) << 32)

void wp_group_init(wpool_group *group, wpool *pool, const char *label)
{
	*group = (wpool_group){.priority = WP_NORMAL, .pool = pool, .event = wp_pool_event(pool)};
	wp_copy_label(group->label, sizeof group->label, label);
}

int wpool_group_create(wpool_group **group, wpool *pool, const wpool_group_options *options)
{
	wpool_group_options chosen = WPOOL_GROUP_OPTIONS_INIT;
	if (!group ||
	    !wp_sized_read(&chosen, sizeof chosen, options,
			   WP_SIZE_THROUGH(wpool_group_options, discard_arg)) ||
	    chosen.priority < WPOOL_PRIORITY_LOW || chosen.priority > WPOOL_PRIORITY_HIGH)
		return -EINVAL;
	int error = wp_pool_check(pool);
	if (error)
		return error;
	wpool_group *made = wp_allocate_lines(&pool->memory, 1, sizeof *made);
	if (!made)
		return -ENOMEM;
	wp_group_init(made, pool, chosen.label ? chosen.label : "task");
	made->priority = (enum wp_priority)(WP_NORMAL - chosen.priority);
	made->keep_going = chosen.keep_going;
	made->collects = chosen.collect;
	made->max_queued = chosen.max_queued;
	made->tracks = chosen.collect || chosen.max_queued > 0;
	made->on_discard = chosen.on_discard;
	made->discard_arg = chosen.discard_arg;
	error = chosen.collect ? wp_completions_init(&made->completions, &pool->memory) : 0;
	if (error) {
		wp_release_lines(&pool->memory, made, 1, sizeof *made);
		return error;
	}
	wp_pool_retain(pool);
	*group = made;
	return 0;
}

int wp_group_drain(wpool_group *group)
{
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	if (wp_pending_is_zero(&group->pending))
		return 0;
	return wpool_group_wait_for(group, WPOOL_FOREVER, NULL);
}

int wpool_group_destroy(wpool_group *group)
{
	int error = group ? wp_group_drain(group) : 0;
	if (!group || error)
		return error;
	wpool *pool = group->pool;
	if (group->collects)
		wp_completions_destroy(&group->completions);
	wp_release_lines(&pool->memory, group, 1, sizeof *group);
	wp_pool_release(pool);
	return 0;
}

/* The failure word is relaxed throughout: the pending, or `stopped`, carries it to a waiter. */
static void record_failure(wpool_group *group, int status)
{
	uint64_t known = atomic_load_explicit(&group->failure, memory_order_relaxed);
	while ((known == 0 || known & REPORTED) &&
	       !atomic_compare_exchange_weak_explicit(&group->failure, &known, (uint32_t)status,
						      memory_order_relaxed, memory_order_relaxed))
		continue;
}

static int report_failure(wpool_group *group)
{
	bool stopped = wp_group_is_stopped(group);
	uint64_t known = atomic_load_explicit(&group->failure, memory_order_relaxed);
	if (known == 0)
		return stopped ? -ECANCELED : 0;
	int status = (int)(uint32_t)known;
	if (group->keep_going)
		atomic_compare_exchange_strong_explicit(&group->failure, &known, known | REPORTED,
							memory_order_relaxed, memory_order_relaxed);
	return status;
}

void wp_group_forget_failure(wpool_group *group)
{
	uint64_t known = atomic_load_explicit(&group->failure, memory_order_relaxed);
	if (known & REPORTED)
		atomic_compare_exchange_strong_explicit(&group->failure, &known, 0,
							memory_order_relaxed, memory_order_relaxed);
}

/* [room] Pairs with [no room]: a submitter sees the change just made, or we see the submitter. */
static void wake_submitters(wpool_group *group)
{
	wp_full_fence();
	if (atomic_load_explicit(&group->waiting_for_room, memory_order_relaxed) > 0)
		wp_event_signal(group->event);
}

static void stop(wpool_group *group, int status)
{
	record_failure(group, status);
	wp_tsan_release(&group->stopped);
	/* Pairs with the acquire in wp_group_is_stopped(). */
	atomic_store_explicit(&group->stopped, true, memory_order_release);
	wake_submitters(group);
}

void wp_group_fail(wpool_group *group, int status)
{
	/* A wait's -EDEADLK must mean that it did not wait. */
	if (status == -EDEADLK)
		status = -ECANCELED;
	if (group->keep_going)
		record_failure(group, status);
	else
		stop(group, status);
}

void wpool_group_cancel(wpool_group *group)
{
	if (!group || wp_pool_is_inherited(group->pool))
		return;
	/* Counted as a task, so that a waiter whom this releases cannot free the group under it. */
	wp_pending_add(&group->pending, 1);
	stop(group, -ECANCELED);
	wp_pending_drop(&group->pending, 1, group->event);
}

static bool try_to_enter_queue(wpool_group *group)
{
	size_t queued = atomic_load_explicit(&group->queued, memory_order_relaxed);
	while (queued < group->max_queued)
		if (atomic_compare_exchange_weak_explicit(&group->queued, &queued, queued + 1,
							  memory_order_relaxed,
							  memory_order_relaxed))
			return true;
	return false;
}

int wp_group_enter_queue(wpool_group *group, int64_t timeout)
{
	if (try_to_enter_queue(group))
		return 0;
	if (timeout == 0)
		return -EAGAIN;
	int64_t deadline = wp_deadline(timeout);
	int error = -EINPROGRESS;
	atomic_fetch_add_explicit(&group->waiting_for_room, 1, memory_order_relaxed);
	/* [no room] Pairs with [room]. */
	wp_full_fence();
	while (error == -EINPROGRESS) {
		uint32_t ticket = wp_event_ticket(group->event);
		if (wp_group_is_stopped(group))
			error = -ECANCELED;
		else if (try_to_enter_queue(group))
			error = 0;
		else if (!wp_event_wait(group->event, ticket, deadline))
			error = -ETIMEDOUT;
	}
	atomic_fetch_sub_explicit(&group->waiting_for_room, 1, memory_order_relaxed);
	return error;
}

void wp_group_leave_queue(wpool_group *group)
{
	atomic_fetch_sub_explicit(&group->queued, 1, memory_order_relaxed);
	wake_submitters(group);
}

/* A waiter spins only if that takes no CPU from a worker. */
static void spin_while_busy(wpool_group *group, int64_t deadline)
{
	if (wp_network_active(&group->pool->network) >= group->pool->cpus)
		return;
	struct wp_spin spin = {0};
	while (!wp_pending_is_zero(&group->pending) && wp_spin_again(&spin) && spin.now < deadline)
		continue;
}

int wpool_group_wait_for(wpool_group *group, int64_t timeout_ns, int *status)
{
	if (!group || timeout_ns < WPOOL_FOREVER)
		return -EINVAL;
	if (wp_pool_is_inherited(group->pool))
		return -ECHILD;
	if (wp_runner_in(group->pool))
		return -EDEADLK;
	if (!wp_pending_is_zero(&group->pending)) {
		if (timeout_ns == 0)
			return -ETIMEDOUT;
		int64_t deadline = wp_deadline(timeout_ns);
		spin_while_busy(group, deadline);
		if (!wp_pending_wait(&group->pending, group->event, deadline))
			return -ETIMEDOUT;
	}
	if (status)
		*status = report_failure(group);
	return 0;
}

int wpool_group_wait(wpool_group *group)
{
	int status = 0, error = wpool_group_wait_for(group, WPOOL_FOREVER, &status);
	return error ? error : status;
}

static int check_collects(const wpool_group *group)
{
	if (!group || !group->collects)
		return -EINVAL;
	return wp_pool_is_inherited(group->pool) ? -ECHILD : 0;
}

int wpool_group_fd(const wpool_group *group, int *fd)
{
	int error = fd ? check_collects(group) : -EINVAL;
	if (!error)
		*fd = group->completions.notifier.read_fd;
	return error;
}

int wpool_group_collect(wpool_group *group, wpool_completion *completions, size_t capacity,
			size_t *count)
{
	int error = count && (completions || capacity == 0) ? check_collects(group) : -EINVAL;
	if (!error)
		*count = wp_completions_take(&group->completions, completions, capacity);
	return error;
}
