#include "reference.h"

#define MOST REFERENCE_MAX_NODES

static int64_t later(int64_t a, int64_t b)
{
	return a > b ? a : b;
}

/* The cheapest waiting receiver other than `except`, or `from` itself, to which it has no link. */
static int cheapest(const struct network *network, const bool *informed, int from, int except)
{
	int best = from;

	for (int to = 0; to < network->nodes; to++)
		if (!informed[to] && to != except &&
		    link_cost(network, from, to) < link_cost(network, from, best))
			best = to;
	return best;
}

static int64_t score(const struct network *network, const struct schedule *schedule,
		     const bool *informed, enum algorithm_id rule, int from, int to)
{
	int64_t cost = link_cost(network, from, to);

	if (rule == FEF)
		return cost;
	if (rule == ECEF)
		return schedule->free_at[from] + cost;
	if (rule == LOOKAHEAD) {
		int onward = cheapest(network, informed, to, to);

		return schedule->free_at[from] + cost +
		       (onward == to ? 0 : link_cost(network, to, onward));
	}
	if (to != cheapest(network, informed, from, from))
		return NEVER;
	int second = cheapest(network, informed, from, to);

	return second == from ? -NEVER : cost - link_cost(network, from, second);
}

static struct schedule greedy(const struct network *network, enum algorithm_id algorithm)
{
	struct schedule schedule = schedule_new(network);
	bool informed[MOST] = {false};

	informed[network->root] = true;
	for (int step = 1; step < network->nodes; step++) {
		bool at_an_end = step == 1 || step == network->nodes - 1;
		enum algorithm_id rule = algorithm == IMPROVED && at_an_end ? ECEF : algorithm;
		int64_t least = NEVER;
		int sender = 0, receiver = 0;

		for (int from = 0; from < network->nodes; from++) {
			for (int to = 0; informed[from] && to < network->nodes; to++) {
				if (informed[to] || link_cost(network, from, to) == NO_LINK)
					continue;
				int64_t value = score(network, &schedule, informed, rule, from, to);

				if (value < least)
					least = value, sender = from, receiver = to;
			}
		}
		schedule_add(&schedule, network, sender, receiver);
		informed[receiver] = true;
	}
	return schedule;
}

/* T(sender, set). With a schedule, it also lists the transfers. */
static int64_t optimum(const struct network *network, int sender, unsigned set,
		       struct schedule *schedule)
{
	int64_t least = set ? NEVER : 0;
	unsigned best_part = 0, best_rest = 0;
	int best = NO_NODE;

	for (int first = 0; first < network->nodes; first++) {
		int64_t cost = link_cost(network, sender, first);
		unsigned others = set & ~(1U << first);

		for (unsigned part = 0; others != set && cost != NO_LINK && part <= others;
		     part++) {
			if (part & ~others)
				continue;
			int64_t time = cost + later(optimum(network, first, part, NULL),
						    optimum(network, sender, others - part, NULL));

			if (time < least)
				least = time, best = first, best_part = part,
				best_rest = others - part;
		}
	}
	if (schedule && set) {
		schedule_add(schedule, network, sender, best);
		optimum(network, best, best_part, schedule);
		optimum(network, sender, best_rest, schedule);
	}
	return least;
}

struct parents {
	int of[MOST];
};

/* Fill in the serving order of a node and of all below it, and return its tail. */
static int64_t order_below(const struct network *network, const struct parents *parents, int node,
			   int (*served)[MOST])
{
	int64_t tails[MOST], busy = 0, tail = 0;
	int count = 0, *order = served[node];

	for (int child = 0; child < network->nodes; child++) {
		if (parents->of[child] != node)
			continue;
		int at = count++;

		tails[child] = order_below(network, parents, child, served);
		for (; at > 0 && (tails[child] != tails[order[at - 1]]
					  ? tails[child] > tails[order[at - 1]]
					  : link_cost(network, node, child) <
						    link_cost(network, node, order[at - 1]));
		     at--)
			order[at] = order[at - 1];
		order[at] = child;
	}
	order[count] = NO_NODE;
	for (int i = 0; i < count; i++) {
		busy += link_cost(network, node, order[i]);
		tail = later(tail, busy + tails[order[i]]);
	}
	return tail;
}

/* A cycle is cut off from the root, so it leaves the schedule short. */
static struct schedule schedule_of(const struct network *network, const struct parents *parents)
{
	struct schedule schedule = schedule_new(network);
	int served[MOST][MOST], senders[MOST] = {network->root}, count = 1;

