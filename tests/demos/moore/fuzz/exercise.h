#ifndef TESTS_MOORE_EXERCISE_H
#define TESTS_MOORE_EXERCISE_H

#include "common/graph/read.h"

/*
 * Read the bytes as a file of this format and, if they are a graph, solve and verify it. Returns
 * whether they were one. `columns` is the option, or NULL. Aborts if anything is inconsistent.
 */
bool exercise_reader(enum graph_format format, const char *columns, const void *bytes, size_t size);

#endif
