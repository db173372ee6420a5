/* The baseline: the usual way to play rounds on threads, with a barrier that all of them cross. */
#ifndef PERF_ELECT_BARRIER_H
#define PERF_ELECT_BARRIER_H

#include "run/engine.h"

struct barrier_engine {
	struct engine engine;
	uint32_t threads;
};

/* Each run starts and joins a thread for each of n processes. Fails the program if it cannot. */
struct barrier_engine barrier_engine(uint32_t n);

#endif
