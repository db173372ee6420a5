/* How wpool-elect scales. Every run is on a random ring, and must pass its own check. */
#include <stdlib.h>

#include "barrier.h"
#include "harness.h"
#include "run/check.h"
#include "run/orders.h"

struct contest {
	const char *algorithm;
	uint32_t n;
	enum {
		BARRIER,
		THREADS,
		POOL
	} engine;
	uint64_t least_uid; /* 0 stands for 1 */
	bool per_unit;      /* give the time for each message and busy round */
};

static bool elect_on(const struct contest *contest, const struct election *election,
		     struct outcome *outcome)
{
	struct barrier_engine baseline = barrier_engine(contest->n);
	struct engine engine = {.drive =
					contest->engine == POOL ? drive_on_pool : drive_on_threads};
	wpool_options options = WPOOL_OPTIONS_INIT;
	struct problem problem;

	if (contest->engine != POOL)
		engine_prepare_threads(&options, contest->n);
	if (contest->engine == BARRIER)
		return election_run(election, &baseline.engine, outcome, &problem);
	must(wpool_create(&engine.pool, &options), "start the pool");

	bool finished = election_run(election, &engine, outcome, &problem);

	wpool_destroy(engine.pool);
	return finished;
}

/* The time includes starting and joining the threads. */
static bool time_contest(void *arg, perf_trial *trial)
{
	const struct contest *contest = arg;
	uint64_t *uids = uids_in_order(contest->n, ORDER_RANDOM, 1);
	struct network ring;
	struct outcome outcome;
	struct judgement judgement = {0};
	struct election election = {algorithm_named(contest->algorithm), &ring, .budget = INT64_MAX,
				    .uids = uids};

	for (uint32_t v = 0; contest->least_uid && v < contest->n; v++)
		uids[v] += contest->least_uid - 1;
	network_ring(&ring, contest->n, RING_TWO_WAY);
	perf_start(trial);
	if (elect_on(contest, &election, &outcome)) {
		perf_stop(trial);
		if (contest->per_unit)
			trial->value /= (double)(outcome.messages + outcome.busy_rounds);
		else
			trial->answer = outcome.messages;
		judge(&election, &outcome, &judgement);
		judgement_free(&judgement);
		outcome_free(&outcome);
	}
	network_free(&ring);
	free(uids);
	return judgement.success;
}

struct command {
	const char *algorithm, *ring, *engine;
};

static bool measure_memory(void *arg, perf_trial *trial)
{
	const struct command *command = arg;
	const char *argv[] = {PROGRAM, command->algorithm, command->ring, command->engine, NULL};
	perf_usage usage = {0};
	bool passed = perf_child_exec(argv, NULL, &usage);

	trial->value = usage.peak_bytes;
	return passed;
}

/* Of the whole program. It hardly varies, so one round is enough. */
static void compare_memory(perf_harness *harness, const char *row, const char *ring,
			   const char *engine, double megabytes)
{
	struct command lcr = {"lcr", ring, engine}, hs = {"hs", ring, engine};
	perf_contender all[] = {{"lcr", .run = measure_memory, .arg = &lcr},
				{"hs", .run = measure_memory, .arg = &hs}};
	unsigned rounds = harness->rounds;

	harness->rounds = 1;
	perf_compare(harness, row, PERF_BYTES, all, COUNT_OF(all));
	harness->rounds = rounds;
	perf_target(harness, "LCR, MB", all[0].best / 1e6, PERF_AT_MOST, megabytes);
	perf_target(harness, "HS, MB", all[1].best / 1e6, PERF_AT_MOST, megabytes);
}

static void compare_engines(perf_harness *harness)
{
	uint32_t n = harness->quick ? 30 : 1000;
	struct contest contests[] = {{"hs", n, .engine = BARRIER},
				     {"hs", n, .engine = THREADS},
				     {"hs", n, .engine = POOL}};
	perf_contender all[] = {{"barrier", .run = time_contest, .arg = &contests[0]},
				{"threads", .run = time_contest, .arg = &contests[1]},
				{"pool", .run = time_contest, .arg = &contests[2]}};

	perf_compare(harness, "hs-1000", PERF_SECONDS, all, COUNT_OF(all));
	perf_target(harness, "threads against barrier", all[0].best / all[1].best, PERF_AT_LEAST,
		    10);
}

/* A cost for each process in each round would make the last ten times the one before. */
static void compare_sizes(perf_harness *harness, const char *row, const char *algorithm)
{
	static const char *const names[] = {"10000", "100000", "1000000"};
	struct contest contests[COUNT_OF(names)];
	perf_contender all[COUNT_OF(names)];

	for (uint32_t i = 0, n = harness->quick ? 50 : 10000; i < COUNT_OF(all); i++, n *= 10) {
		contests[i] = (struct contest){algorithm, n, POOL, .per_unit = true};
		all[i] = (perf_contender){names[i], .run = time_contest, .arg = &contests[i]};
	}
	perf_compare(harness, row, PERF_SECONDS, all, COUNT_OF(all));
	perf_target(harness, "a million against 100,000", all[2].best / all[1].best, PERF_AT_MOST,
		    2);
}

static void compare_silence(perf_harness *harness)
{
	uint32_t n = harness->quick ? 30 : 1000;
	struct contest brief = {"timeslice", n, THREADS, .least_uid = 1};
	struct contest vast = {"timeslice", n, THREADS, .least_uid = 1000000000000};
	perf_contender all[] = {{"least UID 1", .run = time_contest, .arg = &brief},
				{"least UID 10^12", .run = time_contest, .arg = &vast}};

	perf_compare(harness, "timeslice-1000", PERF_SECONDS, all, COUNT_OF(all));
	perf_target(harness, "10^12 against 1", all[1].best / all[0].best, PERF_AT_MOST, 1.5);
}

int main(int argc, char **argv)
{
	perf_harness harness;

	perf_init(&harness, argc, argv, NULL, NULL);
	/* First, as a child's peak includes what this process holds. */
	compare_memory(&harness, "memory-10000-threads",
		       harness.quick ? "--ring=30" : "--ring=10000", "--engine=threads", 200);
	compare_memory(&harness, "memory-million", harness.quick ? "--ring=5000" : "--ring=1000000",
		       "--engine=pool", 1000);
	compare_engines(&harness);
	compare_sizes(&harness, "per-message-lcr", "lcr");
	compare_sizes(&harness, "per-message-hs", "hs");
	compare_silence(&harness);
	return perf_finish(&harness);
}
