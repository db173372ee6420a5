#include "workloads.h"

/* clang-format off */
const struct workload workloads[] = {
	{"even-forks", "a balanced binary tree of 2 us nodes, by forks", run_tree, 0, EFFICIENCY, 0},
	{"even-spawns", "the same by spawns", run_tree, BY_SPAWNS, EFFICIENCY, 0},
	{"lopsided-forks", "a tree whose nodes split their descendants 1 to 9, either way round",
	 run_tree, LOPSIDED, EFFICIENCY, 0},
	{"lopsided-spawns", "the same by spawns", run_tree, LOPSIDED | BY_SPAWNS, EFFICIENCY, 0},
	{"urgent", "the balanced tree, by submits to a group of high priority",
	 run_tree, BY_SPAWNS | URGENT, EFFICIENCY, 20},
	{"fib", "fib by forks with no cut-off on a warm pool, beside its time on one worker",
	 run_fib, 0, EFFICIENCY, 40},

	{"uneven-loop", "the suite's uneven loop, with iterations of 0.25 to 400 us",
	 run_uneven_loop, 0, EFFICIENCY, 0},
	{"uneven-inner-loop", "the same, called from a task",
	 run_uneven_loop, FROM_A_TASK, EFFICIENCY, 0},
	{"repeated-loops", "loops of 20 us for each worker, one after another on a warm pool",
	 run_repeated_loops, 0, EFFICIENCY, 20},
	{"repeated-inner-loops", "the same, called from a task",
	 run_repeated_loops, FROM_A_TASK, EFFICIENCY, 20},
	{"empty-loop", "loops of an empty iteration for each worker, on a warm pool",
	 run_empty_loops, 0, TIME_EACH_OVER_FOUR, 0},

	{"worklist", "items of 2 us, each making one that is 1 to 4 priorities later",
	 run_worklist, 0, EFFICIENCY, 0},
	{"worklist-window", "the same with a window of 4", run_worklist, WINDOW, EFFICIENCY, 0},
	{"worklist-owners", "the same with owners; one item in 8 goes to a random one",
	 run_worklist, OWNERS, EFFICIENCY, 0},
	{"worklist-both", "the same with both", run_worklist, WINDOW | OWNERS, EFFICIENCY, 0},

	{"submitters", "an outside thread for every 4 workers submits tasks of 2 us to one group",
	 run_submitters, 0, EFFICIENCY, 10},
	{"bounded-submitters", "a thread for each worker submits 8 long tasks, with max_queued 4",
	 run_submitters, BOUNDED, EFFICIENCY, 0},

#ifdef WORKPOOL_FUTURE_H
	{"futures", "rows of 200 us futures, each after two of the row above",
	 run_stencil, 0, EFFICIENCY, 0},
	{"pipeline", "a parallel stage of 200 us between two empty serial ones",
	 run_pipeline, 0, EFFICIENCY, 0},
	{"serial-groups", "tasks of 200 us, in four serial groups for each worker",
	 run_serial_groups, 0, EFFICIENCY, 0},
	{"spares", "tasks of 200 us, while a quarter of the workers block and spares stand in",
	 run_spares, 0, EFFICIENCY, 0},
#endif

	{"start-loop", "on a sleeping pool, a long iteration for each worker",
	 run_held_loop, 0, WAKE_LATENCIES, 0},
	{"start-batch", "likewise, a submit for each", run_held_batch, 0, WAKE_LATENCIES, 0},
	{"start-forks", "likewise, a tree of forks with a leaf for each",
	 run_tree, HELD, WAKE_LATENCIES, 0},
	{"start-spawns", "the same by spawns", run_tree, HELD | BY_SPAWNS, WAKE_LATENCIES, 0},

	{"suite-spawn", "the suite's spawn row", run_tree, EMPTY | BY_SPAWNS, TIME_EACH, 0},
	{"suite-tiny-loop", "the suite's tiny-loop row", run_tiny_loops, 0, TIME_EACH, 0},
	{"suite-wake", "the suite's wake row", run_wake, 0, TIME_EACH, 0},
	{0},
};
/* clang-format on */
