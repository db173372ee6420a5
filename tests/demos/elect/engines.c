/* What the engines promise: a thread to a process, few wake-ups, and the same run everywhere. */
#include <pthread.h>
#include <stdlib.h>

#include "fixture.h"
#include "run/orders.h"

TestSuite(engines, .timeout = 240);

enum {
	SPIES = 40
};

static struct sighting {
	pthread_t thread;
	unsigned steps_elsewhere;
} sightings[SPIES];

extern const struct algorithm lcr_algorithm;

/* LCR, which also notes where it runs. */
static void spy_start(struct process *self, void *state)
{
	sightings[process_uid(self) - 1].thread = pthread_self();
	lcr_algorithm.rounds.start(self, state);
}

static void spy_step(struct process *self, void *state, const struct inbox *inbox)
{
	struct sighting *sighting = &sightings[process_uid(self) - 1];

	sighting->steps_elsewhere += !pthread_equal(sighting->thread, pthread_self());
	lcr_algorithm.rounds.step(self, state, inbox);
}

static uint64_t tasks_run(const wpool *pool, unsigned worker)
{
	wpool_worker_stats stats = WPOOL_WORKER_STATS_INIT;

	cr_assert_eq(wpool_stats_of_worker(pool, worker, &stats), 0);
	return stats.tasks_run;
}

Test(engines, each_process_has_its_own_thread_and_a_task_only_for_mail)
{
	const struct algorithm spy = {"spy", .rounds = {.start = spy_start, .step = spy_step}};
	struct engine engine = thread_engine(SPIES);
	uint64_t *uids = uids_in_order(SPIES, ORDER_ASCENDING, 0);
	struct network ring;

	network_ring(&ring, SPIES, RING_TWO_WAY);

	struct election election = election_on(&spy, &ring, uids);
	struct result result = hold(&election, &engine);

	assert_passed(&election, &result);
	for (unsigned v = 0; v < SPIES; v++) {
		cr_assert_eq(sightings[v].steps_elsewhere, 0);
		cr_assert_not(pthread_equal(sightings[v].thread, pthread_self()));
		for (unsigned w = 0; w < v; w++)
			cr_assert_not(pthread_equal(sightings[v].thread, sightings[w].thread));
		/* In 40 rounds: its start, its neighbour's UID, and the winner's if that is
		 * another. */
		cr_assert_eq(tasks_run(engine.pool, v), v == 0 ? 2 : 3);
	}
	result_free(&result);
	network_free(&ring);
	free(uids);
	wpool_destroy(engine.pool);
}

/* Of all events, and of the counts. It ends the engine. */
static uint64_t digest_of(struct election election, struct engine engine)
{
	uint64_t digest;

	digest_events(&election, &digest);

	struct result result = hold(&election, &engine);

	digest += result.outcome.messages + 3 * result.outcome.state_bits;
	result_free(&result);
	wpool_destroy(engine.pool);
	return digest;
}

Test(engines, rounds_that_workers_share_repeat_on_every_topology)
{
	struct network network;
	struct problem problem;
	const char *phrase;

	cr_assert(network_shape(&network, "random:5000", 1, &phrase, &problem));

	uint64_t *uids = uids_in_order(network.n, ORDER_RANDOM, 1);
	struct election election = election_on(algorithm_named("floodmax"), &network, uids);

	election.diameter = 2;
	election.loss_rate = 0.1;

	uint64_t alone = digest_of(election, pool_engine(1, WPOOL_DISTRIBUTED));

	for (wpool_topology topology = 0; topology <= WPOOL_STATIC; topology++)
		cr_assert_eq(digest_of(election, pool_engine(3, topology)), alone);
	network_free(&network);
	free(uids);
}

static void assert_the_seed_decides(struct election election)
{
	uint64_t digest = digest_of(election, thread_engine(election.network->n));

	cr_assert_eq(digest_of(election, thread_engine(election.network->n)), digest);
	cr_assert_eq(digest_of(election, pool_engine(2, WPOOL_TREE)), digest);
	election.seed++;
	cr_assert_neq(digest_of(election, pool_engine(2, WPOOL_TREE)), digest);
}

Test(engines, random_losses_follow_the_seed_alone)
{
	uint64_t *uids = uids_in_order(100, ORDER_RANDOM, 1);
	struct network ring;

	network_ring(&ring, 100, RING_TWO_WAY);

	struct election election = election_on(algorithm_named("hs"), &ring, uids);

	election.loss_rate = 0.02;
	assert_the_seed_decides(election);
	network_free(&ring);
	free(uids);
}

Test(engines, random_delays_follow_the_seed_alone)
{
	struct network network = paired_network("3 1 / 2 0 / 3 1 / 0 2");
	struct election election = election_on(algorithm_named("probes"), &network, NULL);

	election.max_delay = 9;
	assert_the_seed_decides(election);
	network_free(&network);
}

Test(engines, delays_on_a_ring_and_its_announcement_follow_the_seed_alone)
{
	uint64_t *uids = uids_in_order(30, ORDER_RANDOM, 1);
	struct network ring;

	network_ring(&ring, 30, RING_TWO_WAY);

	struct election election = election_on(algorithm_named("hs"), &ring, uids);

	election.max_delay = 9;
	election.announce = true;
	assert_the_seed_decides(election);
	network_free(&ring);
	free(uids);
}

Test(engines, the_loss_rate_is_the_share_of_messages_lost)
{
	struct engine engine = pool_engine(1, WPOOL_DISTRIBUTED);
	uint64_t *uids = uids_in_order(100, ORDER_RANDOM, 1);
	struct network ring;

	network_ring(&ring, 100, RING_TWO_WAY);

	struct election election = election_on(algorithm_named("floodmax"), &ring, uids);

	election.diameter = 50;
	election.loss_rate = 0.25;

	struct result result = hold(&election, &engine);

	cr_assert_eq(result.outcome.messages, 10000);
	cr_assert(2300 < result.outcome.lost && result.outcome.lost < 2700);
	result_free(&result);
	network_free(&ring);
	free(uids);
	wpool_destroy(engine.pool);
}
