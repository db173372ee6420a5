/* The ways in which the ports of a graph can be numbered. */
#include "network/network.h"
#include "permutation.h"

static void pair_again(struct network *network)
{
	struct problem problem;

	if (!network_pair_ports(network, &problem))
		fail("%s", problem.text);
}

void network_shuffle_ports(struct network *network, uint64_t *random)
{
	for (uint32_t v = 0; v < network->n; v++)
		shuffle(network->heads + network->first[v], network_degree(network, v), random);
	pair_again(network);
}

static bool next_numbering(struct network *network)
{
	for (uint32_t v = 0; v < network->n; v++)
		if (next_permutation(network->heads + network->first[v],
				     network_degree(network, v)))
			return true;
	return false;
}

/* The graph that has those of the possible edges whose bits are set. */
static void choose_edges(struct network *network, uint32_t n, uint64_t bits)
{
	struct arc_list list = {0};

	for (uint32_t v = 1; v < n; v++)
		for (uint32_t earlier = 0; earlier < v; earlier++, bits /= 2)
			if (bits % 2)
				arc_list_add_edge(&list, earlier, v);
	network_from_arcs(network, n, &list);
}

void network_for_each(uint32_t n, void (*visit)(const struct network *network, void *data),
		      void *data)
{
	for (uint64_t bits = 0; bits >> n * (n - 1) / 2 == 0; bits++) {
		struct network network;
		struct arc gap;

		choose_edges(&network, n, bits);
		if (network_is_connected(&network, &gap)) {
			do {
				pair_again(&network);
				visit(&network, data);
			} while (next_numbering(&network));
		}
		network_free(&network);
	}
}
