/*
 * Two placements compete. A circle never has a link run through a node. Stress majorization makes
 * distances on the page follow distances in hops, which shows the shape of a grid or a tree.
 */
#include "show/placement.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/random.h"

enum {
	STARTS = 40,
	ITERATIONS = 120,
	CLEARANCE = 8,
	MAX_SIDE = 3000,
	/* The circle is chosen if the other is wider than a page, and this many times its size. */
	PAGE_SIDE = 900,
	CIRCLE_HANDICAP = 2
};

struct placer {
	struct network network; /* with every link both ways */
	uint32_t *hops;         /* [from * n + to] */
	double radius;
};

static struct svg_point *on_circle(uint32_t n)
{
	struct svg_point *points = xmalloc(n, sizeof(*points));

	/* Clockwise, with the first two side by side at the top. */
	for (uint32_t v = 0; v < n; v++)
		points[v] = (struct svg_point){sin(M_PI * (2.0 * v - 1) / n),
					       -cos(M_PI * (2.0 * v - 1) / n)};
	return points;
}

/* Move each node to the weighted mean of where the others want it. */
static void relax(const struct placer *placer, struct svg_point *points)
{
	uint32_t n = placer->network.n;

	for (uint32_t v = 0; v < n; v++) {
		struct svg_point sum = {0, 0};
		double weights = 0;

		for (uint32_t w = 0; w < n; w++) {
			double hops = placer->hops[v * n + w],
			       apart = distance(points[v], points[w]);

			if (apart == 0)
				continue;

			struct svg_point wanted = towards(points[w], points[v], hops);
			double weight = 1 / (hops * hops);

			sum = (struct svg_point){sum.x + weight * wanted.x,
						 sum.y + weight * wanted.y};
			weights += weight;
		}
		if (weights > 0)
			points[v] = (struct svg_point){sum.x / weights, sum.y / weights};
	}
}

static double direction(struct svg_point from, struct svg_point to)
{
	return atan2(to.y - from.y, to.x - from.x);
}

/* Turn the points so that node 0's first link runs roughly left to right, and a grid is upright. */
static void level(const struct network *network, struct svg_point *points)
{
	double first = direction(points[0], points[network->heads[0]]), across = 0, down = 0;

	/* Multiplied by four, directions that are right angles apart are the same. */
	for (uint32_t v = 0; v < network->n; v++) {
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++) {
			double turn =
				4 * (direction(points[v], points[network->heads[arc]]) - first);

			across += cos(turn);
			down += sin(turn);
		}
	}

	double angle =
		first + (hypot(across, down) > network->arcs / 2.0 ? atan2(down, across) / 4 : 0);
	double c = cos(angle), s = sin(angle);

	for (uint32_t v = 0; v < network->n; v++)
		points[v] = (struct svg_point){c * points[v].x + s * points[v].y,
					       c * points[v].y - s * points[v].x};
}

/* From a random start. The caller frees the points. */
static struct svg_point *by_stress(const struct placer *placer, uint64_t *random)
{
	struct svg_point *points = xcalloc(placer->network.n, sizeof(*points));

	for (uint32_t v = 0; v < placer->network.n; v++) {
		points[v].x = random_unit(random);
		points[v].y = random_unit(random);
	}
	for (int i = 0; i < ITERATIONS; i++)
		relax(placer, points);
	level(&placer->network, points);
	return points;
}

/* The least gaps of a placement, before it is scaled. */
struct gaps {
	double link;         /* the length of one */
	double node_to_link; /* that is not its own */
	double node_to_node;
	double ports; /* between two links of a node, at a distance of 1 from it */
};

static struct gaps find_gaps(const struct network *network, const struct svg_point *points)
{
	struct gaps gaps = {INFINITY, INFINITY, INFINITY, INFINITY};

