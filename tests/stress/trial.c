#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

enum {
	MOST_SPARES = 4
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
	unsigned most = one_in(random, 48)  ? MOST_WORKERS - MOST_SPARES
			: one_in(random, 8) ? 20
					    : 4;
	options.max_workers = 1 + (unsigned)random_below(random, most);
	options.workers = one_in(random, 2)
				  ? options.max_workers
				  : (unsigned)random_below(random, options.max_workers + 1);
	options.fanout = one_in(random, 2) ? 0 : 2 + (unsigned)random_below(random, 2);
	options.no_guests = one_in(random, 4);
	if (options.topology != WPOOL_STATIC && one_in(random, 3))
		options.spare_workers = 1 + (unsigned)random_below(random, MOST_SPARES);
	host_prepare(&options, random);
	return options;
}

/* It has no hooks, so to host_check_worker() its workers are outside threads. */
static wpool *make_other_pool(uint64_t *random)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.topology = (wpool_topology)random_below(random, WPOOL_STATIC);
	options.workers = random_size(random, 2);
	options.spare_workers = one_in(random, 4);
	options.allocate = trial.options.allocate;
	options.release = trial.options.release;
	wpool *pool = NULL;
	int error = wpool_create(&pool, &options);
	expect(!error || host_caused(error));
	return pool;
}

struct thread {
	pthread_t id;
	void (*fn)(void *arg, uint64_t *random);
	void *arg;
	uint64_t random;
};

static void *run_thread(void *arg)
{
	struct thread *thread = arg;
	thread->fn(thread->arg, &thread->random);
	return NULL;
}

void run_threads(unsigned count, void (*fn)(void *arg, uint64_t *random), void *arg,
		 uint64_t *random)
{
	struct thread *threads = zeroed(count, sizeof *threads);
	for (unsigned i = 0; i < count; i++) {
		threads[i] = (struct thread){.fn = fn, .arg = arg, .random = random_next(random)};
		expect(pthread_create(&threads[i].id, NULL, run_thread, &threads[i]) == 0);
	}
	for (unsigned i = 0; i < count; i++)
		pthread_join(threads[i].id, NULL);
	free(threads);
}

static void run_client(void *unused, uint64_t *random)
{
	(void)unused;
	static void (*const activities[])(uint64_t *) = {
		use_own_group,      use_own_group, use_own_group, use_shared_group,
		release_busy_group, use_forks,     use_forks,     use_invoke,
		use_loop,           use_loop,      use_worklist,  use_futures,
		use_futures,        use_futures,   use_pipeline,  use_pipeline,
		hold_meeting,       hold_meeting,  hold_meeting,  hold_mutex_across_waits,
		manage_pool,        manage_pool,   stall,         submit_in_order,
		submit_in_order,    use_team,      use_team,      use_delays,
	};
	for (uint32_t left = 2 + random_size(random, 5); left > 0; left--)
		activities[random_below(random, sizeof activities / sizeof *activities)](random);
	/* These start threads, which takes long. */
	if (one_in(random, 8))
		gather_callers(random);
	if (one_in(random, 8))
		block_submitters(random);
	if (one_in(random, 16))
		use_deque(random);
}

/* Half of the trials have one client: with more, one's wake-up can hide another's lost one. */
static unsigned count_clients(uint64_t *random)
{
	return one_in(random, 2) ? 1
				 : 2 + (unsigned)random_below(random, one_in(random, 24) ? 31 : 5);
}

static void use_pool(uint64_t *random)
{
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.keep_going = true;
	options.max_queued = one_in(random, 2) ? random_size(random, 6) : 0;
	options.max_running = one_in(random, 4) ? random_size(random, 2) : 0;
	trial.shared_options = options;
	trial.shared_group = NULL;
	int error = wpool_group_create(&trial.shared_group, trial.pool, &options);
	expect(!error || host_caused(error));
	if (!host_is_failing() && one_in(random, 6))
		expect_whole_teams(random);
	if (!host_is_failing() && one_in(random, 6))
		measure_turns(random);
	if (!host_is_failing() && one_in(random, 4))
		measure_memory(random);
	run_threads(count_clients(random), run_client, NULL, random);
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
	trial.other_pool = one_in(&random, 3) ? make_other_pool(&random) : NULL;
	int error = wpool_create(&trial.pool, &trial.options);
	expect(!error || host_caused(error));
	if (!error)
		use_pool(&random);
	expect(wpool_destroy(trial.other_pool) == 0);
	host_check_all_returned();
}
