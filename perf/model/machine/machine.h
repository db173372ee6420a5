/*
 * The modelled machine. Each thread has a core and a clock of its own, and all are coroutines of
 * one real thread, which runs the one whose clock is earliest. A process can run one machine, once.
 */
#ifndef MODEL_MACHINE_H
#define MODEL_MACHINE_H

#include "costs.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Virtual time, in picoseconds. */
typedef int64_t ticks;
#define NANOSECOND INT64_C(1000)
#define MICROSECOND (1000 * NANOSECOND)
#define MILLISECOND (1000 * MICROSECOND)
#define NEVER (INT64_C(1) << 52)

enum {
	MOST_WORKERS = 256,
	MOST_THREADS = 640,
	LINE_SIZE = 64,
	STORE_BUFFER = 8, /* stores that may be waiting for their lines */
	CALLS_KEPT = 256
};

/* What a thread's time went to. */
enum activity {
	WORKING,
	EXECUTING,
	AWAITING_LINE,
	SPINNING,
	IN_KERNEL,
	IN_BARRIER,
	INTERRUPTED,
	ASLEEP,
	ACTIVITIES
};

/* An address in the program's code, which is linked low. */
typedef uint32_t code_address;

struct thread {
	ticks now;
	unsigned id, socket;
	code_address site; /* the access or call that is being charged */
	unsigned depth; /* of calls; the innermost are in callers[depth % CALLS_KEPT] and below */

	/* For caches.c: the latest transfer that it waited for, and its stores in flight. */
	const void *fetched;
	ticks fetched_at, drained_at, stored_at[STORE_BUFFER];
	unsigned stores;

	/* For threads.c. */
	ticks interrupts_paid;
	void *stack_pointer, *thread_pointer;
	void *(*body)(void *), *arg;
	bool ended;

	code_address callers[CALLS_KEPT];
};

struct counts {
	uint64_t transfers, barriers, sleeps;
	unsigned wake_depth;
};

struct machine {
	struct thread *self; /* the one that is running */
	ticks next;          /* the clock of the earliest of the others */
	ticks costs[COSTS];
	bool profiling;
	unsigned cores; /* one for each worker; other threads get extra ones */
	unsigned awake;
	ticks interrupts; /* what a core that never slept would have lost to barriers */
	struct counts counts;
};

extern struct machine machine;

/* threads.c */

/* Runs body as thread 0, until it returns. Set the machine's costs and cores first. */
void machine_run(void *(*body)(void *), void *arg);
_Noreturn void machine_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
unsigned socket_of_core(unsigned core);
struct thread *thread_start(void *(*body)(void *), void *arg);
void thread_join(const struct thread *thread);

/* Lets every thread whose clock is earlier run first. */
void thread_catch_up(void);

/* Leaves the core until that time, or until another thread changes it with thread_resume_at(). */
void thread_suspend(ticks until, enum activity activity);
void thread_resume_at(struct thread *thread, ticks time);

/* kernel.c */

/* Sleeps until a wake for that address. Returns false if the deadline came first. */
bool kernel_sleep(const void *address, ticks deadline);
/* Wakes at most `most` sleepers, oldest first, and returns how many. */
int kernel_wake(const void *address, int most);
void kernel_barrier(void);
void kernel_reset_wake_depths(void);

/* memory.c */

/* Only addresses below the end are modelled: the program's variables, and this memory. */
#define MEMORY_START ((uintptr_t)2 << 30)
#define MEMORY_END ((uintptr_t)6 << 30)

/* A block starts on a line. *fresh tells that it has never been used, and so is zero. */
void *memory_allocate(size_t size, bool *fresh);
void memory_release(void *block, size_t size);
void *memory_allocate_stack(size_t size);

struct block {
	uintptr_t start;
	code_address site; /* where it was first allocated; 0 for a stack */
};

/* NULL for an address outside that memory. */
const struct block *memory_block_at(uintptr_t address);

/* profile.c */

/* Only time from the first of these to the second is counted. */
void profile_start(void);
void profile_stop(void);
void profile_time(enum activity activity, ticks length);
void profile_transfer(uintptr_t address, bool writes, ticks wait);
/* After machine_run(). */
void profile_print(void);

/* Advances the running thread's clock. */
static inline void spend(enum activity activity, ticks length)
{
	if (__builtin_expect(machine.profiling, 0))
		profile_time(activity, length);
	machine.self->now += length;
}

static inline void pay(enum activity activity, enum cost cost)
{
	spend(activity, machine.costs[cost]);
}

/* Begins each function that modelled code calls, so that the profile names the caller. */
#define CHARGE_CALLER() (machine.self->site = (code_address)(uintptr_t)__builtin_return_address(0))

#endif
