/* Weights, distances and their totals, which stay exact unless the graph's weights are doubles. */
#ifndef MOORE_AMOUNT_H
#define MOORE_AMOUNT_H

#include "common/graph/graph.h"
#include "common/graph/weight.h"

/* One of the two values is used, and the other stays 0. */
struct amount {
	__int128 digits; /* multiples of 10^-places */
	long double real;
	int places; /* or WEIGHT_INEXACT */
};

static inline struct amount amount_zero(const struct graph *graph)
{
	return (struct amount){.places = graph->kind == WEIGHTS_REAL ? WEIGHT_INEXACT
								     : graph->places};
}

static inline struct amount amount_of_arc(const struct graph *graph, uint32_t arc)
{
	struct amount amount = amount_zero(graph);

	if (graph->kind == WEIGHTS_REAL)
		amount.real = graph->wide[arc].real;
	else
		amount.digits = graph_weight(graph, arc);
	return amount;
}

static inline void amount_add(struct amount *total, struct amount more)
{
	if (total->places == WEIGHT_INEXACT)
		total->real += more.real;
	else
		total->digits += more.digits;
}

static inline bool amount_less(struct amount a, struct amount b)
{
	return a.places == WEIGHT_INEXACT ? a.real < b.real : a.digits < b.digits;
}

struct amount_text {
	char text[WEIGHT_MAX_PLACES + 48];
};

/* Every digit of an exact amount; of a double, enough to read it back. It lies in *scratch. */
const char *amount_format(struct amount amount, struct amount_text *scratch);

#endif
