/* A table with a row for each sender, and a column for each receiver. */
#ifndef BROADCAST_MATRIX_H
#define BROADCAST_MATRIX_H

#include "broadcast/input/links.h"

/* Read the rows of `links`, and fill in the rest of it. */
bool matrix_read(struct links *links, struct selection *selection, struct problem *problem);
void matrix_free(struct matrix *matrix);

struct link_cell matrix_cell(const struct matrix *matrix, int from, int to);

#endif
