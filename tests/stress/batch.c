#include "batch.h"

#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

enum {
	LONGEST_CHAIN = 4096
};

struct record {
	struct batch *batch;
	uint32_t turn; /* in a serial group, its place among the tasks that tasks made */
	int16_t worker;
	bool accepted, submitted, failed, cancelled;
	uint8_t runs, discards, completions;
};

/* The children of task i are numbered from roots + i * branching. */
struct batch {
	wpool_group *group;
	bool limited, collects, may_stop, has_own_queue;
	unsigned max_running;
	_Atomic uint64_t running;
	uint32_t turns, next_turn, next_root;
	uint32_t count, roots, branching;
	uint32_t whims_mask; /* a task does more than spawn if these bits of its draw are clear */
	uint64_t seed;
	uint32_t next_addressed_root[MOST_WORKERS];
	struct record records[];
};

static wpool_task_fn run_task;

static void submit(struct record *record, uint64_t *random, bool from_task)
{
	struct batch *batch = record->batch;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	if (one_in(random, batch->has_own_queue ? 64 : 4))
		options.worker = (int64_t)random_below(random, wpool_workers(trial.pool));
	if (one_in(random, 4))
		options.timeout_ns = random_size(random, 16) - 1;
	record->worker = (int16_t)options.worker;
	record->submitted = true;
	int error = options.worker == WPOOL_ANY_WORKER && options.timeout_ns == WPOOL_FOREVER
			    ? wpool_submit(batch->group, run_task, record)
			    : wpool_submit_with(batch->group, run_task, record, &options);
	record->accepted = error == 0;
	if (batch->has_own_queue && options.worker != WPOOL_ANY_WORKER)
		expect(error == -EINVAL);
	else if (error == -EAGAIN)
		expect(batch->limited && (from_task || options.timeout_ns == 0));
	else if (error == -ETIMEDOUT)
		expect(batch->limited && !from_task && options.timeout_ns > 0);
	else if (error == -ECANCELED)
		expect(batch->may_stop || host_is_failing());
	else
		expect(!error || host_caused(error));
}

static void make_children(wpool_context *context, struct batch *batch, uint64_t parent,
			  uint64_t *whims)
{
	uint64_t first = batch->roots + parent * batch->branching;
	for (uint64_t i = first; i < first + batch->branching && i < batch->count; i++) {
		struct record *child = &batch->records[i];
		child->batch = batch;
		child->worker = WPOOL_ANY_WORKER;
		if (batch->max_running == 1)
			child->turn = batch->turns++;
		if (whims && i == first && one_in(whims, 2)) {
			submit(child, whims, true);
			continue;
		}
		int error = wpool_spawn(context, run_task, child);
		child->accepted = error == 0;
		expect(!error || host_caused(error));
	}
}

static void check_address(wpool_context *context, const struct record *record, uint32_t number)
{
	struct batch *batch = record->batch;
	expect(wpool_worker_index(context) == record->worker);
	if (number < batch->roots) {
		expect(number >= batch->next_addressed_root[record->worker]);
		batch->next_addressed_root[record->worker] = number + 1;
	}
}

/* The client and the tasks each make theirs in order, so each sequence must start in order. */
static void check_turn(const struct record *record, uint32_t number)
{
	struct batch *batch = record->batch;
	bool is_root = number < batch->roots;
	uint32_t *next = is_root ? &batch->next_root : &batch->next_turn;
	uint32_t turn = is_root ? number : record->turn;
	expect(turn >= *next);
	*next = turn + 1;
}

static void follow_whim(wpool_context *context, struct record *record, uint64_t *random)
{
	struct batch *batch = record->batch;
	if (!batch->may_stop || !one_in(random, 8)) {
		digress(context, random);
	} else if (one_in(random, 2)) {
		record->failed = true;
	} else {
		record->cancelled = true;
		wpool_group_cancel(batch->group);
		expect(wpool_cancelled(context));
	}
}

