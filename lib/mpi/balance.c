#include "mpi/balance.h"

#include "mpi/donate.h"
#include "os/clock.h"

#include <string.h>

enum {
	MASTER = 0
};

/* Workers that are idle for less than this may only be between two chunks. */
#define HUNGRY_AFTER (200 * WP_MICROSECOND)
/* How long a poller waits for a busy rank, at the least, before it asks another as well. */
#define LEAST_PATIENCE WP_MILLISECOND
#define LONGEST_PAUSE (10 * WP_MILLISECOND)
/* If nobody asks for its stock for this long, the master runs it, so that no item starves. */
#define LONGEST_STOCKING (10 * WP_MILLISECOND)

bool wp_balance_init(struct wp_balance *balance, wpool_worklist *list, struct wp_wire *wire,
		     int rank, int ranks, const wpool_mpi_options *options)
{
	struct wpool_bridge_facts facts = wpool_bridge_facts(list);
	*balance = (struct wp_balance){
		.topology = ranks > 1 ? options->topology : WPOOL_STATIC,
		.polling = options->polling,
		.rank = rank,
		.ranks = ranks,
		.list = list,
		.facts = facts,
		.wire = wire,
		.last_served = rank,
		.asked = wp_allocate_lines(facts.memory, (size_t)ranks, sizeof *balance->asked),
		.polled = rank,
		.random = (uint64_t)(rank + 1) * UINT64_C(0x9e3779b97f4a7c15),
	};
	return wp_ranks_init(&balance->askers, ranks, facts.memory) && balance->asked;
}

void wp_balance_destroy(struct wp_balance *balance)
{
	const struct wp_memory *memory = balance->facts.memory;
	wp_packet_list_free(&balance->stock, memory);
	wp_ranks_destroy(&balance->askers, memory);
	wp_release_lines(memory, balance->asked, (size_t)balance->ranks, sizeof *balance->asked);
}

static bool is_master(const struct wp_balance *balance)
{
	return balance->topology == WPOOL_CENTRAL && balance->rank == MASTER;
}

void wp_balance_stock(struct wp_balance *balance, struct wp_packet *donation, int64_t now)
{
	if (balance->stock.count == 0)
		balance->stocked_at = now;
	wp_packet_list_put(&balance->stock, donation);
}

static void feed_own_workers(struct wp_balance *balance, const struct wpool_batch *donation)
{
	wp_deliver(balance->list, donation);
	balance->idle_since = balance->poll_at = 0;
}

void wp_balance_receive(struct wp_balance *balance, const struct wpool_batch *donation, int64_t now)
{
	if (balance->stock.count == 0)
		balance->stocked_at = now;
	if (!is_master(balance))
		feed_own_workers(balance, donation);
	else if (!wp_packet_list_write(&balance->stock, &balance->facts, donation))
		wpool_bridge_fail(balance->list, -ENOMEM);
}

void wp_balance_hear(struct wp_balance *balance, int from, uint64_t signals, int64_t now)
{
	if (signals & WP_ASK)
		wp_ranks_put(&balance->askers, from);
	if (!(signals & WP_ANSWER))
		return;
	balance->asked[from] = false;
	balance->unanswered--;
	/* The longer there has been nothing to get, the less often it is asked for. */
	int64_t pause = balance->idle_since ? (now - balance->idle_since) / 8 : 0;
	if (from == balance->polled)
		balance->poll_at = now + (pause < LONGEST_PAUSE ? pause : LONGEST_PAUSE);
}

static void hand_over(struct wp_balance *balance, int to, size_t donations)
{
	for (; donations > 0; donations--) {
		struct wp_packet *packet = wp_packet_list_take(&balance->stock);
		if (to != balance->rank) {
			wp_wire_post(balance->wire, to, packet);
			continue;
		}
		struct wpool_batch donation;
		wp_packet_read(&packet->head, balance->facts.item_size, &donation);
		feed_own_workers(balance, &donation);
		wp_packet_free(packet, balance->facts.memory);
	}
}

