#include "observe/activity.h"

enum {
	PHASE_BASE = 8
};

_Static_assert((int)WP_PHASES <= PHASE_BASE, "a phase must fit beside the time");

enum wp_phase wp_activity_phase(const struct wp_activity *activity)
{
	return (enum wp_phase)(wp_read_count(&activity->phase_since) % PHASE_BASE);
}

/*
 * A guest may time its call by the coarse clock, which lags, and a wait within it by the fine one.
 * Its work before the wait then seems too long and the work after it negative, by the same amount.
 * So a length is signed, and only a total is kept from going below zero.
 */
static int64_t time_since(uint64_t phase_since, int64_t now)
{
	return now - (int64_t)(phase_since / PHASE_BASE);
}

int64_t wp_activity_enter_at(struct wp_activity *activity, enum wp_phase phase, int64_t now)
{
	uint64_t before = wp_read_count(&activity->phase_since);
	int64_t lasted = time_since(before, now);
	if (before % PHASE_BASE == WP_ASLEEP)
		wp_count_most(&activity->longest_sleep, (uint64_t)lasted);
	atomic_store_explicit(&activity->phase_since, (uint64_t)now * PHASE_BASE + phase,
			      memory_order_relaxed);
	_Atomic uint64_t *total = &activity->time_in[before % PHASE_BASE];
	/* Pairs with the acquire in wp_activity_add_to(), so that no phase is counted twice. */
	atomic_store_explicit(total, wp_read_count(total) + (uint64_t)lasted, memory_order_release);
	return lasted;
}

uint64_t wp_activity_longest_sleep(const struct wp_activity *activity)
{
	uint64_t since = wp_read_count(&activity->phase_since);
	int64_t present = since % PHASE_BASE == WP_ASLEEP ? time_since(since, wp_now()) : 0;
	uint64_t longest = wp_read_count(&activity->longest_sleep);
	return present > (int64_t)longest ? (uint64_t)present : longest;
}

void wp_activity_add_to(const struct wp_activity *activity, wpool_worker_stats *stats)
{
	uint64_t times[WP_PHASES];
	/* Pairs with the release in wp_activity_enter_at(). */
	for (int phase = 0; phase < WP_PHASES; phase++)
		times[phase] =
			atomic_load_explicit(&activity->time_in[phase], memory_order_acquire);
	uint64_t since = wp_read_count(&activity->phase_since);
	times[since % PHASE_BASE] += (uint64_t)time_since(since, wp_now());
	if ((int64_t)times[WP_WORKING] < 0)
		times[WP_WORKING] = 0;

	stats->tasks_run += wp_read_count(&activity->tasks_run);
	stats->tasks_discarded += wp_read_count(&activity->tasks_discarded);
	stats->tasks_addressed += wp_read_count(&activity->tasks_addressed);
	stats->tasks_dependent += wp_read_count(&activity->tasks_dependent);
	stats->forks_taken += wp_read_count(&activity->forks_taken);
	stats->forks_helped += wp_read_count(&activity->forks_helped);
	stats->times_idle += wp_read_count(&activity->times_idle);
	stats->sleeps += wp_read_count(&activity->sleeps);
	stats->working_ns += times[WP_WORKING] + times[WP_WAITING] + times[WP_BLOCKED];
	stats->waiting_ns += times[WP_WAITING];
	stats->blocked_ns += times[WP_BLOCKED];
	stats->searching_ns += times[WP_SEARCHING];
	stats->asleep_ns += times[WP_ASLEEP];
	stats->lock_wait_ns += wp_read_count(&activity->lock_wait);
	if (wp_read_count(&activity->longest_run) > stats->longest_run_ns)
		stats->longest_run_ns = wp_read_count(&activity->longest_run);
}
