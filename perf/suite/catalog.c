#include "catalog.h"

#include <math.h>
#include <stdio.h>

/* The serial twin comes first, as the first answer is the reference. */
const struct contender contenders[] = {
	{"serial", .runner = "serial"},
	{"real-calls", "serial", .variant = "real-calls"},
	{"real-calls-clang", "serial-clang", .variant = "real-calls"},
	{"real-calls-aligned", "serial-aligned", .variant = "real-calls"},
	{"futex", .runner = "futex"},
	{"distributed", "workpool", "distributed", .topology = true},
	{"round-robin", "workpool", "round-robin", .topology = true},
	{"central", "workpool", "central", .topology = true},
	{"tree", "workpool", "tree", .topology = true},
	{"line", "workpool", "line", .topology = true},
	{"static", "workpool", "static", .topology = true},
	{"distributed-clang", "workpool-clang", .variant = "distributed"},
	{"distributed-aligned", "workpool-aligned", .variant = "distributed"},
	{"distributed-crowded", "workpool", "distributed", .crowded = true},
	{"distributed-tenth", "workpool", "distributed", .tenth = true},
	{"distributed-inside", "workpool", .variant = "inside"},
	{"distributed-alone", "workpool", "distributed", .alone = true},
	{"example", .runner = "workpool-gzip"},
	{"tracing-absent", "workpool-untraced", .variant = "distributed"},
	{"tracing-on", "workpool", "distributed", .tracing = true},
	{"tbb", .runner = "tbb"},
	{"tbb-nested", "tbb", .variant = "nested"},
	{"tbb-inside", "tbb", .variant = "inside"},
	{"tbb-lightweight", "tbb", .variant = "lightweight"},
	{"libgomp", .runner = "libgomp"},
	{"libomp", .runner = "libomp"},
	{"pthreadpool", .runner = "pthreadpool"},
	{"gthreadpool", .runner = "gthreadpool"},
	{"taskflow", .runner = "taskflow"},
	{"taskflow-inside", "taskflow", .variant = "inside"},
	{"htslib", .runner = "htslib"},
	{"pigz", .runner = "pigz"},
	{0},
};
_Static_assert(sizeof contenders / sizeof *contenders <= MOST_CONTENDERS, "too many contenders");

const struct column libraries[LIBRARIES] = {
	{"workpool", "distributed,distributed-inside,example"},
	{"oneTBB", "tbb*"},
	{"libgomp", "libgomp"},
	{"libomp", "libomp"},
	{"GThreadPool", "gthreadpool"},
	{"pthreadpool", "pthreadpool"},
};

#define OURS "distributed"
#define TASK_PEERS "tbb,libgomp,libomp"
#define LOOP_PEERS TASK_PEERS ",pthreadpool"
#define QUEUE_PEERS "tbb,gthreadpool"
#define GRAPH_PEERS TASK_PEERS ",taskflow*"
#define MASTERED "central,tree,line"
#define TOPOLOGIES OURS ",round-robin,static," MASTERED

/* clang-format off */
/* Where a library has several forms, the fastest counts. */
#define OUR_FORMS OURS "," OURS "-inside"
#define FASTER(workers, peer, times) \
	{workers, "times as fast as " peer, peer "*", OUR_FORMS, PERF_AT_LEAST, times}
#define NO_PEER_FASTER {2, "time over the best peer's", OURS, TASK_PEERS, PERF_AT_MOST, 1}
#define BEATS_GLIB(topology) \
	{0, topology ": times as fast as gthreadpool", "gthreadpool", topology, PERF_AT_LEAST, 1}
#define CROWDED {2, "8 workers on 2 CPUs, over 2 workers", OURS "-crowded", OURS, PERF_AT_MOST, 1.25}
#define TRACING_OFF {0, "switched off, over compiled out", OURS, "tracing-absent", PERF_AT_MOST, 1.02}

