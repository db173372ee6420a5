/* Runs trials with consecutive seeds until both the time and the number of tasks are reached. */
#include "os/clock.h"
#include "stall.h"
#include "trial.h"
#include "verdict.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	MOST_SIZE_BITS = 24
};

struct plan {
	uint64_t seed, seconds, tasks, size;
	bool repeat;
};

static bool read_number(const char *text, uint64_t *number)
{
	char *end;
	errno = 0;
	*number = strtoull(text, &end, 10);
	return *text >= '0' && *text <= '9' && !*end && !errno;
}

static bool read_plan(int argc, char **argv, struct plan *plan)
{
	static const struct option options[] = {
		{"seed", required_argument, NULL, 's'},  {"seconds", required_argument, NULL, 'd'},
		{"tasks", required_argument, NULL, 't'}, {"size", required_argument, NULL, 'z'},
		{"repeat", no_argument, NULL, 'r'},      {0},
	};
	for (int key; (key = getopt_long(argc, argv, "", options, NULL)) != -1;) {
		uint64_t *number = key == 's'   ? &plan->seed
				   : key == 'd' ? &plan->seconds
				   : key == 'z' ? &plan->size
						: &plan->tasks;
		if (key == 'r')
			plan->repeat = true;
		else if (key == '?' || !read_number(optarg, number))
			return false;
	}
	return optind == argc && plan->size <= MOST_SIZE_BITS;
}

static void report(uint64_t trials, uint64_t seconds)
{
	printf("%" PRIu64 " s: %" PRIu64 " pools, %" PRIu64 " tasks, %" PRIu64 " futures, %" PRIu64
	       " forks, %" PRIu64 " iterations, %" PRIu64 " items, %" PRIu64 " tokens, %" PRIu64
	       " meetings, %" PRIu64 " teams, %" PRIu64 " turns, %" PRIu64
	       " memory checks, %" PRIu64 " deque calls, %" PRIu64 " stalls\n",
	       seconds, trials, atomic_load(&totals.tasks), atomic_load(&totals.futures),
	       atomic_load(&totals.forks), atomic_load(&totals.iterations),
	       atomic_load(&totals.items), atomic_load(&totals.tokens),
	       atomic_load(&totals.meetings), atomic_load(&totals.teams),
	       atomic_load(&totals.turns), atomic_load(&totals.churns),
	       atomic_load(&totals.deque_calls), stalls_at_racy_points());
	fflush(stdout);
}

int main(int argc, char **argv)
{
	uint64_t began = (uint64_t)wp_now(), entropy = began;
	struct plan plan = {.seed = random_next(&entropy) >> 16, .seconds = 3, .size = 14};
	if (!read_plan(argc, argv, &plan)) {
		fprintf(stderr,
			"usage: %s [--seed N] [--seconds N] [--tasks N] [--size 0..24] "
			"[--repeat]\n",
			argv[0]);
		return 2;
	}
	printf("seed %" PRIu64 "\n", plan.seed);
	fflush(stdout);
	watch_trials();
	for (uint64_t trials = 0, minutes = 0;;) {
		run_trial(plan.repeat ? plan.seed : plan.seed + trials, (unsigned)plan.size);
		trials++;
		uint64_t seconds = ((uint64_t)wp_now() - began) / WP_SECOND;
		bool done = seconds >= plan.seconds && atomic_load(&totals.tasks) >= plan.tasks;
		if (done || seconds / 60 > minutes)
			report(trials, seconds);
		if (done)
			return 0;
		minutes = seconds / 60;
	}
}
