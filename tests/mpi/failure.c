/* A failure or a cancel on one rank ends the run on all. */
#include "rig.h"
#include "spy.h"

#include <pthread.h>

enum {
	ENDLESS = 0 /* any other item is a status to return */
};

/* An endless item makes one for the next rank, or one for anybody. */
static int run_for_ever(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct rig *rig = arg;
	(void)context;
	for (size_t i = 0; i < chunk->count; i++) {
		if (item_at(chunk, i) != ENDLESS)
			return (int)item_at(chunk, i);
		emit(chunk, ENDLESS,
		     rig->count++ % 4 ? WPOOL_ANY_WORKER : first_owner(rig, (rank + 1) % ranks));
	}
	return 0;
}

static void add_endless_work(struct rig *rig)
{
	static const int64_t items[200] = {ENDLESS};
	int error = wpool_worklist_add(rig->list, items, COUNT_OF(items), 0, WPOOL_ANY_WORKER);
	CHECK_EQUAL(error, 0);
}

static void start_endless_run(struct rig *rig)
{
	rig->fn = run_for_ever;
	rig_start(rig);
	add_endless_work(rig);
}

/* Urgent, or it could wait for ever behind the newer endless items of its owner. */
static void add_failing_item(struct rig *rig, int64_t status, int on_rank)
{
	CHECK_EQUAL(wpool_worklist_add(rig->list, &status, 1, -1, first_owner(rig, on_rank)), 0);
}

static void run_a_while(struct rig *rig)
{
	CHECK_EQUAL(wpool_worklist_wait_for(rig->list, 2000000, NULL), -ETIMEDOUT);
	MPI_Barrier(MPI_COMM_WORLD);
}

static void a_failure_ends_every_rank_with_its_status(void)
{
	static const int statuses[] = {7, -ERANGE, INT32_MAX, INT32_MIN + 1};
	for (size_t i = 0; i < COUNT_OF(statuses); i++) {
		struct rig rig = {.mpi_options = balancings[i % COUNT_OF(balancings)]};
		int64_t item = statuses[i];
		spy.delay_one_in = i % 2 * 4;
		start_endless_run(&rig);
		run_a_while(&rig);
		if (rank == 0)
			add_failing_item(&rig, item, (int)i % ranks);
		CHECK_EQUAL(rig_wait(&rig), item);
		CHECK_EQUAL(wpool_worklist_add(rig.list, &item, 1, 0, 0), -ECANCELED);
		CHECK_EQUAL(rig_wait(&rig), item);
		rig_stop(&rig);
	}
}

static void different_failures_give_one_status(void)
{
	struct rig rig = {0};
	start_endless_run(&rig);
	add_failing_item(&rig, 100 + rank, rank);
	int status = rig_wait(&rig);
	CHECK(status >= 100 && status < 100 + ranks);
	rig_stop(&rig);
}

static void *cancel_soon(void *list)
{
	pause_for(3000);
	wpool_worklist_cancel(list);
	return NULL;
}

static void a_cancel_from_another_thread_ends_every_rank(void)
{
	struct rig rig = {0};
	pthread_t canceller;
	bool cancels = rank == ranks - 1;
	start_endless_run(&rig);
	if (cancels)
		CHECK_EQUAL(pthread_create(&canceller, NULL, cancel_soon, rig.list), 0);
	CHECK_EQUAL(rig_wait(&rig), -ECANCELED);
	if (cancels)
		pthread_join(canceller, NULL);
	rig_stop(&rig);
}

static void a_rank_may_cancel_and_destroy_without_a_wait(void)
{
	struct rig rig = {0};
	start_endless_run(&rig);
	if (rank == 0)
		wpool_worklist_cancel(rig.list);
	else
		CHECK_EQUAL(wpool_worklist_wait(rig.list), -ECANCELED);
	rig_stop(&rig);
}

/* Rank 0 pours items into the last rank, whose worker never returns until the run has failed. */
static int pour_or_block(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	while (!wpool_cancelled(context)) {
		if (rank == 0 && ranks > 1)
			emit(chunk, 0, first_owner(arg, ranks - 1));
		else
			pause_for(200);
	}
	return count_items(context, chunk, arg);
}

static void a_cancel_frees_a_worker_that_waits_for_room(void)
{
	struct rig rig = {.fn = pour_or_block, .mpi_options.max_buffered = 4096};
	rig_start(&rig);
	add(&rig, 0, first_owner(&rig, rank));
	for (int i = 0; i < 5; i++)
		run_a_while(&rig);
	if (rank == ranks / 2)
		wpool_worklist_cancel(rig.list);
	CHECK_EQUAL(rig_wait(&rig), -ECANCELED);
	rig_stop(&rig);
}

static void a_send_that_fails_ends_every_rank(void)
{
	if (ranks == 1)
		return;
	struct rig rig = {0};
	spy.failing_send = rank == 1 ? 3 : 0;
	start_endless_run(&rig);
	CHECK_EQUAL(rig_wait(&rig), -EIO);
	rig_stop(&rig);
}

static int halve(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	for (size_t i = 0; i < chunk->count; i++) {
		if (item_at(chunk, i) == 0)
			continue;
		emit(chunk, item_at(chunk, i) - 1, WPOOL_ANY_WORKER);
		emit(chunk, item_at(chunk, i) - 1, first_owner(arg, (rank + 1) % ranks));
	}
	return count_items(context, chunk, arg);
}

/* Returns the status of attaching, or else of the run. */
static int run_with_failing_allocation(int number)
{
	enum {
		LEVELS = 8
	};
	struct rig rig = {.fn = halve, .mpi_options = balancings[number % COUNT_OF(balancings)]};
	rig_prepare(&rig);
	rig.failing_allocation = rank == 0 ? number : 0;
	int status = wpool_mpi_attach(rig.list, MPI_COMM_WORLD, &rig.mpi_options);
	check_same_everywhere(status);
	if (status == 0) {
		int error = wpool_worklist_add(rig.list, &(int64_t){LEVELS - 1}, 1, 0,
					       first_owner(&rig, ranks - 1));
		int64_t roots = total(error == 0);
		status = rig_wait(&rig);
		if (status == 0)
			CHECK_EQUAL(total(rig.count), roots * ((1 << LEVELS) - 1));
	}
	rig_stop(&rig);
	return status;
}

static void lack_of_memory_on_one_rank_is_an_error_on_all(void)
{
	int failures = 0;
	for (int number = 1; number <= 40; number++) {
		int status = run_with_failing_allocation(number);
		CHECK(status == 0 || status == -ENOMEM);
		failures += status != 0;
	}
	CHECK(failures >= 8);
}

const struct test_case failure_cases[] = {
	CASE(a_failure_ends_every_rank_with_its_status),
	CASE(different_failures_give_one_status),
	CASE(a_cancel_from_another_thread_ends_every_rank),
	CASE(a_rank_may_cancel_and_destroy_without_a_wait),
	CASE(a_cancel_frees_a_worker_that_waits_for_room),
	CASE(a_send_that_fails_ends_every_rank),
	CASE(lack_of_memory_on_one_rank_is_an_error_on_all),
	{0},
};
