/* Futures and promises: their order, their results, and their ends. */
#include "support/futures.h"
#include "support/ledger.h"

TestSuite(future, .timeout = TIMEOUT);

static struct ledger ledger;

enum {
	NODES = 2000,
	MOST_EDGES = 6
};

static struct node {
	wpool_future *future;
	int before[MOST_EDGES], edges, runs;
	bool fails, is_doomed;
} nodes[NODES];

static int run_node(wpool_context *context, void *arg)
{
	(void)context;
	struct node *node = arg;
	for (int i = 0; i < node->edges; i++)
		REQUIRE_EQ(nodes[node->before[i]].runs, 1);
	node->runs++;
	return node->fails ? 7 : 0;
}

/* Returns how many nodes depend on one that fails. */
static long start_random_graph(wpool_group *const groups[2], int failure_odds)
{
	static unsigned seed;
	long doomed = 0;
	for (int i = 0; i < NODES; i++) {
		struct node *node = &nodes[i];
		wpool_future *after[MOST_EDGES];
		*node = (struct node){.edges = i ? rand_r(&seed) % (MOST_EDGES + 1) : 0,
				      .fails = failure_odds && i % failure_odds == 99};
		for (int edge = 0; edge < node->edges; edge++) {
			const struct node *before = &nodes[node->before[edge] = rand_r(&seed) % i];
			after[edge] = before->future;
			node->is_doomed |= before->fails || before->is_doomed;
		}
		doomed += node->is_doomed;
		CHECK_OK(wpool_async(&node->future, groups[i % 2], run_node, node, after,
				     (size_t)node->edges));
	}
	return doomed;
}

Test(future, starts_after_its_prerequisites_in_any_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *groups[] = {make_group(trial.pool, NULL),
					 GROUP(trial.pool, .priority = WPOOL_PRIORITY_HIGH)};
		start_random_graph(groups, 0);
		for (int i = 0; i < NODES; i++)
			wpool_future_release(nodes[i].future);
		FINISH(groups[0], 0);
		FINISH(groups[1], 0);
		for (int i = 0; i < NODES; i++)
			CHECK_EQ(nodes[i].runs, 1);
	}
}

Test(future, with_keep_going_runs_unless_it_depends_on_a_failure)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long discarded = 0;
		wpool_group *group = GROUP(trial.pool, .keep_going = true,
					   .on_discard = count_discard, .discard_arg = &discarded);
		long doomed = start_random_graph((wpool_group *[]){group, group}, 100);
		for (struct node *node = nodes; node < nodes + NODES; node++) {
			CHECK_EQ(finish_future(node->future),
				 node->is_doomed ? -ECANCELED : 7 * node->fails);
			CHECK_EQ(node->runs, !node->is_doomed);
		}
		FINISH(group, 7);
		CHECK(doomed > 0 && discarded == doomed);
	}
}

Test(future, that_fails_stops_its_own_group_and_no_other)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long ran = 0;
		wpool_group *group = make_group(trial.pool, NULL),
			    *other = make_group(trial.pool, NULL);
		wpool_future *gate = make_promise(other), *later = make_promise(other);
		wpool_future *failing = async_after(group, status_task, (void *)7, gate, NULL);
		wpool_future *sibling = async_after(group, count_task, &ran, later, NULL);
		wpool_future *dependent = async_after(other, count_task, &ran, failing, NULL);
		CHECK_OK(wpool_promise_complete(gate, 0));
		CHECK_EQ(wpool_group_wait(group), 7);
		CHECK_EQ(wpool_async(NULL, group, count_task, &ran, NULL, 0), -ECANCELED);
		CHECK_EQ(finish_future(async_after(other, count_task, &ran, gate, failing)),
			 -ECANCELED);
		CHECK_EQ(finish_future(failing), 7);
		CHECK_EQ(finish_future(sibling), -ECANCELED);
		CHECK_EQ(finish_future(dependent), -ECANCELED);
		CHECK_OK(wpool_promise_complete(later, 0));
		wpool_future_release(gate);
		wpool_future_release(later);
		FINISH(group, 7);
		FINISH(other, 0);
		CHECK_EQ(ran, 0);
	}
}

