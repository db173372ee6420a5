/* Networks that the user describes. */
#include <stdlib.h>
#include <string.h>

#include "common/graph/graph.h"
#include "network/network.h"

#define SEPARATORS " ,\t\r\n"

bool network_parse(struct network *network, const char *text, struct problem *problem)
{
	uint32_t n = 1, v = 0;

	for (const char *at = text; *at; at++)
		n += *at == '/';
	network_allocate(network, n, (uint32_t)(strlen(text) / 2 + 1));
	network->arcs = 0;
	for (const char *at = text; *(at += strspn(at, SEPARATORS));) {
		size_t length = strcspn(at, SEPARATORS "/");

		if (length == 0) {
			network->first[++v] = network->arcs;
			at++;
			continue;
		}

		unsigned long long head = strtoull(at, NULL, 10);

		if (strspn(at, "0123456789") != length || head >= n)
			return problem_at(
				problem, NULL, 0,
				"--network: node %u lists '%.*s'; expected a position from "
				"0 to %u, with '/' between nodes",
				v, (int)length, at, n - 1);
		network->heads[network->arcs++] = (uint32_t)head;
		at += length;
	}
	network->first[n] = network->arcs;
	return true;
}

bool network_from_graph(struct network *network, const struct graph *graph, const char *path,
			struct problem *problem)
{
	struct arc_list list = {0};
	uint32_t n = graph->vertices;

	*network = (struct network){0};
	if (n == 0 || n > NETWORK_MAX_NODES || graph->first[n] > NETWORK_MAX_ARCS)
		return problem_at(
			problem, path, 0,
			"%u vertices and %u arcs; expected 1 to %d vertices and at most %d "
			"arcs",
			n, graph->first[n], NETWORK_MAX_NODES, NETWORK_MAX_ARCS);
	for (uint32_t v = 0; v < n; v++)
		for (uint32_t arc = graph->first[v]; arc < graph->first[v + 1]; arc++)
			arc_list_add(&list, v, graph_head(graph, arc));
	network_from_arcs(network, n, &list);
	return true;
}
