/* The options that both commands share: --engine, --budget, --seed, --json and the pool's. */
#ifndef ELECT_ENGINE_FLAGS_H
#define ELECT_ENGINE_FLAGS_H

#include "common/pool.h"
#include "run/election.h"

enum engine_kind {
	ENGINE_THREADS,
	ENGINE_POOL
};

/* Indexed by enum engine_kind; ends with NULL. */
extern const char *const engine_names[];

struct engine_flags {
	enum engine_kind kind; /* the command presets its default */
	bool kind_given;
	uint64_t budget; /* 0 if not given */
	uint64_t seed;
	bool json;
	struct pool_flags pool;
};

/* A child for a command's argp. Its input is a struct engine_flags. */
extern const struct argp engine_argp;

uint64_t budget_for(const struct engine_flags *flags, const struct algorithm *algorithm);

/* Fail the program if the engine cannot hold n processes. */
void engine_check_size(const struct engine_flags *flags, uint64_t n);

/* Start an engine for up to n processes, or fail the program. End it with pool_finish(). */
struct engine engine_start(struct engine_flags *flags, uint32_t n);

#endif