Test(future, is_cancelled_at_once_behind_a_backlog)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct hold hold;
		atomic_long ran = 0, discarded = 0;
		hold_workers(&hold, trial.pool, trial.workers);
		wpool_group *group =
			GROUP(trial.pool, .on_discard = count_discard, .discard_arg = &discarded);
		wpool_future *first = async_after(group, count_task, &ran, NULL, NULL);
		wpool_future *second = async_after(group, count_task, &ran, first, NULL);
		CHECK_EQ(wpool_future_wait_for(second, 0, NULL), -ETIMEDOUT);
		CHECK_EQ(wpool_future_wait_for(second, 100000, NULL), -ETIMEDOUT);
		CHECK(wpool_future_cancel(first) && wpool_future_cancel(first));
		CHECK_EQ(discarded, 2);
		CHECK_EQ(finish_future(first), -ECANCELED);
		CHECK_EQ(finish_future(second), -ECANCELED);
		CHECK_OK(wpool_group_wait(group));
		for (int i = 0; i < 1000; i++)
			CHECK_OK(wpool_async(NULL, group, count_task, &ran, NULL, 0));
		wpool_group_cancel(group);
		FINISH(group, -ECANCELED);
		CHECK_EQ(discarded, 1002);
		release_workers(&hold);
		await_asleep(trial.pool);
		CHECK_EQ(ran, 0);
	}
}

static int run_until_two(wpool_context *context, void *count)
{
	count_task(context, count);
	await_count(count, 2);
	return -EDEADLK;
}

Test(future, that_has_started_cannot_be_cancelled)
{
	FOR_POOLS(trial, ALL_POOLS) {
		atomic_long count = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *future = async_after(group, run_until_two, &count, NULL, NULL);
		await_count(&count, 1);
		CHECK(!wpool_future_cancel(future));
		count++;
		CHECK_EQ(wpool_future_wait(future), -ECANCELED);
		CHECK(!wpool_future_cancel(future));
		wpool_future_release(future);
		FINISH(group, -ECANCELED);
	}
}

static void release_both_handles(wpool_task_fn *fn, void *arg, void *unused)
{
	(void)fn, (void)unused;
	wpool_future **handles = arg;
	wpool_future_release(handles[0]);
	wpool_future_release(handles[1]);
}

Test(future, may_be_released_by_the_on_discard_of_its_cancel)
{
	FOR_POOLS(trial, ONE_WORKER, WITH_LEDGER(&ledger)) {
		long before = ledger.bytes;
		wpool_group *group = GROUP(trial.pool, .on_discard = release_both_handles);
		wpool_future *handles[2] = {make_promise(group)};
		handles[1] = async_after(group, status_task, handles, handles[0], NULL);
		wpool_group_release(group);
		CHECK(wpool_future_cancel(handles[1]));
		CHECK_EQ(ledger.bytes, before);
	}
}

static int overfill(wpool_context *context, void *group)
{
	(void)context;
	return wpool_async(NULL, group, status_task, NULL, NULL, 0);
}

static void *add_when_there_is_room(void *group)
{
	return (void *)(intptr_t)overfill(NULL, group);
}

Test(future, counts_towards_max_queued_and_is_collected)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group =
			GROUP(trial.pool, .max_queued = 2, .collect = true, .keep_going = true);
		wpool_future *gate = make_promise(group);
		wpool_future *first = async_after(group, status_task, (void *)7, gate, NULL);
		CHECK_OK(wpool_async(NULL, group, status_task, NULL, &first, 1));
		CHECK_EQ(run_task(trial.pool, overfill, group), -EAGAIN);
		pthread_t blocked = start_thread(add_when_there_is_room, group);
		CHECK_EQ(wpool_group_wait_for(group, 1000000, NULL), -ETIMEDOUT);
		CHECK_OK(wpool_promise_complete(gate, 0));
		CHECK_OK(join_thread(blocked));
		CHECK_EQ(wpool_group_wait(group), 7);
		wpool_completion done[4];
		size_t count;
		CHECK_OK(wpool_group_collect(group, done, 4, &count));
		CHECK_EQ(count, 3);
		CHECK_EQ(done[0].status + done[1].status + done[2].status, 7 - ECANCELED);
		CHECK_EQ(done[0].discarded + done[1].discarded + done[2].discarded, 1);
		wpool_future_release(gate);
		wpool_future_release(first);
		FINISH(group, 7);
	}
}

