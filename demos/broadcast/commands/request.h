/* The options that several commands share, and the network that they describe. */
#ifndef BROADCAST_REQUEST_H
#define BROADCAST_REQUEST_H

#include "broadcast/planner.h"
#include "common/pool.h"

/* --symmetric and --size. Its input is a struct model_flags, which it presets. */
extern const struct argp model_argp;

struct model_flags {
	struct random_model model;
	bool size_given;
};

/* These fail the program if so many nodes are too many. */
void check_model(const struct random_model *model, int nodes);
void check_algorithm(enum algorithm_id algorithm, int nodes, const char *file);

/* What to plan, and how. Its input is a zeroed struct request. */
extern const struct argp request_argp;

#define REQUEST_FORMS "MATRIX.csv\n--random N"

struct request {
	const char *matrix; /* a path, or NULL for a random matrix */
	int random_nodes;
	struct model_flags random;
	const char *root; /* as typed, or NULL */
	enum algorithm_id algorithm;
	const char *gantt; /* a path, or NULL */
	bool json;
	uint64_t seed;
	struct pool_flags pool;
};

/* Fail now if path, the value of option, cannot be written or would spoil the matrix or JSON. */
void request_check_output(const struct request *request, const char *option, const char *path);

/* A network that the algorithm can plan. Anything else fails the program. */
struct network request_network(const struct request *request);

#endif
