/* The options that several commands share, and the network that they describe. */
#ifndef BROADCAST_REQUEST_H
#define BROADCAST_REQUEST_H

#include "broadcast/commands/input_flags.h"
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

/* pool_start(), for planning. */
wpool *start_planning_pool(struct pool_flags flags);

/* What to plan, and how. Its input is a zeroed struct request. */
extern const struct argp request_argp;

#define REQUEST_FORMS "TABLE\n[TABLE] --bandwidth FILE --size SIZE\n--random N"

struct request {
	struct input_flags input;
	int random_nodes; /* 0: the network is read from tables */
	struct model_flags random;
	const char *root;           /* as typed, or NULL */
	struct name_list receivers; /* empty: all nodes */
	enum algorithm_id algorithm;
	const char *gantt; /* a path, or NULL */
	bool json;
	uint64_t seed;
	struct pool_flags pool;
};

/* Fail now if path, the value of option, cannot be written or would spoil a table or JSON. */
void request_check_output(const struct request *request, const char *option, const char *path);

/* A network that the algorithm can plan. Anything else fails the program. */
struct network request_network(const struct request *request);

void request_free(struct request *request);

#endif
