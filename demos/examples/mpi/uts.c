/*
 * Unbalanced Tree Search (Olivier et al., LCPC 2006) across MPI ranks. It counts the nodes of the
 * sample tree T3, in which a node is a SHA-1 digest, and one in eight has eight children.
 *
 *	mpirun -n 4 uts [random|round-robin|central [WORKERS]]
 */
#include <workpool/mpi.h>

#include <arpa/inet.h>
#include <nettle/sha1.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	SEED = 42,
	ROOT_CHILDREN = 2000,
	CHILDREN = 8
};
#define FERTILITY 0.124875

struct node {
	uint32_t words[SHA1_DIGEST_SIZE / 4];
};

static struct node hash(const void *prefix, size_t length, uint32_t number)
{
	struct sha1_ctx sha;
	struct node node;
	number = htonl(number);
	sha1_init(&sha);
	sha1_update(&sha, length, prefix);
	sha1_update(&sha, sizeof number, (const uint8_t *)&number);
	sha1_digest(&sha, sizeof node, (uint8_t *)&node);
	return node;
}

static int expand(wpool_context *context, wpool_chunk *chunk, void *count)
{
	const struct node *nodes = chunk->items;
	(void)context;
	for (const struct node *node = nodes; node < nodes + chunk->count; node++) {
		bool fertile = (ntohl(node->words[4]) & INT32_MAX) < FERTILITY * 0x1p31;
		for (uint32_t i = 0; fertile && i < CHILDREN; i++)
			*(struct node *)wpool_emit(chunk, 0, WPOOL_ANY_WORKER) =
				hash(node, sizeof *node, i);
	}
	*(atomic_ulong *)count += chunk->count;
	return 0;
}

static void check(int status, const char *what)
{
	if (status == 0)
		return;
	fprintf(stderr, "uts: cannot %s: %s\n", what, strerror(abs(status)));
	MPI_Abort(MPI_COMM_WORLD, 2);
}

static void add_roots_children(wpool_worklist *list)
{
	struct node root = hash((uint8_t[16]){0}, 16, SEED), children[ROOT_CHILDREN];
	for (uint32_t i = 0; i < ROOT_CHILDREN; i++)
		children[i] = hash(&root, sizeof root, i);
	check(wpool_worklist_add(list, children, ROOT_CHILDREN, 0, WPOOL_ANY_WORKER), "add");
}

int main(int argc, char **argv)
{
	int granted, rank;
	MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &granted);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);

	wpool_mpi_options between_ranks = WPOOL_MPI_OPTIONS_INIT;
	if (argc > 1 && strcmp(argv[1], "central") == 0)
		between_ranks.topology = WPOOL_CENTRAL;
	else if (argc > 1 && strcmp(argv[1], "round-robin") == 0)
		between_ranks.polling = WPOOL_POLL_ROUND_ROBIN;
	else if (argc > 1 && strcmp(argv[1], "random") != 0)
		check(-EINVAL, "balance but by random, round-robin or central");
	wpool_options options = WPOOL_OPTIONS_INIT;
	options.workers = argc > 2 ? (unsigned)strtoul(argv[2], NULL, 10) : 1;

	wpool *pool;
	wpool_worklist *list;
	atomic_ulong count = rank == 0; /* the root */
	check(wpool_create(&pool, &options), "start the pool");
	check(wpool_worklist_create(&list, pool, sizeof(struct node), expand, &count, NULL),
	      "make the list");
	check(wpool_mpi_attach(list, MPI_COMM_WORLD, &between_ranks), "join the ranks");
	if (rank == 0)
		add_roots_children(list);
	check(wpool_worklist_wait(list), "search");

	unsigned long here = count, everywhere;
	MPI_Reduce(&here, &everywhere, 1, MPI_UNSIGNED_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
	if (rank == 0)
		printf("%lu nodes, %lu of them on rank 0\n", everywhere, here);
	wpool_worklist_destroy(list);
	wpool_destroy(pool);
	MPI_Finalize();
	return 0;
}
