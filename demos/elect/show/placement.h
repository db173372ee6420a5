/* Where to draw the nodes of a small connected network. */
#ifndef ELECT_PLACEMENT_H
#define ELECT_PLACEMENT_H

#include "network/network.h"
#include "show/drawing.h"

enum {
	PORT_RADIUS = 8
};

struct placement {
	struct svg_point *nodes; /* from (0, 0) to `size`; the caller frees them */
	struct svg_point size;
	double port_distance; /* from a node to the number on each of its links */
	bool crowded; /* it was shrunk to a size that can be viewed, and things may overlap */
};

/* Spaced so that nodes of this radius, links and port numbers stay apart. */
struct placement place_nodes(const struct network *network, double radius);

#endif