Test(future, refuses_bad_arguments)
{
	wpool *other;
	CHECK_OK(wpool_create(&other, NULL));
	wpool_group *foreign = make_group(other, NULL);
	wpool_future *stranger = async_after(foreign, status_task, NULL, NULL, NULL), *none = NULL;
	FOR_POOLS(trial, ONE_WORKER) {
		wpool_group *group = make_group(trial.pool, NULL);
		CHECK_EQ(wpool_async(NULL, NULL, status_task, NULL, NULL, 0), -EINVAL);
		CHECK_EQ(wpool_async(NULL, group, NULL, NULL, NULL, 0), -EINVAL);
		CHECK_EQ(wpool_async(NULL, group, status_task, NULL, NULL, 1), -EINVAL);
		CHECK_EQ(wpool_async(NULL, group, status_task, NULL, &none, 1), -EINVAL);
		CHECK_EQ(wpool_async(NULL, group, status_task, NULL, &stranger, 1), -EINVAL);
		CHECK_EQ(wpool_promise_create(NULL, group), -EINVAL);
		FINISH(group, 0);
	}
	CHECK_EQ(wpool_promise_complete(stranger, 0), -EINVAL);
	CHECK_EQ(wpool_future_wait(NULL), -EINVAL);
	CHECK_EQ(wpool_future_wait_for(stranger, -2, NULL), -EINVAL);
	CHECK(!wpool_future_cancel(NULL));
	wpool_future_release(NULL);
	wpool_future_release(stranger);
	FINISH(foreign, 0);
	CHECK_OK(wpool_destroy(other));
}

Test(future, handle_outlives_its_group_and_its_pool)
{
	FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *future = async_after(group, status_task, (void *)7, NULL, NULL);
		FINISH(group, 7);
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK(!wpool_future_cancel(future));
		CHECK_EQ(finish_future(future), 7);
		CHECK_EQ(ledger.bytes, 0);
	}
}

/* Returns the bytes that each of them took while it waited. */
static long run_gated_chain(wpool_group *group, long length, int gate_status)
{
	long before = ledger.bytes;
	wpool_future *gate = make_promise(group);
	wpool_future *last = async_after(group, status_task, NULL, gate, NULL);
	for (long i = 1; i < length; i++) {
		wpool_future *next = async_after(group, status_task, NULL, last, gate);
		wpool_future_release(last);
		last = next;
	}
	long each = (ledger.bytes - before) / length;
	CHECK_OK(wpool_promise_complete(gate, gate_status));
	wpool_future_release(gate);
	CHECK_EQ(finish_future(last), gate_status ? -ECANCELED : 0);
	return each;
}

Test(future, that_waits_takes_at_most_160_bytes_which_come_back)
{
	FOR_POOLS(trial, TWO_WORKERS, WITH_LEDGER(&ledger)) {
		wpool_group *group = GROUP(trial.pool, .keep_going = true);
		long before = ledger.bytes;
		for (int status = 0; status < 2; status++) {
			CHECK(run_gated_chain(group, SCALED(100000) + 40000, status) <= 160);
			CHECK_EQ(wpool_group_wait(group), status);
			await_asleep(trial.pool);
			CHECK(ledger.bytes - before < 4 << 20);
		}
		FINISH(group, 1);
	}
}

Test(future, promise_ends_once_and_holds_its_group_until_then)
{
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *promise = make_promise(group), *open = make_promise(group);
		CHECK_EQ(wpool_group_wait_for(group, 100000, NULL), -ETIMEDOUT);
		CHECK_OK(wpool_promise_complete(promise, 7));
		CHECK_EQ(wpool_promise_complete(promise, 0), -EALREADY);
		CHECK_EQ(wpool_promise_complete(open, 0), -ECANCELED);
		CHECK_EQ(finish_future(promise), 7);
		CHECK_EQ(finish_future(open), -ECANCELED);
		CHECK_EQ(wpool_promise_create(&promise, group), -ECANCELED);
		FINISH(group, 7);
	}
}

