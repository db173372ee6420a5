/* Reading a network from a table of costs. */
#ifndef BROADCAST_MATRIX_H
#define BROADCAST_MATRIX_H

#include "broadcast/network.h"
#include "common/error.h"

/*
 * Make a prepared network, with root 0, of the file at path ("-" is standard input). If it is to be
 * symmetric, each cost holds both ways. Prints a notice if it must round the costs. Returns false,
 * with nothing to free, on a problem.
 */
bool matrix_read(const char *path, bool symmetric, struct network *network,
		 struct problem *problem);

#endif
