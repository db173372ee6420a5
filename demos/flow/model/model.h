/*
 * Jobs and platforms, as the scheduler and the simulator see them.
 *
 * A *job* is sent to a node, computed on one of its slots, and returned. A *node* has equal slots
 * behind one *link*. All links in one direction make a *channel*, which may have a total limit.
 */
#ifndef FLOW_MODEL_H
#define FLOW_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NONE SIZE_MAX /* in place of the index of a job, slot, node or attempt */

enum {
	MAX_JOBS = 10 * 1000 * 1000,
	MAX_SLOTS = 4096
};

/* The two directions come first, so that they also index arrays of DIRECTIONS elements. */
enum resource {
	SEND,
	RETURN,
	COMPUTE
};

enum {
	DIRECTIONS = 2,
	RESOURCES = 3
};

extern const char *const resource_names[RESOURCES];

/* The resource with the greatest figure. A tie goes to compute, then to send. */
enum resource greatest_resource(const double figures[RESOURCES]);

struct job {
	double work;      /* estimated seconds at speed 1 */
	double true_work; /* hidden from the scheduler */
	double bytes[DIRECTIONS];
};

struct workload {
	struct job *jobs;
	size_t count;
};

/* From `time` on, a speed or a rate has this value. */
struct change {
	double time, value;
};

struct changes {
	struct change *list; /* in order of time */
	size_t count;
};

struct node {
	char *name;
	size_t slots;
	double speed, assumed_speed;
	double rate[DIRECTIONS]; /* bytes a second; INFINITY: unlimited */
	struct changes changes[RESOURCES];
	char **launcher; /* ends with NULL; NULL for a local node */
	char *agent;     /* the program that the launcher starts; NULL: wpool-flow */
};

struct platform {
	struct node *nodes;
	size_t node_count;
	double rate[DIRECTIONS]; /* shared by all nodes */
	struct changes changes[DIRECTIONS];
};

/* Unlimited nodes with one slot of speed 1, named n0, n1, ... */
struct platform platform_create(size_t node_count);

/* One node, named "local". */
struct platform platform_local(size_t slots);

/* A copy with all that a simulation needs: no launchers. */
struct platform platform_copy(const struct platform *platform);

void platform_free(struct platform *platform);

size_t platform_slots(const struct platform *platform);

/* Whether no node has a launcher. */
bool platform_is_local(const struct platform *platform);

/* The smaller of the total and the sum of the links. */
double platform_capacity(const struct platform *platform, enum resource direction);

struct step {
	struct change change;
	size_t node; /* NONE: it is the total that changes */
};

/* All changes of one resource, in order, and a last one at INFINITY. The caller frees them. */
struct step *platform_steps(const struct platform *platform, enum resource resource);

/* When work that begins on a slot at `start` ends, following the node's speed changes. */
double node_finish_time(const struct node *node, double start, double work);

/* Unlike fmin() and fmax(), these compile to one instruction. */
static inline double lesser(double a, double b)
{
	return a < b ? a : b;
}

static inline double greater(double a, double b)
{
	return a > b ? a : b;
}

#endif
