#include "instances.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/random.h"

enum {
	JOBS = 160,
	NODES = 8
};

static const double LINK_RATE = 8e6, TOTAL_RATE = 12e6;

const char *const kind_names[KINDS] = {"compute",      "send",        "return",
				       "mixed-speeds", "slowdown",    "wrong-estimates",
				       "heavy-tail",   "no-estimates"};

static double uniform(uint64_t *random, double least, double most)
{
	return least + (most - least) * random_unit(random);
}

/* Box and Muller's method. */
static double normal(uint64_t *random)
{
	double radius = sqrt(-2 * log(1 - random_unit(random)));

	return radius * cos(2 * M_PI * random_unit(random));
}

struct job draw_job(enum kind kind, uint64_t *random)
{
	struct job job;

	job.work = kind == KIND_HEAVY_TAIL
			   ? lesser(10 * pow(1 - random_unit(random), -1 / 1.2), 1500)
			   : uniform(random, 5, 100);
	job.true_work = job.work;
	job.bytes[SEND] =
		kind == KIND_SEND ? uniform(random, 10e6, 110e6) : uniform(random, 1e6, 9e6);
	job.bytes[RETURN] =
		kind == KIND_RETURN ? uniform(random, 10e6, 110e6) : uniform(random, 0.2e6, 2e6);
	if (kind == KIND_WRONG_ESTIMATES)
		job.true_work *= exp(0.5 * normal(random));
	if (kind == KIND_NO_ESTIMATES)
		job.work = 1;
	return job;
}

static bool hides_speeds(enum kind kind)
{
	return kind == KIND_WRONG_ESTIMATES || kind == KIND_NO_ESTIMATES;
}

static double speed_of(enum kind kind, size_t rank)
{
	static const double three_classes[NODES] = {1, 1, 1, 1, 2, 2, 4, 4};

	if (kind == KIND_COMPUTE)
		return 1;
	if (kind == KIND_MIXED_SPEEDS || hides_speeds(kind))
		return (double)rank + 1;
	return three_classes[rank];
}

/* Ties favour earlier nodes, so the speeds come in random order. */
static struct platform draw_platform(enum kind kind, uint64_t *random)
{
	struct platform platform = platform_create(NODES);
	struct node *nodes = platform.nodes;

	for (size_t i = 0; i < NODES; i++) {
		size_t place = random_below(random, i + 1);

		nodes[i].speed = nodes[place].speed;
		nodes[place].speed = speed_of(kind, i);
	}
	for (size_t i = 0; i < NODES; i++) {
		nodes[i].assumed_speed = hides_speeds(kind) ? 1 : nodes[i].speed;
		nodes[i].rate[SEND] = nodes[i].rate[RETURN] = LINK_RATE;
	}
	platform.rate[SEND] = platform.rate[RETURN] = TOTAL_RATE;
	return platform;
}

/* Half way through the run that steady speeds would give. */
static void slow_a_fast_node(struct instance *instance)
{
	struct node *node = instance->platform.nodes;
	double time = lower_bound(instance->workload, &instance->platform) / 2;

	while (node->speed != 4)
		node++;
	node->changes[COMPUTE] = (struct changes){xmalloc(1, sizeof(struct change)), 1};
	node->changes[COMPUTE].list[0] = (struct change){time, 0.1};
}

struct instance instance_create(enum kind kind, uint64_t seed)
{
	uint64_t random = random_stream(seed, kind);
	struct instance instance = {{xmalloc(JOBS, sizeof(struct job)), JOBS},
				    draw_platform(kind, &random)};

	for (size_t i = 0; i < JOBS; i++)
		instance.workload.jobs[i] = draw_job(kind, &random);
	if (kind == KIND_SLOWDOWN)
		slow_a_fast_node(&instance);
	return instance;
}

void instance_free(struct instance *instance)
{
	free(instance->workload.jobs);
	platform_free(&instance->platform);
}
