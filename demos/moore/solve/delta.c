/*
 * A vertex is scanned again when a chain of arcs, each lighter than a bucket is wide, improves it
 * within its bucket. Such chains stay short while a typical arc leads on to about one light arc.
 * So the width is the weight below which lies one in D of the arcs, where D is the mean degree
 * at the head of an arc.
 */
#include <stdlib.h>

#include "common/random.h"
#include "moore/solve/search.h"

enum {
	SAMPLES = 512,
	MOST_BUCKETS_AN_ARC = 128 /* for the median arc; more would only make them emptier */
};

static int compare_weights(const void *a, const void *b)
{
	double x = *(const double *)a, y = *(const double *)b;

	return (x > y) - (x < y);
}

/* Of the arc's head or, if a share lacks that, of its tail, which is as likely to be a hub. */
static uint32_t degree_at(const struct graph *graph, uint32_t arc)
{
	uint32_t head = graph_head(graph, arc), row = 0;

	if (share_keeps(graph->share, head))
		row = share_row(graph->share, head);
	else
		for (uint32_t step = UINT32_C(1) << 30; step; step /= 2)
			if (row + step < graph->rows && graph->first[row + step] <= arc)
				row += step;
	return graph->first[row + 1] - graph->first[row];
}

double choose_delta(const struct graph *graph)
{
	uint32_t arcs = graph->first[graph->rows];
	double weights[SAMPLES], degrees = 0;
	size_t positive = 0;
	uint64_t random = 0;

	for (int i = 0; arcs && i < SAMPLES; i++) {
		uint32_t arc = (uint32_t)random_below(&random, arcs);
		double weight = graph->kind == WEIGHTS_REAL ? graph->wide[arc].real
							    : (double)graph_weight(graph, arc);

		degrees += degree_at(graph, arc);
		if (weight > 0)
			weights[positive++] = weight;
	}
	if (!positive)
		return fmax(1, -graph->lightest);
	qsort(weights, positive, sizeof *weights, compare_weights);

	double light_share = SAMPLES / fmax(degrees, SAMPLES);
	double delta = weights[(size_t)((double)(positive - 1) * light_share)];

	delta = fmax(delta, weights[positive / 2] / MOST_BUCKETS_AN_ARC);
	/* Narrower buckets would order vertices by keys that one negative arc undoes. */
	delta = fmax(delta, -graph->lightest);
	return graph->kind == WEIGHTS_REAL ? delta : ceil(delta);
}

double scale_delta(const struct graph *graph, double delta)
{
	if (!delta || graph->kind == WEIGHTS_REAL)
		return delta;
	return fmin(fmax(1, delta / weight_to_real(1, graph->places)), 0x1p63);
}
