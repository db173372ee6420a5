/* Placing the last few jobs by branch and bound, to minimise the latest predicted finish. */
#include <math.h>

#include "flow/schedule/policies.h"

enum {
	MAX_EXPANSIONS = 300
};

struct search {
	struct forecast *forecast;
	size_t jobs[ENDGAME_MAX_JOBS], count;
	size_t trial[ENDGAME_MAX_JOBS], best[ENDGAME_MAX_JOBS]; /* a slot for each job */
	double best_finish;
	size_t expansions;
};

/* Equal slots of one node lead to equal plans, and the first of them stands for all. */
static bool mirrors(const struct forecast *forecast, size_t a, size_t b)
{
	const struct slot *slots = forecast->placement->slots;

	return slots[a].node == slots[b].node && slots[a].count == slots[b].count &&
	       forecast->slots[a].free == forecast->slots[b].free &&
	       forecast->slots[a].stretch == forecast->slots[b].stretch;
}

/* The booking that follows `after`, by finish and then by slot. */
static struct booking next_branch(const struct forecast *forecast, size_t job,
				  const struct booking *after)
{
	struct placement *placement = forecast->placement;
	struct booking next = {.slot = NONE, .finish = INFINITY};

	for (size_t i = 0; i < placement->slot_count; i++) {
		const struct slot *slot = &placement->slots[i];

		if (!slot->depth || (after && mirrors(forecast, i, after->slot)))
			continue;

		struct booking booking = predict(forecast, job, i);

		if (after && (booking.finish < after->finish ||
			      (booking.finish == after->finish && i < after->slot)))
			continue;
		if (booking.finish < next.finish && job_allowed(placement, job, slot->node))
			next = booking;
	}
	return next;
}

static void expand(struct search *search, size_t depth, double latest);

static void try_branch(struct search *search, size_t depth, double latest,
		       const struct booking *booking)
{
	struct forecast *forecast = search->forecast;
	struct slot_forecast *slot = &forecast->slots[booking->slot], slot_before = *slot;
	struct node_forecast *node =
		&forecast->nodes[forecast->placement->slots[booking->slot].node];
	struct node_forecast node_before = *node;
	double total_before = forecast->total_free;

	search->trial[depth] = booking->slot;
	book(forecast, booking);
	expand(search, depth + 1, latest);
	*slot = slot_before;
	*node = node_before;
	forecast->total_free = total_before;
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
	struct booking booking = next_branch(search->forecast, job, NULL);

	while (greater(latest, booking.finish) < search->best_finish &&
	       (search->expansions < MAX_EXPANSIONS || depth + 1 == search->count)) {
		try_branch(search, depth, greater(latest, booking.finish), &booking);
		booking = next_branch(search->forecast, job, &booking);
	}
}

void endgame_dispatch(struct forecast *forecast)
{
	struct placement *placement = forecast->placement;
	struct search search = {.forecast = forecast, .best_finish = INFINITY};
	const struct ranking *heaviest = &placement->heaviest;
	double latest = placement->now;

	forecast_make(forecast, true);
	for (size_t i = 0; i < placement->slot_count; i++)
		for (size_t k = 0; k < placement->slots[i].count; k++)
			latest = greater(latest, forecast->slots[i].finish[k]);
	for (size_t rank = 0; (rank = ranking_next(heaviest, rank)) != NONE; rank++)
		if (next_branch(forecast, heaviest->job_at[rank], NULL).slot != NONE)
			search.jobs[search.count++] = heaviest->job_at[rank];
	expand(&search, 0, latest);
	if (forecast->cost > forecast->costly)
		forecast->cost += search.expansions * placement->slot_count;
	for (size_t i = 0; i < search.count; i++)
		if (slot_has_room(&placement->slots[search.best[i]]))
			assign_unsent(placement, search.jobs[i], search.best[i]);
}