	for (uint32_t v = 0; v < network->n; v++) {
		for (uint32_t w = 0; w < v; w++)
			gaps.node_to_node = fmin(gaps.node_to_node, distance(points[v], points[w]));
		for (uint32_t arc = network->first[v]; arc < network->first[v + 1]; arc++) {
			struct svg_point from = points[v], to = points[network->heads[arc]];

			gaps.link = fmin(gaps.link, distance(from, to));
			for (uint32_t w = 0; w < network->n; w++)
				if (w != v && w != network->heads[arc])
					gaps.node_to_link =
						fmin(gaps.node_to_link,
						     distance_to_segment(points[w], from, to));
			for (uint32_t other = network->first[v]; other < arc; other++)
				gaps.ports = fmin(
					gaps.ports,
					distance(towards(from, to, 1),
						 towards(from, points[network->heads[other]], 1)));
		}
	}
	return gaps;
}

/* Scale the points until no gap is too small. */
static struct placement fit(const struct placer *placer, struct svg_point *points)
{
	struct gaps gaps = find_gaps(&placer->network, points);
	struct svg_point low = points[0], high = points[0];
	double radius = placer->radius;
	double ports = fmax(radius + PORT_RADIUS + CLEARANCE, (2 * PORT_RADIUS + 1) / gaps.ports);

	for (uint32_t v = 0; v < placer->network.n; v++) {
		low = (struct svg_point){fmin(low.x, points[v].x), fmin(low.y, points[v].y)};
		high = (struct svg_point){fmax(high.x, points[v].x), fmax(high.y, points[v].y)};
	}

	double scale =
		fmax(2 * (ports + PORT_RADIUS + 2 * CLEARANCE) / fmin(gaps.link, gaps.node_to_node),
		     (ports + PORT_RADIUS) / gaps.node_to_link);

	for (uint32_t v = 0; v < placer->network.n; v++)
		points[v] = (struct svg_point){scale * (points[v].x - low.x),
					       scale * (points[v].y - low.y)};
	return (struct placement){
		points, {scale * (high.x - low.x), scale * (high.y - low.y)}, ports, false};
}

static double side_of(const struct placement *placement)
{
	return fmax(placement->size.x, placement->size.y);
}

/* Stress has local minima, such as a folded grid. Those need more room, and so they lose. */
static void try_stress(const struct placer *placer, struct placement *best)
{
	double to_beat = fmax(PAGE_SIDE, CIRCLE_HANDICAP * side_of(best));
	uint64_t random = 0;

	for (int start = 0; start < STARTS; start++) {
		struct placement shaped = fit(placer, by_stress(placer, &random));

		/* This is false, too, if nodes fell on each other, and the scale is no number. */
		if (side_of(&shaped) < to_beat) {
			to_beat = side_of(&shaped);
			free(best->nodes);
			*best = shaped;
		} else {
			free(shaped.nodes);
		}
	}
}

static void shrink(struct placement *placement, uint32_t n, double radius)
{
	double scale = MAX_SIDE / side_of(placement);

	for (uint32_t v = 0; v < n; v++)
		placement->nodes[v] = (struct svg_point){scale * placement->nodes[v].x,
							 scale * placement->nodes[v].y};
	placement->size = (struct svg_point){scale * placement->size.x, scale * placement->size.y};
	placement->port_distance = fmin(placement->port_distance, 2 * radius);
	placement->crowded = true;
}

struct placement place_nodes(const struct network *network, double radius)
{
	uint32_t n = network->n;
	struct placer placer = {.hops = xmalloc((size_t)n * n, sizeof(uint32_t)), .radius = radius};

	network_undirected(network, &placer.network);
	for (uint32_t v = 0; v < n; v++)
		network_distances(&placer.network, v, placer.hops + (size_t)v * n);

	struct placement placement = fit(&placer, on_circle(n));

	if (!network_is_ring(network))
		try_stress(&placer, &placement);
	if (side_of(&placement) > MAX_SIDE)
		shrink(&placement, n, radius);
	network_free(&placer.network);
	free(placer.hops);
	return placement;
}
