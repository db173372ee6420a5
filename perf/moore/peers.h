/* Other libraries' solvers, each on its fastest static graph, on one thread and without parents. */
#ifndef PERF_MOORE_PEERS_H
#define PERF_MOORE_PEERS_H

#include "harness.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Compressed rows. Each arc is two numbers: its head, then its weight. */
struct peer_graph {
	uint32_t vertices;
	const uint32_t *first;
	const int32_t *arcs;
};

struct peer {
	const char *name;
	void *(*build)(const struct peer_graph *graph);
	/* Times the solver alone. Its answer is the sum of the distances that are finite. */
	bool (*solve)(void *built, uint32_t source, perf_trial *trial);
	void (*release)(void *built);
};

/* Distances are 32 bits wide, which is the faster, so they must fit. */
extern const struct peer boost_dijkstra, lemon_bellman_ford;

#ifdef __cplusplus
}
#endif

#endif
