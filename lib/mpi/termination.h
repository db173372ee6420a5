/*
 * Termination detection finds the end of a run, by one non-blocking reduction after another.
 *
 * A rank is *settled* while it has no item: none in its list, none to send, none sent and not yet
 * matched, and none half received. To each reduction it brings whether it has been settled all the
 * while since it entered the one before.
 *
 * No rank leaves a reduction before all have entered it. So if all say yes, all were settled at one
 * moment: when the last entered the reduction before. An item in flight would have unsettled its
 * sender or its receiver, so there was none anywhere, and only an item can make another.
 *
 * Busy ranks take part too, which spreads a failure, and the priority that each rank is at.
 */
#ifndef WP_MPI_TERMINATION_H
#define WP_MPI_TERMINATION_H

#include "patterns/worklist/bridge.h"

#include <workpool/mpi.h>

/* Reduced by taking the least of each. */
struct wp_termination_vote {
	int64_t settled;
	int64_t failure; /* rank in the high bits, status in the low: the lowest rank's wins */
	int64_t priority;
};

struct wp_termination {
	MPI_Comm comm;
	int rank;
	bool stayed_settled;
	MPI_Request request;
	struct wp_termination_vote own, least;
};

struct wp_verdict {
	bool over;
	int status;
	int64_t priority_elsewhere;
};

/* At the start of each run. */
void wp_termination_init(struct wp_termination *termination, MPI_Comm comm, int rank);

/*
 * Call it after each poll; `settled` covers all of that poll. Never blocks. Returns whether a
 * reduction has ended, with the same `over` and `status` on every rank.
 */
bool wp_termination_advance(struct wp_termination *termination,
			    const struct wpool_bridge_view *view, bool settled,
			    struct wp_verdict *verdict);

#endif
