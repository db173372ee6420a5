#include <lemon/bellman_ford.h>
#include <lemon/static_graph.h>
#include <vector>

#include "peers.h"

namespace
{
using Graph = lemon::StaticDigraph;
using Weights = Graph::ArcMap<int32_t>;
using NoParents = lemon::NullMap<Graph::Node, Graph::Arc>;
using Solver = lemon::BellmanFord<Graph, Weights>::SetPredMap<NoParents>::Create;

struct Network {
	Graph graph;
	Weights weights{graph};
};

void *build(const peer_graph *graph)
{
	auto *network = new Network;
	std::vector<std::pair<int, int>> ends;

	for (uint32_t tail = 0; tail < graph->vertices; tail++)
		for (size_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++)
			ends.emplace_back(tail, graph->arcs[2 * arc]);
	network->graph.build(static_cast<int>(graph->vertices), ends.begin(), ends.end());
	for (size_t arc = 0; arc < ends.size(); arc++)
		network->weights[Graph::arc(static_cast<int>(arc))] = graph->arcs[2 * arc + 1];
	return network;
}

bool solve(void *built, uint32_t source, perf_trial *trial)
{
	const Network &network = *static_cast<Network *>(built);
	NoParents parents;

	perf_start(trial);
	Solver solver(network.graph, network.weights);

	solver.predMap(parents).run(Graph::node(static_cast<int>(source)));
	perf_stop(trial);
	for (Graph::NodeIt vertex(network.graph); vertex != lemon::INVALID; ++vertex)
		trial->answer += solver.reached(vertex) ? solver.dist(vertex) : 0;
	return true;
}

void release(void *built)
{
	delete static_cast<Network *>(built);
}
} // namespace

const peer lemon_bellman_ford = {"lemon", build, solve, release};
