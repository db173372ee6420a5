#include "moore/generate.h"

#include <inttypes.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/graph/arcs.h"
#include "common/graph/bulk.h"
#include "common/graph/names.h"
#include "common/progress.h"
#include "common/random.h"

#define MAX_WEIGHT UINT64_C(1000000000000000)

enum {
	BLOCK_EDGES = 4096,
	KRON_EDGES_A_VERTEX = 16
};

struct ends {
	uint64_t tail, head;
};

struct plan {
	const struct recipe *recipe;
	uint64_t vertices, edges; /* `edges` numbers them, with gaps at a grid's border */
	uint64_t most_arcs;
	uint64_t columns; /* of a grid */
	unsigned scale;   /* of a Kronecker graph */
	uint64_t least, greatest;
	/* Equal ends mean that this number has no edge. */
	struct ends (*edge)(const struct plan *plan, uint64_t number, uint64_t *random);
	struct arc_list arcs;
};

/* Each vertex has an edge to its right, then one downwards. */
static struct ends grid_edge(const struct plan *plan, uint64_t number, uint64_t *random)
{
	uint64_t tail = number / 2, head = tail + (number % 2 ? plan->columns : 1);
	bool inside = number % 2 ? head < plan->vertices : head % plan->columns != 0;

	(void)random;
	return (struct ends){tail, inside ? head : tail};
}

static struct ends star_edge(const struct plan *plan, uint64_t number, uint64_t *random)
{
	(void)plan, (void)random;
	return (struct ends){0, number + 1};
}

/* A permutation that hides which vertices are popular. It keeps 0, the most popular, first. */
static uint64_t scramble(const struct plan *plan, uint64_t vertex)
{
	for (int round = 0; round < 2; round++) {
		vertex = vertex * 0x9e3779b1 & (plan->vertices - 1);
		vertex ^= vertex >> (plan->scale + 1) / 2;
	}
	return vertex;
}

/* Each bit of the two ends picks a quadrant, with the Graph 500 chances: 57, 19, 19 and 5%. */
static struct ends kron_edge(const struct plan *plan, uint64_t number, uint64_t *random)
{
	enum {
		A = 65536 * 57 / 100,
		AB = 65536 * 76 / 100,
		ABC = 65536 * 95 / 100
	};
	uint64_t tail = 0, head = 0, draws = 0;

	(void)number;
	for (unsigned bit = 0; bit < plan->scale; bit++) {
		draws = bit % 4 ? draws >> 16 : random_next(random);

		uint16_t draw = (uint16_t)draws;

		tail = 2 * tail + (draw >= AB);
		head = 2 * head + ((draw >= A) ^ (draw >= AB) ^ (draw >= ABC));
	}
	return (struct ends){scramble(plan, tail), scramble(plan, head)};
}

static bool read_pair(const char *text, const char *separator, uint64_t *first, uint64_t *second)
{
	const char *middle = strstr(text, separator);

	return middle && name_to_number(text, (size_t)(middle - text), first) &&
	       name_to_number(middle + strlen(separator), strlen(middle + strlen(separator)),
			      second);
}

/* Sizes past the limits saturate, for the caller to refuse. */
static bool read_shape(struct plan *plan, const char *shape)
{
	uint64_t size = 0, border = 0;

	if (strlen(shape) < 5 || shape[4] != ':')
		return false;
	plan->least = 1;
	plan->greatest = 10000;
	plan->columns = 1;
	if (strncmp(shape, "grid", 4) == 0 ? !read_pair(shape + 5, "x", &size, &plan->columns)
					   : !name_to_number(shape + 5, strlen(shape + 5), &size))
		return false;
	if (strncmp(shape, "grid", 4) == 0 || strncmp(shape, "path", 4) == 0) {
		if (__builtin_mul_overflow(size, plan->columns, &plan->vertices))
			plan->vertices = UINT64_MAX;
		plan->edges = 2 * plan->vertices;
		plan->edge = grid_edge;
		border = size + plan->columns;
	} else if (strncmp(shape, "star", 4) == 0) {
		plan->vertices = size;
		plan->edges = size - 1;
		plan->edge = star_edge;
	} else if (strncmp(shape, "kron", 4) == 0) {
		plan->scale = size < 32 ? (unsigned)size : 32;
		plan->vertices = UINT64_C(1) << plan->scale;
		plan->edges = KRON_EDGES_A_VERTEX * plan->vertices;
		plan->greatest = 255;
		plan->edge = kron_edge;
	}
	plan->most_arcs = 2 * (plan->edges - border);
	return plan->vertices > 0;
}

