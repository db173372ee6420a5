/* Groups with random options: waiting in each way, cancelling, releasing, and using them again. */
#include "activities.h"
#include "batch.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <poll.h>
#include <stdlib.h>

/* Nobody can wait for a released group, so its batch is settled after the pool's end. */
struct orphan {
	struct batch *batch;
	struct orphan *next;
};

static _Atomic(struct orphan *) orphans;

static wpool_group *make_group(wpool_group_options *options, bool may_collect, uint64_t *random)
{
	*options = random_group_options(random);
	options->keep_going = one_in(random, 4);
	options->collect = may_collect && one_in(random, 4);
	options->joinable |= present_work != NULL;
	options->on_discard = batch_discard;
	wpool_group *group = NULL;
	int error = wpool_group_create(&group, trial.pool, options);
	expect(!error || host_caused(error));
	return group;
}

/* Only this thread collects, so a descriptor that is readable must yield something. */
static void collect_if_ready(wpool_group *group, struct batch *batch)
{
	struct pollfd watched = {.events = POLLIN};
	expect(wpool_group_fd(group, &watched.fd) == 0);
	while (poll(&watched, 1, 0) == 1)
		expect(batch_collect(batch) > 0);
}

static int await(wpool_group *group, struct batch *to_collect, uint64_t *random)
{
	for (uint32_t tries = random_size(random, 3) - 1; tries > 0; tries--) {
		int status,
			error = wpool_group_wait_for(group, random_size(random, 18) - 1, &status);
		if (!error)
			return status;
		expect(error == -ETIMEDOUT);
		if (to_collect)
			collect_if_ready(group, to_collect);
	}
	return wpool_group_wait(group);
}

/* Returns whether the group still takes tasks. */
static bool run_batch(wpool_group *group, const wpool_group_options *options, uint64_t *random)
{
	bool may_stop = one_in(random, 4), cancelled = may_stop && one_in(random, 3);
	struct batch *batch = batch_plan(group, options, may_stop, random);
	batch_submit(batch, random);
	if (cancelled) {
		stall(random);
		wpool_group_cancel(group);
	}
	struct lineage wait = {present_work, group};
	const struct lineage *outer = lineage_enter(&wait);
	int status = await(group, options->collect ? batch : NULL, random);
	lineage_leave(outer);
	struct batch_outcome outcome = batch_settle(batch);
	cancelled |= outcome.cancelled;

	if (status == 0)
		expect(!cancelled && outcome.failed == 0);
	else if (status == -ECANCELED)
		expect(cancelled);
	else if (status == TASK_FAILURE)
		/* A failure that was reported stands until a submit is accepted. */
		expect(outcome.failed > 0 || (options->keep_going && outcome.accepted == 0));
	else
		expect(host_caused(status));
	bool stopped = cancelled || (status != 0 && !options->keep_going);
	expect(stopped || outcome.discarded == 0);
	return !stopped;
}

static int never_run(wpool_context *context, void *arg)
{
	expect(!context && !arg);
	return 0;
}

void use_own_group(uint64_t *random)
{
	wpool_group_options options;
	wpool_group *group = make_group(&options, true, random);
	bool usable = group != NULL;
	while (usable) {
		usable = run_batch(group, &options, random);
		if (!usable)
			expect(wpool_submit(group, never_run, NULL) == -ECANCELED);
		usable &= one_in(random, 2);
	}
	expect(wpool_group_destroy(group) == 0);
}

void nest_joinable_group(uint64_t *random)
{
	wpool_group_options options;
	wpool_group *group = make_group(&options, true, random);
	if (group)
		run_batch(group, &options, random);
	expect(wpool_group_destroy(group) == 0);
}

static int release_own_group(wpool_context *context, void *unused)
{
	(void)unused;
	expect(wpool_group_wait(wpool_group_of(context)) == -EDEADLK);
	wpool_group_release(wpool_group_of(context));
	return 0;
}

void release_busy_group(uint64_t *random)
{
	wpool_group_options options;
	wpool_group *group = make_group(&options, false, random);
	if (!group)
		return;
	/* A task that releases the group must not be discarded. */
	bool by_task = !host_is_failing() && one_in(random, 2);
	struct orphan *orphan = zeroed(1, sizeof *orphan);
	orphan->batch = batch_plan(group, &options, !by_task && one_in(random, 4), random);
	batch_submit(orphan->batch, random);
	if (by_task)
		expect(wpool_submit(group, release_own_group, NULL) == 0);
	else
		wpool_group_release(group);
	/* Relaxed: the list is read once the clients have been joined. */
	orphan->next = atomic_exchange_explicit(&orphans, orphan, memory_order_relaxed);
}

static void settle_orphans(void)
{
	for (struct orphan *next, *orphan = atomic_exchange(&orphans, NULL); orphan;
	     orphan = next) {
		struct batch_outcome outcome = batch_settle(orphan->batch);
		expect(outcome.discarded == 0 || outcome.cancelled || outcome.failed > 0 ||
		       host_is_failing());
		next = orphan->next;
		free(orphan);
	}
}

void use_shared_group(uint64_t *random)
{
	if (!trial.shared_group)
		return;
	struct batch *batch = batch_plan(trial.shared_group, &trial.shared_options, false, random);
	batch_submit(batch, random);
	int status = await(trial.shared_group, NULL, random);
	expect(status == 0 || host_caused(status));
	expect(batch_settle(batch).discarded == 0);
}

void destroy_busy_pool(uint64_t *random)
{
	wpool_group_options options;
	wpool_group *group = make_group(&options, true, random);
	struct batch *batch = group ? batch_plan(group, &options, false, random) : NULL;
	if (batch)
		batch_submit(batch, random);
	struct timers *timers = one_in(random, 3) ? set_timers(true, random) : NULL;
	/* Last, for its tasks may hold every worker, and a submit that waits for room would hang.
	 */
	struct graph *unfinished = one_in(random, 3) ? leave_promises_open(random) : NULL;
	expect(wpool_destroy(trial.pool) == 0);
	settle_orphans();
	if (timers)
		settle_timers(timers);
	if (unfinished)
		settle_after_destroy(unfinished);
	if (!batch)
		return;
	expect(batch_settle(batch).discarded == 0 || host_is_failing());
	expect(wpool_submit(group, never_run, NULL) == -ESHUTDOWN);
	expect(wpool_group_destroy(group) == 0);
}
