/* Works that measure a pool at rest or under a backlog: latency, CPU time and memory. */
#include "works.h"

#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* Long enough for the workers of every runtime here to stop spinning. */
static const double FALL_ASLEEP_SECONDS = 0.003;
/* What a pool is allowed for tidying up after a burst. Unmapping alone can take 0.1 s. */
static const double SETTLE_SECONDS = 0.5;

static void sleep_until(double moment)
{
	struct timespec end = {.tv_sec = (time_t)moment};

	end.tv_nsec = (long)((moment - (double)end.tv_sec) * 1e9);
	clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &end, NULL);
}

static sem_t task_started;
static double task_started_at;

static void note_start(size_t index)
{
	(void)index;
	task_started_at = perf_now();
	tally_add(1);
	sem_post(&task_started);
}

/* The submitter sleeps on a semaphore, as a runtime's own wait might run the task itself. */
static void wake(const runtime *on, work_input input, perf_trial *trial)
{
	double *delays = calloc(input.size, sizeof *delays);

	if (!delays || sem_init(&task_started, 0, 0))
		err(EXIT_FAILURE, "wake");
	OFFERED(on->submit_each);
	for (uint64_t i = 0; i < input.size; i++) {
		sleep_until(perf_now() + FALL_ASLEEP_SECONDS);
		double submitted_at = perf_now();
		on->submit_each(1, note_start);
		sem_wait(&task_started);
		delays[i] = task_started_at - submitted_at;
	}
	on->drain();
	trial->value = perf_median(delays, input.size);
	free(delays);
	sem_destroy(&task_started);
	expect(trial->answer = tally_take(), input.size);
}

static void trickle(const runtime *on, work_input input, perf_trial *trial)
{
	double started = perf_now(), cpu = perf_cpu_time();

	OFFERED(on->submit_empty);
	for (uint64_t i = 1; i <= input.size; i++) {
		on->submit_empty(1);
		sleep_until(started + (double)i * 1e-3);
	}
	trial->value = (perf_cpu_time() - cpu) / (perf_now() - started);
	on->drain();
	expect(trial->answer = tally_take(), input.size);
}

static void idle(const runtime *on, work_input input, perf_trial *trial)
{
	enum {
		BURST = 1000
	};
	double span = (double)input.size * 1e-3;

	OFFERED(on->submit_empty);
	on->submit_empty(BURST);
	on->drain();
	sleep_until(perf_now() + span / 20);

	double started = perf_now(), cpu = perf_cpu_time();
	sleep_until(started + span);
	trial->value = (perf_cpu_time() - cpu) / (perf_now() - started);
	expect(trial->answer = tally_take(), BURST);
}

static double memory_bytes(const char *field)
{
	FILE *status = fopen("/proc/self/status", "re");
	char line[256];

	while (status && fgets(line, sizeof line, status)) {
		if (strncmp(line, field, strlen(field)) == 0) {
			fclose(status);
			return strtod(line + strlen(field), NULL) * 1024;
		}
	}
	errx(EXIT_FAILURE, "cannot read %s from /proc/self/status", field);
}

/* Leaves the time taken in the trial, and returns the memory in use beforehand. */
static double run_backlog(const runtime *on, work_input input, perf_trial *trial)
{
	void (*const kinds[])(size_t) = {on->backlog_submitted, on->backlog_spawned,
					 on->backlog_waiting};
	void (*backlog)(size_t) = input.detail < 3 ? kinds[input.detail] : NULL;
	double before = memory_bytes("VmRSS:");

	OFFERED(backlog);
	perf_start(trial);
	backlog(input.size);
	perf_stop(trial);
	expect(tally_take(), input.size);
	return before;
}

static void backlog_time(const runtime *on, work_input input, perf_trial *trial)
{
	run_backlog(on, input, trial);
}

static void backlog_peak(const runtime *on, work_input input, perf_trial *trial)
{
	double before = run_backlog(on, input, trial);

	trial->value = (memory_bytes("VmHWM:") - before) / (double)input.size;
}

static void backlog_kept(const runtime *on, work_input input, perf_trial *trial)
{
	double before = run_backlog(on, input, trial);

	sleep_until(perf_now() + SETTLE_SECONDS);
	trial->value = (memory_bytes("VmRSS:") - before) / (double)input.size;
}

const work resource_works[] = {
	{"wake", wake, 3, .fed = true},
	{"trickle", trickle, 5, .fed = true},
	{"idle", idle, 0, .fed = true},
	{"backlog-time", backlog_time, 0, .fed = true},
	{"backlog-peak", backlog_peak, 0, .fed = true},
	{"backlog-kept", backlog_kept, 0, .fed = true},
	{0},
};
