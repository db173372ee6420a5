/* A table with a row for each link, or for each measurement of one. */
#ifndef BROADCAST_LONG_TABLE_H
#define BROADCAST_LONG_TABLE_H

#include "broadcast/input/columns.h"
#include "broadcast/input/links.h"

/* Read the rows of `links`, and fill in the rest of it. */
bool long_table_read(struct links *links, const struct link_columns *columns,
		     struct selection *selection, struct problem *problem);
void long_table_free(struct long_table *table);

/* The median of the link's measurements. */
struct link_cell long_table_cell(const struct long_table *table, int from, int to);

#endif
