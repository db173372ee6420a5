/* One thread submits a sequence to one group, beside whatever the other clients do. */
#include "activities.h"
#include "host.h"
#include "stall.h"
#include "support/load.h"
#include "verdict.h"

#include <stdlib.h>

struct sequence {
	wpool_group *group;
	bool has_futures, waits_for_earlier;
	uint32_t count, accepted, long_odds;
	int64_t task_ns;
	uint64_t seed;
	_Atomic uint64_t started;
	struct place {
		struct sequence *sequence;
		uint32_t number;
	} places[];
};

static void take_place(void *arg)
{
	const struct place *place = arg;
	struct sequence *sequence = place->sequence;
	uint64_t random = sequence->seed + place->number;
	note_progress();
	while (sequence->waits_for_earlier && read_count(&sequence->started) < place->number)
		stall(&random);
	/* Each other worker may have taken an earlier task and not yet started it, but only one. */
	uint64_t started = add_to(&sequence->started, 1);
	expect_at_most(place->number + 1, started + wpool_max_workers(trial.pool) - 1,
		       "the number of a task that started");
	if (one_in(&random, sequence->long_odds))
		take_time(sequence->task_ns);
}

static int take_place_as_task(wpool_context *context, void *place)
{
	(void)context;
	take_place(place);
	return 0;
}

static int submit_all(wpool_context *context, void *arg)
{
	struct sequence *sequence = arg;
	uint64_t random = sequence->seed - 1;
	for (uint32_t i = 0; i < sequence->count; i++) {
		struct place *place = &sequence->places[sequence->accepted];
		*place = (struct place){sequence, sequence->accepted};
		int error = !context && sequence->has_futures && one_in(&random, 3)
				    ? wpool_async(NULL, sequence->group, take_place_as_task, place,
						  NULL, 0)
			    : one_in(&random, 3)
				    ? wpool_post(sequence->group, take_place, place)
				    : wpool_submit(sequence->group, take_place_as_task, place);
		expect(!error || host_caused(error) || (context && error == -EAGAIN));
		sequence->accepted += !error;
		if (one_in(&random, 1 + sequence->count / 4))
			(one_in(&random, 2) ? stall : manage_pool)(&random);
	}
	return 0;
}

void submit_in_order(uint64_t *random)
{
	wpool_topology topology = trial.options.topology;
	if (topology != WPOOL_DISTRIBUTED && topology != WPOOL_CENTRAL &&
	    wpool_max_workers(trial.pool) > 1)
		return;
	wpool_group_options options = random_group_options(random);
	wpool_group *group;
	int error = wpool_group_create(&group, trial.pool, &options);
	expect(!error || host_caused(error));
	if (error)
		return;

	uint32_t count = random_size(random, trial.size_bits * 3 / 4);
	struct sequence *sequence = zeroed(1, sizeof *sequence + count * sizeof(struct place));
	sequence->group = group;
	sequence->count = count;
	/* Without memory, a future can be accepted and then discarded. */
	sequence->has_futures = !options.max_running && !host_is_failing() && one_in(random, 2);
	sequence->waits_for_earlier = count < 100 && one_in(random, 4);
	sequence->task_ns = random_task_ns(random);
	sequence->long_odds = 1 + (uint32_t)(count * sequence->task_ns / 4000000);
	sequence->seed = random_next(random);
	error = one_in(random, 3) ? wpool_submit(group, submit_all, sequence)
				  : submit_all(NULL, sequence);
	expect(!error || host_caused(error));
	expect(wpool_group_wait(group) == 0 && wpool_group_destroy(group) == 0);
	expect(read_count(&sequence->started) == sequence->accepted);
	add_to(&totals.tasks, sequence->accepted);
	free(sequence);
}
