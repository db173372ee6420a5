/* What has ended and been released holds no memory, even while every worker is busy. */
#include "support/churn.h"
#include "support/futures.h"
#include "support/ledger.h"

#include <sys/mman.h>
#include <unistd.h>

TestSuite(live_memory, .timeout = TIMEOUT);

static struct ledger ledger;

static long bytes_held(void)
{
	return ledger.bytes;
}

static void check_churn(enum churn_kind kind)
{
	FOR_POOLS(trial, SLOWDOWN == 1 ? ALL_POOLS : TWO_WORKERS, WITH_LEDGER(&ledger)) {
		bool works_outside =
			kind < (trial.is_static ? CHURN_PIPELINES : CHURN_AWAITED_FUTURES);
		/* Loops and their like have no priority. */
		bool has_priority = SLOWDOWN == 1 && trial.workers == 2 &&
				    kind != CHURN_TIMED_WAITS &&
				    (kind < CHURN_PIPELINES || kind >= CHURN_AWAITED_FUTURES);
		for (int in_task = !works_outside; in_task < 2; in_task++) {
			for (int priority = -has_priority; priority <= has_priority; priority++) {
				long growth = churn_growth(&(struct churn){
					trial.pool, kind, in_task, priority, 0, bytes_held});
				cr_assert_leq(growth, CHURN_MOST_GROWTH,
					      "%s took %ld bytes; in a task %d, priority %d, "
					      "topology %d, %u workers",
					      churn_name(kind), growth, in_task, priority,
					      trial.options.topology, trial.workers);
			}
		}
	}
	CHECK_EQ(ledger.bytes, 0);
}

Test(live_memory, forgets_cancelled_futures_that_were_queued)
{
	check_churn(CHURN_CANCELLED_READY_FUTURES);
	check_churn(CHURN_CANCELLED_GROUPS_OF_FUTURES);
}

Test(live_memory, forgets_the_discarded_dependents_of_an_open_promise)
{
	check_churn(CHURN_CANCELLED_DEPENDENTS);
	check_churn(CHURN_DEPENDENTS_OF_FAILURES);
}

Test(live_memory, forgets_cancelled_serial_groups)
{
	check_churn(CHURN_CANCELLED_SERIAL_GROUPS);
}

Test(live_memory, forgets_cancelled_delays)
{
	check_churn(CHURN_CANCELLED_DELAYS);
}

Test(live_memory, forgets_teams)
{
	check_churn(CHURN_TEAMS);
}

Test(live_memory, forgets_pipelines)
{
	check_churn(CHURN_PIPELINES);
}

Test(live_memory, forgets_loops_and_invokes)
{
	check_churn(CHURN_LOOPS);
	check_churn(CHURN_INVOKES);
}

Test(live_memory, forgets_futures_that_their_waiter_ran)
{
	check_churn(CHURN_AWAITED_FUTURES);
	check_churn(CHURN_AWAITED_GRAPHS);
}

Test(live_memory, forgets_groups_that_their_waiter_emptied)
{
	check_churn(CHURN_JOINABLE_GROUPS);
	check_churn(CHURN_ONE_JOINABLE_GROUP);
}

Test(live_memory, forgets_waits_that_timed_out)
{
	check_churn(CHURN_TIMED_WAITS);
}

enum {
	HANDED_AT_ONCE = 100,
	HANDOVERS = CHURN_ROUNDS / HANDED_AT_ONCE
};

struct handover {
	pthread_barrier_t turn;
	wpool_future *futures[HANDED_AT_ONCE];
};

static int run_what_is_handed_over(wpool_context *context, void *arg)
{
	(void)context;
	struct handover *handover = arg;
	pthread_barrier_wait(&handover->turn);
	for (int round = 0; round < HANDOVERS; round++) {
		pthread_barrier_wait(&handover->turn);
		for (int i = 0; i < HANDED_AT_ONCE; i++)
			REQUIRE_OK(finish_future(handover->futures[i]));
		pthread_barrier_wait(&handover->turn);
	}
	return 0;
}