	order_below(network, parents, network->root, served);
	for (int next = 0; next < count; next++) {
		for (const int *child = served[senders[next]]; *child != NO_NODE; child++)
			schedule_add(&schedule, network, senders[next], *child);
		for (int child = 0; child < network->nodes; child++)
			if (parents->of[child] == senders[next])
				senders[count++] = child;
	}
	return schedule;
}

static int64_t sum_of_ends(const struct schedule *schedule)
{
	int64_t sum = 0;

	for (int i = 0; i < schedule->count; i++)
		sum += schedule->transfers[i].end;
	return sum;
}

static bool keep_if_better(const struct network *network, struct parents *parents,
			   struct parents trial)
{
	for (int node = 0; node < network->nodes; node++)
		if (node != network->root && link_cost(network, trial.of[node], node) == NO_LINK)
			return false;
	struct schedule old = schedule_of(network, parents), new = schedule_of(network, &trial);
	bool better = new.count == old.count &&
		      (new.completion != old.completion ? new.completion < old.completion
							: sum_of_ends(&new) < sum_of_ends(&old));

	schedule_free(&old);
	schedule_free(&new);
	if (better)
		*parents = trial;
	return better;
}

static int exchanged(int node, int first, int second)
{
	return node == first ? second : node == second ? first : node;
}

static bool pass(const struct network *network, struct parents *parents)
{
	bool kept = false;

	for (int v = 0; v < network->nodes; v++) {
		for (int p = 0; v != network->root && p < network->nodes; p++) {
			struct parents trial = *parents;

			trial.of[v] = p;
			kept |= keep_if_better(network, parents, trial);
		}
		for (int w = v + 1; v != network->root && w < network->nodes; w++) {
			struct parents trial = *parents;

			for (int node = 0; node < network->nodes; node++)
				trial.of[exchanged(node, v, w)] =
					exchanged(parents->of[node], v, w);
			kept |= w != network->root && keep_if_better(network, parents, trial);
		}
	}
	return kept;
}

static struct schedule refined(const struct network *network)
{
	struct schedule results[IMPROVED + 1];

	for (int rule = FEF; rule <= IMPROVED; rule++) {
		struct schedule start = greedy(network, rule);
		struct parents parents = {{0}};

		parents.of[network->root] = NO_NODE;
		for (int i = 0; i < start.count; i++)
			parents.of[start.transfers[i].to] = start.transfers[i].from;
		while (pass(network, &parents))
			continue;
		results[rule] = schedule_of(network, &parents);
		schedule_free(&start);
	}
	return schedule_best(results, IMPROVED + 1);
}

struct schedule reference_plan(const struct network *network, enum algorithm_id algorithm)
{
	if (algorithm != OPTIMUM)
		return algorithm == REFINED ? refined(network) : greedy(network, algorithm);
	struct schedule schedule = schedule_new(network);

	optimum(network, network->root, (1U << network->nodes) - 1 - (1U << network->root),
		&schedule);
	return schedule;
}

static int64_t try_every_transfer(const struct network *network, int64_t *free_at, int waiting)
{
	int64_t least = waiting ? NEVER : 0;

	for (int from = 0; waiting && from < network->nodes; from++) {
		for (int to = 0; free_at[from] != NEVER && to < network->nodes; to++) {
			if (free_at[to] != NEVER || link_cost(network, from, to) == NO_LINK)
				continue;
			int64_t start = free_at[from], end = start + link_cost(network, from, to);

			free_at[from] = free_at[to] = end;
			int64_t completion = later(
				end, try_every_transfer(network, free_at,
							waiting - needs_message(network, to)));

			least = completion < least ? completion : least;
			free_at[from] = start;
			free_at[to] = NEVER;
		}
	}
	return least;
}

static void inform_only_the_root(const struct network *network, int64_t *times)
{
	for (int node = 0; node < MOST; node++)
		times[node] = node == network->root ? 0 : NEVER;
}

int64_t brute_force(const struct network *network)
{
	int64_t free_at[MOST];

	inform_only_the_root(network, free_at);
	return try_every_transfer(network, free_at, count_receivers(network));
}

int64_t greatest_distance(const struct network *network)
{
	int64_t distances[MOST], greatest = 0;

	inform_only_the_root(network, distances);
	for (int round = 1; round < network->nodes; round++)
		for (int from = 0; from < network->nodes; from++)
			for (int to = 0; to < network->nodes; to++)
				if (link_cost(network, from, to) < distances[to] - distances[from])
					distances[to] =
						distances[from] + link_cost(network, from, to);
	for (int node = 0; node < network->nodes; node++)
		greatest = later(greatest, distances[node]);
	return greatest;
}
