#include "moore/solve/crew.h"

#include <float.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/bulk.h"

enum {
	CHUNKS_A_CHECK = 2048,
	LEAST_ARCS_A_CHUNK = 24 /* with fewer, a heap is faster than the worklist */
};

void crew_start(struct crew *crew, struct search *search, size_t item_size, uint64_t window,
		wpool_chunk_fn *fn, void *arg)
{
	const struct graph *graph = search->graph;
	size_t tally_bytes = wpool_max_workers(search->pool) * sizeof *crew->tallies;
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;

	*crew = (struct crew){.search = search,
			      .tallies = aligned_alloc(alignof(struct tally), tally_bytes),
			      .buckets_a_unit = 1 / fmax(search->delta, DBL_MIN),
			      .lock = PTHREAD_MUTEX_INITIALIZER};
	if (!crew->tallies)
		fail_out_of_memory();
	memset(crew->tallies, 0, tally_bytes);
	if (graph->lightest < 0) {
		crew->parents = bulk_alloc(graph->rows, sizeof *crew->parents);
		for (uint32_t row = 0; row < graph->rows; row++)
			atomic_init(&crew->parents[row], NO_VERTEX);
	}
	options.chunk_items = CHUNK_ITEMS;
	options.oldest_first = true; /* newest first can take exponential time */
	options.window = window;
	options.label = "relax";
	must(wpool_worklist_create(&crew->list, search->pool, item_size, fn, arg, &options),
	     "create a worklist");
}

void crew_add(struct crew *crew, const void *items, size_t count, int64_t priority)
{
	must(wpool_worklist_add(crew->list, items, count, priority, WPOOL_ANY_WORKER),
	     "queue a vertex");
}

void crew_hand_back(struct crew *crew, const struct offer *vertices, size_t count)
{
	struct frontier *frontier = &crew->search->frontier;

	pthread_mutex_lock(&crew->lock);
	frontier->entries = xgrow(frontier->entries, &frontier->capacity, frontier->count + count,
				  sizeof *vertices);
	for (size_t i = 0; i < count; i++)
		frontier->entries[frontier->count++] = vertices[i];
	pthread_mutex_unlock(&crew->lock);
}

/*
 * Vertices that improve for ever come to have only each other as parents, so a negative cycle
 * shows among the parents in the end. Counting improvements would be no test in this order.
 */
static bool look_for_cycle(struct crew *crew)
{
	struct search *search = crew->search;

	if (pthread_mutex_trylock(&crew->lock) != 0)
		return false;
	if (!search->cycle.vertices)
		search->cycle = cycle_among_parents(search->graph, crew->parents);

	bool found = search->cycle.vertices;

	pthread_mutex_unlock(&crew->lock);
	return found;
}

static void judge_progress(struct crew *crew, struct tally *tally)
{
	const struct graph *graph = crew->search->graph;
	uint64_t arcs = graph->first[graph->rows];

	if (tally->relaxations > arcs / wpool_workers(crew->search->pool) + arcs / 2)
		atomic_store_explicit(&crew->verdict, SEARCH_WASTEFUL, memory_order_relaxed);
	else if ((tally->relaxations - tally->at_last_check) / CHUNKS_A_CHECK < LEAST_ARCS_A_CHUNK)
		atomic_store_explicit(&crew->verdict, SEARCH_STARVED, memory_order_relaxed);
	tally->at_last_check = tally->relaxations;
}

int crew_count(struct crew *crew, wpool_context *context, uint64_t relaxations)
{
	const struct graph *graph = crew->search->graph;
	struct tally *tally = &crew->tallies[wpool_worker_index(context)];

	tally->relaxations += relaxations;
	if (++tally->chunks % CHUNKS_A_CHECK == 0 && crew->search->may_hand_back)
		judge_progress(crew, tally);

	/* A look costs no more than the work since the last one. */
	if (!crew->parents || crew->search->is_shared ||
	    tally->relaxations - tally->at_last_look <
		    (uint64_t)graph->rows + graph->first[graph->rows])
		return 0;
	tally->at_last_look = tally->relaxations;
	return look_for_cycle(crew) ? SEARCH_CYCLE : 0;
}

void crew_release(struct crew *crew)
{
	struct search *search = crew->search;

	wpool_worklist_destroy(crew->list);
	for (unsigned worker = 0; worker < wpool_max_workers(search->pool); worker++)
		search->relaxations += crew->tallies[worker].relaxations;
	free(crew->parents);
	free(crew->tallies);
	pthread_mutex_destroy(&crew->lock);
}

enum outcome crew_finish(struct crew *crew)
{
	struct search *search = crew->search;
	int status = wpool_worklist_wait(crew->list);

	must(status < 0 ? status : 0, "search the graph");

	/* A negative cycle may also end in an overflow, or be stopped by rounding. */
	if (crew->parents && (status || search->distances.sums == SUMS_REAL) &&
	    look_for_cycle(crew))
		status = SEARCH_CYCLE;
	crew_release(crew);
	if (!status && search->frontier.count)
		status = atomic_load_explicit(&crew->verdict, memory_order_relaxed);
	return (enum outcome)status;
}
