#include "cli/setup.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Arcs to follow in search of the diameter: a few seconds' work. */
#define DIAMETER_EFFORT UINT64_C(500000000)

static uint64_t *parse_uids(const char *text, size_t *count)
{
	uint64_t *uids = option_unsigned_list("--uids", text, 1, INT64_MAX, count);
	uint64_t *sorted = memcpy(xmalloc(*count, sizeof(*uids)), uids, *count * sizeof(*uids));

	qsort(sorted, *count, sizeof(*sorted), compare_uint64);
	for (size_t i = 1; i < *count; i++)
		if (sorted[i] == sorted[i - 1])
			fail("--uids: the UID %" PRIu64 " is repeated; expected distinct UIDs (for "
			     "nodes with none, there are views and probes)",
			     sorted[i]);
	free(sorted);
	return uids;
}

static bool needs_ring(const struct algorithm *algorithm)
{
	return !is_anonymous(algorithm) && algorithm->rounds.runs_on == ON_A_RING;
}

static void build_ring(struct setup *setup, const struct request *request, uint32_t n)
{
	enum ring_kind kind = RING_ONE_WAY;

	if (is_anonymous(request->algorithm))
		kind = RING_OF_EDGES;
	else if (needs_ring(request->algorithm) || request->undirected)
		kind = RING_TWO_WAY;
	network_ring(&setup->network, n, kind);
	setup->network_name = kind == RING_ONE_WAY ? "a one-way ring" : "a ring";
}

static bool read_network(struct setup *setup, const struct request *request,
			 struct problem *problem)
{
	if (request->network)
		return network_parse(&setup->network, request->network, problem);
	if (request->shape)
		return network_shape(&setup->network, request->shape, request->engine.seed,
				     &setup->network_name, problem);

	struct graph_options options = request->graph_options;

	options.max_vertices = NETWORK_MAX_NODES;
	options.has_default_weight = options.default_weight.exact =
		true; /* weights mean nothing here */
	return graph_read(&setup->graph, request->graph, &options, problem) &&
	       network_from_graph(&setup->network, &setup->graph, request->graph, problem);
}

static _Noreturn void fail_unconnected(const struct setup *setup, const struct request *request,
				       struct arc gap)
{
	const char *advice = setup->network.back ? "join its parts, or elect in each"
						 : "if its links go both ways, add --undirected";
	struct vertex_text from, to;

	if (request->graph)
		fail_at(request->graph, 0,
			"the network is not connected: no path leads from '%s' to '%s'; %s",
			graph_vertex_name(&setup->graph, gap.tail, &from),
			graph_vertex_name(&setup->graph, gap.head, &to), advice);
	fail("the network is not connected: no path leads from node %u to node %u; %s", gap.tail,
	     gap.head, advice);
}

static void build_network(struct setup *setup, const struct request *request)
{
	struct network *network = &setup->network;
	bool anonymous = is_anonymous(request->algorithm);
	struct problem problem;
	struct arc gap;

	setup->network_name = "a network";
	if (!read_network(setup, request, &problem))
		fail("%s", problem.text);
	if (setup->graph.remark)
		notice("%s", setup->graph.remark);

	bool paired = network_pair_ports(network, &problem);

	if (!paired && (request->undirected || (anonymous && request->graph))) {
		network_make_undirected(network);
		paired = network_pair_ports(network, &problem);
	}
	if (!paired && anonymous)
		fail("--network: %s", problem.text);
	if (network->arcs > NETWORK_MAX_ARCS)
		fail("the network has %u arcs; expected at most %d", network->arcs,
		     NETWORK_MAX_ARCS);
	if (!network_is_connected(network, &gap))
		fail_unconnected(setup, request, gap);
	if (!needs_ring(request->algorithm))
		return;
	if (!network_is_ring(network))
		fail("%s needs a ring in which each position is linked to the next, and this "
		     "network is not one; floodmax runs on any",
		     request->algorithm->name);

	uint32_t n = network->n;

	network_free(network);
	build_ring(setup, request, n);
}

static uint64_t true_diameter(const struct network *network)
{
	struct diameter diameter = network_diameter(network, DIAMETER_EFFORT, 0);

	if (diameter.least < diameter.most)
		fail("the exact diameter of this network takes too long to find; give a bound, "
		     "such as --diameter %u, which is safe",
		     diameter.most);
	return greater(diameter.most, 1);
}

/* With lucky UIDs a bound that is too small still elects the right leader, so say it anyway. */
static uint64_t given_diameter(const struct network *network, uint64_t given)
{
	uint64_t bound = greater(given, 1);
	struct diameter diameter = network_diameter(network, DIAMETER_EFFORT, bound);

	if (bound < diameter.most && diameter.least == diameter.most)
		notice("--diameter %" PRIu64 " is below the true diameter, %u, so some orders of "
		       "the UIDs elect several leaders",
		       given, diameter.most);
	else if (bound < diameter.most)
		notice("--diameter %" PRIu64 " %s below the true diameter, which is from %u to %u",
		       given, bound < diameter.least ? "is" : "may be", diameter.least,
		       diameter.most);
	return bound;
}

static void give_uids(struct setup *setup, const struct request *request)
{
	enum order usual = request->ring ? ORDER_RANDOM : ORDER_ASCENDING;

	if (!setup->uids)
		setup->uids = uids_in_order(setup->network.n,
					    request->order_given ? request->order : usual,
					    request->engine.seed);
	setup->election.uids = setup->uids;
}

static void add_faults(struct setup *setup, const struct request *request)
{
	struct election *election = &setup->election;
	uint32_t n = setup->network.n;

	if (request->wakes)
		election->wakes = setup->wakes = parse_rounds("--wake", request->wakes, n);
	if (request->crashes)
		election->crashes = setup->crashes = parse_rounds("--crash", request->crashes, n);
	if (request->losses)
		election->losses = setup->losses =
			parse_losses(request->losses, &setup->network, &election->loss_count);
	election->loss_rate = request->loss_rate;
}

void setup_build(struct setup *setup, const struct request *request)
{
	size_t listed = request->ring;

	*setup = (struct setup){0};
	setup->election = (struct election){
		.algorithm = request->algorithm,
		.network = &setup->network,
		.budget = budget_for(&request->engine, request->algorithm),
		.seed = request->engine.seed,
		.max_delay = request->max_delay,
		.announce = request->announce,
	};
	if (request->uids)
		setup->uids = parse_uids(request->uids, &listed);
	if (request->network || request->graph || request->shape)
		build_network(setup, request);
	else
		build_ring(setup, request, (uint32_t)listed);
	if (listed && listed != setup->network.n)
		fail("%s gives %zu processes, but the network has %u nodes; expected the same "
		     "number",
		     request->uids ? "--uids" : "--ring", listed, setup->network.n);
	if (is_anonymous(request->algorithm))
		return;
	engine_check_size(&request->engine, setup->network.n);
	give_uids(setup, request);
	add_faults(setup, request);
	if (request->algorithm->rounds.needs_diameter)
		setup->election.diameter =
			request->diameter_given ? given_diameter(&setup->network, request->diameter)
						: true_diameter(&setup->network);
}

void setup_free(struct setup *setup)
{
	network_free(&setup->network);
	graph_free(&setup->graph);
	free(setup->uids);
	free(setup->wakes);
	free(setup->crashes);
	free(setup->losses);
}