#define BACKLOG_ROWS(name, kind, tasks, bytes) \
	{name "-peak", "backlog-peak", "bytes a task at the peak", PERF_NUMBER, tasks, 20000, \
	 kind, {2}, "", 1, \
	 .targets = {{0, "bytes a task", OURS, NULL, PERF_AT_MOST, bytes}}}, \
	{name "-kept", "backlog-kept", "bytes a task kept afterwards", PERF_NUMBER, tasks, 20000, \
	 kind, {2}, "", 1, \
	 .targets = {{0, "bytes a task", OURS, NULL, PERF_AT_MOST, 1}}}, \
	{name "-time", "backlog-time", "time", PERF_SECONDS, 10000000, 20000, \
	 kind, {2}, OURS "-tenth", 3, \
	 .targets = {{0, "time over that of a tenth", OURS, OURS "-tenth", PERF_AT_MOST, 12}}}

#define GRAPH_ROW(name, more_peers) \
	{name, NULL, "time a task", PERF_SECONDS, 512, 16, 0, {2}, \
	 OURS "-inside," GRAPH_PEERS more_peers, 9, .brief = true, \
	 .targets = {FASTER(2, "tbb", 8), FASTER(2, "libgomp", 8), FASTER(2, "libomp", 8), \
		     FASTER(2, "taskflow", 4)}}
#define CHOLESKY_ROW(tile, order, ...) \
	{"cholesky-" #tile, "cholesky", "time", PERF_SECONDS, order, 3 * (tile) / 2, tile, {2}, \
	 OURS "-inside," GRAPH_PEERS, 11, true, .brief = true, \
	 .targets = {{2, "time over the best peer's", OUR_FORMS, GRAPH_PEERS, PERF_AT_MOST, 1.05}, \
		     __VA_ARGS__}}
#define ROUND_TRIP_ROW(name, where, ...) \
	{name, "round-trip", "time a submit and wait", PERF_SECONDS, 40, 1, 0, {1}, "", 5, \
	 .targets = {__VA_ARGS__}, .brief = true, .conditions = (where), .without = "serial"}
#define BLOCKED_ROW(name) \
	{name, NULL, "time", PERF_SECONDS, 10000, 100, 64, {2}, \
	 OURS "-alone", 7, .without = "static", \
	 .targets = {{0, "speed over that alone", OURS "-alone", OURS, PERF_AT_LEAST, 0.9}}}

