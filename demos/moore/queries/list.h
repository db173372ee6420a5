/* The files that --sources, --targets and --pairs name: tables of vertices, with or without a
 * header. */
#ifndef MOORE_QUERIES_LIST_H
#define MOORE_QUERIES_LIST_H

#include "common/error.h"
#include "moore/queries/answer.h"

/*
 * Read the sources, the targets, or both from each row; one of the two lists may be NULL. The
 * caller frees their vertices. Returns false on bad input.
 */
bool read_vertex_lists(const char *path, const struct graph *graph, struct vertex_list *sources,
		       struct vertex_list *targets, struct problem *problem);

#endif
