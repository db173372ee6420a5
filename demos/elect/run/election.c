#include "run/election.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/graph/bulk.h"
#include "run/models.h"

int compare_losses(const void *left, const void *right)
{
	const struct loss *a = left, *b = right;

	if (a->round != b->round)
		return a->round < b->round ? -1 : 1;
	return (a->arc > b->arc) - (a->arc < b->arc);
}

static uint32_t position_of(const struct election *election, bool least)
{
	uint32_t found = 0;

	for (uint32_t v = 1; v < election->network->n; v++)
		if ((election->uids[v] < election->uids[found]) == least)
			found = v;
	return found;
}

uint32_t election_favourite(const struct election *election)
{
	return position_of(election, election->algorithm->rounds.elects == LEAST_UID);
}

static struct bounds anonymous_bounds(const struct election *election)
{
	const struct network *network = election->network;
	struct facts facts = {
		.n = network->n, .arcs = network->arcs, .messages = election->forecast};

	for (uint32_t v = 0; v < network->n; v++)
		facts.degree = greater(facts.degree, network_degree(network, v));
	return election->algorithm->anonymous.bounds(&facts);
}

struct bounds election_bounds(const struct election *election)
{
	if (election->algorithm->anonymous.bounds)
		return anonymous_bounds(election);
	if (!election->algorithm->rounds.bounds)
		return (struct bounds){0};

	uint32_t least = position_of(election, true), greatest = position_of(election, false);
	struct facts facts = {
		.n = election->network->n,
		.arcs = election->network->arcs,
		.diameter = election->diameter,
		.least_uid = election->uids[least],
		.hops_to_greatest =
			greatest + (greatest > least ? 0 : election->network->n) - least,
	};
	struct bounds bounds = election->algorithm->rounds.bounds(&facts);

	if (election->max_delay)
		bounds.decided = bounds.last_round = (struct range){0};
	/* A slow token can meet a process that has halted, and go no further. */
	if (election->max_delay && election->announce)
		bounds.messages.least = 0;
	return bounds;
}

bool election_has_faults(const struct election *election)
{
	return election->crashes || election->loss_count || election->loss_rate > 0;
}

bool election_is_staggered(const struct election *election)
{
	for (uint32_t v = 0; election->wakes && v < election->network->n; v++)
		if (election->wakes[v] != 1)
			return true;
	return false;
}

bool over_budget(const struct election *election, const char *what, struct problem *problem)
{
	return problem_at(problem, NULL, 0,
			  "%s on this network takes more than the budget of %" PRIu64
			  " %s; raise it with --budget, or try a smaller network",
			  election->algorithm->name, election->budget, what);
}

uint64_t draw_below(const struct election *election, uint64_t *random, uint64_t bound)
{
	if (bound == 0)
		fail("%s asked for a random number below 0; expected a bound of at least 1",
		     election->algorithm->name);
	return random_below(random, bound);
}

static bool admit_anonymous(struct election *election, struct problem *problem)
{
	const struct algorithm *algorithm = election->algorithm;
	const struct anonymous_rules *rules = &algorithm->anonymous;

	if (rules->max_nodes && election->network->n > rules->max_nodes)
		return problem_at(problem, NULL, 0,
				  "%s has a limit of %u nodes, and this network has %u",
				  algorithm->name, rules->max_nodes, election->network->n);
	if (!rules->forecast)
		return true;

	struct forecast forecast = rules->forecast(election->network, election->budget);

	if (forecast.cost > election->budget)
		return over_budget(election,
				   forecast.cost > forecast.messages
					   ? "messages, as a long one counts for many"
					   : "messages",
				   problem);
	if (forecast.bytes > bulk_memory())
		return problem_at(
			problem, NULL, 0,
			"%s on this network needs about %" PRIu64
			" MB, more memory than this machine has; probes needs very little",
			algorithm->name, forecast.bytes / 1000000);
	election->forecast = forecast.messages;
	return true;
}

bool election_admit(struct election *election, struct problem *problem)
{
	if (is_anonymous(election->algorithm))
		return admit_anonymous(election, problem);
	if (election->wakes || election_has_faults(election))
		return true;
	return election_bounds(election).messages.least <= election->budget ||
	       over_budget(election, "messages", problem);
}

bool election_run(const struct election *election, const struct engine *engine,
		  struct outcome *outcome, struct problem *problem)
{
	bool finished;

	*outcome = (struct outcome){0};
	outcome->verdicts = xcalloc(election->network->n, sizeof(*outcome->verdicts));
	if (is_anonymous(election->algorithm))
		finished = run_anonymously(election, engine, outcome, problem);
	else
		finished = run_in_rounds(election, engine, outcome, problem);
	if (!finished)
		outcome_free(outcome);
	return finished;
}

void outcome_free(struct outcome *outcome)
{
	free(outcome->verdicts);
	outcome->verdicts = NULL;
}