Test(live_memory, forgets_futures_from_outside_that_a_task_claimed_behind_a_live_one)
{
	FOR_POOLS(trial, ONE_WORKER, WITH_LEDGER(&ledger)) {
		struct handover handover;
		CHECK_OK(pthread_barrier_init(&handover.turn, NULL, 2));
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_OK(wpool_submit(group, run_what_is_handed_over, &handover));
		pthread_barrier_wait(&handover.turn);
		CHECK_OK(wpool_submit(group, status_task, NULL));
		long early_peak = 0;
		ledger.peak = 0;
		for (int round = 0; round < HANDOVERS; round++) {
			if (round == HANDOVERS / 2)
				early_peak = ledger.peak;
			for (int i = 0; i < HANDED_AT_ONCE; i++)
				handover.futures[i] =
					async_after(group, status_task, NULL, NULL, NULL);
			pthread_barrier_wait(&handover.turn);
			pthread_barrier_wait(&handover.turn);
		}
		FINISH(group, 0);
		CHECK(ledger.peak - early_peak <= CHURN_MOST_GROWTH);
		pthread_barrier_destroy(&handover.turn);
	}
}

static int four_tokens(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	if (token->number == 4)
		token->end = true;
	return 0;
}

Test(live_memory, of_a_pipeline_is_not_slots_times_stages)
{
	enum {
		STAGES = 300,
		SLOTS = 5000
	};
	wpool_stage stages[STAGES];
	for (int i = 0; i < STAGES; i++)
		stages[i] = (wpool_stage){four_tokens, i % 2};
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		long before = ledger.bytes;
		ledger.peak = before;
		CHECK_OK(wpool_pipeline(trial.pool, stages, STAGES, NULL, 0, SLOTS, NULL));
		CHECK(ledger.peak - before < 256L * (STAGES + SLOTS));
	}
}

static int branch(wpool_context *context, void *depth)
{
	void *less = (void *)((uintptr_t)depth - 1);
	tree_nodes++;
	return depth && (wpool_spawn(context, branch, less) ||
			 wpool_async(NULL, wpool_group_of(context), branch, less, NULL, 0));
}

Test(live_memory, of_a_recursion_is_not_a_whole_level)
{
	const uintptr_t depth = SLOWDOWN == 1 ? 18 : 14;
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		if (trial.options.topology != WPOOL_DISTRIBUTED)
			continue;
		long before = ledger.bytes;
		ledger.peak = before;
		tree_nodes = 0;
		CHECK_OK(run_task(trial.pool, branch, (void *)depth));
		CHECK_EQ(tree_nodes, (2L << depth) - 1);
		CHECK(ledger.peak - before < 4 << 20);
	}
}

/* Sanitizers and emulators keep stacks in their own ways. */
#if SLOWDOWN == 1 && defined(WP_LINUX)

enum {
	THREADS = 4 /* a worker and three spares */
};

struct stacks {
	atomic_long arrived;
	uintptr_t deep_address[THREADS];
};

static int use_stack_and_meet(wpool_context *context, void *arg)
{
	struct stacks *stacks = arg;
	volatile char scratch[1 << 19];
	scratch[0] = 1;
	stacks->deep_address[wpool_worker_index(context)] = (uintptr_t)scratch;
	wpool_blocking_begin();
	stacks->arrived++;
	await_count(&stacks->arrived, THREADS);
	wpool_blocking_end();
	return 0; /* NOLINT(clang-analyzer-core.StackAddressEscape): it is never read through */
}

static bool is_resident(uintptr_t address)
{
	unsigned char state;
	uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
	return mincore((void *)(address - address % page), 1, &state) == 0 && state & 1;
}

Test(live_memory, leaves_out_the_stacks_of_idle_spares_which_can_still_come_back)
{
	static struct stacks stacks[WPOOL_STATIC];
	wpool *pools[WPOOL_STATIC];
	for (int i = 0; i < WPOOL_STATIC; i++)
		CHECK_OK(wpool_create(&pools[i], &(wpool_options){sizeof(wpool_options),
								  .workers = 1, .topology = i,
								  .spare_workers = THREADS - 1}));
	for (int round = 0; round < 2; round++) {
		for (int i = 0; i < WPOOL_STATIC; i++) {
			wpool_group *group = make_group(pools[i], NULL);
			stacks[i].arrived = 0;
			for (int task = 0; task < THREADS; task++)
				CHECK_OK(wpool_submit(group, use_stack_and_meet, &stacks[i]));
			FINISH(group, 0);
		}
		for (int i = 0; i < WPOOL_STATIC && round == 0; i++)
			for (int spare = 1; spare < THREADS; spare++)
				while (is_resident(stacks[i].deep_address[spare]))
					nap_microseconds(20000);
	}
	for (int i = 0; i < WPOOL_STATIC; i++)
		CHECK_OK(wpool_destroy(pools[i]));
}

#endif
