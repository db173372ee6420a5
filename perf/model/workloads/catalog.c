#include "workloads.h"

/* clang-format off */
const struct workload workloads[] = {
	{"even-forks", "A balanced tree of 2 µs nodes, by forks", run_tree, 0, EFFICIENCY, LONG_RUN},
	{"even-spawns", "The same by spawns", run_tree, BY_SPAWNS, EFFICIENCY, LONG_RUN},
	{"urgent", "The same by submits of high priority",
	 run_tree, BY_SPAWNS | URGENT, EFFICIENCY, 1},
	{"lopsided-forks", "A tree of 2 µs nodes that split 1 to 9, by forks",
	 run_tree, LOPSIDED, EFFICIENCY, LONG_RUN},
	{"lopsided-spawns", "The same by spawns",
	 run_tree, LOPSIDED | BY_SPAWNS, EFFICIENCY, LONG_RUN},
	{"fib", "Forks of a few ns, on a warm pool", run_fib, 0, EFFICIENCY, 0.5},

	{"uneven-loop", "Iterations of 0.25 to 400 µs", run_uneven_loop, 0, EFFICIENCY, LONG_RUN},
	{"uneven-inner-loop", "The same from a task",
	 run_uneven_loop, FROM_A_TASK, EFFICIENCY, LONG_RUN},
	{"repeated-loops", "Loops of 20 µs a worker, on a warm pool",
	 run_repeated_loops, 0, EFFICIENCY, 1},
	{"repeated-inner-loops", "The same from a task",
	 run_repeated_loops, FROM_A_TASK, EFFICIENCY, 1},
#ifdef HAVE_TEAMS
	{"team", "The same as a team's steps", run_team_steps, 0, EFFICIENCY, 1},
#endif

	{"worklist", "Items of 2 µs with priorities", run_worklist, 0, EFFICIENCY, LONG_RUN},
	{"worklist-window", "With a window", run_worklist, WINDOW, EFFICIENCY, LONG_RUN},
	{"worklist-owners", "With owners", run_worklist, OWNERS, EFFICIENCY, LONG_RUN},
	{"worklist-both", "With both", run_worklist, WINDOW | OWNERS, EFFICIENCY, LONG_RUN},

	{"submitters", "Tasks of 2 µs, from a thread for every 4 workers",
	 run_submitters, 0, EFFICIENCY, 2},
	{"futures", "Futures of 200 µs, made by one thread", run_stencil, 0, EFFICIENCY, LONG_RUN},
	{"parallel-futures", "Futures of 5 µs, made in parallel", run_growing_graph, 0, EFFICIENCY, 5},
	{"pipeline", "A parallel stage of 200 µs between empty serial ones",
	 run_pipeline, 0, EFFICIENCY, LONG_RUN},
	{"serial-groups", "Tasks of 200 µs, in 4 serial groups a worker",
	 run_serial_groups, 0, EFFICIENCY, LONG_RUN},
	{"spares", "Tasks of 200 µs, while a quarter of the workers block",
	 run_spares, 0, EFFICIENCY, LONG_RUN},
	{"bounded-submitters", "A thread a worker submits 8 tasks of 20 µs × workers; max_queued 4",
	 run_submitters, BOUNDED, EFFICIENCY, 0},

	{"empty-loop", "An empty iteration a worker, on a warm pool",
	 run_empty_loops, 0, TIME_EACH_OVER_FOUR, 0},
	{"start-loop", "Wake latencies until all take part in a loop",
	 run_held_loop, 0, WAKE_LATENCIES, 0},
	{"start-batch", "In submits", run_held_batch, 0, WAKE_LATENCIES, 0},
	{"start-forks", "In forks", run_tree, HELD, WAKE_LATENCIES, 0},
	{"start-spawns", "In spawns", run_tree, HELD | BY_SPAWNS, WAKE_LATENCIES, 0},

	/* The suite measures the same rows, so these check the model. */
	{"suite-spawn", "Empty spawns", run_tree, EMPTY | BY_SPAWNS, TIME_EACH, 0},
	{"suite-tiny-loop", "Loops of 0.4 µs", run_tiny_loops, 0, TIME_EACH, 0},
	{"suite-wake", "From a submit to a sleeping worker's start", run_wake, 0, TIME_EACH, 0},
	{"suite-submit", "Empty submits", run_empty_submits, 0, TIME_EACH, 0},
	{"suite-wavefront", "Empty futures, made by one thread", run_wavefront, 0, TIME_EACH, 0},
	{"suite-pipeline", "Three empty stages", run_empty_pipeline, 0, TIME_EACH, 0},
#ifdef HAVE_TEAMS
	{"suite-barrier", "A team's empty steps", run_team_steps, EMPTY, TIME_EACH, 0},
#endif
	{0},
};
/* clang-format on */
