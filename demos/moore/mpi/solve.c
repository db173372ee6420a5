/*
 * An offer for another rank's vertex cannot be compared with its distance first, only with what
 * was sent lately. Nor can a rank see a cycle among the parents: with negative weights, the ranks
 * pause now and then, and look for one together.
 */
#include "moore/mpi/solve.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "moore/mpi/check.h"
#include "moore/mpi/job.h"
#include "moore/mpi/map.h"
#include "moore/mpi/paths.h"
#include "moore/solve/owner.h"

#define FIRST_PAUSE_SECONDS 0.02

enum {
	WINDOW = 0,          /* none: what other ranks are at is known only a reduction later */
	SENT_SLOTS = 1 << 16 /* a worker; they hold the hubs, which get most offers */
};

struct __attribute__((packed, aligned(4))) sent {
	uint32_t vertex_plus_1;
	int64_t key;
};

struct solver {
	struct owners owners; /* of this rank's rows; first, as the chunk function is given it */
	struct map map;
	struct graph_share share;
	struct sent *sent;
};

/* Whether the worker has sent that vertex no offer as good, as far as it remembers. */
static ALWAYS_INLINE bool improves_on_sent(const struct solver *solver, int owner, uint32_t vertex,
					   int64_t key)
{
	size_t worker = (size_t)(owner - solver->map.first_owner);
	struct sent *sent =
		&solver->sent[worker * SENT_SLOTS + (vertex ^ vertex >> 16) % SENT_SLOTS];

	if (sent->vertex_plus_1 == vertex + 1 && sent->key <= key)
		return false;
	*sent = (struct sent){vertex + 1, key};
	return true;
}

static ALWAYS_INLINE bool route(enum sums sums, void *arg, wpool_chunk *chunk, struct offer *offer)
{
	const struct solver *solver = arg;
	uint32_t head = offer->vertex;
	struct block block = map_block(&solver->map, head);

	offer->vertex -= block.skipped;
	if (sums != SUMS_32)
		offer->from = share_vertex(solver->share, offer->from);
	if (map_is_local(&solver->map, block.owner))
		return true;
	offer->vertex |= OFFER_MARK;
	if (improves_on_sent(solver, chunk->owner, head, offer->key))
		item_store(sums, wpool_emit(chunk, chunk->priority, block.owner), *offer);
	return false;
}

static int process_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct owners *owners = arg;

	return WITH_SUMS(owners->team.search->distances.sums, process_owned, context, chunk, owners,
			 route);
}

static void solver_start(struct solver *solver, struct search *search)
{
	const struct graph *graph = search->graph;
	struct owners *owners = &solver->owners;

	team_start(&owners->team, search, item_size(search->distances.sums), WINDOW, process_chunk,
		   solver);
	solver->share = graph->share;
	solver->map = map_attach(owners->team.list, graph);
	solver->sent = xcalloc((size_t)solver->map.owners * SENT_SLOTS, sizeof *solver->sent);
	owners->stripe_bits = solver->map.block_bits;
	owners->of_stripe = xmalloc((graph->rows >> owners->stripe_bits) + 1, sizeof(int));
	for (uint32_t row = 0; row < graph->rows; row += UINT32_C(1) << owners->stripe_bits)
		owners->of_stripe[row >> owners->stripe_bits] =
			map_block(&solver->map, share_vertex(graph->share, row)).owner;
}

static void solver_finish(struct solver *solver, struct traffic *traffic)
{
	wpool_mpi_stats stats = WPOOL_MPI_STATS_INIT;

	must(wpool_mpi_stats_of_rank(solver->owners.team.list, &stats), "count the messages");
	traffic->messages += job_sum(stats.messages_sent);
	traffic->bytes += job_sum(stats.bytes_sent);
	traffic->offers += job_sum(stats.items_addressed);
	team_release(&solver->owners.team);
	free(solver->owners.of_stripe);
	free(solver->map.blocks);
	free(solver->sent);
}

/* Search from the frontier on. Once the time is up, this rank only takes offers in. */
static enum outcome search_for(struct team *team, int64_t timeout_ns)
{
	int status, error;