static int run_task(wpool_context *context, void *arg)
{
	struct record *record = arg;
	struct batch *batch = record->batch;
	uint32_t number = (uint32_t)(record - batch->records);
	struct lineage task = {0};
	const struct lineage *outer = lineage_enter_task(&task, lineage_awaited() == batch->group);
	expect(wpool_group_of(context) == batch->group);
	record->runs++;
	if (batch->max_running > 0)
		expect(add_to(&batch->running, 1) <= batch->max_running);
	if (batch->max_running == 1)
		check_turn(record, number);
	if (record->worker != WPOOL_ANY_WORKER)
		check_address(context, record, number);

	uint64_t random = batch->seed + number;
	bool whimsical = (random_next(&random) & batch->whims_mask) == 0;
	make_children(context, batch, number, whimsical ? &random : NULL);
	if (whimsical)
		follow_whim(context, record, &random);
	if (batch->max_running > 0)
		add_to(&batch->running, -UINT64_C(1));
	lineage_leave(outer);
	return record->failed ? TASK_FAILURE : 0;
}

void batch_discard(wpool_task_fn *fn, void *arg, void *unused)
{
	(void)unused;
	expect(fn == run_task);
	((struct record *)arg)->discards++;
}

struct batch *batch_plan(wpool_group *group, const wpool_group_options *options, bool may_stop,
			 uint64_t *random)
{
	uint32_t count =
		random_size(random, present_work || one_in(random, 2) ? 4 : trial.size_bits);
	uint32_t branching = random_size(random, one_in(random, 4) ? 14 : 2);
	/* A chain can cost a wake-up for each task, so a long one would take most of a run. */
	if (branching == 1 && count > LONGEST_CHAIN)
		count = LONGEST_CHAIN;
	struct batch *batch = zeroed(1, sizeof *batch + count * sizeof(struct record));
	batch->group = group;
	batch->limited = options->max_queued > 0;
	batch->collects = options->collect;
	batch->may_stop = may_stop;
	batch->has_own_queue = options->joinable || options->max_running > 0;
	batch->max_running = options->max_running;
	batch->count = count;
	uint32_t roots = random_size(random, batch->limited ? 6 : 11);
	batch->roots = roots < count ? roots : count;
	batch->branching = branching;
	/* A handful of whims, whatever the size. */
	while (batch->whims_mask < count / 16)
		batch->whims_mask = 2 * batch->whims_mask + 1;
	batch->whims_mask = 2 * batch->whims_mask + 1;
	batch->seed = random_next(random);
	return batch;
}

void batch_submit(struct batch *batch, uint64_t *random)
{
	for (uint32_t i = 0; i < batch->roots; i++) {
		batch->records[i].batch = batch;
		submit(&batch->records[i], random, present_work != NULL);
		if (one_in(random, 1 + batch->roots / 4))
			stall(random);
	}
}

size_t batch_collect(struct batch *batch)
{
	wpool_completion ready[16];
	size_t count;
	expect(wpool_group_collect(batch->group, ready, sizeof ready / sizeof *ready, &count) == 0);
	for (size_t i = 0; i < count; i++) {
		struct record *record = ready[i].arg;
		record->completions++;
		expect(ready[i].fn == run_task && record->batch == batch);
		expect(ready[i].discarded == record->discards);
		expect(ready[i].status ==
		       (record->discards ? -ECANCELED : record->failed * TASK_FAILURE));
	}
	return count;
}

struct batch_outcome batch_settle(struct batch *batch)
{
	while (batch->collects && batch_collect(batch) > 0)
		continue;
	struct batch_outcome outcome = {0};
	for (uint32_t i = 0; i < batch->count; i++) {
		const struct record *record = &batch->records[i];
		expect(record->runs + record->discards == record->accepted);
		expect(record->completions ==
		       (batch->collects && record->submitted && record->accepted));
		outcome.accepted += record->accepted;
		outcome.discarded += record->discards;
		outcome.failed += record->failed;
		outcome.cancelled |= record->cancelled;
	}
	add_to(&totals.tasks, outcome.accepted - outcome.discarded);
	free(batch);
	return outcome;
}
