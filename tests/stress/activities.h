/*
 * What a client can do. Each activity checks its own results and frees its memory as soon as its
 * wait returns. Its records are plain variables, so ThreadSanitizer checks the library's ordering.
 */
#ifndef STRESS_ACTIVITIES_H
#define STRESS_ACTIVITIES_H

#include "trial.h"

void use_own_group(uint64_t *random);
void use_shared_group(uint64_t *random);
void release_busy_group(uint64_t *random);
void block_submitters(uint64_t *random);
void submit_in_order(uint64_t *random);
void use_forks(uint64_t *random);
void use_loop(uint64_t *random);
void use_team(uint64_t *random);
void use_delays(uint64_t *random);
void use_worklist(uint64_t *random);
void use_futures(uint64_t *random);
void use_pipeline(uint64_t *random);
void use_deque(uint64_t *random);
void hold_meeting(uint64_t *random);
void gather_callers(uint64_t *random);
void hold_mutex_across_waits(uint64_t *random);

/* These need a pool that has no other work, and a host that does not fail. */
void measure_turns(uint64_t *random);
void measure_memory(uint64_t *random);
void expect_whole_teams(uint64_t *random);

/* A tree of forks under wpool_invoke(). Work inside the pool calls it too. */
void use_invoke(uint64_t *random);

/* Resizes, traces or reads statistics. Tasks call it too. */
void manage_pool(uint64_t *random);

/* Destroys the pool while groups still have work. */
void destroy_busy_pool(uint64_t *random);

/* Futures that only wpool_destroy() can end. The first returns NULL without memory. */
struct graph *leave_promises_open(uint64_t *random);
void settle_after_destroy(struct graph *graph);

/* Delayed tasks. If they are to be stopped, that must come before they are settled. */
struct timers *set_timers(bool is_stopped, uint64_t *random);
void settle_timers(struct timers *timers);

/* For work inside the pool, of up to 2^size_bits leaves, iterations or tokens. */
void nest_forks(wpool_cursor *at, uint64_t *random, unsigned size_bits);
void nest_loop(wpool_cursor *at, uint64_t *random, unsigned size_bits);
void nest_team(uint64_t *random, unsigned size_bits);
void nest_pipeline(uint64_t *random, unsigned size_bits);

/* On a worker: makes tasks and waits for them. */
void nest_futures(uint64_t *random);
void nest_joinable_group(uint64_t *random);

/* From a fork, a loop's body or a stage: a stall, or more work of up to 2^size_bits. */
void digress_at(wpool_cursor *at, uint64_t *random, unsigned size_bits);

/* From a task or a chunk: one thing at random that running work may do. */
void digress(wpool_context *context, uint64_t *random);

#endif
