#include "moore/queries/answer.h"

#include <float.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "moore/queries/rows.h"
#include "moore/solve/search.h"

enum {
	/* A round's rows wait in memory while the next round is searched. */
	ROWS_A_ROUND = 1 << 20,
	MOST_SOURCES_A_WORKER = 256
};

/* Pairs, grouped by their source, so that one search answers all of a group. */
struct pairs {
	size_t *starts; /* of each group in `order` and `targets`, and the end of the last */
	size_t groups;
	size_t *order;
	uint32_t *targets;
	int64_t *keys; /* the answers in the order asked, from wide_key_at() */
};

/* Some sources. One call writes the last round's rows while the others search. */
struct round {
	struct answerer *answerer;
	const struct row_writer *writer; /* NULL: only see whether the sums fit */
	size_t first;
	struct row_buffer *buffers, *waiting;
	size_t waiting_count;
};

static int compare_sources(const void *a, const void *b, void *sources)
{
	uint32_t x = ((uint32_t *)sources)[*(const size_t *)a],
		 y = ((uint32_t *)sources)[*(const size_t *)b];

	return (x > y) - (x < y);
}

static struct pairs *group_pairs(const struct queries *queries)
{
	const uint32_t *sources = queries->sources.vertices;
	size_t count = queries->sources.count;
	struct pairs *pairs = xmalloc(1, sizeof *pairs);

	*pairs = (struct pairs){.starts = xmalloc(count + 1, sizeof *pairs->starts),
				.order = xmalloc(count, sizeof *pairs->order),
				.targets = xmalloc(count, sizeof *pairs->targets),
				.keys = xmalloc(count, sizeof *pairs->keys)};
	for (size_t i = 0; i < count; i++)
		pairs->order[i] = i;
	qsort_r(pairs->order, count, sizeof *pairs->order, compare_sources,
		queries->sources.vertices);
	for (size_t i = 0; i < count; i++) {
		pairs->targets[i] = queries->targets.vertices[pairs->order[i]];
		if (!i || sources[pairs->order[i]] != sources[pairs->order[i - 1]])
			pairs->starts[pairs->groups++] = i;
	}
	pairs->starts[pairs->groups] = count;
	return pairs;
}

static int search_groups(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct answerer *answerer = arg;
	const struct pairs *pairs = answerer->pairs;
	struct searcher *searcher = &answerer->searchers[span->participant];

	(void)at;
	for (int64_t group = span->begin; group < span->end; group++) {
		size_t begin = pairs->starts[group], end = pairs->starts[group + 1];

		if (!searcher_run(searcher, &answerer->plan,
				  answerer->queries->sources.vertices[pairs->order[begin]],
				  (struct vertex_list){pairs->targets + begin, end - begin}))
			return SEARCH_OVERFLOW;
		for (size_t i = begin; i < end; i++)
			pairs->keys[pairs->order[i]] =
				wide_key_at(&searcher->distances, pairs->targets[i]);
		progress_advance(1);
	}
	return 0;
}

/* Iteration -1 writes. */
static int search_sources(wpool_cursor *at, const wpool_span *span, void *arg)
{
	const struct round *round = arg;
	const struct answerer *answerer = round->answerer;
	const struct queries *queries = answerer->queries;
	struct searcher *searcher = &answerer->searchers[span->participant];

	(void)at;
	for (int64_t i = span->begin; i < span->end; i++) {
		if (i < 0) {
			rows_write(round->writer, round->waiting, round->waiting_count);
			continue;
		}

		uint32_t source = queries->sources.vertices[round->first + (size_t)i];

		if (!searcher_run(searcher, &answerer->plan, source, queries->targets))
			return SEARCH_OVERFLOW;
		if (round->writer)
			rows_from_source(round->writer, &round->buffers[i], source,
					 &searcher->distances);
		progress_advance(1);
	}
	return 0;
}

/* Returns whether the sums fitted. */
static bool search_all(const struct answerer *answerer, int64_t begin, size_t end,
		       wpool_loop_fn *body, void *arg)
{
	int status = wpool_for(answerer->pool, begin, (int64_t)end, 1, body, arg);

	must(status < 0 ? status : 0, "search the graph");
	return status == 0;
}

static void reset(struct answerer *answerer)
{
	for (size_t i = 0; i < answerer->searcher_count; i++)
		searcher_free(&answerer->searchers[i]);
	free(answerer->potentials.keys);
	answerer->potentials.keys = NULL;
}

/*
 * Pairs are answered here. The rows of --sources are too many to keep, so if their sums may not
 * fit, they are searched here to find out, and again to be written.
 */
