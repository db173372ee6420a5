/* Pictures of the network after an election: as we see it, and as a node sees it. */
#ifndef ELECT_NETWORK_PICTURES_H
#define ELECT_NETWORK_PICTURES_H

#include "show/drawing.h"
#include "show/report.h"

enum {
	PICTURE_MAX_NODES = 64,
	VIEW_MAX_DEPTH = 64,
	VIEW_MAX_LEAVES = 256 /* of each tree */
};

/* network_picture.c */

/* The nodes and their ports, the leaders and, if anonymous, the classes of nodes that look alike.
 */
void network_picture_write(FILE *svg, const struct report *report);

/* Nodes that look alike have the same. */
const char *node_color(const struct report *report, uint32_t position);

/* view_picture.c, for anonymous networks */

struct view_choice {
	uint64_t *nodes;
	size_t count;
	unsigned depth;
};

/* The deepest, up to VIEW_MAX_DEPTH, at which none of the nodes' views has more leaves than that.
 */
unsigned view_depth_within(const struct network *network, const struct view_choice *choice,
			   uint64_t leaves);

/* A tree for each of the nodes, one below another. */
void view_picture_write(FILE *svg, const struct report *report, const struct view_choice *choice);

#endif
