#include "run/check.h"

#include <inttypes.h>
#include <stdlib.h>

static void find(struct judgement *judgement, char *finding)
{
	if (judgement->finding_count < MAX_FINDINGS)
		judgement->findings[judgement->finding_count++] = finding;
	else
		free(finding);
}

static void check_range(struct judgement *judgement, const char *what, uint64_t value,
			struct range range)
{
	if (range.most == 0 || (range.least <= value && value <= range.most))
		return;
	if (range.least == range.most)
		find(judgement, xasprintf("%s: %" PRIu64 ", but the theory says %" PRIu64, what,
					  value, range.least));
	else
		find(judgement,
		     xasprintf("%s: %" PRIu64 ", but the theory says %" PRIu64 " to %" PRIu64, what,
			       value, range.least, range.most));
}

static void check_bounds(struct judgement *judgement, const struct outcome *outcome)
{
	const struct bounds *bounds = &judgement->bounds;

	check_range(judgement, "messages", outcome->messages, bounds->messages);
	check_range(judgement, "deciding round", outcome->decided, bounds->decided);
	check_range(judgement, "last round", outcome->last_round, bounds->last_round);
	check_range(judgement, "largest message", outcome->message_bits, bounds->message_bits);
	check_range(judgement, "peak state", outcome->state_bits, bounds->state_bits);
	check_range(judgement, "bits sent", outcome->total_bits, bounds->total_bits);
}

static uint32_t first_leader_but(const struct outcome *outcome, uint32_t skipped)
{
	uint32_t v = 0;

	while (outcome->verdicts[v] != LEADER || v == skipped)
		v++;
	return v;
}

static void check_leaders(const struct election *election, const struct outcome *outcome,
			  uint32_t favourite, struct judgement *judgement)
{
	const char *what = NULL;
	char several[32];

	snprintf(several, sizeof(several), "%u leaders were elected", judgement->leaders);
	if (judgement->leaders == 0)
		what = "no leader was elected";
	else if (judgement->leaders > 1)
		what = several;
	else if (outcome->verdicts[favourite] != LEADER && !election->algorithm->any_leader)
		what = "the wrong leader was elected";
	if (what && election->algorithm->any_leader)
		find(judgement, xasprintf("%s; expected one", what));
	else if (what)
		find(judgement,
		     xasprintf("%s; expected the %s UID, %" PRIu64 " at position %u", what,
			       election->algorithm->rounds.elects == LEAST_UID ? "least"
									       : "greatest",
			       election->uids[favourite], favourite));
}

static void blame_faults(const struct election *election, const struct outcome *outcome,
			 uint32_t favourite, struct judgement *judgement)
{
	const struct event *loss = &outcome->worst_loss;

	if (election->crashes && election->crashes[favourite] &&
	    outcome->verdicts[favourite] != LEADER)
		find(judgement, xasprintf("position %u crashed in round %" PRIu64, favourite,
					  election->crashes[favourite]));
	if (outcome->lost)
		find(judgement,
		     xasprintf("UID %" PRIu64 " was lost in round %" PRIu64
			       ", from position %u to %u%s",
			       loss->uid, loss->round, loss->position, loss->receiver,
			       loss->fate == RECEIVER_CRASHED ? ", which had crashed" : ""));
	/* A crash also stops what its process was about to send, which counts as no loss. */
	for (uint32_t v = 0, named = 0; election->crashes && v < election->network->n; v++)
		if (election->crashes[v] && v != favourite &&
		    !(loss->fate == RECEIVER_CRASHED && loss->receiver == v) && named++ < 2)
			find(judgement, xasprintf("position %u crashed in round %" PRIu64
						  ", and passed nothing on from then",
						  v, election->crashes[v]));
	if (election->algorithm->rounds.needs_common_start && election_is_staggered(election))
		find(judgement, xasprintf("%s needs all processes to start in the same round",
					  election->algorithm->name));
}

static void blame_diameter(const struct election *election, const struct outcome *outcome,
			   uint32_t favourite, struct judgement *judgement)
{
	uint32_t *distances = xmalloc(election->network->n, sizeof(*distances));
	uint32_t rival = first_leader_but(outcome, favourite);

	network_distances(election->network, favourite, distances);
	if (distances[rival] > election->diameter)
		find(judgement,
		     xasprintf("position %u is %u hops from position %u, so a --diameter "
			       "of %" PRIu64 " is too small",
			       rival, distances[rival], favourite, election->diameter));
	free(distances);
}

