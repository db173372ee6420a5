/* Which parts of a sheet are names and which are costs. docs/broadcast.md has the rules. */
#ifndef BROADCAST_LAYOUT_H
#define BROADCAST_LAYOUT_H

#include "broadcast/matrix/sheet.h"

struct layout {
	int nodes;
	int first_row, first_column; /* of the costs: 1 if names come before them, else 0 */
	int first_top_name;          /* 1 if the top row starts with a corner cell */
	bool empty_rows_are_nodes;   /* ones with no link to any other */
};

/* Returns false if the costs do not form a square, or might be names. */
bool layout_find(const struct sheet *sheet, struct layout *layout, struct problem *problem);

/*
 * Give the network its names, if it has any, and store the node that each column of costs leads
 * to. Returns false if a name is missing or repeated, or is not on both top and side.
 */
bool layout_name_nodes(const struct sheet *sheet, const struct layout *layout,
		       struct network *network, int *node_of_column, struct problem *problem);

#endif
