/* Works in which threads wait for each other every few microseconds. */
#include "works.h"

#include "../catalog.h"

#include <dirent.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

void place_threads(uint64_t conditions)
{
	DIR *threads = opendir("/proc/self/task");
	cpu_set_t mine, others;

	/* The kernel ends a real-time thread that holds its CPU for 5 s. */
	if (!threads || sched_getaffinity(0, sizeof others, &others) ||
	    setrlimit(RLIMIT_RTTIME, &(struct rlimit){5000000, 5000000}))
		err(EXIT_FAILURE, "cannot place the threads");
	int cpu = sched_getcpu();

	CPU_ZERO(&mine);
	CPU_SET(cpu, &mine);
	CPU_CLR(cpu, &others);
	if (conditions & ONE_CPU || CPU_COUNT(&others) == 0)
		others = mine;
	for (const struct dirent *entry; (entry = readdir(threads));) {
		pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);

		if (thread == 0)
			continue;
		if (sched_setaffinity(thread, sizeof mine, thread == getpid() ? &mine : &others) ||
		    (conditions & REAL_TIME &&
		     sched_setscheduler(thread, SCHED_FIFO, &(struct sched_param){1})))
			err(EXIT_FAILURE, "cannot place thread %d", thread);
	}
	closedir(threads);
}

static void *hog(void *stop)
{
	while (!atomic_load((atomic_bool *)stop))
		continue;
	return NULL;
}

/* The size is in milliseconds. The figure is a mean, so a time slice that is lost to the hog
 * counts. */
static void round_trip(const runtime *on, work_input input, perf_trial *trial)
{
	atomic_bool stop = false;
	pthread_t hog_thread = pthread_self();
	uint64_t trips = 0;

	OFFERED(on->submit_empty);
	if (input.conditions & BESIDE_A_HOG && pthread_create(&hog_thread, NULL, hog, &stop))
		errx(EXIT_FAILURE, "cannot start the hog");
	double end = perf_now() + (double)input.size * 1e-3;

	perf_start(trial);
	do {
		on->submit_empty(1);
		on->drain();
		trips++;
	} while (perf_now() < end);
	perf_stop(trial);
	trial->value /= (double)trips;
	stop = true;
	if (input.conditions & BESIDE_A_HOG)
		pthread_join(hog_thread, NULL);
	expect(tally_take(), trips);
}

enum {
	STEP_ITERATIONS = 16
};
static struct {
	_Alignas(128) uint64_t value;
} cells[STEP_ITERATIONS];
static uint64_t multiplications;

static void advance_cell(size_t index)
{
	cells[index].value = burn_steps(cells[index].value + 1, multiplications);
}

static void time_steps(const runtime *on, bool as_team, work_input input, perf_trial *trial)
{
	uint64_t right = 0;

	memset(cells, 0, sizeof cells);
	multiplications = input.detail;
	OFFERED(on->even_loop);
	perf_start(trial);
	if (as_team)
		on->team_steps(input.size, STEP_ITERATIONS, advance_cell);
	for (uint64_t step = 0; step < input.size && !as_team; step++)
		on->even_loop(STEP_ITERATIONS, advance_cell);
	perf_stop(trial);
	trial->value /= (double)input.size;
	for (uint64_t step = 0; step < input.size; step++)
		right = burn_steps(right + 1, multiplications);
	for (size_t i = 0; i < STEP_ITERATIONS; i++)
		expect(trial->answer = cells[i].value, right);
}

static void short_loop(const runtime *on, work_input input, perf_trial *trial)
{
	time_steps(on, false, input, trial);
}

/* A runtime without teams makes a loop of each step. */
static void team_step(const runtime *on, work_input input, perf_trial *trial)
{
	time_steps(on, on->team_steps, input, trial);
}

static void barrier(const runtime *on, work_input input, perf_trial *trial)
{
	OFFERED(on->team_steps);
	perf_start(trial);
	on->team_steps(input.size, 0, NULL);
	perf_stop(trial);
	trial->value /= (double)input.size;
}

const work handover_works[] = {
	{"round-trip", round_trip, 2, .fed = true},
	{"short-loop", short_loop, .warm_up_size = 1000},
	{"team-step", team_step, .warm_up_size = 1000},
	{"barrier", barrier, .warm_up_size = 1000},
	{0},
};
