/* Delayed tasks in groups of every kind, which run out, are cancelled, or meet the pool's end. */
#include "activities.h"
#include "host.h"
#include "os/clock.h"
#include "stall.h"
#include "verdict.h"

#include <stdlib.h>

enum {
	MOST_TIMERS = 32
};

/* It submits itself again until its repeats are used up. */
struct timer {
	struct timers *timers;
	uint64_t random;
	int64_t due;
	uint32_t repeats, runs, discards;
	_Atomic uint64_t accepted;
};

struct timers {
	wpool_group *group;
	wpool_group_options options;
	bool is_stopped; /* by a cancel or by the pool's end, so it may have very long delays */
	struct timer all[MOST_TIMERS];
};

static wpool_task_fn ring;

static void set(struct timer *timer)
{
	const struct timers *timers = timer->timers;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.timeout_ns = 0;
	options.delay_ns = timers->is_stopped && one_in(&timer->random, 3)
				   ? 3600 * (int64_t)WP_SECOND
				   : random_size(&timer->random, 20);
	if (!timers->options.joinable && !timers->options.max_running && one_in(&timer->random, 8))
		options.worker = 0;
	timer->due = wp_now() + options.delay_ns;
	int error = wpool_submit_with(timers->group, ring, timer, &options);
	add_to(&timer->accepted, !error);
	expect(!error || host_caused(error) || (error == -EAGAIN && timers->options.max_queued) ||
	       (error == -ECANCELED && (timers->is_stopped || host_is_failing())));
}

static int ring(wpool_context *context, void *arg)
{
	(void)context;
	struct timer *timer = arg;
	note_progress();
	expect(wp_now() >= timer->due);
	if (++timer->runs < timer->repeats)
		set(timer);
	return 0;
}

static void discard(wpool_task_fn *fn, void *timer, void *unused)
{
	(void)unused;
	expect(fn == ring);
	((struct timer *)timer)->discards++;
}

struct timers *set_timers(bool is_stopped, uint64_t *random)
{
	struct timers *timers = zeroed(1, sizeof *timers);
	timers->is_stopped = is_stopped;
	timers->options = random_group_options(random);
	timers->options.on_discard = discard;
	int error = wpool_group_create(&timers->group, trial.pool, &timers->options);
	expect(!error || host_caused(error));
	for (uint32_t i = random_size(random, 5); i-- > 0 && !error;) {
		struct timer *timer = &timers->all[i];
		*timer = (struct timer){.timers = timers, .random = random_next(random)};
		timer->repeats = random_size(random, 2);
		set(timer);
	}
	return timers;
}

void settle_timers(struct timers *timers)
{
	expect(wpool_group_destroy(timers->group) == 0);
	for (const struct timer *timer = timers->all; timer < timers->all + MOST_TIMERS; timer++) {
		expect(timer->runs + timer->discards == read_count(&timer->accepted));
		expect(timer->discards == 0 || timers->is_stopped || host_is_failing());
		add_to(&totals.tasks, timer->runs);
	}
	free(timers);
}

void use_delays(uint64_t *random)
{
	struct timers *timers = set_timers(one_in(random, 2), random);
	if (timers->group) {
		wpool_submit_options zeroed_options = {.size = sizeof zeroed_options};
		expect(wpool_submit_with(timers->group, ring, NULL, &zeroed_options) == -EINVAL);
		stall(random);
		if (timers->is_stopped)
			wpool_group_cancel(timers->group);
	}
	settle_timers(timers);
}
