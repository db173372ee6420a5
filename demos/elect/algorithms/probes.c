/*
 * The probe algorithm, in O(n log d) bits a node. Instead of storing views, a node sends a probe
 * for each port number that it needs; parts/probe_search.c says which. A node that has decided
 * goes on relaying through n - 1 waves of DONE, by which time all others have decided too.
 */
#include <stdio.h>
#include <string.h>

#include "algorithms/parts/probe_search.h"
#include "network/network.h"

/* Only the hops of its route are sent. A DONE is a message with nothing in it. */
struct probe {
	uint16_t length, distance, returning;
	struct {
		uint8_t departure, arrival;
	} hops[PROBE_MAX_ROUTE];
};

struct prober {
	struct search search;
	uint64_t search_bits; /* kept, as most messages are only relayed */
	enum verdict verdict;
	unsigned degree, waves;
	uint8_t dones[PROBE_MAX_NODES]; /* received on each port and not yet answered: at most 2 */
};

static void forward(struct node *self, struct probe *probe)
{
	unsigned port = probe->returning ? probe->hops[--probe->distance].arrival
					 : probe->hops[probe->distance++].departure;

	node_send(self, port, probe,
		  offsetof(struct probe, hops) + probe->length * sizeof(probe->hops[0]));
}

static bool can_go_on(const struct node *self, const struct probe *probe)
{
	return probe->distance < probe->length &&
	       probe->hops[probe->distance].departure <= node_degree(self);
}

static void send_waves(struct node *self, struct prober *prober)
{
	while (prober->verdict != UNDECIDED) {
		if (prober->waves > 0 && memchr(prober->dones, 0, prober->degree))
			return;
		if (prober->waves == node_count(self) - 1) {
			node_halt(self, prober->verdict);
			return;
		}
		for (unsigned port = 1; port <= prober->degree; port++) {
			prober->dones[port - 1] -= prober->waves > 0;
			node_send(self, port, "", 0);
		}
		prober->waves++;
	}
}

/* Send out the search's next question. A first port that is missing needs no probe. */
static void explore(struct node *self, struct prober *prober, enum verdict verdict)
{
	for (; verdict == UNDECIDED; verdict = search_answer(&prober->search, NO_HOP)) {
		uint8_t route[PROBE_MAX_ROUTE];
		struct probe probe;

		probe.length = (uint16_t)search_route(&prober->search, route);
		probe.distance = probe.returning = 0;
		for (unsigned hop = 0; hop < probe.length; hop++) {
			probe.hops[hop].departure = route[hop];
			probe.hops[hop].arrival = NO_HOP;
		}
		if (can_go_on(self, &probe)) {
			forward(self, &probe);
			break;
		}
	}
	prober->search_bits = search_bits(&prober->search);
	prober->verdict = verdict;
	send_waves(self, prober);
}

static void start(struct node *self, void *state)
{
	struct prober *prober = state;

	prober->degree = node_degree(self);
	explore(self, prober, search_start(&prober->search, node_count(self)));
}

static void receive(struct node *self, void *state, unsigned port, const void *message, size_t size)
{
	struct prober *prober = state;
	struct probe probe;

	if (size == 0) {
		prober->dones[port - 1]++;
		send_waves(self, prober);
		return;
	}
	memcpy(&probe, message, size);
	if (!probe.returning) {
		probe.hops[probe.distance - 1].arrival = (uint8_t)port;
		probe.returning = !can_go_on(self, &probe);
	}
	if (probe.distance > 0)
		forward(self, &probe);
	else
		explore(self, prober,
			search_answer(&prober->search, probe.hops[probe.length - 1].arrival));
}

/* One bit tells a DONE from a probe, and one gives a probe's direction. */
static uint64_t message_bits(const void *message, size_t size)
{
	struct probe probe;

	if (size == 0)
		return 1;
	memcpy(&probe, message, size);

	uint64_t bits = 2 + bit_length(probe.length) + bit_length(probe.distance);

	for (unsigned hop = 0; hop < probe.length; hop++)
		bits += bit_length(probe.hops[hop].departure) + bit_length(probe.hops[hop].arrival);
	return bits;
}

static uint64_t state_bits(const void *state)
{
	const struct prober *prober = state;

	return prober->search_bits + bit_length(prober->verdict) + bit_length(prober->waves) +
	       2 * (uint64_t)prober->degree;
}

/* "out 1:2 3" has left by port 1, arrived on port 2, and is to leave by port 3. */
static char *describe(const void *message, size_t size)
{
	char text[sizeof("back") + PROBE_MAX_ROUTE * sizeof("255:255")];
	struct probe probe;

	if (size == 0)
		return xstrdup("DONE");
	memcpy(&probe, message, size);

	char *end = stpcpy(text, probe.returning ? "back" : "out");

	for (unsigned hop = 0; hop < probe.length; hop++) {
		end += sprintf(end, " %u", probe.hops[hop].departure);
		if (probe.hops[hop].arrival != NO_HOP)
			end += sprintf(end, ":%u", probe.hops[hop].arrival);
	}
	return xstrdup(text);
}

static struct forecast forecast(const struct network *network, uint64_t budget)
{
	uint64_t dones = (network->n - 1) * (uint64_t)network->arcs;
	uint64_t messages = search_traffic(network, budget) + dones;

	return (struct forecast){.messages = messages, .cost = messages};
}

static struct bounds bounds(const struct facts *facts)
{
	uint64_t hops = 2 * facts->n - 2;
	uint64_t message = 2 + 2 * (uint64_t)bit_length(hops) + hops * hop_bits(facts->degree);

	return (struct bounds){
		.message_bits = at_most(message),
		.state_bits = at_most(search_most_bits(facts) + bit_length(IMPOSSIBLE) +
				      bit_length(facts->n - 1) + 2 * facts->degree),
		.total_bits = at_most(times(facts->messages, message)),
	};
}

static char *describe_state(const void *state)
{
	const struct prober *prober = state;

	if (prober->verdict == UNDECIDED)
		return search_describe(&prober->search);
	return xasprintf("%s, DONE wave %u",
			 prober->verdict == LEADER ? "will lead" : "will not lead", prober->waves);
}

const struct algorithm probes_algorithm = {
	.name = "probes",
	.title = "The probe algorithm",
	.state_size = sizeof(struct prober),
	.describe_state = describe_state,
	.anonymous.start = start,
	.anonymous.receive = receive,
	.anonymous.message_bits = message_bits,
	.anonymous.state_bits = state_bits,
	.anonymous.describe = describe,
	.anonymous.max_nodes = PROBE_MAX_NODES,
	.anonymous.forecast = forecast,
	.anonymous.bounds = bounds,
};
