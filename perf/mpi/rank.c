/*
 * What perf-mpi starts. Rank 0 prints one JSON object.
 *
 *	perf-mpi-rank empty
 *	perf-mpi-rank geometric|binomial|hops SIZE alone|random|round-robin|central|static
 *
 * `alone` is one process of two workers, and never starts MPI. A rank has one worker.
 */
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <workpool/mpi.h>

#include "harness.h"
#include "kernels/uts.h"

/* A node without its pointer, which would mean nothing on another rank. */
struct item {
	uint8_t digest[20];
	uint16_t depth, children;
};

static struct {
	alignas(128) uint64_t items;
} counts[2];

static uts_tree tree;
static int rank;

static struct item item_of(const uts_node *node)
{
	struct item item = {.depth = (uint16_t)node->depth, .children = (uint16_t)node->children};

	memcpy(item.digest, node->digest, sizeof item.digest);
	return item;
}

static int expand(wpool_context *context, wpool_chunk *chunk, void *unused)
{
	const struct item *items = chunk->items;

	(void)unused;
	for (const struct item *item = items; item < items + chunk->count; item++) {
		uts_node parent = {&tree, .depth = item->depth}, child;

		memcpy(parent.digest, item->digest, sizeof item->digest);
		for (unsigned i = 0; i < item->children; i++) {
			uts_child(&parent, i, &child);
			*(struct item *)wpool_emit(chunk, 0, WPOOL_ANY_WORKER) = item_of(&child);
		}
	}
	counts[wpool_worker_index(context)].items += chunk->count;
	return 0;
}

static int hop(wpool_context *context, wpool_chunk *chunk, void *unused)
{
	struct item item = *(const struct item *)chunk->items;

	(void)unused;
	if (item.children-- > 0)
		*(struct item *)wpool_emit(chunk, 0, !chunk->owner) = item;
	counts[wpool_worker_index(context)].items++;
	return 0;
}

/* The sample trees T1 and T3 are those of size 10 and 2000. */
static struct item plant(const char *shape, unsigned size)
{
	uts_node root;

	if (strcmp(shape, "hops") == 0)
		return (struct item){.children = (uint16_t)size};
	tree = strcmp(shape, "geometric") == 0
		       ? (uts_tree){UTS_GEOMETRIC, .seed = 19, .branching = 4, .depth = size}
		       : (uts_tree){UTS_BINOMIAL, .seed = 42, .branching = size, .litter = 8,
				    .fertility = 0.124875};
	uts_root(&tree, &root);
	return item_of(&root);
}

static int attach(wpool_worklist *list, const char *balancing)
{
	wpool_mpi_options options = WPOOL_MPI_OPTIONS_INIT;

	if (strcmp(balancing, "central") == 0)
		options.topology = WPOOL_CENTRAL;
	if (strcmp(balancing, "static") == 0)
		options.topology = WPOOL_STATIC;
	if (strcmp(balancing, "round-robin") == 0)
		options.polling = WPOOL_POLL_ROUND_ROBIN;
	return wpool_mpi_attach(list, MPI_COMM_WORLD, &options);
}

static void print_figures(const wpool_worklist *list, double seconds, bool alone)
{
	wpool_mpi_stats stats = WPOOL_MPI_STATS_INIT;

	if (!alone)
		wpool_mpi_stats_of_rank(list, &stats);

	double sums[] = {(double)(counts[0].items + counts[1].items), (double)stats.messages_sent,
			 (double)stats.bytes_sent,
			 (double)(stats.items_given + stats.items_addressed)};

	if (!alone)
		MPI_Allreduce(MPI_IN_PLACE, sums, 4, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
	if (rank == 0)
		printf("{\"solve_seconds\": %f, \"answer\": %.0f, \"traffic\": "
		       "{\"messages\": %.0f, \"bytes\": %.0f, \"items\": %.0f}}\n",
		       seconds, sums[0], sums[1], sums[2], sums[3]);
}

static bool search(const char *shape, unsigned size, const char *balancing, bool alone)
{
	bool hops = strcmp(shape, "hops") == 0;
	struct item root = plant(shape, size);
	wpool_options options = WPOOL_OPTIONS_INIT;
	wpool *pool;
	wpool_worklist *list;

	options.workers = alone ? 2 : 1;
	if (wpool_create(&pool, &options) ||
	    wpool_worklist_create(&list, pool, sizeof root, hops ? hop : expand, NULL, NULL) ||
	    (!alone && attach(list, balancing)))
		return false;

	double began = perf_now();

	if ((rank == 0 && wpool_worklist_add(list, &root, 1, 0, hops ? 0 : WPOOL_ANY_WORKER)) ||
	    wpool_worklist_wait(list))
		return false;
	print_figures(list, perf_now() - began, alone);
	return !wpool_worklist_destroy(list) && !wpool_destroy(pool);
}

int main(int argc, char **argv)
{
	bool searches = argc == 4, alone = searches && strcmp(argv[3], "alone") == 0;
	int granted;

	if (!alone) {
		MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
		MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	}
	if (searches && !search(argv[1], (unsigned)strtoul(argv[2], NULL, 10), argv[3], alone))
		return EXIT_FAILURE;
	if (!alone)
		MPI_Finalize();
	return EXIT_SUCCESS;
}