static bool read_recipe(struct plan *plan, const struct recipe *recipe, struct graph_share share,
			struct problem *problem)
{
	if (!read_shape(plan, recipe->shape))
		return problem_at(problem, NULL, 0,
				  "--generate is '%s'; expected grid:ROWSxCOLUMNS, kron:SCALE, "
				  "path:VERTICES or star:VERTICES",
				  recipe->shape);
	if (plan->vertices > GRAPH_MAX_VERTICES)
		return problem_at(problem, NULL, 0, "%s is too large; the limit is %u vertices",
				  recipe->shape, GRAPH_MAX_VERTICES);
	if (plan->most_arcs > GRAPH_MAX_ARCS)
		return problem_at(problem, NULL, 0,
				  "%s is too large: it has %" PRIu64 " arcs, and the limit is %u",
				  recipe->shape, plan->most_arcs, GRAPH_MAX_ARCS);
	if (plan->most_arcs * sizeof(struct narrow_arc) / (share.parts ? share.parts : 1) >
	    bulk_memory())
		return problem_at(problem, NULL, 0, "%s is too large for this machine's memory",
				  recipe->shape);
	if (recipe->weights && (!read_pair(recipe->weights, "..", &plan->least, &plan->greatest) ||
				plan->least > plan->greatest || plan->greatest > MAX_WEIGHT))
		return problem_at(problem, NULL, 0,
				  "--weights is '%s'; expected LEAST..GREATEST, from 0 to 10^15",
				  recipe->weights);
	return true;
}

static int64_t potential_of(const struct recipe *recipe, uint64_t vertex)
{
	return (int64_t)(random_stream(~recipe->seed, vertex) % ((uint64_t)recipe->potential + 1));
}

static void make_block(void *arg, size_t block)
{
	struct plan *plan = arg;
	const struct recipe *recipe = plan->recipe;
	struct listed_arc *arcs = xmalloc(BLOCK_EDGES, 2 * sizeof *arcs);
	uint64_t random = random_stream(recipe->seed, block), number = block * BLOCK_EDGES;
	size_t count = 0;

	for (; number < (block + 1) * BLOCK_EDGES && number < plan->edges; number++) {
		struct ends ends = plan->edge(plan, number, &random);
		int64_t weight = (int64_t)(plan->least +
					   random_below(&random, plan->greatest - plan->least + 1));
		int64_t shift = 0;

		if (ends.tail == ends.head)
			continue;
		if (recipe->potential) {
			shift = potential_of(recipe, ends.tail) - potential_of(recipe, ends.head);
			arcs[count++] =
				(struct listed_arc){ends.head, ends.tail, weight - shift, 0, 0};
		}
		arcs[count++] = (struct listed_arc){ends.tail, ends.head, weight + shift, 0, 0};
	}
	arc_list_store(&plan->arcs, block, arcs, count);
	free(arcs);
	progress_advance(1);
}

bool graph_generate(struct graph *graph, const struct recipe *recipe,
		    const struct graph_options *options, struct problem *problem)
{
	struct plan plan = {.recipe = recipe};

	*graph = (struct graph){0};
	if (!read_recipe(&plan, recipe, options->share, problem))
		return false;

	size_t blocks = plan.edges / BLOCK_EDGES + 1;

	progress_begin("generating", blocks);
	arc_list_init(&plan.arcs, options->share, !recipe->potential);
	plan.arcs.reversed = options->reversed;
	share_fit(&plan.arcs.share, plan.vertices);
	arc_list_extend(&plan.arcs, blocks);
	bulk_for(options->pool, blocks, make_block, &plan);
	graph_build(graph, &plan.arcs, (uint32_t)plan.vertices, options->pool);
	graph->listed_arcs *= plan.arcs.mirrored ? 2 : 1;
	arc_list_free(&plan.arcs);
	progress_end();
	return true;
}