/* With no donations, it is a refusal. */
static int answer_oldest_asker(struct wp_balance *balance, size_t donations)
{
	int asker = wp_ranks_take(&balance->askers);
	hand_over(balance, asker, donations);
	if (asker != balance->rank)
		wp_wire_signal(balance->wire, asker, WP_ANSWER);
	return asker;
}

static void deal(struct wp_balance *balance, int64_t now)
{
	while (balance->stock.count > 0 && balance->askers.count > 0) {
		/* The master keeps a share for whoever asks next. */
		size_t shares = (size_t)balance->askers.count + is_master(balance);
		balance->last_served =
			answer_oldest_asker(balance, (balance->stock.count + shares - 1) / shares);
	}
	if (!is_master(balance))
		hand_over(balance, balance->last_served, balance->stock.count);
	else if (now - balance->stocked_at > LONGEST_STOCKING)
		hand_over(balance, MASTER, balance->stock.count);
}

static void ask(struct wp_balance *balance, int rank)
{
	if (balance->asked[rank])
		return;
	balance->asked[rank] = true;
	balance->unanswered++;
	balance->wire->stats->polls_tried++;
	wp_wire_signal(balance->wire, rank, WP_ASK);
}

static int next_to_poll(struct wp_balance *balance)
{
	int after = balance->polled;
	if (balance->polling == WPOOL_POLL_RANDOM) {
		balance->random = balance->random * UINT64_C(6364136223846793005) + 1;
		after = balance->rank + (int)((balance->random >> 33) % (balance->ranks - 1U));
	}
	int next = (after + 1) % balance->ranks;
	return next == balance->rank ? (next + 1) % balance->ranks : next;
}

static void poll_next(struct wp_balance *balance, int64_t now)
{
	if (now < balance->poll_at || balance->unanswered == balance->ranks - 1)
		return;
	do
		balance->polled = next_to_poll(balance);
	while (balance->asked[balance->polled]);
	ask(balance, balance->polled);
	/* The pause doubles, so that few requests pile up while items are slow. */
	balance->poll_at = now + LEAST_PATIENCE + (now - balance->idle_since);
}

static bool is_hungry(struct wp_balance *balance, const struct wpool_bridge_view *view, int64_t now)
{
	if (!view->empty && !view->has_idle_workers)
		balance->idle_since = balance->poll_at = 0;
	else if (balance->idle_since == 0)
		balance->idle_since = now;
	return view->empty || (view->has_idle_workers && now - balance->idle_since >= HUNGRY_AFTER);
}

static int act_as_master(struct wp_balance *balance, bool hungry, int64_t now)
{
	if (hungry)
		wp_ranks_put(&balance->askers, MASTER);
	deal(balance, now);
	if (balance->askers.count > 0 && balance->unanswered < balance->ranks - 1)
		for (int rank = MASTER + 1; rank < balance->ranks; rank++)
			ask(balance, rank);
	return balance->askers.count - wp_ranks_have(&balance->askers, MASTER);
}

int wp_balance_advance(struct wp_balance *balance, const struct wpool_bridge_view *view,
		       int64_t now)
{
	if (balance->topology == WPOOL_STATIC)
		return 0;
	bool hungry = is_hungry(balance, view, now);
	if (is_master(balance))
		return act_as_master(balance, hungry, now);
	deal(balance, now);
	if (hungry && balance->topology == WPOOL_CENTRAL) {
		ask(balance, MASTER);
	} else if (hungry) {
		while (balance->askers.count > 0)
			answer_oldest_asker(balance, 0);
		poll_next(balance, now);
	}
	return balance->askers.count;
}

void wp_balance_next_run(struct wp_balance *balance)
{
	while (balance->askers.count > 0)
		wp_ranks_take(&balance->askers);
	memset(balance->asked, 0, (size_t)balance->ranks * sizeof *balance->asked);
	balance->unanswered = 0;
	balance->idle_since = balance->poll_at = 0;
}
