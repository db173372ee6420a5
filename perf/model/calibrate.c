/*
 * Measures the model's costs on two cores of the real machine, and prints them as its options.
 * With --quick it ends after `near`, within some milliseconds.
 */
#include "harness.h"

#include <err.h>
#include <linux/futex.h>
#include <linux/membarrier.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
	BATCHES = 200,
	BATCH = 100,
	REPEATS = BATCHES * BATCH,
	WAKES = 51,
	REST_MICROSECONDS = 3000
};

/* Each has a pair of cache lines to itself. Their accesses are all sequentially consistent. */
static struct {
	_Alignas(128) atomic_uint ball;
	_Alignas(128) atomic_uint barriers_over;
	_Alignas(128) atomic_uint wakes;
} shared;

static cpu_set_t allowed;

/* The partner's results, which are read after the join. */
static double interrupted, woke_at[WAKES];

static void print_cost(const char *name, double seconds)
{
	printf("--cost %s=%.1f\n", name, seconds * 1e9);
}

/* The median of many batches, as a virtual machine's host may stop a core at any time. */
static double time_each(void (*step)(void))
{
	double times[BATCHES];

	for (int batch = 0; batch < BATCHES; batch++) {
		double started = perf_now();

		for (int i = 0; i < BATCH; i++)
			step();
		times[batch] = (perf_now() - started) / BATCH;
	}
	return perf_median(times, BATCHES);
}

static void pause_once(void)
{
	__builtin_ia32_pause();
}

static void read_clock(void)
{
	perf_now();
}

static void add_locked(void)
{
	atomic_fetch_add(&shared.wakes, 0);
}

static void wake_partner(void)
{
	syscall(SYS_futex, &shared.wakes, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

static void barrier(void)
{
	syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
}

static void pass_ball(unsigned side)
{
	while (shared.ball != side)
		continue;
	shared.ball = !side;
}

static void serve_ball(void)
{
	pass_ball(0);
}

/* Left alone, the kernel may keep both threads on one CPU for a while. */
static void keep_to_cpu(int index)
{
	int cpu = 0;
	cpu_set_t one;

	while (!CPU_ISSET(cpu, &allowed) || index-- > 0)
		cpu++;
	CPU_ZERO(&one);
	CPU_SET(cpu, &one);
	if (sched_setaffinity(0, sizeof one, &one) != 0)
		err(EXIT_FAILURE, "sched_setaffinity");
}

static void *partner(void *unused)
{
	keep_to_cpu(1);
	for (int i = 0; i < REPEATS; i++)
		pass_ball(1);
	/* A gap of this size between two readings of the clock is an interrupt. */
	for (double last = perf_now(); !shared.barriers_over;) {
		double now = perf_now();

		if (now - last > 200e-9 && now - last < 50e-6)
			interrupted += now - last;
		last = now;
	}
	for (unsigned i = 0; i < WAKES; i++) {
		while (shared.wakes == i)
			syscall(SYS_futex, &shared.wakes, FUTEX_WAIT_PRIVATE, i, NULL, NULL, 0);
		woke_at[i] = perf_now();
	}
	return unused;
}

static void time_wakes(pthread_t thread, double system_call)
{
	double called_at[WAKES], calls[WAKES];

	for (int i = 0; i < WAKES; i++) {
		usleep(REST_MICROSECONDS);
		shared.wakes++;
		called_at[i] = perf_now();
		wake_partner();
		calls[i] = perf_now() - called_at[i];
	}
	pthread_join(thread, NULL);
	for (int i = 0; i < WAKES; i++)
		woke_at[i] -= called_at[i];
	print_cost("wake-call", perf_median(calls, WAKES) - system_call);
	print_cost("wake", perf_median(woke_at, WAKES) - system_call);
}

int main(int argc, char **argv)
{
	double system_call = time_each(wake_partner);
	pthread_t thread;

	if (sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
		errx(EXIT_FAILURE, "two CPUs are needed");
	print_cost("syscall", system_call);
	print_cost("pause", time_each(pause_once));
	print_cost("clock", time_each(read_clock));
	print_cost("locked", time_each(add_locked));
	if (syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0) != 0 ||
	    pthread_create(&thread, NULL, partner, NULL) != 0)
		errx(EXIT_FAILURE, "membarrier and a second thread are needed");
	keep_to_cpu(0);
	/* In a round trip, each side takes the line to write it and then gets a copy back. */
	print_cost("near", time_each(serve_ball) / 4);
	if (argc > 1 && strcmp(argv[1], "--quick") == 0)
		return EXIT_SUCCESS;
	double barrier_time = time_each(barrier);

	shared.barriers_over = 1;
	print_cost("barrier", barrier_time - system_call);
	time_wakes(thread, system_call);
	print_cost("interrupt", interrupted / REPEATS);
	return EXIT_SUCCESS;
}
