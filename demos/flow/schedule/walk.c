/* complete, effective, switch and auto: a walk that books unsent jobs until no slot has room. */
#include <math.h>

#include "flow/schedule/policies.h"

/* The order of a walk: one ranking from some rank on, then perhaps another. */
struct route {
	struct {
		const struct ranking *ranking;
		size_t rank;
	} legs[2];
	size_t withheld_from; /* jobs of this rank by weight, and lighter ones, are left out */
};

static double by_row(const struct job *job)
{
	(void)job;
	return 0;
}

static double lightest_first(const struct job *job)
{
	return job->work;
}

static double most_output_per_work_first(const struct job *job)
{
	if (job->work == 0)
		return job->bytes[RETURN] > 0 ? -INFINITY : 0;
	return -job->bytes[RETURN] / job->work;
}

ranking_key *policy_other_order(enum policy policy)
{
	if (policy_is_baseline(policy))
		return by_row;
	return policy == POLICY_AUTO ? most_output_per_work_first : lightest_first;
}

static size_t route_next(const struct placement *placement, struct route *route)
{
	for (size_t i = 0; i < 2 && route->legs[i].ranking; i++) {
		const struct ranking *ranking = route->legs[i].ranking;
		size_t *rank = &route->legs[i].rank;

		while ((*rank = ranking_next(ranking, *rank)) != NONE) {
			size_t job = ranking->job_at[(*rank)++];

			if (placement->heaviest.rank_of[job] < route->withheld_from)
				return job;
		}
	}
	return NONE;
}

/* Risk only light jobs while estimates are young: the level rises until half time. */
static struct route ramp(const struct placement *placement, size_t kept,
			 const double loads[RESOURCES])
{
	const struct ranking *heaviest = &placement->heaviest, *lightest = &placement->other;
	size_t count = placement->workload.count;
	double end = placement->now + greater(loads[COMPUTE], loads[SEND]);
	struct route route = {.legs = {{heaviest, 0}}, .withheld_from = count - kept};

	if (2 * placement->now < end) {
		size_t top = heaviest->job_at[ranking_next(heaviest, 0)];
		double level = 2 * placement->now / end * placement->workload.jobs[top].work;
		size_t below = ranking_count_below(lightest, level);

		route.legs[0].rank = count - below;
		route.legs[1].ranking = lightest;
		route.legs[1].rank = below;
	}
	return route;
}

/*
 * Results that wait on a node cannot go elsewhere if its link slows down. So a job is not sent
 * long before the link could take its result.
 */
static bool is_too_early(const struct node_forecast *node, const struct booking *booking)
{
	return node->return_free - booking->computed > booking->finish - node->return_free;
}

static bool is_awaited(const struct slot *slot)
{
	return slot_has_room(slot) && slot->first_planned == NONE;
}

/* Book a job, and send it if its slot has room. Returns whether that slot needs no more. */
static bool place(struct forecast *forecast, struct chooser *chooser, size_t job,
		  enum slot_rule rule)
{
	struct booking booking = choose_slot(chooser, job, rule, INFINITY);

	forecast->cost++;
	if (booking.slot == NONE)
		return false;

	struct slot *slot = &forecast->placement->slots[booking.slot];
	bool awaited = is_awaited(slot);

	if (awaited && !is_too_early(&forecast->nodes[slot->node], &booking))
		assign_unsent(forecast->placement, job, booking.slot);
	else
		slot_plan(forecast->placement, slot, job);
	book_chosen(chooser, &booking);
	return awaited && !is_awaited(slot);
}

bool walk_dispatch(struct forecast *forecast, struct chooser *chooser, enum policy policy,
		   size_t kept, const double loads[RESOURCES])
{
	const struct placement *placement = forecast->placement;
	enum resource bottleneck = greatest_resource(loads);
	struct route route = {
		.legs = {{bottleneck == RETURN ? &placement->other : &placement->heaviest, 0}},
		.withheld_from = NONE};
	enum slot_rule rule = bottleneck == SEND ? EARLIEST_START : EARLIEST_FINISH;
	size_t with_room = 0, ahead = 0;

	if (policy == POLICY_SWITCH)
		policy = feed_test(forecast) == COMPUTE ? POLICY_COMPLETE : POLICY_EFFECTIVE;
	if (policy != POLICY_AUTO) {
		route = ramp(placement, kept, loads);
		rule = policy == POLICY_COMPLETE ? EARLIEST_FREE : EARLIEST_START;
	}
	if (policy == POLICY_COMPLETE)
		forecast_make(forecast, false);
	offer_slots(chooser, false);
	for (size_t i = 0; i < placement->slot_count; i++)
		with_room += slot_has_room(&placement->slots[i]);
	/* A plan that must serve for a while books about one job ahead for each slot. */
	while (placement->unsent > kept && (with_room || (forecast->cost > forecast->costly &&
							  ahead < placement->slot_count))) {
		size_t job = route_next(placement, &route), unsent = placement->unsent;

		if (job == NONE)
			break;
		with_room -= place(forecast, chooser, job, rule);
		ahead += unsent == placement->unsent;
	}
	return policy == POLICY_COMPLETE;
}
