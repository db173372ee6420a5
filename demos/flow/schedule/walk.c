/* complete, effective, switch and auto: a walk that books unsent jobs until no slot has room. */
#include <math.h>

#include "flow/schedule/state.h"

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

static size_t route_next(const struct scheduler *scheduler, struct route *route)
{
	for (size_t i = 0; i < 2 && route->legs[i].ranking; i++) {
		const struct ranking *ranking = route->legs[i].ranking;
		size_t *rank = &route->legs[i].rank;

		while ((*rank = ranking_next(ranking, *rank)) != NONE) {
			size_t job = ranking->job_at[(*rank)++];

			if (scheduler->heaviest.rank_of[job] < route->withheld_from)
				return job;
		}
	}
	return NONE;
}

/* Risk only light jobs while estimates are young: the level rises until half time. */
static struct route ramp(const struct scheduler *scheduler, const double loads[RESOURCES])
{
	const struct ranking *heaviest = &scheduler->heaviest, *lightest = &scheduler->other;
	size_t count = scheduler->workload.count;
	double end = scheduler->now + greater(loads[COMPUTE], loads[SEND]);
	struct route route = {.legs = {{heaviest, 0}},
			      .withheld_from = count - scheduler->endgame_jobs};

	if (2 * scheduler->now < end) {
		size_t top = heaviest->job_at[ranking_next(heaviest, 0)];
		double level = 2 * scheduler->now / end * scheduler->workload.jobs[top].work;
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
static bool is_too_early(const struct scheduler *scheduler, const struct booking *booking)
{
	const struct node_state *node = &scheduler->nodes[scheduler->slots[booking->slot].node];

	return node->return_free - booking->computed > booking->finish - node->return_free;
}

static bool is_awaited(const struct slot *slot)
{
	return slot_has_room(slot) && slot->first_planned == NONE;
}

/* Book a job, and send it if its slot has room. Returns whether that slot needs no more. */
static bool place(struct scheduler *scheduler, size_t job, enum slot_rule rule)
{
	struct booking booking = choose_slot(scheduler, job, rule, INFINITY);

	scheduler->plan_cost++;
	if (booking.slot == NONE)
		return false;

	struct slot *slot = &scheduler->slots[booking.slot];
	bool awaited = is_awaited(slot);

	if (awaited && !is_too_early(scheduler, &booking))
		assign_unsent(scheduler, job, booking.slot);
	else
		slot_plan(scheduler, slot, job);
	book_chosen(scheduler, &booking);
	return awaited && !is_awaited(slot);
}

static void walk(struct scheduler *scheduler, struct route route, enum slot_rule rule)
{
	size_t with_room = 0, ahead = 0, unsent = scheduler->unsent;

	offer_slots(scheduler, false);
	for (size_t i = 0; i < scheduler->slot_count; i++)
		with_room += slot_has_room(&scheduler->slots[i]);
	/* A plan that must serve for a while books about one job ahead for each slot. */
	while (scheduler->unsent > scheduler->endgame_jobs &&
	       (with_room || (plan_is_costly(scheduler) && ahead < scheduler->slot_count))) {
		size_t job = route_next(scheduler, &route);

		if (job == NONE)
			return;
		with_room -= place(scheduler, job, rule);
		ahead += unsent == scheduler->unsent;
		unsent = scheduler->unsent;
	}
}

/* Needs a forecast with transfers, and more unsent jobs than the end-game takes. */
void walk_dispatch(struct scheduler *scheduler, const double loads[RESOURCES])
{
	enum policy policy = scheduler->strategy.policy;

	if (policy == POLICY_AUTO) {
		enum resource bottleneck = greatest_resource(loads);
		const struct ranking *order =
			bottleneck == RETURN ? &scheduler->other : &scheduler->heaviest;

		walk(scheduler, (struct route){.legs = {{order, 0}}, .withheld_from = NONE},
		     bottleneck == SEND ? EARLIEST_START : EARLIEST_FINISH);
		return;
	}
	if (policy == POLICY_SWITCH)
		policy = feed_test(scheduler) == COMPUTE ? POLICY_COMPLETE : POLICY_EFFECTIVE;
	scheduler->fair = policy == POLICY_COMPLETE;
	if (policy == POLICY_COMPLETE)
		forecast(scheduler, false);
	walk(scheduler, ramp(scheduler, loads),
	     policy == POLICY_COMPLETE ? EARLIEST_FREE : EARLIEST_START);
}
