#include "moore/mpi/map.h"

#include "common/alloc.h"
#include "moore/mpi/job.h"

enum {
	BLOCKS_AN_OWNER = 32 /* at most; enough that a wavefront crosses everyone's */
};

static unsigned owners_on(const wpool_worklist *list, int rank)
{
	return (unsigned)(wpool_mpi_first_owner(list, rank + 1) -
			  wpool_mpi_first_owner(list, rank));
}

struct map map_attach(wpool_worklist *list, const struct graph *graph)
{
	wpool_mpi_options options = WPOOL_MPI_OPTIONS_INIT;

	options.topology = WPOOL_STATIC;
	must(wpool_mpi_attach(list, MPI_COMM_WORLD, &options), "join the ranks");

	struct map map = {.block_bits = graph->share.stripe_bits,
			  .first_owner = wpool_mpi_first_owner(list, job_rank),
			  .owners = owners_on(list, job_rank)};
	uint64_t most_blocks = (uint64_t)BLOCKS_AN_OWNER * wpool_worklist_owners(list);

	while (map.block_bits > 0 && graph->vertices >> (map.block_bits - 1) <= most_blocks)
		map.block_bits--;

	uint32_t count = (graph->vertices >> map.block_bits) + 1;

	map.blocks = xmalloc(count, sizeof *map.blocks);
	for (uint32_t i = 0; i < count; i++) {
		uint32_t vertex = i << map.block_bits, row = share_row(graph->share, vertex);
		int rank = rank_of_vertex(graph, vertex);
		int worker = (int)((row >> map.block_bits) % owners_on(list, rank));

		map.blocks[i] =
			(struct block){wpool_mpi_first_owner(list, rank) + worker, vertex - row};
	}
	return map;
}