	/* Relaxed: adding the frontier publishes it. */
	atomic_store_explicit(&team->stop_reason, SEARCH_DONE, memory_order_relaxed);
	if (team->search->frontier.count)
		team_add_frontier(team);
	while ((error = wpool_worklist_wait_for(team->list, timeout_ns, &status)) == -ETIMEDOUT)
		atomic_store_explicit(&team->stop_reason, SEARCH_PAUSED, memory_order_relaxed);
	must(error ? error : status < 0 ? status : 0, "search the graph");
	if (status)
		return (enum outcome)status;
	return job_any(team->search->frontier.count) ? SEARCH_PAUSED : SEARCH_DONE;
}

/*
 * Pauses go by time, not by work, as a lap of a cycle across ranks is slow and little work. Each
 * stretch is as long as all before it, looks included, so there are few.
 */
static enum outcome search_with_cycle_checks(struct team *team, const struct part *part)
{
	enum outcome outcome;
	double start = clock_seconds();

	do {
		double stretch = FIRST_PAUSE_SECONDS + 2 * (clock_seconds() - start);

		outcome = search_for(team, (int64_t)(1e9 * stretch));
		/* A negative cycle may also end in an overflow, or be stopped by rounding. */
		if (outcome != SEARCH_DONE || part->distances.sums == SUMS_REAL)
			team->search->cycle = cycle_in_parts(part, (const uint32_t *)team->parents);
		if (team->search->cycle.vertices)
			return SEARCH_CYCLE;
	} while (outcome == SEARCH_PAUSED);
	return outcome;
}

/* The choice of the rank with the most arcs. */
static double agree_on_delta(const struct graph *graph)
{
	struct choice {
		double delta, arcs;
	} own = {choose_delta(graph), graph->first[graph->rows]}, best = {0, -1};
	struct choice *all = job_gather(&own, sizeof own);

	for (int rank = 0; rank < job_ranks; rank++)
		best = all[rank].arcs > best.arcs ? all[rank] : best;
	free(all);
	return best.delta;
}

static void start_at(struct search *search, uint32_t source)
{
	enum sums sums = search->distances.sums;
	uint32_t row = share_row(search->graph->share, source);

	if (!share_keeps(search->graph->share, source))
		return;
	search->frontier = (struct frontier){xmalloc(1, sizeof(struct offer)), 1, 1};
	*search->frontier.entries = (struct offer){row, NO_VERTEX, origin(sums)};
	set_key(sums, &search->distances, row, origin(sums));
}

/* Fill the solution, but only add to its relaxations. Returns false if the sums do not fit. */
static bool attempt(const struct graph *graph, const struct solve_options *options, enum sums sums,
		    struct solution *solution, struct traffic *traffic)
{
	struct part part = {graph, options->pool, options->source, distances_create(graph, sums)};
	struct search search = {
		.graph = graph,
		.pool = options->pool,
		.distances = part.distances,
		.delta =
			options->delta ? scale_delta(graph, options->delta) : agree_on_delta(graph),
		.is_shared = true,
	};
	struct solver solver;
	struct team *team = &solver.owners.team;

	start_at(&search, options->source);
	solver_start(&solver, &search);

	enum outcome outcome = team->parents ? search_with_cycle_checks(team, &part)
					     : search_for(team, WPOOL_FOREVER);

	solver_finish(&solver, traffic);
	free(search.frontier.entries);
	solution->effort.relaxations += job_sum(search.relaxations);
	if (outcome == SEARCH_OVERFLOW ||
	    (outcome == SEARCH_DONE && sums_may_saturate(graph, sums) &&
	     !reaches_all_it_can(&part))) {
		free(part.distances.keys);
		return false;
	}
	solution->effort.delta = search.delta * weight_to_real(1, graph->places);
	solution->cycle = search.cycle;
	solution->distances = part.distances;
	return true;
}

bool solve_in_parts(struct graph *graph, const struct solve_options *options,
		    struct solution *solution, struct traffic *traffic)
{
	double start = clock_seconds();
	enum sums sums = sums_to_try_first(graph);

	*solution =
		(struct solution){.source = options->source, .effort.algorithm = ALGORITHM_OWNER};
	*traffic = (struct traffic){0};
	while (!attempt(graph, options, sums, solution, traffic))
		if (!sums_widen(graph, &sums))
			return false;
	solution->effort.seconds = clock_seconds() - start;
	return true;
}
