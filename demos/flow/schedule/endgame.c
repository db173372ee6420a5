/* Placing the last few jobs by branch and bound, to minimise the latest predicted finish. */
#include <math.h>

#include "flow/schedule/state.h"

enum {
	MAX_EXPANSIONS = 300
};

struct search {
	struct scheduler *scheduler;
	size_t jobs[ENDGAME_MAX_JOBS], count;
	size_t trial[ENDGAME_MAX_JOBS], best[ENDGAME_MAX_JOBS]; /* a slot for each job */
	double best_finish;
	size_t expansions;
};

/* Equal slots of one node lead to equal plans, and the first of them stands for all. */
static bool mirrors(const struct slot *a, const struct slot *b)
{
	return a->node == b->node && a->free == b->free && a->stretch == b->stretch &&
	       a->count == b->count;
}

/* The booking that follows `after`, by finish and then by slot. */
static struct booking next_branch(const struct scheduler *scheduler, size_t job,
				  const struct booking *after)
{
	struct booking next = {.slot = NONE, .finish = INFINITY};

	for (size_t i = 0; i < scheduler->slot_count; i++) {
		const struct slot *slot = &scheduler->slots[i];

		if (!slot->depth || (after && mirrors(slot, &scheduler->slots[after->slot])))
			continue;

		struct booking booking = predict(scheduler, job, i);

		if (after && (booking.finish < after->finish ||
			      (booking.finish == after->finish && i < after->slot)))
			continue;
		if (booking.finish < next.finish && job_allowed(scheduler, job, slot->node))
			next = booking;
	}
	return next;
}

static void expand(struct search *search, size_t depth, double latest);

static void try_branch(struct search *search, size_t depth, double latest,
		       const struct booking *booking)
{
	struct scheduler *scheduler = search->scheduler;
	struct slot *slot = &scheduler->slots[booking->slot], slot_before = *slot;
	struct node_state *node = &scheduler->nodes[slot->node], node_before = *node;
	double total_before = scheduler->total_free;

	search->trial[depth] = booking->slot;
	book(scheduler, booking);
	expand(search, depth + 1, latest);
	*slot = slot_before;
	*node = node_before;
	scheduler->total_free = total_before;
}

static void expand(struct search *search, size_t depth, double latest)
{
	if (depth == search->count) {
		search->best_finish = latest;
		for (size_t i = 0; i < depth; i++)
			search->best[i] = search->trial[i];
		return;
	}
	if (search->expansions == MAX_EXPANSIONS)
		return;
	search->expansions++;

	size_t job = search->jobs[depth];
	struct booking booking = next_branch(search->scheduler, job, NULL);

	while (greater(latest, booking.finish) < search->best_finish &&
	       (search->expansions < MAX_EXPANSIONS || depth + 1 == search->count)) {
		try_branch(search, depth, greater(latest, booking.finish), &booking);
		booking = next_branch(search->scheduler, job, &booking);
	}
}

void endgame_dispatch(struct scheduler *scheduler)
{
	struct search search = {.scheduler = scheduler, .best_finish = INFINITY};
	const struct ranking *heaviest = &scheduler->heaviest;
	double latest = scheduler->now;

	forecast(scheduler, true);
	for (size_t i = 0; i < scheduler->slot_count; i++)
		for (size_t k = 0; k < scheduler->slots[i].count; k++)
			latest = greater(latest, scheduler->slots[i].finish[k]);
	for (size_t rank = 0; (rank = ranking_next(heaviest, rank)) != NONE; rank++)
		if (next_branch(scheduler, heaviest->job_at[rank], NULL).slot != NONE)
			search.jobs[search.count++] = heaviest->job_at[rank];
	expand(&search, 0, latest);
	if (plan_is_costly(scheduler))
		scheduler->plan_cost += search.expansions * scheduler->slot_count;
	for (size_t i = 0; i < search.count; i++)
		if (slot_has_room(&scheduler->slots[search.best[i]]))
			assign_unsent(scheduler, search.jobs[i], search.best[i]);
}
