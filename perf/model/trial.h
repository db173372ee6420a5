/*
 * A trial: one workload on a pool of the modelled machine.
 *
 * A workload is modelled code, so what it reads and writes moves cache lines. It numbers its tasks
 * from 0 and reports each with trial_work(), whose bookkeeping is outside the model and free.
 */
#ifndef MODEL_TRIAL_H
#define MODEL_TRIAL_H

#include "machine/machine.h"

#include <workpool/workpool.h>

/* What a workload is given. */
struct setting {
	wpool *pool; /* asleep */
	unsigned workers;
	ticks work;       /* for all workers together */
	unsigned variant; /* from the workload's row */
};

enum figure {
	EFFICIENCY,         /* the work, over the workers' time */
	WAKE_LATENCIES,     /* until all take part */
	TIME_EACH,          /* for each round */
	TIME_EACH_OVER_FOUR /* the same, also compared with four workers */
};

/* The milliseconds of work for each worker, unless a workload is slow to simulate. */
#define LONG_RUN 20

struct workload {
	const char *name, *summary;
	void (*run)(struct setting setting);
	unsigned variant;
	enum figure figure;
	double milliseconds; /* of work for each worker, by default; 0: its size is fixed */
};

/* Ends with an entry that has no name. */
extern const struct workload workloads[];

struct trial {
	const struct workload *workload;
	unsigned workers;
	wpool_topology topology;
	ticks work_each; /* for each worker */
	ticks costs[COSTS];
	uint64_t seed;
	bool profile;

	/* The results. Barriers and sleeps are counted until the pool is asleep again. */
	ticks elapsed, worked, until_all_took_part; /* the last is NEVER if some never did */
	uint64_t tasks, rounds;
	struct counts counts;
};

/* Gives the trial the costs of that machine, times `scale`. */
void trial_set_costs(struct trial *wanted, enum machine_kind kind, double scale);

/* Runs it in a child process. Returns false, after a message, if it hung or its answer was wrong.
 */
bool trial_run(struct trial *wanted);

enum {
	MOST_SEEDS = 15
};

/* The same with that many seeds, from its own up. It becomes the trial with the median figure. */
bool trial_run_median(struct trial *wanted, size_t seeds);

/* The speed-up, the wake latencies or the microseconds a round, as the workload asks. */
double trial_figure(const struct trial *done);

/* For workloads. */

/* Sleeps until the pool has long been asleep. */
void trial_rest(void);

/* These enclose the timed part. The second checks that tasks 0 to tasks - 1 each ran once in it. */
void trial_start(void);
void trial_stop(uint64_t tasks, uint64_t rounds);

/* After the stop, these replace results by what the workload has counted or timed itself. */
void trial_set_elapsed(ticks elapsed);
void trial_set_work(uint64_t tasks, ticks worked);

/* Runs a task. The seed varies its length by up to 5% either way, so that threads drift apart. */
void trial_work(uint64_t task, ticks length);

/* Runs a task that lasts until every worker takes part, or until it is clear that some will not. */
void trial_work_until_all_take_part(uint64_t task);

/* Fails the trial unless `holds`. */
void trial_check(bool holds, const char *what);

ticks trial_now(void);
uint64_t trial_hash(uint64_t number);

#endif
