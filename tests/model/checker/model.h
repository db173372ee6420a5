/*
 * What a scenario uses. It runs many times, each with another schedule and other stale reads, and
 * fails on a broken expectation, a data race, a use of freed memory, a leak or a deadlock.
 */
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
	MODEL_THREADS = 5 /* the scenario's own included */
};

struct model_scenario {
	const char *name;
	void (*body)(void);
	unsigned runs;
};

#define MODEL_SCENARIO(name, runs)                                                    \
	static void name(void);                                                       \
	static const struct model_scenario name##_scenario = {#name, name, runs};     \
	static const struct model_scenario *name##_entry                              \
		__attribute__((used, section("model_scenarios"))) = &name##_scenario; \
	static void name(void)

#define model_expect(condition) \
	((condition) ? (void)0 : model_fail("expected " #condition, __FILE__, __LINE__))

__attribute__((noreturn)) void model_fail(const char *what, const char *file, int line);

/* From 0 to count - 1. */
unsigned model_choose(unsigned count);

/* A run starts at most MODEL_THREADS - 1 threads, and joins them all. */
unsigned model_start(void *(*body)(void *), void *arg);
void model_join(unsigned thread);

/* Lets the other threads run, for a random and sometimes long while. It orders nothing. */
void model_dawdle(void);

/* Blocks until `size` threads have come to this counter, which starts at 0. It orders nothing. */
void model_meet(uint32_t *arrived, uint32_t size);

enum model_barrier {
	MODEL_BARRIER_WORKS,
	MODEL_BARRIER_IS_MISSING,
	MODEL_BARRIER_MAY_FAIL
};

/* The system that the library finds. A scenario sets it before making a pool. */
void model_set_system(unsigned cpus, enum model_barrier barrier);

#ifdef __cplusplus
}
#endif

#endif
