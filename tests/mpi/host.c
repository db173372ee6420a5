/* Living beside a host that uses MPI itself, and refusing what it gets wrong. */
#include "rig.h"

#include <pthread.h>

static int attach(struct rig *rig)
{
	return wpool_mpi_attach(rig->list, MPI_COMM_WORLD, &rig->mpi_options);
}

static void one_ranks_mistake_is_refused_on_all(void)
{
	struct rig rig = {.fn = count_items};
	bool last = rank == ranks - 1;
	rig_prepare(&rig);
	CHECK_EQUAL(wpool_mpi_attach(last ? NULL : rig.list, MPI_COMM_WORLD, NULL), -EINVAL);
	CHECK_EQUAL(wpool_mpi_attach(rig.list, MPI_COMM_NULL, NULL), -EINVAL);
	rig.mpi_options.topology = last ? WPOOL_TREE : WPOOL_DISTRIBUTED;
	CHECK_EQUAL(attach(&rig), -EINVAL);
	rig.mpi_options.topology = last ? WPOOL_CENTRAL : WPOOL_DISTRIBUTED;
	if (ranks > 1)
		CHECK_EQUAL(attach(&rig), -EINVAL);
	CHECK_EQUAL(first_owner(&rig, 0), -EINVAL);

	rig.mpi_options.topology = WPOOL_CENTRAL;
	CHECK_EQUAL(attach(&rig), 0);
	CHECK_EQUAL(attach(&rig), -EBUSY);
	CHECK_EQUAL(first_owner(&rig, ranks), wpool_worklist_owners(rig.list));
	CHECK_EQUAL(first_owner(&rig, ranks + 1), -EINVAL);
	CHECK_EQUAL(wpool_worklist_add(rig.list, &(int64_t){0}, 1, 0, first_owner(&rig, ranks)),
		    -EINVAL);
	CHECK_EQUAL(wpool_mpi_stats_of_rank(rig.list, &(wpool_mpi_stats){0}), -EINVAL);
	rig_stop(&rig);
}

static void item_sizes_must_agree(void)
{
	struct rig rig = {.fn = count_items, .item_size = 8 + rank / 2 * 8};
	rig_prepare(&rig);
	CHECK_EQUAL(attach(&rig), ranks > 2 ? -EINVAL : 0);
	rig_stop(&rig);
}

static int try_to_wait(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct rig *rig = arg;
	CHECK_EQUAL(wpool_worklist_wait(rig->list), -EDEADLK);
	CHECK_EQUAL(wpool_worklist_destroy(rig->list), -EDEADLK);
	return count_items(context, chunk, rig);
}

static void *trespass(void *arg)
{
	struct rig *rig = arg;
	CHECK_EQUAL(wpool_worklist_wait(rig->list), -EPERM);
	CHECK_EQUAL(wpool_worklist_destroy(rig->list), -EPERM);
	add(rig, 0, first_owner(rig, (rank + 1) % ranks));
	return NULL;
}

static void only_the_attaching_thread_waits(void)
{
	struct rig rig = {.fn = try_to_wait};
	pthread_t other;
	rig_start(&rig);
	CHECK_EQUAL(pthread_create(&other, NULL, trespass, &rig), 0);
	pthread_join(other, NULL);
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(rig.count, 1);
	rig_stop(&rig);
}

static void the_hosts_own_messages_are_left_alone(void)
{
	struct rig rig = {.fn = count_items};
	int next = (rank + 1) % ranks, got = -1;
	MPI_Request receive;
	rig_start(&rig);
	MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &receive);
	add(&rig, 0, first_owner(&rig, next));
	CHECK_EQUAL(rig_wait(&rig), 0);
	MPI_Send(&next, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
	MPI_Wait(&receive, MPI_STATUS_IGNORE);
	CHECK_EQUAL(got, rank);
	CHECK_EQUAL(rig.count, 1);
	rig_stop(&rig);
}

static void halves_of_the_world_run_apart(void)
{
	struct rig rig = {.fn = count_items, .pool_options.workers = 1};
	int members = (ranks + 1 - rank % 2) / 2;
	MPI_Comm half;
	MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);
	rig_prepare(&rig);
	CHECK_EQUAL(wpool_mpi_attach(rig.list, half, NULL), 0);
	PMPI_Comm_free(&half);
	CHECK_EQUAL(wpool_worklist_owners(rig.list), members);
	add(&rig, 0, 0);
	CHECK_EQUAL(wpool_worklist_wait(rig.list), 0);
	CHECK_EQUAL(rig.count, rank < 2 ? members : 0);
	rig_stop(&rig);
}

static int pass_to_owner_0(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	for (size_t i = 0; i < chunk->count; i++)
		if (item_at(chunk, i) > 0)
			emit(chunk, 0, 0);
	return count_items(context, chunk, arg);
}

static void a_list_that_has_run_alone_can_be_attached(void)
{
	struct rig rig = {.fn = pass_to_owner_0};
	rig_prepare(&rig);
	add(&rig, 1, 0);
	CHECK_EQUAL(wpool_worklist_wait(rig.list), 0);
	CHECK_EQUAL(attach(&rig), 0);
	rig.count = 0;
	add(&rig, 1, first_owner(&rig, rank));
	CHECK_EQUAL(rig_wait(&rig), 0);
	CHECK_EQUAL(rig.count, rank == 0 ? 1 + ranks : 1);
	rig_stop(&rig);
}

const struct test_case host_cases[] = {
	CASE(one_ranks_mistake_is_refused_on_all),
	CASE(item_sizes_must_agree),
	CASE(only_the_attaching_thread_waits),
	CASE(the_hosts_own_messages_are_left_alone),
	CASE(halves_of_the_world_run_apart),
	CASE(a_list_that_has_run_alone_can_be_attached),
	{0},
};
