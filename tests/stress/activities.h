/*
 * What a client can do. Each activity checks its own results and frees its memory as soon as its
 * wait returns. Its records are plain variables, so ThreadSanitizer checks the library's ordering.
 */
#ifndef STRESS_ACTIVITIES_H
#define STRESS_ACTIVITIES_H

#include "trial.h"

void use_own_group(uint64_t *random);
void use_shared_group(uint64_t *random);
void use_forks(uint64_t *random);
void use_loop(uint64_t *random);
void use_worklist(uint64_t *random);
void use_deque(uint64_t *random);
void hold_meeting(uint64_t *random);

/* Resizes, traces or reads statistics. Tasks call it too. */
void manage_pool(uint64_t *random);

/* Destroys the pool while a group still has work. */
void destroy_busy_pool(uint64_t *random);

/* For work inside the pool, of up to 2^size_bits leaves or iterations. */
void nest_forks(wpool_cursor *at, uint64_t *random, unsigned size_bits);
void nest_loop(wpool_cursor *at, uint64_t *random, unsigned size_bits);

/* From a task or a chunk: one thing at random that running work may do. */
void digress(wpool_context *context, uint64_t *random);

#endif
