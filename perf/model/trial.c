#include "trial.h"

#include "common/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define REST (100 * MILLISECOND)
#define LONGEST_START (50 * MILLISECOND)
#define START_POLL (5 * MICROSECOND)

/* In the child: its trial, which it shares with the parent, and what has run since the start. */
static struct trial *trial;
static struct progress {
	ticks started, worked, last_arrival;
	uint64_t tasks, checksum;
	unsigned participants;
	bool took_part[MOST_THREADS];
} progress;

uint64_t trial_hash(uint64_t number)
{
	number = (number + 1) * UINT64_C(0x9e3779b97f4a7c15);
	number = (number ^ number >> 32) * UINT64_C(0x9e3779b97f4a7c15);
	return number ^ number >> 32;
}

ticks trial_now(void)
{
	return machine.self->now;
}

void trial_check(bool holds, const char *what)
{
	if (!holds)
		machine_fail("%s on %u workers: %s", trial->workload->name, trial->workers, what);
}

void trial_rest(void)
{
	thread_suspend(trial_now() + REST, ASLEEP);
}

static void count_task(uint64_t task)
{
	progress.tasks++;
	progress.checksum += trial_hash(task);
	if (progress.took_part[machine.self->id] || progress.participants == trial->workers)
		return;
	progress.took_part[machine.self->id] = true;
	progress.participants++;
	if (trial_now() > progress.last_arrival)
		progress.last_arrival = trial_now();
}

void trial_work(uint64_t task, ticks length)
{
	CHARGE_CALLER();
	count_task(task);
	if (length == 0)
		return;
	length = length * (ticks)(950 + trial_hash(task ^ trial->seed << 40) % 101) / 1000;
	progress.worked += length;
	spend(WORKING, length);
	/* So that it pays for the interrupts that arrive meanwhile. */
	if (length >= MICROSECOND / 10)
		thread_catch_up();
}

void trial_work_until_all_take_part(uint64_t task)
{
	CHARGE_CALLER();
	count_task(task);
	while (progress.participants < trial->workers &&
	       trial_now() < progress.started + LONGEST_START) {
		spend(WORKING, START_POLL);
		thread_catch_up();
	}
}

void trial_start(void)
{
	thread_catch_up();
	progress = (struct progress){.started = trial_now()};
	machine.counts = (struct counts){0};
	kernel_reset_wake_depths();
	profile_start();
}

void trial_stop(uint64_t tasks, uint64_t rounds)
{
	uint64_t transfers = machine.counts.transfers;

	profile_stop();
	trial->elapsed = trial_now() - progress.started;
	trial->worked = progress.worked;
	trial->until_all_took_part = progress.participants == trial->workers
					     ? progress.last_arrival - progress.started
					     : NEVER;
	trial->tasks = tasks;
	trial->rounds = rounds;
	for (uint64_t task = 0; task < tasks; task++)
		progress.checksum -= trial_hash(task);
	trial_check(progress.tasks == tasks && progress.checksum == 0,
		    "a task was lost or repeated");
	trial_rest();
	trial_check(progress.tasks == tasks, "a task ran after the end");
	trial->counts = machine.counts;
	trial->counts.transfers = transfers;
}

void trial_set_elapsed(ticks elapsed)
{
	trial->elapsed = elapsed;
}

void trial_set_work(uint64_t tasks, ticks worked)
{
	trial->tasks = tasks;
	trial->worked = worked;
}

static void *run_workload(void *unused)
{
	const struct workload *workload = trial->workload;
	wpool_options options = WPOOL_OPTIONS_INIT;
	struct setting setting = {
		.workers = trial->workers,
		.work = trial->work_each * trial->workers,
		.variant = workload->variant,
	};

	options.workers = trial->workers;
	options.topology = trial->topology;
	trial_check(wpool_create(&setting.pool, &options) == 0, "wpool_create failed");
	trial_rest();
	workload->run(setting);
	trial_check(wpool_destroy(setting.pool) == 0, "wpool_destroy failed");
	return unused;
}

static _Noreturn void run_in_child(struct trial *shared)
{
	trial = shared;
	for (int cost = 0; cost < COSTS; cost++)
		machine.costs[cost] = trial->costs[cost];
	machine.cores = trial->workers;
	machine.profiling = trial->profile;
	machine_run(run_workload, NULL);
	if (trial->profile)
		profile_print();
	fflush(NULL);
	_exit(EXIT_SUCCESS);
}

/* Runs them side by side, each in a child process. */
static bool run_all(struct trial *trials, size_t count)
{
	size_t size = count * sizeof *trials;
	struct trial *shared =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	pid_t children[MOST_SEEDS];
	bool succeeded = true;

	if (shared == MAP_FAILED)
		fail("cannot share memory with a trial");
	memcpy(shared, trials, size);
	fflush(NULL);
	for (size_t i = 0; i < count; i++) {
		children[i] = fork();
		if (children[i] < 0)
			fail("cannot start a trial");
		if (children[i] == 0)
			run_in_child(&shared[i]);
	}
	for (size_t i = 0; i < count; i++) {
		int status;

		succeeded &= waitpid(children[i], &status, 0) > 0 && status == 0;
	}
	if (!succeeded)
		notice("%s on %u workers failed", trials->workload->name, trials->workers);
	memcpy(trials, shared, size);
	munmap(shared, size);
	return succeeded;
}

bool trial_run(struct trial *wanted)
{
	return run_all(wanted, 1);
}

double trial_figure(const struct trial *done)
{
	switch (done->workload->figure) {
	case EFFICIENCY:
		return (double)done->worked / (double)done->elapsed;
	case WAKE_LATENCIES:
		return done->until_all_took_part == NEVER
			       ? INFINITY
			       : (double)done->until_all_took_part / (double)done->costs[COST_WAKE];
	default:
		return (double)done->elapsed / MICROSECOND / (double)done->rounds;
	}
}

static int by_figure(const void *left, const void *right)
{
	double a = trial_figure(left), b = trial_figure(right);

	return (a > b) - (a < b);
}

bool trial_run_median(struct trial *wanted, size_t seeds)
{
	struct trial tries[MOST_SEEDS];

	for (size_t i = 0; i < seeds; i++) {
		tries[i] = *wanted;
		tries[i].seed += i;
		tries[i].profile = false;
	}
	if (!run_all(tries, seeds))
		return false;
	qsort(tries, seeds, sizeof *tries, by_figure);
	*wanted = tries[seeds / 2];
	return true;
}

void trial_set_costs(struct trial *wanted, enum machine_kind kind, double scale)
{
	for (int cost = 0; cost < COSTS; cost++)
		wanted->costs[cost] =
			llround(cost_rows[cost].nanoseconds[kind] * scale * NANOSECOND);
}