/* name, work, figure, unit, size, quick size, detail, workers, contenders, rounds, scales */
const struct row rows[] = {
	{"fib", NULL, "time a fork", PERF_SECONDS, 30, 16, 0, {1, 2},
	 TASK_PEERS, 5, true, .targets = {FASTER(1, "tbb", 20), FASTER(2, "tbb", 20)}},
	{"fib-calls", "fib", "time a fork", PERF_SECONDS, 30, 16, 0, {1},
	 "real-calls*," OURS "-clang," OURS "-aligned", 31, .brief = true,
	 .targets = {{1, "time over real calls", OURS, "real-calls", PERF_AT_MOST, 0.7},
		     {1, "aligned jumps: time over real calls", OURS "-aligned",
		      "real-calls-aligned", PERF_AT_MOST, 0.7},
		     {1, "clang: time over real calls", OURS "-clang",
		      "real-calls,real-calls-clang", PERF_AT_MOST, 2},
		     {1, "time under clang over that under gcc", OURS "-clang", OURS,
		      PERF_AT_MOST, 1.5}}},
	{"fan-out", NULL, "time", PERF_SECONDS, 10000000, 1000, 0, {1, 2}, "", 9, true, .brief = true},
	{"fib-long", "fib", "time a fork", PERF_SECONDS, 37, 16, 0, {2},
	 OURS "-crowded", 7, true, .targets = {CROWDED}},
	{"spawn", NULL, "time a task", PERF_SECONDS, 18, 10, 0, {1, 2},
	 MASTERED ",tbb-nested,gthreadpool," TASK_PEERS, 9, true, .brief = true,
	 .targets = {FASTER(1, "tbb", 3), FASTER(2, "tbb", 8),
		     BEATS_GLIB("central"), BEATS_GLIB("tree"), BEATS_GLIB("line")}},
	{"submit", NULL, "time a task", PERF_SECONDS, 1000000, 2000, 0, {2},
	 MASTERED ",tbb-inside," QUEUE_PEERS, 5, false,
	 .targets = {FASTER(2, "tbb", 4), FASTER(2, "gthreadpool", 6),
		     BEATS_GLIB("central"), BEATS_GLIB("tree"), BEATS_GLIB("line")}},
	ROUND_TRIP_ROW("round-trip", APART, {0}),
	ROUND_TRIP_ROW("round-trip-shared", ONE_CPU, {1, "seconds", OURS, NULL, PERF_AT_MOST, 6e-6}),
	ROUND_TRIP_ROW("round-trip-fifo", ONE_CPU | REAL_TIME, {0}),
	ROUND_TRIP_ROW("round-trip-hog", ONE_CPU | BESIDE_A_HOG, {0}),
	{"uts-geometric", NULL, "time", PERF_SECONDS, 10, 4, 0, {2},
	 OURS "-crowded," TASK_PEERS, 3, true, .targets = {NO_PEER_FASTER, CROWDED}},
	{"uts-binomial", NULL, "time", PERF_SECONDS, 2000, 20, 0, {2},
	 OURS "-crowded," TASK_PEERS, 3, true, .targets = {NO_PEER_FASTER, CROWDED}},
	{"queens", NULL, "time", PERF_SECONDS, 12, 8, 0, {2},
	 TASK_PEERS, 5, true, .targets = {NO_PEER_FASTER}},
	{"queens-cut-off", "queens", "time", PERF_SECONDS, 12, 8, 4, {2},
	 TASK_PEERS, 5, .scales = true},
	{"sort", NULL, "time", PERF_SECONDS, 10000000, 20000, 0, {2},
	 TASK_PEERS, 7, true, .targets = {NO_PEER_FASTER}},
	{"tiny-loop", NULL, "time a loop", PERF_SECONDS, 5000, 3, 0, {2},
	 LOOP_PEERS, 5, false,
	 .targets = {{0, "time over pthreadpool's", OURS, "pthreadpool", PERF_AT_MOST, 1},
		     {0, "time over libgomp's", OURS, "libgomp", PERF_AT_MOST, 1}}},
	{"short-loop", NULL, "time a loop", PERF_SECONDS, 2000, 3, 64, {2},
	 LOOP_PEERS, 15, .brief = true},
	{"team-step", NULL, "time a step", PERF_SECONDS, 2000, 3, 64, {2},
	 "libgomp,libomp", 15, .brief = true},
	{"uneven-loop", NULL, "time", PERF_SECONDS, 65536, 500, 0, {2},
	 LOOP_PEERS, 5, true,
	 .targets = {{0, "time over the best peer's", OURS, LOOP_PEERS, PERF_AT_MOST, 1.05}}},
	{"behind", NULL, "time", PERF_SECONDS, 20000, 500, 0, {2},
	 TASK_PEERS, 5, false, .targets = {{2, "seconds", OURS, NULL, PERF_AT_MOST, 0.022}}},
	{"wake", NULL, "time from submit to start", PERF_SECONDS, 50, 2, 0, {2},
	 "futex," QUEUE_PEERS, 5, false,
	 .targets = {{0, "time over a bare futex wake", OURS, "futex", PERF_AT_MOST, 1.5}}},
	{"trickle", NULL, "CPU time a second", PERF_SECONDS, 250, 4, 0, {2},
	 QUEUE_PEERS, 3, false,
	 .targets = {{0, "CPU time over tbb's", OURS, "tbb", PERF_AT_MOST, 1},
		     {0, "CPU time over gthreadpool's", OURS, "gthreadpool", PERF_AT_MOST, 1}}},
	{"idle", NULL, "CPU time a second", PERF_SECONDS, 1000, 4, 0, {2},
	 QUEUE_PEERS, 1, false,
	 .targets = {{0, "CPU seconds a second", OURS, NULL, PERF_AT_MOST, 0.001}}},
	BACKLOG_ROWS("queued", 0, 10000000, 100),
	BACKLOG_ROWS("queued-spawns", 1, 10000000, 100),
	BACKLOG_ROWS("waiting", 2, 1000000, 160),
	GRAPH_ROW("wavefront", ",tbb-lightweight"),
	GRAPH_ROW("chain", ""),
	GRAPH_ROW("random-graph", ",tbb-lightweight"),
	CHOLESKY_ROW(8, 640, FASTER(2, "libgomp", 2)),
	CHOLESKY_ROW(32, 1024, {0}),
	CHOLESKY_ROW(128, 1536, {0}),
	{"pipeline", NULL, "time a token", PERF_SECONDS, 50000, 500, 0, {2},
	 "tbb,htslib", 5, .targets = {FASTER(2, "tbb", 2), FASTER(2, "htslib", 10)}},
	{"pipeline-allocations", NULL, "allocations beyond a tenth's", PERF_NUMBER, 1000000, 500, 0,
	 {2}, "", 1, .brief = true, .without = "serial",
	 .targets = {{0, "allocations", OURS, NULL, PERF_AT_MOST, 0}}},
	{"gzip", NULL, "time", PERF_SECONDS, 8000000, 300000, 0, {2},
	 "example,pigz", 7, true, .without = TOPOLOGIES,
	 .targets = {{0, "time over pigz's", "example", "pigz", PERF_AT_MOST, 1.05}}},
	BLOCKED_ROW("blocked"),
	BLOCKED_ROW("blocked-waking"),
	{"tracing-fib", "fib", "time a fork", PERF_SECONDS, 28, 16, 0, {1},
	 "tracing-*", 61, .brief = true, .targets = {TRACING_OFF}},
	{"tracing-spawn", "spawn", "time a task", PERF_SECONDS, 16, 10, 0, {1},
	 "tracing-*", 101, .brief = true, .targets = {TRACING_OFF}},
	{"tracing-submit", "submit", "time a task", PERF_SECONDS, 100000, 2000, 0, {1},
	 "tracing-*", 101, .brief = true, .targets = {TRACING_OFF}},
	{"tracing-loop", "tiny-loop", "time a loop", PERF_SECONDS, 5000, 3, 0, {2},
	 "tracing-*", 101, .brief = true, .targets = {TRACING_OFF}},
	{0},
};
/* clang-format on */

const char *const sweep_loads[] = {"even", "skewed", "spawned"};
const unsigned sweep_nanoseconds[] = {10, 100, 1000, 10000, 100000, 1000000};

struct row sweep_row(size_t load, size_t length, unsigned workers, double rate)
{
	static const char *const labels[SWEEP_LENGTHS] = {"10ns", "100ns", "1us",
							  "10us", "100us", "1ms"};
	static char names[SWEEP_LOADS][SWEEP_LENGTHS][32], works[SWEEP_LOADS][32];
	double seconds = sweep_nanoseconds[length] * 1e-9;
	/* 16 ms of work for each worker, less where the pool's own cost would dwarf that. */
	double tasks = workers * fmin(0.016 / seconds, 50000);

	snprintf(works[load], sizeof works[load], "sweep-%s", sweep_loads[load]);
	snprintf(names[load][length], sizeof names[load][length], "sweep-%s-%s", sweep_loads[load],
		 labels[length]);
	return (struct row){
		.name = names[load][length],
		.work = works[load],
		.figure = "time a task",
		.size = (uint64_t)llround(tasks),
		.quick_size = 100,
		.detail = (uint64_t)llround(seconds * rate),
		.contenders = TOPOLOGIES,
		.rounds = 3,
	};
}
