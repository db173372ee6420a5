#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <limits>
#include <vector>

#include "peers.h"

namespace
{
struct Arc {
	int32_t weight;
};

using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Arc,
						 boost::no_property, uint32_t, uint32_t>;

void *build(const peer_graph *graph)
{
	std::vector<std::pair<uint32_t, uint32_t>> ends;
	std::vector<Arc> weights;

	for (uint32_t tail = 0; tail < graph->vertices; tail++) {
		for (size_t arc = graph->first[tail]; arc < graph->first[tail + 1]; arc++) {
			ends.emplace_back(tail, graph->arcs[2 * arc]);
			weights.push_back({graph->arcs[2 * arc + 1]});
		}
	}
	return new Graph(boost::edges_are_sorted, ends.begin(), ends.end(), weights.begin(),
			 graph->vertices, ends.size());
}

bool solve(void *built, uint32_t source, perf_trial *trial)
{
	const Graph &graph = *static_cast<Graph *>(built);

	perf_start(trial);
	std::vector<int32_t> distances(num_vertices(graph));

	boost::dijkstra_shortest_paths_no_color_map(
		graph, source,
		boost::weight_map(get(&Arc::weight, graph)).distance_map(distances.data()));
	perf_stop(trial);
	for (int32_t distance : distances)
		trial->answer += distance == std::numeric_limits<int32_t>::max() ? 0 : distance;
	return true;
}

void release(void *built)
{
	delete static_cast<Graph *>(built);
}
} // namespace

const peer boost_dijkstra = {"boost", build, solve, release};
