#include "moore/mpi/check.h"

#include <stdlib.h>

#include "common/alloc.h"
#include "moore/mpi/job.h"
#include "moore/mpi/paths.h"

enum mark {
	UNMARKED,
	VISITED,
	FAULTY
};

struct check {
	const struct distances *distances;
	const uint32_t *parents;
	unsigned char *marks;
};

static bool arrive_once(void *arg, struct offer arrival, uint32_t hops)
{
	unsigned char *mark = &((struct check *)arg)->marks[arrival.vertex];
	bool is_first = *mark == UNMARKED;

	(void)hops;
	*mark = VISITED;
	return is_first;
}

/* It goes on only by a tight arc from the parent, but every arc that leaves the tree is tested. */
static bool arrive_and_test(void *arg, struct offer arrival, uint32_t hops)
{
	struct check *check = arg;
	enum sums sums = check->distances->sums;
	int64_t held = key_at(sums, check->distances, arrival.vertex);

	if (arrival.key < held || held == unreached(sums))
		check->marks[arrival.vertex] = FAULTY;
	return check->marks[arrival.vertex] != FAULTY && arrival.key == held &&
	       arrival.from == check->parents[arrival.vertex] && arrive_once(arg, arrival, hops);
}

/* The caller frees the marks. */
static unsigned char *mark_rows(const struct part *part, arrive_fn *arrive, const uint32_t *parents)
{
	struct check check = {&part->distances, parents, xcalloc(part->graph->rows, 1)};

	walk_down(part, arrive, &check);
	return check.marks;
}

static bool visits_just_the_reached(const struct part *part, arrive_fn *arrive,
				    const uint32_t *parents)
{
	unsigned char *marks = mark_rows(part, arrive, parents);
	bool wrong = false;

	for (uint32_t row = 0; row < part->graph->rows; row++)
		wrong |= marks[row] != (is_reached(&part->distances, row) ? VISITED : UNMARKED);
	free(marks);
	return !job_any(wrong);
}

bool distances_are_right(const struct part *part, const uint32_t *parents)
{
	return visits_just_the_reached(part, arrive_and_test, parents);
}

bool reaches_all_it_can(const struct part *part)
{
	return visits_just_the_reached(part, arrive_once, NULL);
}

bool cycle_is_right(const struct part *part, struct cycle cycle)
{
	const struct graph *graph = part->graph;
	unsigned char *marks = mark_rows(part, arrive_once, NULL);
	struct amount weight;
	bool wrong = false;

	for (uint32_t i = 0; i < cycle.length; i++) {
		if (!share_keeps(graph->share, cycle.vertices[i]))
			continue;

		unsigned char *mark = &marks[share_row(graph->share, cycle.vertices[i])];

		wrong |= *mark != VISITED;
		*mark = FAULTY; /* should it come again */
	}
	free(marks);
	return !job_any(wrong) && weigh_in_parts(graph, cycle, &weight) &&
	       amount_less(weight, amount_zero(graph));
}