static void judge_rounds(const struct election *election, const struct outcome *outcome,
			 struct judgement *judgement)
{
	uint32_t favourite = election_favourite(election);

	check_leaders(election, outcome, favourite, judgement);
	if (election->announce && judgement->leaders && outcome->halted < election->network->n)
		find(judgement,
		     xasprintf("only %u of %u processes heard the announcement and halted",
			       outcome->halted, election->network->n));

	size_t wrongs = judgement->finding_count;

	if (wrongs)
		blame_faults(election, outcome, favourite, judgement);

	bool excused = judgement->finding_count > wrongs;

	if (election->algorithm->rounds.needs_diameter && judgement->leaders > 1)
		blame_diameter(election, outcome, favourite, judgement);
	judgement->bounds_apply =
		!election->crashes && !outcome->lost && !election_is_staggered(election);
	if (judgement->bounds_apply) {
		judgement->bounds = election_bounds(election);
		check_bounds(judgement, outcome);
	}
	judgement->success = judgement->leaders == 1 && (judgement->finding_count == 0 || excused);
}

/* UNREACHED if there is none. An algorithm that draws lots may find one among equal views. */
static uint32_t rightful_leader(const struct election *election, const struct outcome *outcome,
				const struct judgement *judgement)
{
	uint32_t v = 0;

	if (election->algorithm->any_leader && judgement->leaders > 0)
		return first_leader_but(outcome, UNREACHED);
	if (judgement->classes < election->network->n)
		return UNREACHED;
	while (judgement->ranks[v] != 0)
		v++;
	return v;
}

static enum verdict rightful_verdict(uint32_t position, uint32_t leader)
{
	return leader == UNREACHED ? IMPOSSIBLE : position == leader ? LEADER : FOLLOWER;
}

static void judge_anonymous(const struct election *election, const struct outcome *outcome,
			    struct judgement *judgement)
{
	uint32_t n = election->network->n;

	judgement->ranks = xmalloc(n, sizeof(*judgement->ranks));
	judgement->classes = network_rank_views(election->network, judgement->ranks);
	judgement->bounds_apply = true;
	judgement->bounds = election_bounds(election);
	if (election->forecast)
		judgement->bounds.messages = exactly(election->forecast);
	check_bounds(judgement, outcome);
	if (outcome->unread)
		find(judgement, xasprintf("%" PRIu64 " messages were never read", outcome->unread));

	uint32_t leader = rightful_leader(election, outcome, judgement);

	for (uint32_t v = 0; v < n; v++) {
		enum verdict right = rightful_verdict(v, leader);

		if (outcome->verdicts[v] != right)
			find(judgement,
			     xasprintf("node %u ended as '%s'; expected '%s'", v,
				       verdict_name(outcome->verdicts[v]), verdict_name(right)));
	}
	judgement->success = judgement->leaders == 1 && judgement->finding_count == 0;
}

void judge(const struct election *election, const struct outcome *outcome,
	   struct judgement *judgement)
{
	*judgement = (struct judgement){0};
	for (uint32_t v = 0; v < election->network->n; v++)
		judgement->leaders += outcome->verdicts[v] == LEADER;
	if (is_anonymous(election->algorithm))
		judge_anonymous(election, outcome, judgement);
	else
		judge_rounds(election, outcome, judgement);
}

void foresee(const struct election *election, struct outcome *outcome, struct judgement *judgement)
{
	*outcome =
		(struct outcome){.verdicts = xcalloc(election->network->n, sizeof(enum verdict))};
	judge(election, outcome, judgement); /* for the ranks */
	uint32_t leader = rightful_leader(election, outcome, judgement);

	judgement->leaders = leader != UNREACHED;
	for (uint32_t v = 0; v < election->network->n; v++)
		outcome->verdicts[v] = rightful_verdict(v, leader);
}

void judgement_free(struct judgement *judgement)
{
	for (size_t i = 0; i < judgement->finding_count; i++)
		free(judgement->findings[i]);
	free(judgement->ranks);
}
