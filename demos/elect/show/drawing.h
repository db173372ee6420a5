/* What the pictures of a run share: colours, and a little geometry. */
#ifndef ELECT_DRAWING_H
#define ELECT_DRAWING_H

#include <math.h>

#include "common/svg.h"

#define BLUE "#0072b2"
#define RED "#d55e00"
#define GREEN "#009e73"
#define ORANGE "#e69f00"
#define PURPLE "#cc79a7"
#define GREY "#999999"
#define SHADE "#f1f1f1"
#define WHITE "#ffffff"

enum {
	MARGIN = 16,
	LEAST_WIDTH = 560,
	LABEL_SIZE = 10,
	TEXT_LINE = 16
};

static inline double distance(struct svg_point a, struct svg_point b)
{
	return hypot(a.x - b.x, a.y - b.y);
}

/* The point that lies `length` from `from`, towards `to`, which must be another. */
static inline struct svg_point towards(struct svg_point from, struct svg_point to, double length)
{
	double share = length / distance(from, to);

	return (struct svg_point){from.x + share * (to.x - from.x),
				  from.y + share * (to.y - from.y)};
}

static inline double distance_to_segment(struct svg_point point, struct svg_point a,
					 struct svg_point b)
{
	double length = distance(a, b);

	if (length == 0)
		return distance(point, a);

	double along = ((point.x - a.x) * (b.x - a.x) + (point.y - a.y) * (b.y - a.y)) / length;

	return distance(point, towards(a, b, fmin(fmax(along, 0), length)));
}

#endif
