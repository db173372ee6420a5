#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

enum {
	MOST_CLIENTS = 6 /* more than a pool has places for guests */
};

struct trial trial = {.staffing = PTHREAD_MUTEX_INITIALIZER};
struct totals totals;
_Thread_local const struct lineage *present_work;

static wpool_options choose_options(uint64_t *random)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.topology = one_in(random, 4)
				   ? WPOOL_DISTRIBUTED
				   : (wpool_topology)random_below(random, WPOOL_STATIC + 1);
	options.polling = one_in(random, 2) ? WPOOL_POLL_RANDOM : WPOOL_POLL_ROUND_ROBIN;
	options.max_workers =
		1 + (unsigned)random_below(random, one_in(random, 8) ? MOST_WORKERS : 4);
	options.workers = one_in(random, 2)
				  ? options.max_workers
				  : (unsigned)random_below(random, options.max_workers + 1);
	options.fanout = one_in(random, 2) ? 0 : 2 + (unsigned)random_below(random, 2);
	options.no_guests = one_in(random, 4);
	host_prepare(&options, random);
	return options;
}

static void *run_client(void *seed)
{
	static void (*const activities[])(uint64_t *) = {
		use_own_group, use_own_group, use_own_group, use_shared_group,
		use_forks,     use_forks,     use_loop,      use_loop,
		use_worklist,  hold_meeting,  hold_meeting,  manage_pool,
		manage_pool,   stall,
	};
	uint64_t random = *(uint64_t *)seed;
	for (uint32_t left = 2 + random_size(&random, 5); left > 0; left--)
		activities[random_below(&random, sizeof activities / sizeof *activities)](&random);
	if (one_in(&random, 16))
		use_deque(&random);
	return NULL;
}

/* Half of the trials have one client: with more, one's wake-up can hide another's lost one. */
static void run_clients(uint64_t *random)
{
	pthread_t threads[MOST_CLIENTS];
	uint64_t seeds[MOST_CLIENTS];
	uint64_t count = one_in(random, 2) ? 1 : 2 + random_below(random, MOST_CLIENTS - 1);
	for (uint64_t i = 0; i < count; i++) {
		seeds[i] = random_next(random);
		expect(pthread_create(&threads[i], NULL, run_client, &seeds[i]) == 0);
	}
	for (uint64_t i = 0; i < count; i++)
		pthread_join(threads[i], NULL);
}

static void use_pool(uint64_t *random)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.keep_going = true;
	options.max_queued = one_in(random, 2) ? random_size(random, 6) : 0;
	trial.shared_options = options;
	trial.shared_group = NULL;
	int error = wpool_group_create(&trial.shared_group, trial.pool, &options);
	expect(!error || host_caused(error));
	run_clients(random);
	destroy_busy_pool(random);
	expect(wpool_group_destroy(trial.shared_group) == 0);
}

void run_trial(uint64_t seed, unsigned size_bits)
{
	note_trial(seed, size_bits);
	trial.size_bits = size_bits;
	uint64_t random = random_stream(seed, 0);
	plan_stalls(random_next(&random));
	trial.options = choose_options(&random);
	int error = wpool_create(&trial.pool, &trial.options);
	expect(!error || host_caused(error));
	if (!error)
		use_pool(&random);
	host_check_all_returned();
}
