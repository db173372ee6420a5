/* The command line of one election, as it was typed. */
#ifndef ELECT_REQUEST_H
#define ELECT_REQUEST_H

#include "cli/engine_flags.h"
#include "common/graph/read.h"
#include "run/orders.h"

/* An option that is not given is 0 or NULL. */
struct request {
	const struct algorithm *algorithm;

	const char *uids;
	uint32_t ring;
	enum order order;
	bool order_given;

	const char *network, *graph, *shape;
	struct graph_options graph_options;
	bool undirected;
	uint64_t diameter;
	bool diameter_given;

	char *wakes, *crashes, *losses; /* repeated options, joined by commas */
	double loss_rate;
	uint64_t max_delay;
	bool announce;

	const char *diagram, *network_picture, *view_picture, *log;
	bool stdout_taken; /* by one of those */
	const char *view_of;
	unsigned view_depth;
	bool view_depth_given, states;
	struct engine_flags engine;
};

/* Its input is a zeroed struct request. It fails the program on options that do not go together. */
extern const struct argp request_argp;

void request_free(struct request *request);

#endif
