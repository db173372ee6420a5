/* Which parts of a sheet are names and which are costs. */
#ifndef BROADCAST_LAYOUT_H
#define BROADCAST_LAYOUT_H

#include "broadcast/input/sheet.h"

struct layout {
	int rows, columns; /* of costs; they differ only with names on both top and side */
	int first_row, first_column; /* of the costs: 1 if names come before them, else 0 */
	int first_top_name;          /* 1 if the top row starts with a corner cell */
	bool has_notes;              /* right of the costs */
	bool empty_rows_are_nodes;   /* ones with no link to any other */
};

/* Returns false if there are no costs, or too many, or if they might be names. */
bool layout_find(const struct sheet *sheet, struct layout *layout, struct problem *problem);

/* Returns false if a row of the sheet is longer or shorter than the layout says. */
bool layout_check_row(const struct sheet *sheet, const struct layout *layout, int index,
		      struct problem *problem);

#endif
