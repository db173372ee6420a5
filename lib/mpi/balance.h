/*
 * How items without an owner move between ranks.
 *
 * A rank is *hungry* when its list is empty, or some of its workers stay idle. It then asks another
 * rank for items, and that request stays open until it is answered. A rank that is asked tells its
 * workers. They put *donations* of items into its *stock*, from which it answers the askers.
 *
 * Distributed: it asks the other ranks one by one, and one that is hungry too refuses.
 * Central: it asks the master, who never refuses. When the master's stock runs out it asks all
 * ranks, which never refuse either. So nobody polls, and every donation passes through the master.
 */
#ifndef WP_MPI_BALANCE_H
#define WP_MPI_BALANCE_H

#include "mpi/wire.h"

struct wp_balance {
	wpool_topology topology;
	wpool_polling polling;
	int rank, ranks;
	wpool_worklist *list;
	struct wpool_bridge_facts facts;
	struct wp_wire *wire;

	struct wp_packet_list stock;
	int64_t stocked_at;
	struct wp_rank_ring askers;
	int last_served;

	bool *asked; /* of each rank: it owes an answer */
	int unanswered;
	int polled; /* the rank that was asked last */
	uint64_t random;
	int64_t idle_since; /* 0 while all workers are busy */
	int64_t poll_at;
};

/* Returns false without memory. Destroy it either way. */
bool wp_balance_init(struct wp_balance *balance, wpool_worklist *list, struct wp_wire *wire,
		     int rank, int ranks, const wpool_mpi_options *options);
void wp_balance_destroy(struct wp_balance *balance);

/* A donation from this rank's workers. The balance frees it. */
void wp_balance_stock(struct wp_balance *balance, struct wp_packet *donation, int64_t now);

/* A donation, or signals, from another rank. */
void wp_balance_receive(struct wp_balance *balance, const struct wpool_batch *donation,
			int64_t now);
void wp_balance_hear(struct wp_balance *balance, int from, uint64_t signals, int64_t now);

/* Answers askers, and asks. Returns for how many askers the workers should donate. */
int wp_balance_advance(struct wp_balance *balance, const struct wpool_bridge_view *view,
		       int64_t now);

/* Once a run has ended on every rank: forgets who has asked whom. */
void wp_balance_next_run(struct wp_balance *balance);

#endif