static bool sums_fit(struct answerer *answerer)
{
	const struct graph *graph = answerer->graph;
	size_t count = answerer->pairs ? answerer->pairs->groups : answerer->queries->sources.count;
	/* A distance less a potential spans two paths. */
	double reach = 2 * fmax(graph->heaviest, -graph->lightest) * graph->vertices;
	bool fit = true;

	answerer->plan = (struct search_plan){
		.graph = graph,
		.sums = sums_to_try_first(graph),
		.delta =
			answerer->delta ? scale_delta(graph, answerer->delta) : choose_delta(graph),
		.potentials = answerer->potentials.keys ? &answerer->potentials : NULL};
	progress_begin("searching", count);
	if (answerer->pairs)
		fit = search_all(answerer, 0, count, search_groups, answerer);
	else if (reach >= (graph->kind == WEIGHTS_REAL ? DBL_MAX : 0x1p63))
		fit = search_all(answerer, 0, count, search_sources,
				 &(struct round){.answerer = answerer});
	progress_end();
	return fit;
}

bool answerer_prepare(struct answerer *answerer, struct problem *problem)
{
	struct graph *graph = answerer->graph;
	size_t bytes = wpool_max_workers(answerer->pool) * sizeof *answerer->searchers;

	answerer->searchers = aligned_alloc(alignof(struct searcher), bytes);
	if (!answerer->searchers)
		fail_out_of_memory();
	memset(answerer->searchers, 0, bytes);
	answerer->searcher_count = wpool_max_workers(answerer->pool);
	answerer->cycle_source = NO_VERTEX;
	answerer->pairs = answerer->queries->are_pairs ? group_pairs(answerer->queries) : NULL;
	for (;; graph_make_real(graph)) {
		if (graph->lightest < 0 &&
		    !find_potentials(graph, answerer->queries->sources, answerer->pool,
				     &answerer->potentials, &answerer->cycle_source, problem))
			return false;
		if (answerer->cycle_source != NO_VERTEX || sums_fit(answerer))
			return true;
		if (graph->kind == WEIGHTS_REAL)
			return problem_at(problem, NULL, 0, DISTANCE_TOO_GREAT);
		reset(answerer);
	}
}

static size_t sources_a_round(const struct answerer *answerer)
{
	size_t workers = wpool_workers(answerer->pool);
	size_t each = ROWS_A_ROUND / answerer->queries->targets.count / workers;

	return workers * (each < 1                       ? 1
			  : each > MOST_SOURCES_A_WORKER ? MOST_SOURCES_A_WORKER
							 : each);
}

static void run_rounds(struct answerer *answerer, const struct row_writer *writer)
{
	size_t count = answerer->queries->sources.count, size = sources_a_round(answerer);
	struct row_buffer *buffers = xcalloc(2 * size, sizeof *buffers);
	struct round round = {answerer, writer, .buffers = buffers, .waiting = buffers + size};

	progress_begin("searching", count);
	for (; round.first < count; round.first += size) {
		size_t taken = count - round.first < size ? count - round.first : size;
		struct row_buffer *filled = round.buffers;

		if (!search_all(answerer, -1, taken, search_sources, &round))
			fail(DISTANCE_TOO_GREAT);
		round.buffers = round.waiting;
		round.waiting = filled;
		round.waiting_count = taken;
	}
	rows_write(writer, round.waiting, round.waiting_count);
	progress_end();
	for (size_t i = 0; i < 2 * size; i++)
		free(buffers[i].text);
	free(buffers);
}

struct totals answerer_run(struct answerer *answerer, FILE *table)
{
	const struct queries *queries = answerer->queries;
	struct totals totals = {.sum = amount_zero(answerer->graph),
				.searches = answerer->pairs ? answerer->pairs->groups
							    : queries->sources.count};
	struct row_writer writer = row_writer_create(answerer->graph, queries, table, &totals);

	if (answerer->pairs)
		rows_write_pairs(&writer, answerer->pairs->keys);
	else
		run_rounds(answerer, &writer);
	row_writer_free(&writer);
	for (size_t i = 0; i < answerer->searcher_count; i++)
		totals.relaxations += answerer->searchers[i].relaxations;
	return totals;
}

void answerer_free(struct answerer *answerer)
{
	reset(answerer);
	free(answerer->searchers);
	if (!answerer->pairs)
		return;
	free(answerer->pairs->starts);
	free(answerer->pairs->order);
	free(answerer->pairs->targets);
	free(answerer->pairs->keys);
	free(answerer->pairs);
}
