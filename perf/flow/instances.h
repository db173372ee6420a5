/* Seeded scenarios of eight kinds. docs/flow-scheduling.md describes them. */
#ifndef PERF_FLOW_INSTANCES_H
#define PERF_FLOW_INSTANCES_H

#include "flow/simulate/simulate.h"

enum kind {
	KIND_COMPUTE,
	KIND_SEND,
	KIND_RETURN,
	KIND_MIXED_SPEEDS,
	KIND_SLOWDOWN,
	KIND_WRONG_ESTIMATES,
	KIND_HEAVY_TAIL,
	KIND_NO_ESTIMATES,
	KINDS
};

extern const char *const kind_names[KINDS];

struct instance {
	struct workload workload;
	struct platform platform;
};

/* 160 jobs on eight nodes. */
struct instance instance_create(enum kind kind, uint64_t seed);
void instance_free(struct instance *instance);

struct job draw_job(enum kind kind, uint64_t *random);

#endif
