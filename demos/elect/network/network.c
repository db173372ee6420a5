#include "network/network.h"

#include <stdlib.h>

#include "common/alloc.h"

unsigned network_port_to(const struct network *network, uint32_t from, uint32_t to)
{
	for (unsigned port = 1; port <= network_degree(network, from); port++)
		if (network->heads[network_arc(network, from, port)] == to)
			return port;
	return 0;
}

void network_allocate(struct network *network, uint32_t n, uint32_t arcs)
{
	*network = (struct network){
		.n = n,
		.arcs = arcs,
		.first = xcalloc(n + (size_t)1, sizeof(uint32_t)),
		.heads = xcalloc(arcs, sizeof(uint32_t)),
	};
}

void network_free(struct network *network)
{
	free(network->first);
	free(network->heads);
	free(network->back);
	*network = (struct network){0};
}

void arc_list_add(struct arc_list *list, uint32_t tail, uint32_t head)
{
	list->arcs = xgrow(list->arcs, &list->capacity, list->count + 1, sizeof(*list->arcs));
	list->arcs[list->count++] = (struct arc){tail, head};
}

void arc_list_add_edge(struct arc_list *list, uint32_t a, uint32_t b)
{
	arc_list_add(list, a, b);
	arc_list_add(list, b, a);
}

/* Turn degrees in `first` into where each node's arcs end, so that they can be filled backwards. */
static void sum_degrees(struct network *network)
{
	for (uint32_t v = 1; v <= network->n; v++)
		network->first[v] += network->first[v - 1];
}

void network_reverse(const struct network *network, struct network *reverse, uint32_t **origins)
{
	network_allocate(reverse, network->n, network->arcs);
	if (origins)
		*origins = xcalloc(network->arcs, sizeof(uint32_t));
	for (uint32_t arc = 0; arc < network->arcs; arc++)
		reverse->first[network->heads[arc]]++;
	sum_degrees(reverse);
	for (uint32_t v = network->n; v-- > 0;) {
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++) {
			uint32_t place = --reverse->first[network->heads[arc]];

			reverse->heads[place] = v;
			if (origins)
				(*origins)[place] = arc;
		}
	}
}

/* For a network whose ports follow ascending neighbour. */
static void drop_loops_and_repeats(struct network *network)
{
	uint32_t kept = 0;

	for (uint32_t v = 0; v < network->n; v++) {
		uint32_t arc = network->first[v], previous = UNREACHED;

		for (network->first[v] = kept; arc < network->first[v + 1]; arc++) {
			uint32_t head = network->heads[arc];

			if (head != v && head != previous)
				network->heads[kept++] = head;
			previous = head;
		}
	}
	network->first[network->n] = network->arcs = kept;
}

void network_from_arcs(struct network *network, uint32_t n, struct arc_list *list)
{
	struct network reverse;

	/* Reversing sorts each node's arcs, so build the reverse first. */
	network_allocate(&reverse, n, (uint32_t)list->count);
	for (size_t i = 0; i < list->count; i++)
		reverse.first[list->arcs[i].head]++;
	sum_degrees(&reverse);
	for (size_t i = 0; i < list->count; i++)
		reverse.heads[--reverse.first[list->arcs[i].head]] = list->arcs[i].tail;
	free(list->arcs);
	*list = (struct arc_list){0};
	network_reverse(&reverse, network, NULL);
	network_free(&reverse);
	drop_loops_and_repeats(network);
}

void network_undirected(const struct network *network, struct network *copy)
{
	struct arc_list list = {0};

	for (uint32_t v = 0; v < network->n; v++)
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++)
			arc_list_add_edge(&list, v, network->heads[arc]);
	network_from_arcs(copy, network->n, &list);
}

void network_make_undirected(struct network *network)
{
	struct network directed = *network;

	network_undirected(&directed, network);
	network_free(&directed);
}

struct pairing {
	struct network reverse;
	uint32_t *origins;
	uint32_t *port_to; /* of the node in hand, by neighbour; 0 between nodes */
};

/* Set `back` for the arcs that lead to v. */
static bool pair_node(struct network *network, const struct pairing *pairing, uint32_t v,
		      struct problem *problem)
{
	for (unsigned port = 1; port <= network_degree(network, v); port++) {
		uint32_t head = network->heads[network_arc(network, v, port)];

		if (head == v)
			return problem_at(problem, NULL, 0,
					  "node %u lists itself; expected a network with no loops",
					  v);
		if (pairing->port_to[head])
			return problem_at(problem, NULL, 0,
					  "node %u lists %u twice; expected each neighbour once", v,
					  head);
		pairing->port_to[head] = port;
	}
	for (uint32_t in = pairing->reverse.first[v]; in < pairing->reverse.first[v + 1]; in++) {
		uint32_t tail = pairing->reverse.heads[in];

		if (!pairing->port_to[tail])
			return problem_at(
				problem, NULL, 0,
				"the two ends of a link disagree: node %u lists %u, but %u "
				"does not list %u; list it at both, or add --undirected",
				tail, v, v, tail);
		network->back[pairing->origins[in]] = pairing->port_to[tail];
	}
	for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++)
		pairing->port_to[network->heads[arc]] = 0;
	return true;
}

bool network_pair_ports(struct network *network, struct problem *problem)
{
	struct pairing pairing = {.port_to = xcalloc(network->n, sizeof(uint32_t))};
	bool paired = true;

	network_reverse(network, &pairing.reverse, &pairing.origins);
	network->back = xrealloc(network->back, network->arcs, sizeof(uint32_t));
	for (uint32_t v = 0; v < network->n && paired; v++)
		paired = pair_node(network, &pairing, v, problem);
	if (!paired) {
		free(network->back);
		network->back = NULL;
	}
	network_free(&pairing.reverse);
	free(pairing.origins);
	free(pairing.port_to);
	return paired;
}
