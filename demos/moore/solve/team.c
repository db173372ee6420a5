#include "moore/solve/team.h"

#include <float.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"

enum {
	LEAST_CHUNK_ITEMS = 128,
	ITEMS_IN_PROGRESS = 1024, /* in all workers' chunks together */
	CHUNKS_A_CHECK = 2048,
	LEAST_ARCS_A_CHUNK = 24 /* with fewer, a heap is faster than the worklist */
};

/* Large chunks overlap more cache misses, but many workers need many chunks. Ranks must agree. */
static unsigned chunk_items_for(const struct search *search)
{
	unsigned items = ITEMS_IN_PROGRESS / wpool_workers(search->pool);

	if (search->is_shared || items < LEAST_CHUNK_ITEMS)
		return LEAST_CHUNK_ITEMS;
	return items < CHUNK_ITEMS ? items : CHUNK_ITEMS;
}

void team_start(struct team *team, struct search *search, size_t item_size, uint64_t window,
		wpool_chunk_fn *fn, void *arg)
{
	const struct graph *graph = search->graph;
	size_t count_bytes = wpool_max_workers(search->pool) * sizeof *team->per_worker;
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;

	*team = (struct team){.search = search,
			      .per_worker =
				      aligned_alloc(alignof(struct worker_counts), count_bytes),
			      .buckets_a_unit = 1 / fmax(search->delta, DBL_MIN),
			      .buckets_a_unit_fixed = (uint64_t)(0x1p32 / fmax(search->delta, 1)),
			      .lock = PTHREAD_MUTEX_INITIALIZER};
	if (!team->per_worker)
		fail_out_of_memory();
	memset(team->per_worker, 0, count_bytes);
	if (graph->lightest < 0) {
		team->parents = bulk_alloc(graph->rows, sizeof *team->parents);
		for (uint32_t row = 0; row < graph->rows; row++)
			atomic_init(&team->parents[row], NO_VERTEX);
	}
	options.chunk_items = chunk_items_for(search);
	options.oldest_first = true; /* newest first can take exponential time */
	options.window = window;
	options.label = "relax";
	must(wpool_worklist_create(&team->list, search->pool, item_size, fn, arg, &options),
	     "create a worklist");
}

void team_add(struct team *team, const void *items, size_t count, int64_t priority)
{
	must(wpool_worklist_add(team->list, items, count, priority, WPOOL_ANY_WORKER),
	     "queue a vertex");
}

void team_return_to_frontier(struct team *team, const struct offer *vertices, size_t count)
{
	struct frontier *frontier = &team->search->frontier;

	pthread_mutex_lock(&team->lock);
	frontier->entries = xgrow(frontier->entries, &frontier->capacity, frontier->count + count,
				  sizeof *vertices);
	for (size_t i = 0; i < count; i++)
		frontier->entries[frontier->count++] = vertices[i];
	pthread_mutex_unlock(&team->lock);
}

/*
 * Vertices that improve for ever come to have only each other as parents, so a negative cycle
 * shows among the parents in the end. Counting improvements would be no test in this order.
 */
static bool look_for_cycle(struct team *team)
{
	struct search *search = team->search;

	if (pthread_mutex_trylock(&team->lock) != 0)
		return false;
	if (!search->cycle.vertices)
		search->cycle = cycle_among_parents(search->graph, team->parents);

	bool found = search->cycle.vertices;

	pthread_mutex_unlock(&team->lock);
	return found;
}

static void check_progress(struct team *team, struct worker_counts *counts)
{
	const struct graph *graph = team->search->graph;
	uint64_t arcs = graph->first[graph->rows];

	if (counts->relaxations > arcs / wpool_workers(team->search->pool) + arcs / 2)
		atomic_store_explicit(&team->stop_reason, SEARCH_WASTEFUL, memory_order_relaxed);
	else if ((counts->relaxations - counts->at_progress_check) / CHUNKS_A_CHECK <
		 LEAST_ARCS_A_CHUNK)
		atomic_store_explicit(&team->stop_reason, SEARCH_STARVED, memory_order_relaxed);
	counts->at_progress_check = counts->relaxations;
}

int team_count(struct team *team, wpool_context *context, uint64_t relaxations)
{
	const struct graph *graph = team->search->graph;
	struct worker_counts *counts = &team->per_worker[wpool_worker_index(context)];

	counts->relaxations += relaxations;
	if (++counts->chunks % CHUNKS_A_CHECK == 0 && team->search->may_stop_early)
		check_progress(team, counts);

	/* A look costs no more than the work since the last one. */
	if (!team->parents || team->search->is_shared ||
	    counts->relaxations - counts->at_cycle_check <
		    (uint64_t)graph->rows + graph->first[graph->rows])
		return 0;
	counts->at_cycle_check = counts->relaxations;
	return look_for_cycle(team) ? SEARCH_CYCLE : 0;
}

void team_release(struct team *team)
{
	struct search *search = team->search;

	wpool_worklist_destroy(team->list);
	for (unsigned worker = 0; worker < wpool_max_workers(search->pool); worker++) {
		search->relaxations += team->per_worker[worker].relaxations;
		search->offers_sent += team->per_worker[worker].offers_sent;
	}
	free(team->parents);
	free(team->per_worker);
	pthread_mutex_destroy(&team->lock);
}

enum outcome team_finish(struct team *team)
{
	struct search *search = team->search;
	int status = wpool_worklist_wait(team->list);

	must(status < 0 ? status : 0, "search the graph");

	/* A negative cycle may also end in an overflow, or be stopped by rounding. */
	if (team->parents && (status || search->distances.sums == SUMS_REAL) &&
	    look_for_cycle(team))
		status = SEARCH_CYCLE;
	team_release(team);
	if (!status && search->frontier.count)
		status = atomic_load_explicit(&team->stop_reason, memory_order_relaxed);
	return (enum outcome)status;
}
