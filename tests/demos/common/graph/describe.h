/* Graphs as text, so that a test can state one in a line. */
#ifndef TESTS_GRAPH_DESCRIBE_H
#define TESTS_GRAPH_DESCRIBE_H

#include "common/graph/read.h"

/*
 * Write a file, read it, and assert the result: a graph such as "3: a>b 2, b>c 0.5", in the order
 * of its rows, or else the start of the error.
 */
void assert_reads(const char *path, const char *text, const char *expected);
void assert_reads_with(struct graph_options options, const char *path, const char *text,
		       const char *expected);

/* The same for a file that exists. */
void assert_holds(struct graph_options options, const char *path, const char *expected);

/* Write a graph, and assert that its remark holds the words or, if they are NULL, is absent. */
void assert_remark(const char *path, const char *text, const char *words);

void write_gzip(const char *path, const char *text);

#endif
