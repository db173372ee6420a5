/* A quick plan from each root ranks them, and the algorithm itself runs from the first few. */
#include "broadcast/planners/roots.h"

#include <stdlib.h>

#include "broadcast/bound.h"
#include "broadcast/paths.h"
#include "broadcast/planners/relaxation.h"
#include "broadcast/planners/stage.h"
#include "common/alloc.h"

enum {
	FINALISTS = 4,
	ALL_FINALISTS_NODES = 24,
	REFINED_RANKS_NODES = 64,
	SCREENED_LINKS = 250000000 /* each root that is ranked counts N^2: all, up to about 630 */
};

struct candidate {
	int root;
	double rank;   /* less is better */
	int64_t bound; /* on any plan from this root */
};

struct screening {
	const struct planning *planning;
	enum algorithm_id algorithm;
	struct candidate *candidates;
};

static int by_rank(const void *first, const void *second)
{
	const struct candidate *a = first, *b = second;

	return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : a->root - b->root;
}

/* Few missing links come first, and then cheap ones. */
static double remoteness(const struct network *network, int from)
{
	double sum = 0;

	for (int to = 0; to < network->nodes; to++)
		if (to != from && needs_message(network, to))
			sum += (double)link_cost(network, from, to);
	return sum;
}

/* The nodes that reach all receivers: row 0 if it does, and then the least remote. */
static int find_candidates(const struct network *network, struct candidate *candidates, int most)
{
	bool *ruled_out = xcalloc((size_t)network->nodes, sizeof *ruled_out);
	int count = 0;

	for (int node = 0; node < network->nodes; node++)
		candidates[node] = (struct candidate){node, remoteness(network, node), 0};
	qsort(candidates + 1, (size_t)network->nodes - 1, sizeof *candidates, by_rank);
	for (int i = 0; i < network->nodes && count < most; i++) {
		if (ruled_out[candidates[i].root])
			continue;
		bool *reached = reachable_nodes(network, candidates[i].root, NULL);
		bool reaches_all = first_missed(network, reached) == NO_NODE;

		if (reaches_all)
			candidates[count++] = candidates[i];
		/* What a node cannot reach, those that it reaches cannot either. */
		for (int node = 0; !reaches_all && node < network->nodes; node++)
			ruled_out[node] |= reached[node];
		free(reached);
	}
	free(ruled_out);
	return count;
}

bool has_possible_root(const struct network *network)
{
	struct candidate *candidates = xmalloc((size_t)network->nodes, sizeof *candidates);
	int count = find_candidates(network, candidates, 1);

	free(candidates);
	return count > 0;
}

/* Its proven bound includes lower_bound(). */
static struct schedule plan_from(struct planning planning, enum algorithm_id algorithm, int root)
{
	struct network network = *planning.network;

	network.root = root;
	planning.network = &network;
	struct plan plan = plan_make(&planning, algorithm);

	plan.schedule.proven_bound = plan.lower_bound;
	return plan.schedule;
}

static int screen_roots(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct screening *screening = arg;
	struct planning silent = *screening->planning;

	(void)at;
	silent.show_progress = false;
	for (int64_t i = span->begin; i < span->end; i++) {
		struct candidate *candidate = &screening->candidates[i];
		struct schedule schedule = plan_from(silent, screening->algorithm, candidate->root);

		candidate->rank = (double)schedule.completion;
		candidate->bound = schedule.proven_bound;
		schedule_free(&schedule);
		stage_advance(screening->planning, 1);
	}
	return 0;
}

static void rank_by_quick_plan(const struct planning *planning, enum algorithm_id algorithm,
			       struct candidate *candidates, int count)
{
	struct screening screening = {planning, algorithm, candidates};

	if (algorithm > IMPROVED)
		screening.algorithm =
			planning->network->nodes <= REFINED_RANKS_NODES ? REFINED : LOOKAHEAD;
	stage_begin(planning, "trying roots", (uint64_t)count);
	must(wpool_for(planning->pool, 0, count, 1, screen_roots, &screening), "try the roots");
	stage_end(planning);
}

static void rank_by_relaxation(const struct planning *planning, struct candidate *candidates,
			       int count)
{
	struct relaxation *relaxation = relaxation_solve(planning);

	for (int i = 0; i < count; i++) {
		candidates[i].bound = relaxation_bound(relaxation, candidates[i].root);
		candidates[i].rank = (double)candidates[i].bound;
	}
	relaxation_free(relaxation);
}

/* Row 0, the default, always takes part, so choosing the root never makes a plan worse. */
static struct schedule best_of_finalists(const struct planning *planning,
					 enum algorithm_id algorithm, struct candidate *candidates,
					 int count)
{
	int finalists = planning->network->nodes <= ALL_FINALISTS_NODES ? count : FINALISTS;
	struct schedule best = {.completion = NEVER};
	int64_t bound = NEVER;

	qsort(candidates, (size_t)count, sizeof *candidates, by_rank);
	for (struct candidate *next = candidates; next < candidates + count; next++) {
		if (next->bound < best.completion && (finalists-- > 0 || next->root == 0)) {
			struct schedule schedule = plan_from(*planning, algorithm, next->root);

			if (schedule.proven_bound > next->bound)
				next->bound = schedule.proven_bound;
			best = schedule_best((struct schedule[]){best, schedule}, 2);
		}
		bound = next->bound < bound ? next->bound : bound;
	}
	best.proven_bound = bound;
	return best;
}

struct schedule plan_best_root(const struct planning *planning, enum algorithm_id algorithm)
{
	const struct network *network = planning->network;
	struct candidate *candidates = xmalloc((size_t)network->nodes, sizeof *candidates);
	int count = find_candidates(network, candidates, network->nodes);
	int ranked = FINALISTS + SCREENED_LINKS / network->nodes / network->nodes;

	if (algorithm == AUTO && network->is_relay && relaxation_is_quick(network)) {
		ranked = count;
		rank_by_relaxation(planning, candidates, count);
	} else {
		ranked = ranked < count ? ranked : count;
		rank_by_quick_plan(planning, algorithm, candidates, ranked);
	}
	struct schedule best = best_of_finalists(planning, algorithm, candidates, ranked);

	if (ranked < count)
		best.proven_bound = 0; /* nothing is known of the other roots */
	free(candidates);
	return best;
}
