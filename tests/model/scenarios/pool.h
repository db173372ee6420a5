/* Whole pools for scenarios, on a system and a topology that each run chooses anew. */
#ifndef MODEL_POOL_H
#define MODEL_POOL_H

#include "job.h"

#include <workpool/workpool.h>

/* Any topology that moves work, or any at all. There are no guests. */
wpool_options choose_options(unsigned workers);
wpool_options choose_options_or_static(unsigned workers);
wpool_options choose_options_with(unsigned workers, enum model_barrier barrier);

/* By the time that it returns, each worker may be starting, searching, parking or asleep. */
wpool *start_pool(wpool_options options);
void end_pool(wpool *pool);

/* Returns once no worker is awake. */
void await_all_parked(wpool *pool);

/* Whether the pool does without the process-wide barrier. */
bool pool_is_fenced(wpool *pool);

/* The options may be NULL. */
wpool_group *start_group(wpool *pool, const wpool_group_options *options);

/* Options of any priority, with or without an own queue. None limits how many tasks run. */
wpool_group_options choose_group_options(void);

/* Waits, expects success, and destroys it. */
void end_group(wpool_group *group);

/* Its argument is a prepared job. */
int job_task(wpool_context *context, void *job);

/* An on_discard for such tasks, which counts the discard as the job's one run. */
void discard_job(wpool_task_fn *fn, void *job, void *unused);

void submit_to(wpool_group *group, int worker, wpool_task_fn *fn, void *arg);

/* A thread's body: runs one task, in a group of any kind, which may call a helper away. */
void *interrupt(void *pool);

#endif