Test(future, open_promise_is_cancelled_by_a_release_a_cancel_or_the_end_of_the_pool)
{
	for (int way = 0; way < 4; way++)
		FOR_POOLS(trial, ALL_POOLS, WITH_LEDGER(&ledger)) {
			wpool_group *group = make_group(trial.pool, NULL),
				    *waiters = make_group(trial.pool, NULL);
			wpool_future *promise = make_promise(group);
			wpool_future *after = async_after(group, status_task, NULL, promise, NULL);
			CHECK_OK(wpool_submit(waiters, wait_task, after));
			nap_microseconds(trial.step % 2 * 1000L);
			if (way == 0)
				wpool_future_release(promise);
			else if (way == 1)
				CHECK(wpool_future_cancel(promise));
			else if (way == 2)
				wpool_group_cancel(group);
			if (way < 3)
				CHECK_EQ(wpool_group_wait(waiters), -ECANCELED);
			CHECK_OK(wpool_destroy(trial.pool));
			trial.pool = NULL;
			CHECK(way == 0 || finish_future(promise) == -ECANCELED);
			CHECK_EQ(finish_future(after), -ECANCELED);
			FINISH(waiters, -ECANCELED);
			FINISH(group, way == 2 ? -ECANCELED : 0);
			CHECK_EQ(ledger.bytes, 0);
		}
}

static int complete_after_a_nap(wpool_context *context, void *promise)
{
	(void)context;
	nap_microseconds(2000);
	return wpool_promise_complete(promise, 0);
}

static int go_on_with_a_new_promise(wpool_context *context, void *abandoned)
{
	REQUIRE_EQ(wpool_future_wait(abandoned), -ECANCELED);
	wpool_future *promise = make_promise(wpool_group_of(context));
	REQUIRE_EQ(complete_after_a_nap(context, promise), 0);
	return finish_future(promise);
}

Test(future, end_of_the_pool_spares_a_promise_while_a_task_can_go_on)
{
	enum {
		OTHERS = 20000
	};
	static wpool_future *others[OTHERS];
	FOR_POOLS(trial, TWO_WORKERS) {
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *kept = make_promise(group), *abandoned = NULL;
		for (int i = 0; i < OTHERS; i++) {
			others[i] = make_promise(group);
			abandoned = others[i / 2];
		}
		CHECK_OK(wpool_submit(group, complete_after_a_nap, kept));
		CHECK_OK(wpool_submit(group, go_on_with_a_new_promise, abandoned));
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_OK(finish_future(kept));
		for (int i = 0; i < OTHERS; i++)
			CHECK_EQ(finish_future(others[i]), -ECANCELED);
		FINISH(group, 0);
	}
}

static _Thread_local bool allocates_slowly;

static void *allocate_slowly(size_t size, size_t alignment, void *arg)
{
	if (allocates_slowly)
		nap_microseconds(10000);
	return ledger_allocate(size, alignment, arg);
}

static void *complete_slowly(void *promise)
{
	allocates_slowly = true;
	return (void *)(intptr_t)wpool_promise_complete(promise, 0);
}

Test(future, end_of_the_pool_waits_for_the_successors_of_a_completed_promise)
{
	FOR_POOLS(trial, TWO_WORKERS, .allocate = allocate_slowly, .release = ledger_release,
		  .allocator_arg = &ledger) {
		atomic_long ran = 0;
		wpool_group *group = make_group(trial.pool, NULL);
		wpool_future *promise = make_promise(group);
		CHECK_OK(wpool_async(NULL, group, count_task, &ran, &promise, 1));
		pthread_t completer = start_thread(complete_slowly, promise);
		CHECK_OK(finish_future(promise));
		CHECK_OK(wpool_destroy(trial.pool));
		trial.pool = NULL;
		CHECK_EQ(ran, 1);
		CHECK_OK(join_thread(completer));
		FINISH(group, 0);
	}
}
