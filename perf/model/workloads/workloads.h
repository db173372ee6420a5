/* The workloads, which catalog.c lists. They use the library's public calls alone. */
#ifndef MODEL_WORKLOADS_H
#define MODEL_WORKLOADS_H

#include "../trial.h"

/* The length of a node, an item or a task, unless a workload says otherwise. */
#define TASK_LENGTH (2 * MICROSECOND)

#define REQUIRE(call) trial_check((call) == 0, #call " failed")

/* trees.c */
enum {
	LOPSIDED = 1,
	BY_SPAWNS = 2,
	URGENT = 4, /* a node submits its children to a group of high priority */
	EMPTY = 8,
	HELD = 16 /* a leaf for each worker, which lasts until all take part */
};
void run_tree(struct setting setting);
void run_fib(struct setting setting);

/* loops.c */
enum {
	FROM_A_TASK = 1
};
void run_uneven_loop(struct setting setting);
void run_repeated_loops(struct setting setting);
void run_empty_loops(struct setting setting);
void run_tiny_loops(struct setting setting);
void run_held_loop(struct setting setting);
/* Returns just as every worker has run an iteration of a loop. Call it before trial_start(). */
void wake_every_worker(wpool *pool);

/* worklists.c */
enum {
	WINDOW = 1,
	OWNERS = 2
};
void run_worklist(struct setting setting);

/* submits.c */
enum {
	BOUNDED = 1
};
void run_submitters(struct setting setting);
void run_held_batch(struct setting setting);
void run_empty_submits(struct setting setting);
void run_wake(struct setting setting);

/* graphs.c */
void run_growing_graph(struct setting setting);
void run_wavefront(struct setting setting);

/* teams.c */
void run_team_steps(struct setting setting);

/* combined.c */
void run_stencil(struct setting setting);
void run_pipeline(struct setting setting);
void run_empty_pipeline(struct setting setting);
void run_serial_groups(struct setting setting);
void run_spares(struct setting setting);

#endif
