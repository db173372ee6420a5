#include "model.h"

#include <criterion/criterion.h>
#include <inttypes.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"

static wpool *pool;

void pool_setup(void)
{
	wpool_options options = WPOOL_OPTIONS_INIT;

	options.workers = 2;
	cr_assert_eq(wpool_create(&pool, &options), 0);
}

void pool_teardown(void)
{
	cr_assert_eq(wpool_destroy(pool), 0);
}

wpool *test_pool(void)
{
	return pool;
}

/* Every receiver has the message, and no relay got it for nothing. */
static bool informs_the_receivers(const struct network *network, const struct schedule *schedule,
				  const int64_t *free_at)
{
	for (int node = 0; node < network->nodes; node++)
		if (needs_message(network, node) && free_at[node] == NEVER)
			return false;
	for (int i = 0; i < schedule->count; i++) {
		int node = schedule->transfers[i].to;
		bool is_used = needs_message(network, node);

		for (int later = i + 1; !is_used && later < schedule->count; later++)
			is_used = schedule->transfers[later].from == node;
		if (!is_used)
			return false;
	}
	return true;
}

static bool obeys_the_model(const struct network *network, const struct schedule *schedule)
{
	int64_t *free_at = xmalloc((size_t)network->nodes, sizeof *free_at), completion = 0;
	bool obeys = network->root == NO_NODE || schedule->root == network->root;

	for (int node = 0; node < network->nodes; node++)
		free_at[node] = node == schedule->root ? 0 : NEVER;
	for (int i = 0; obeys && i < schedule->count; i++) {
		struct transfer transfer = schedule->transfers[i];
		int64_t cost = link_cost(network, transfer.from, transfer.to);

		obeys = cost != NO_LINK && free_at[transfer.to] == NEVER &&
			transfer.start != NEVER && transfer.start == free_at[transfer.from] &&
			transfer.end == transfer.start + cost;
		free_at[transfer.from] = free_at[transfer.to] = transfer.end;
		completion = transfer.end > completion ? transfer.end : completion;
	}
	obeys = obeys && informs_the_receivers(network, schedule, free_at);
	free(free_at);
	return obeys && completion == schedule->completion;
}

struct schedule checked_plan(const struct network *network, enum algorithm_id algorithm)
{
	struct plan plan = plan_make(&(struct planning){network, pool, 1, false}, algorithm);

	cr_assert(obeys_the_model(network, &plan.schedule), "%s, on %d nodes",
		  algorithms[algorithm].name, network->nodes);
	cr_assert_leq(plan.lower_bound, plan.schedule.completion);
	plan.schedule.proven_bound = plan.lower_bound;
	return plan.schedule;
}

int64_t completion_of(const struct network *network, enum algorithm_id algorithm)
{
	struct schedule schedule = checked_plan(network, algorithm);

	schedule_free(&schedule);
	return schedule.completion;
}

struct network awkward_network(int nodes, uint64_t seed)
{
	const uint64_t cost_counts[] = {2, 5, 1000, (uint64_t)greatest_cost(nodes) + 1};
	uint64_t cost_count = cost_counts[seed % COUNT_OF(cost_counts)];
	double missing = (double)(seed % 3) * 0.45;
	struct network network = network_new(nodes);

	network.root = (int)random_below(&seed, (uint64_t)nodes);
	for (int from = 0; from < nodes; from++) {
		for (int to = 0; to < nodes; to++) {
			/* A ring keeps every node within reach. */
			bool linked = to == (from + 1) % nodes || random_unit(&seed) >= missing;

			network.costs[from * nodes + to] =
				linked ? (int64_t)random_below(&seed, cost_count) : NO_LINK;
		}
	}
	network_prepare(&network);
	return network;
}

void choose_relays(struct network *network, int relays, uint64_t seed)
{
	network->is_relay = xcalloc((size_t)network->nodes, sizeof(bool));
	for (int node = 0; node < network->nodes; node++) {
		network->is_relay[node] =
			(int)random_below(&seed, (uint64_t)(network->nodes - node)) < relays;
		relays -= network->is_relay[node];
	}
}

void assert_same_schedule(const struct schedule *got, const struct schedule *wanted, uint64_t seed)
{
	cr_assert_eq(got->count, wanted->count);
	for (int i = 0; i < got->count; i++) {
		struct transfer a = got->transfers[i], b = wanted->transfers[i];

		if (a.from != b.from || a.to != b.to || a.start != b.start || a.end != b.end)
			cr_assert_fail("seed %" PRIu64 ", transfer %d: %d>%d, not %d>%d", seed, i,
				       a.from, a.to, b.from, b.to);
	}
}
