/* What Relacy does for the stand-ins of atomics and of the system. */
#ifndef MODEL_ENGINE_H
#define MODEL_ENGINE_H

#include "model.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One atomic operation, fence or barrier in the source. Orders are the compiler's __ATOMIC_*. */
struct model_site {
	const char *file, *function, *operation;
	int line, order, failure_order;
	bool weakened;
};

enum model_change {
	MODEL_REPLACE,
	MODEL_ADD,
	MODEL_SUBTRACT,
	MODEL_OR,
	MODEL_AND
};

struct model_outcome {
	bool passed, reached_weakening;
	uint64_t runs;
};

/* Runs are numbered from `first`, and a number fixes its run. Stops at the first that fails. */
struct model_outcome model_explore(void (*body)(void), uint64_t first, uint64_t runs);

uint64_t model_load(const struct model_site *site, const void *object, size_t size);
void model_store(const struct model_site *site, void *object, size_t size, uint64_t value);
uint64_t model_modify(const struct model_site *site, void *object, size_t size,
		      enum model_change change, uint64_t operand);
bool model_compare_exchange(const struct model_site *site, void *object, size_t size,
			    void *expected, uint64_t desired, bool weak);
void model_fence(const struct model_site *site);
void model_fence_everywhere(const struct model_site *site);

/* An access that is not atomic, by the instruction at `code`. */
void model_access(const void *object, bool writes, const void *code);

/* No address is used twice in a run. */
void *model_allocate(size_t size, int fill);
void model_release(void *start);

/* Any address can serve as a lock. Both return 0. */
int model_lock(const void *lock);
int model_unlock(const void *lock);

/* These order nothing. A timed sleep may end at any moment, and then returns false. */
bool model_sleep(const void *address, bool timed);
void model_wake_all(const void *address);
void model_wake_one(const void *address); /* any one of its sleepers */

/* A place where another thread may run. */
void model_step(void);
unsigned model_this_thread(void);

/* For system.c to reset itself, before each run. */
void model_reset_system(void);

#ifdef __cplusplus
}
#endif

#endif
