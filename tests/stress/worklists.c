/* Worklists whose items are the numbered nodes of a forest, with random priorities and owners. */
#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

enum {
	CHUNK_FAILURE = 7
};

/* The children of node i are numbered from roots + i * branching. */
struct forest {
	wpool_worklist *list;
	unsigned chunk_items;
	uint32_t count, roots, branching, fails_at, priorities;
	unsigned owned_quarters;
	uint64_t seed;
	uint8_t *visits;
};

struct route {
	int64_t priority;
	int owner;
};

static struct route route_of(const struct forest *forest, uint32_t node)
{
	uint64_t random = forest->seed + node, bits = random_next(&random);
	unsigned owner = (unsigned)(bits >> 40) % wpool_worklist_owners(forest->list);
	return (struct route){(int64_t)((uint32_t)(bits >> 2) % forest->priorities) - 2,
			      bits % 4 < forest->owned_quarters ? (int)owner : WPOOL_ANY_WORKER};
}

static void visit(struct forest *forest, wpool_chunk *chunk, uint32_t node)
{
	expect(node < forest->count);
	struct route route = route_of(forest, node);
	expect(route.priority == chunk->priority && route.owner == chunk->owner);
	forest->visits[node]++;
	uint64_t first = forest->roots + (uint64_t)node * forest->branching;
	for (uint64_t child = first; child < first + forest->branching && child < forest->count;
	     child++) {
		route = route_of(forest, (uint32_t)child);
		*(uint32_t *)wpool_emit(chunk, route.priority, route.owner) = (uint32_t)child;
	}
}

static int visit_chunk(wpool_context *context, wpool_chunk *chunk, void *arg)
{
	struct forest *forest = arg;
	const uint32_t *nodes = chunk->items;
	struct lineage work = {0};
	lineage_enter(&work);
	expect(chunk->count >= 1 && chunk->count <= forest->chunk_items);
	expect(chunk->owner == WPOOL_ANY_WORKER || chunk->owner == wpool_worker_index(context));
	bool failed = false;
	for (size_t i = 0; i < chunk->count; i++) {
		visit(forest, chunk, nodes[i]);
		failed |= nodes[i] == forest->fails_at;
	}
	uint64_t random = forest->seed - nodes[0];
	if (random_below(&random, forest->count / 4 + 1) < chunk->count)
		digress(context, &random);
	lineage_leave(NULL);
	return failed ? CHUNK_FAILURE : 0;
}

/* Returns whether all were accepted. */
static bool add_roots(struct forest *forest, uint64_t *random)
{
	for (uint32_t root = 0; root < forest->roots; root++) {
		struct route route = route_of(forest, root);
		int error = wpool_worklist_add(forest->list, &root, 1, route.priority, route.owner);
		if (error) {
			expect(host_caused(error) || error == -ECANCELED);
			return false;
		}
		if (one_in(random, forest->roots))
			stall(random);
	}
	return true;
}

static void plan_run(struct forest *forest, uint64_t *random)
{
	forest->count = random_size(random, trial.size_bits * 2 / 3);
	uint32_t roots = random_size(random, 5);
	forest->roots = roots < forest->count ? roots : forest->count;
	forest->branching = 1 + random_size(random, 8) - (forest->count < 64);
	forest->fails_at =
		one_in(random, 8) ? (uint32_t)random_below(random, forest->count) : forest->count;
	forest->priorities = random_size(random, 12);
	forest->owned_quarters = (unsigned)random_below(random, 3) * 2;
	forest->seed = random_next(random);
	forest->visits = zeroed(forest->count, 1);
}

/* Returns whether the list can be used again. */
static bool run(struct forest *forest, uint64_t *random)
{
	plan_run(forest, random);
	bool all_added = add_roots(forest, random), cancelled = one_in(random, 8);
	if (cancelled) {
		stall(random);
		wpool_worklist_cancel(forest->list);
	}
	int status, error = wpool_worklist_wait_for(forest->list, random_size(random, 18), &status);
	expect(!error || error == -ETIMEDOUT);
	if (error)
		status = wpool_worklist_wait(forest->list);

	bool failed = forest->fails_at < forest->count && forest->visits[forest->fails_at];
	expect(status == 0 ? !cancelled && !failed && (all_added || host_is_failing())
			   : (status == -ECANCELED && cancelled) ||
				     (status == CHUNK_FAILURE && failed) || host_caused(status));
	uint64_t visited = 0;
	for (uint32_t node = 0; node < forest->count; node++) {
		expect(forest->visits[node] <= 1);
		visited += forest->visits[node];
	}
	expect(visited == forest->count || status != 0 || !all_added);
	add_to(&totals.items, visited);
	free(forest->visits);
	return status == 0;
}

void use_worklist(uint64_t *random)
{
	struct forest forest = {.chunk_items = random_size(random, 8)};
	wpool_worklist_options options = WPOOL_WORKLIST_OPTIONS_INIT;
	options.chunk_items = forest.chunk_items;
	options.oldest_first = one_in(random, 2);
	options.window = one_in(random, 3) ? random_size(random, 6) : 0;
	int error = wpool_worklist_create(&forest.list, trial.pool, sizeof(uint32_t), visit_chunk,
					  &forest, &options);
	expect(!error || host_caused(error));
	while (!error && run(&forest, random) && one_in(random, 2))
		continue;
	expect(wpool_worklist_destroy(forest.list) == 0);
}
