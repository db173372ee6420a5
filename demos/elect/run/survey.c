#include "run/survey.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/progress.h"
#include "common/random.h"
#include "permutation.h"
#include "run/check.h"
#include "run/orders.h"

struct surveyor {
	struct election election;
	const struct engine *engine;
	struct survey *survey;
	struct problem *problem;
};

static void note(struct spread *spread, uint64_t value, double weight, struct range bounds)
{
	spread->best = lesser(spread->best, value);
	spread->worst = greater(spread->worst, value);
	spread->random += weight * (double)value;
	spread->bounds.least = lesser(spread->bounds.least, bounds.least);
	spread->bounds.most = greater(spread->bounds.most, bounds.most);
}

/* Run once, with the UIDs 1 to n, which this raises and frees. `weight` is the run's share in the
 * mean of random orders. */
static bool try_order(struct surveyor *surveyor, uint64_t *uids, double weight)
{
	struct election *election = &surveyor->election;
	struct survey *survey = surveyor->survey;
	struct outcome outcome;
	struct judgement judgement;

	for (uint32_t v = 0; uids && v < survey->n; v++)
		uids[v] += survey->least_uid - 1;
	election->uids = uids;

	bool ran = election_admit(election, surveyor->problem) &&
		   election_run(election, surveyor->engine, &outcome, surveyor->problem);

	if (ran) {
		struct bounds bounds = election_bounds(election);

		survey->orders++;
		note(&survey->spreads[MESSAGES], outcome.messages, weight, bounds.messages);
		note(&survey->spreads[ROUNDS], outcome.last_round, weight, bounds.last_round);
		note(&survey->spreads[MESSAGE_BITS], outcome.message_bits, weight,
		     bounds.message_bits);
		note(&survey->spreads[STATE_BITS], outcome.state_bits, weight, bounds.state_bits);
		note(&survey->spreads[TOTAL_BITS], outcome.total_bits, weight, bounds.total_bits);
		judge(election, &outcome, &judgement);
		if (judgement.finding_count && !survey->finding)
			survey->finding = xstrdup(judgement.findings[0]);
		judgement_free(&judgement);
		outcome_free(&outcome);
		progress_show("%s at size %u: %" PRIu64 " orders done", election->algorithm->name,
			      survey->n, survey->orders);
	}
	free(uids);
	return ran;
}

static bool try_every_order(struct surveyor *surveyor, uint32_t n)
{
	uint32_t ranks[SURVEY_EVERY_ORDER];
	double share = 1;

	for (uint32_t v = 0; v < n; v++) {
		ranks[v] = v;
		share /= v + 1;
	}
	do {
		if (!try_order(surveyor, uids_from_ranks(ranks, n), share))
			return false;
	} while (next_permutation(ranks, n));
	return true;
}

static bool try_some_orders(struct surveyor *surveyor, uint32_t n, unsigned trials)
{
	static const uint32_t spacings[] = {2, 3, 5, 9};
	uint64_t seed = surveyor->election.seed;
	bool ran = try_order(surveyor, uids_in_order(n, ORDER_DESCENDING, 0), 0) &&
		   try_order(surveyor, uids_in_order(n, ORDER_ASCENDING, 0), 0);

	for (size_t i = 0; i < COUNT_OF(spacings) && ran; i++)
		ran = try_order(surveyor, uids_on_ruler(n, spacings[i]), 0);
	for (unsigned trial = 0; trial < trials && ran; trial++)
		ran = try_order(surveyor, uids_in_order(n, ORDER_RANDOM, seed + trial),
				1.0 / trials);
	return ran;
}

static bool try_numberings(struct surveyor *surveyor, struct network *network, unsigned trials)
{
	uint64_t random = random_stream(surveyor->election.seed, network->n);

	surveyor->election.max_delay = 1; /* so that there are ticks to count */

	bool ran = try_order(surveyor, NULL, 0);

	for (unsigned trial = 0; trial < trials && ran; trial++) {
		network_shuffle_ports(network, &random);
		ran = try_order(surveyor, NULL, 1.0 / trials);
	}
	return ran;
}

bool survey_orders(const struct election *election, struct network *network,
		   const struct engine *engine, unsigned trials, struct survey *survey,
		   struct problem *problem)
{
	struct surveyor surveyor = {*election, engine, survey, problem};

	for (enum measure measure = 0; measure < MEASURES; measure++)
		survey->spreads[measure] =
			(struct spread){.best = UINT64_MAX, .bounds.least = UINT64_MAX};
	if (is_anonymous(election->algorithm))
		return try_numberings(&surveyor, network, trials);
	if (network->n <= SURVEY_EVERY_ORDER)
		return try_every_order(&surveyor, network->n);
	return try_some_orders(&surveyor, network->n, trials);
}

bool depends_on_least_uid(const struct algorithm *algorithm)
{
	struct facts facts = {
		.n = 2, .arcs = 4, .diameter = 1, .least_uid = 1, .hops_to_greatest = 1};

	if (!algorithm->rounds.bounds)
		return false;

	struct bounds low = algorithm->rounds.bounds(&facts);

	facts.least_uid++;

	struct bounds high = algorithm->rounds.bounds(&facts);

	return low.decided.most != high.decided.most || low.last_round.most != high.last_round.most;
}
