/* The command line. */
#ifndef MOORE_REQUEST_H
#define MOORE_REQUEST_H

#include "common/pool.h"
#include "moore/generate.h"
#include "moore/solve/solve.h"

struct request {
	const char *path; /* NULL if the graph is generated */
	struct graph_options reading;
	struct recipe recipe;
	const char *source, *target;
	const char *sources, *targets, *pairs; /* files that list many */
	enum algorithm algorithm;
	double delta;
	const char *output, *save, *plot;
	bool verify, compare, steps, json, mpi;
	bool writes_nothing; /* preset on a rank that leaves the files to another */
	struct pool_flags pool;
};

/* Its input is a zeroed struct request. */
extern const struct argp request_argp;

static inline bool request_has_queries(const struct request *request)
{
	return request->sources || request->targets || request->pairs;
}

/* Whether a file goes to standard output, which then carries nothing else. */
bool request_takes_stdout(const struct request *request);

#endif
