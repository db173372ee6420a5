#include "moore/mpi/table.h"

#include "common/output.h"
#include "moore/mpi/job.h"
#include "moore/mpi/map.h"
#include "moore/mpi/paths.h"
#include "moore/report.h"

enum {
	MOST_PIECE_BITS = 12
};

/* Consecutive vertices of one rank. */
struct piece {
	int64_t keys[1 << MOST_PIECE_BITS];
	uint32_t parents[1 << MOST_PIECE_BITS];
};

static void bring_to_leader(struct piece *piece, const struct part *part, const uint32_t *parents,
			    uint32_t first, int count)
{
	int keeper = rank_of_vertex(part->graph, first);
	uint32_t row = share_row(part->graph->share, first);

	for (int i = 0; keeper == job_rank && i < count; i++) {
		piece->keys[i] = key_at(part->distances.sums, &part->distances, row + i);
		piece->parents[i] = parents[row + i];
	}
	if (keeper == LEADER)
		return;
	/* Synchronous, or the leader would have to buffer what all ranks send ahead. */
	if (keeper == job_rank) {
		MPI_Ssend(piece->keys, count, MPI_INT64_T, LEADER, 0, MPI_COMM_WORLD);
		MPI_Send(piece->parents, count, MPI_UINT32_T, LEADER, 0, MPI_COMM_WORLD);
	} else if (job_rank == LEADER) {
		MPI_Recv(piece->keys, count, MPI_INT64_T, keeper, 0, MPI_COMM_WORLD,
			 MPI_STATUS_IGNORE);
		MPI_Recv(piece->parents, count, MPI_UINT32_T, keeper, 0, MPI_COMM_WORLD,
			 MPI_STATUS_IGNORE);
	}
}

void write_table(const char *path, const struct part *part, const uint32_t *parents)
{
	const struct graph *graph = part->graph;
	unsigned bits = graph->share.stripe_bits;
	uint32_t step = UINT32_C(1) << (bits < MOST_PIECE_BITS ? bits : MOST_PIECE_BITS);
	struct piece piece = {0};
	FILE *table = NULL;

	if (job_lead()) {
		table = output_open(path);
		fputs(DISTANCES_HEADER, table);
	}
	job_rejoin();
	for (uint32_t first = 0; first < graph->vertices; first += step) {
		uint32_t count = graph->vertices - first < step ? graph->vertices - first : step;

		bring_to_leader(&piece, part, parents, first, (int)count);
		for (uint32_t i = 0; table && i < count; i++)
			if (piece.keys[i] != unreached(part->distances.sums))
				report_distance(table, graph, first + i,
						distance_of_key(part->graph, part->distances.sums,
								piece.keys[i]),
						piece.parents[i]);
	}
	if (job_lead())
		output_close(table);
	job_rejoin();
}
