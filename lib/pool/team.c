#include "pool/team.h"

#include "pool/join.h"
#include "pool/pool.h"
#include "pool/submit.h"
#include "sleep/spin.h"

/* A lingering helper is not idle, so other tasks wait for it: this long, or one loop, at most. */
#define LINGER_TIME (10 * WP_MICROSECOND)
/* On many cores, a helper also waits while the ends of the tree finish and start again. */
#define LINGER_TIME_A_WORKER 150
#define TIME_BETWEEN_LOOKS (200 * WP_MICROSECOND)
/*
 * Help costs a loop several cache misses, and a loop this short is over sooner without it. Now and
 * then a helper waits this much longer, to see whether the loops are such. While they are, it looks
 * only at intervals, because each look costs the caller a cache miss too.
 */
#define TINY_LOOP WP_MICROSECOND
#define TIME_BETWEEN_TINY_LOOPS (3 * WP_MICROSECOND)

/* A short loop's helper ends within a few pauses, and looking for its forks would slow it. */
enum {
	PAUSES_BEFORE_HELPING = 32
};

struct wp_team_slot *wp_team_of(struct wp_runner *guest)
{
	struct wp_team_slot **team = &wp_guest_of(guest)->team;
	if (!*team)
		*team = wp_allocate_lines(&guest->pool->core.memory, guest->pool->worker_count,
					  sizeof **team);
	return *team;
}

void wp_team_destroy(wpool *pool, struct wp_team_slot *team)
{
	wp_release_lines(&pool->core.memory, team, pool->worker_count, sizeof *team);
}

static bool is_open(struct wp_team_slot *slot)
{
	return wp_fork_state(&slot->offer) == WP_FORK_SHARED;
}

static bool end_offer(struct wp_team_slot *slot, uint32_t state)
{
	uint32_t open = WP_FORK_SHARED;
	/* Pairs with the release in wp_team_offer(): the helper sees what is offered. */
	return __atomic_compare_exchange_n(&slot->offer.state, &open, state, false,
					   __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static bool become_helper(struct wp_team_slot *slot)
{
	return !atomic_load_explicit(&slot->has_helper, memory_order_relaxed) &&
	       !atomic_exchange_explicit(&slot->has_helper, true, memory_order_relaxed);
}

/* Returns false if an offer has come meanwhile, for which the caller stays. */
static bool leave(struct wp_team_slot *slot)
{
	wp_racy_point(WP_BEFORE_LEAVING_TEAM);
	atomic_store_explicit(&slot->has_helper, false, memory_order_relaxed);
	/* [leave] Pairs with [offer]: we see the offer, or its maker sees that it must invite. */
	wp_full_fence();
	return !is_open(slot) || !become_helper(slot);
}

/* Relaxed: this only decides when to try for an offer. */
static bool outlasts_delay(struct wp_team_slot *slot, bool may_be_tiny)
{
	uint32_t number = atomic_load_explicit(&slot->offers, memory_order_relaxed);
	uint32_t delay = atomic_load_explicit(&slot->delay, memory_order_relaxed);
	if (delay == 0)
		return true;
	wp_pause_for(may_be_tiny ? delay + TINY_LOOP : delay);
	return is_open(slot) && atomic_load_explicit(&slot->offers, memory_order_relaxed) == number;
}

static void serve(struct wp_worker *helper, struct wp_team_slot *slot)
{
	wp_racy_point(WP_BEFORE_JOINING_TEAM);
	if (!end_offer(slot, wp_runner_mark(&helper->runner)))
		return;
	wp_tsan_acquire(&slot->frame);
	/* The offerer has just written this and the frame, so let the cache misses overlap. */
	__builtin_prefetch((const void *)slot->offer.arg);
	struct wp_stolen_fork fork = {.fn = slot->offer.fn};
	wp_fork_read(&fork, &slot->offer, &slot->offerer->forks, slot->frame);
	wp_runner_run_fork(&helper->runner, &fork, "loop");
}

/* The invitation. */
static int help(wpool_context *context, void *arg)
{
	struct wp_team_slot *slot = arg;
	struct wp_worker *helper = wp_worker_of(context);
	wpool *pool = helper->runner.pool;
	bool lingers = !wp_pool_is_crowded(pool);
	int64_t linger_time =
		LINGER_TIME + (int64_t)wp_network_active(&pool->network) * LINGER_TIME_A_WORKER;
	wp_worker_leave_group(helper);
	int64_t looked_at = wp_now();
	struct wp_spin spin = {looked_at, looked_at};
	for (bool may_be_tiny = false;;) {
		uint32_t state = wp_fork_state(&slot->offer);
		if (state != WP_FORK_SHARED) {
			if (lingers && wp_spin_while(&spin, &slot->offer.state, state) &&
			    spin.now - spin.began < linger_time)
				continue;
			if (leave(slot))
				return 0;
		}
		may_be_tiny = lingers && !outlasts_delay(slot, may_be_tiny);
		if (may_be_tiny)
			wp_pause_for(TIME_BETWEEN_TINY_LOOPS);
		else
			serve(helper, slot);
		spin.began = spin.now = wp_now();
		if (spin.now - looked_at < TIME_BETWEEN_LOOKS)
			continue;
		looked_at = spin.now;
		may_be_tiny = true;
		if (wp_worker_is_wanted_elsewhere(helper) &&
		    wp_post(pool, helper, WP_NORMAL, WP_OLDEST_FIRST, help, slot))
			return 0;
	}
}

bool wp_team_offer(struct wp_runner *runner, struct wp_team_slot *slot, uint32_t delay,
		   wpool_fork_fn *fn, uintptr_t arg)
{
	slot->offer.fn = fn;
	slot->offer.arg = arg;
	slot->offerer = runner;
	slot->frame = wp_forks_frame(&runner->forks);
	uint32_t offers = atomic_load_explicit(&slot->offers, memory_order_relaxed);
	atomic_store_explicit(&slot->offers, offers + 1, memory_order_relaxed);
	atomic_store_explicit(&slot->delay, delay, memory_order_relaxed);
	wp_tsan_release(&slot->frame);
	/* Pairs with the acquire in end_offer(). */
	__atomic_store_n(&slot->offer.state, WP_FORK_SHARED, __ATOMIC_RELEASE);
	/* [offer] Pairs with [leave]. */
	wp_full_fence();
	if (!become_helper(slot))
		return false;
	if (wp_post(runner->pool, wp_worker_of_runner(runner), WP_NORMAL, WP_NEWEST_FIRST, help,
		    slot))
		return true;
	/* Without memory for an invitation, the loop has fewer helpers. */
	atomic_store_explicit(&slot->has_helper, false, memory_order_relaxed);
	return false;
}

void wp_team_join(struct wp_runner *runner, struct wp_team_slot *slot)
{
	if (is_open(slot) && end_offer(slot, WP_FORK_PRIVATE))
		return;
	for (int i = 0; i < PAUSES_BEFORE_HELPING && wp_fork_state(&slot->offer) != WP_FORK_DONE;
	     i++)
		wp_relax();
	wp_runner_await_fork(runner, &slot->offer);
	wp_tsan_acquire(&slot->offer);
}
