/* Many threads submit to a group with little room. Each must get its turn, or hear of a cancel. */
#include "activities.h"
#include "host.h"
#include "stall.h"
#include "verdict.h"

enum {
	MOST_SUBMITTERS = 64
};

struct bottleneck {
	wpool_group *group;
	uint64_t most_unstarted, cancel_at;
	_Atomic uint64_t accepted, started, discarded;
};

static int pass(wpool_context *context, void *arg)
{
	struct bottleneck *bottleneck = arg;
	uint64_t random = thread_random();
	note_progress();
	if (add_to(&bottleneck->started, 1) == bottleneck->cancel_at)
		wpool_group_cancel(wpool_group_of(context));
	if (one_in(&random, 2))
		stall(&random);
	return 0;
}

static void discard(wpool_task_fn *fn, void *bottleneck, void *unused)
{
	(void)unused;
	expect(fn == pass);
	add_to(&((struct bottleneck *)bottleneck)->discarded, 1);
}

static void submit_some(void *arg, uint64_t *random)
{
	struct bottleneck *bottleneck = arg;
	for (uint32_t left = random_size(random, 4); left > 0; left--) {
		wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
		/* One that gives up must not take with it the wake-up that another needs. */
		if (one_in(random, 4))
			options.timeout_ns = random_size(random, 18);
		int error = wpool_submit_with(bottleneck->group, pass, bottleneck, &options);
		if (error) {
			expect(host_caused(error) ||
			       (error == -ETIMEDOUT && options.timeout_ns != WPOOL_FOREVER) ||
			       (error == -ECANCELED && bottleneck->cancel_at > 0));
			continue;
		}
		/* Sequentially consistent, so that the other counts are read afterwards. */
		uint64_t accepted = atomic_fetch_add(&bottleneck->accepted, 1) + 1;
		uint64_t gone =
			atomic_load(&bottleneck->started) + atomic_load(&bottleneck->discarded);
		expect(accepted <= gone + bottleneck->most_unstarted);
	}
}

void block_submitters(uint64_t *random)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.max_queued = random_size(random, 2);
	options.max_running = one_in(random, 4) ? random_size(random, 1) : 0;
	options.on_discard = discard;
	struct bottleneck bottleneck = {
		/* Each worker may hold a task that has left the queue but not yet been counted. */
		.most_unstarted = options.max_queued + wpool_max_workers(trial.pool),
		.cancel_at = one_in(random, 4) ? random_size(random, 6) : 0,
	};
	int error = wpool_group_create(&bottleneck.group, trial.pool, &options);
	expect(!error || host_caused(error));
	if (error)
		return;
	run_threads(2 + (unsigned)random_below(random, MOST_SUBMITTERS - 1), submit_some,
		    &bottleneck, random);
	int status = wpool_group_wait(bottleneck.group);
	uint64_t started = read_count(&bottleneck.started);
	uint64_t discarded = read_count(&bottleneck.discarded);
	bool cancelled = bottleneck.cancel_at > 0 && started >= bottleneck.cancel_at;
	expect(status == (cancelled ? -ECANCELED : 0) && (cancelled || discarded == 0));
	expect(started + discarded == read_count(&bottleneck.accepted));
	expect(wpool_group_destroy(bottleneck.group) == 0);
	add_to(&totals.tasks, started);
}
