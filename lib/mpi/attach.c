/* A node's life, and the public calls. */
#include "mpi/node.h"

#include "util/sized.h"

#define USUAL_MAX_BUFFERED ((size_t)4 << 20)

static int carry(struct wpool_bridge *bridge, const struct wpool_batch *batch)
{
	struct wp_node *node = wp_node_of(bridge);
	struct wp_packet_list packets = {0};
	if (!wp_packet_list_write(&packets, &node->facts, batch))
		return -ENOMEM;
	if (wp_send_queue_put(&node->send_queue, &packets, node->list))
		return 0;
	wp_packet_list_free(&packets, node->facts.memory);
	return -ECANCELED;
}

static void free_node(struct wp_node *node)
{
	if (!node)
		return;
	const struct wp_memory *memory = node->facts.memory;
	wp_balance_destroy(&node->balance);
	wp_wire_destroy(&node->wire);
	wp_send_queue_destroy(&node->send_queue, memory);
	wp_release_lines(memory, node->first_owners, (size_t)node->ranks + 1, sizeof(int));
	wp_release_lines(memory, node->demand.donors, node->facts.max_workers,
			 sizeof(struct wp_donor));
	wp_release_lines(memory, node, 1, sizeof *node);
}

static void destroy(struct wpool_bridge *bridge)
{
	struct wp_node *node = wp_node_of(bridge);
	MPI_Comm_free(&node->comm);
	free_node(node);
}

/* NULL without memory. */
static struct wp_node *make_node(wpool_worklist *list, MPI_Comm comm,
				 const wpool_mpi_options *options)
{
	struct wpool_bridge_facts facts = wpool_bridge_facts(list);
	struct wp_node *node = wp_allocate_lines(facts.memory, 1, sizeof *node);
	if (!node)
		return NULL;
	node->bridge.carry = carry;
	node->bridge.before_chunk = wp_donate_before_chunk;
	node->bridge.wait = wp_node_wait;
	node->bridge.destroy = destroy;
	atomic_init(&node->bridge.priority, INT64_MAX);
	node->list = list;
	node->facts = facts;
	node->comm = comm;
	node->thread = pthread_self();
	node->stage = WP_ENDED;
	MPI_Comm_rank(comm, &node->rank);
	MPI_Comm_size(comm, &node->ranks);
	node->first_owners = wp_allocate_lines(facts.memory, (size_t)node->ranks + 1, sizeof(int));
	wp_send_queue_init(&node->send_queue,
			   options->max_buffered ? options->max_buffered : USUAL_MAX_BUFFERED);
	node->demand.donors =
		wp_allocate_lines(facts.memory, facts.max_workers, sizeof(struct wp_donor));
	bool has_wire = wp_wire_init(&node->wire, comm, node->ranks, facts.memory, &node->stats);
	if (wp_balance_init(&node->balance, list, &node->wire, node->rank, node->ranks, options) &&
	    has_wire && node->first_owners && node->demand.donors)
		return node;
	free_node(node);
	return NULL;
}

/* These errors keep this rank from calling MPI, so the other ranks cannot be told of them. */
static int check_may_communicate(MPI_Comm comm, int *thread_level)
{
	int is_main = 0, is_inter = 0;
	if (!wp_mpi_is_running() || comm == MPI_COMM_NULL)
		return -EINVAL;
	MPI_Query_thread(thread_level);
	MPI_Is_thread_main(&is_main);
	if (*thread_level <= MPI_THREAD_FUNNELED && !is_main)
		return -EPERM;
	return MPI_Comm_test_inter(comm, &is_inter) != MPI_SUCCESS || is_inter ? -EINVAL : 0;
}

static int check_arguments(wpool_worklist *list, const wpool_mpi_options *options,
			   wpool_mpi_options *chosen)
{
	if (!list ||
	    !wp_sized_read(chosen, sizeof *chosen, options,
			   WP_SIZE_THROUGH(wpool_mpi_options, max_buffered)) ||
	    (chosen->topology != WPOOL_DISTRIBUTED && chosen->topology != WPOOL_CENTRAL &&
	     chosen->topology != WPOOL_STATIC) ||
	    (chosen->polling != WPOOL_POLL_RANDOM && chosen->polling != WPOOL_POLL_ROUND_ROBIN))
		return -EINVAL;
	return wpool_bridge_facts(list).bridge || !wpool_bridge_view(list).empty ? -EBUSY : 0;
}

/* One error for all ranks: any rank's own, else -EINVAL unless all have the same settings. */
static int agree(MPI_Comm comm, int error, int item_size, int topology)
{
	int least[] = {error, item_size, -item_size, topology, -topology};
	if (MPI_Allreduce(MPI_IN_PLACE, least, sizeof least / sizeof *least, MPI_INT, MPI_MIN,
			  comm) != MPI_SUCCESS)
		return -EIO;
	if (least[0])
		return least[0];
	return least[1] == -least[2] && least[3] == -least[4] ? 0 : -EINVAL;
}

static int number_owners(struct wp_node *node)
{
	int own = (int)node->facts.local_owners, *first = node->first_owners;
	if (MPI_Allgather(&own, 1, MPI_INT, first + 1, 1, MPI_INT, node->comm) != MPI_SUCCESS)
		return -EIO;
	for (int rank = 1; rank <= node->ranks; rank++)
		if (__builtin_add_overflow(first[rank], first[rank - 1], &first[rank]))
			return -EINVAL;
	node->bridge.owners = (unsigned)first[node->ranks];
	node->bridge.first_owner = (unsigned)first[node->rank];
	return 0;
}

int wpool_mpi_attach(wpool_worklist *list, MPI_Comm comm, const wpool_mpi_options *options)
{
	int thread_level, error = check_may_communicate(comm, &thread_level);
	if (error)
		return error;
	MPI_Comm own;
	if (MPI_Comm_dup(comm, &own) != MPI_SUCCESS)
		return -EIO;

	wpool_mpi_options chosen = WPOOL_MPI_OPTIONS_INIT;
	struct wp_node *node = NULL;
	error = thread_level < MPI_THREAD_FUNNELED ? -ENOTSUP
						   : check_arguments(list, options, &chosen);
	if (!error && !(node = make_node(list, own, &chosen)))
		error = -ENOMEM;
	error = node ? agree(own, 0, (int)node->facts.item_size, (int)chosen.topology)
		     : agree(own, error, 0, 0);
	if (node && !error)
		error = number_owners(node);
	if (node && !error) {
		wpool_bridge_attach(list, &node->bridge);
		return 0;
	}
	free_node(node);
	MPI_Comm_free(&own);
	return error;
}

static struct wp_node *node_of_list(const wpool_worklist *list)
{
	struct wpool_bridge *bridge = list ? wpool_bridge_facts(list).bridge : NULL;
	return bridge ? wp_node_of(bridge) : NULL;
}

int wpool_mpi_first_owner(const wpool_worklist *list, int rank)
{
	const struct wp_node *node = node_of_list(list);
	return node && rank >= 0 && rank <= node->ranks ? node->first_owners[rank] : -EINVAL;
}

int wpool_mpi_stats_of_rank(const wpool_worklist *list, wpool_mpi_stats *stats)
{
	struct wp_node *node = node_of_list(list);
	if (!node)
		return -EINVAL;
	if (!pthread_equal(node->thread, pthread_self()))
		return -EPERM;
	node->stats.peak_buffered = wp_send_queue_peak(&node->send_queue);
	return wp_sized_write(stats, &node->stats, sizeof node->stats,
			      WP_SIZE_THROUGH(wpool_mpi_stats, peak_buffered))
		       ? 0
		       : -EINVAL;
}
