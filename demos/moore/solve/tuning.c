/*
 * Fits a search to its graph, from a sample of the arcs.
 *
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
	HUB_DEGREE = 64,          /* a mean degree from this up is a sign of hubs */
	NEGATIVE_SHARE = 4,       /* buckets pay while at most one arc in this many is negative, */
	NEGATIVE_OVER_MEDIAN = 8, /* and none by more than this many times the median weight, */
	LEAST_ARCS_WITH_HUBS = 3 << 20, /* unless the graph has hubs and fits the cache */
	ARCS_WITHIN_HORIZON = 16,       /* one in this many is light enough to end there */
	MOST_BUCKETS_AN_ARC = 128       /* for the median arc; more would only make them emptier */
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

struct arc_sample {
	double weights[SAMPLES]; /* those that are positive, in order */
	size_t positive;
	double mean_degree;
};

static struct arc_sample sample_arcs(const struct graph *graph)
{
	uint32_t arcs = graph->first[graph->rows];
	struct arc_sample sample = {0};
	uint64_t random = 0;

	for (int i = 0; arcs && i < SAMPLES; i++) {
		uint32_t arc = (uint32_t)random_below(&random, arcs);
		double weight = graph->kind == WEIGHTS_REAL ? graph->wide[arc].real
							    : (double)graph_weight(graph, arc);

		sample.mean_degree += (double)degree_at(graph, arc) / SAMPLES;
		if (weight > 0)
			sample.weights[sample.positive++] = weight;
	}
	qsort(sample.weights, sample.positive, sizeof *sample.weights, compare_weights);
	return sample;
}

uint32_t choose_horizon(const struct graph *graph)
{
	if (!graph->symmetric)
		return 0;

	struct arc_sample sample = sample_arcs(graph);

	return sample.mean_degree < HUB_DEGREE
		       ? 0
		       : (uint32_t)sample.weights[sample.positive / ARCS_WITHIN_HORIZON];
}

bool buckets_keep_order(const struct graph *graph)
{
	struct arc_sample sample = sample_arcs(graph);

	return sample.positive >= SAMPLES - SAMPLES / NEGATIVE_SHARE &&
	       -graph->lightest <= NEGATIVE_OVER_MEDIAN * sample.weights[sample.positive / 2] &&
	       (sample.mean_degree < HUB_DEGREE ||
		graph->first[graph->rows] >= LEAST_ARCS_WITH_HUBS);
}

double choose_delta(const struct graph *graph)
{
	struct arc_sample sample = sample_arcs(graph);

	if (!sample.positive)
		return fmax(1, -graph->lightest);

	double light_share = 1 / fmax(sample.mean_degree, 1);
	double delta = sample.weights[(size_t)((double)(sample.positive - 1) * light_share)];

	delta = fmax(delta, sample.weights[sample.positive / 2] / MOST_BUCKETS_AN_ARC);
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
