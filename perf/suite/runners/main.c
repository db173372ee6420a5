/* Carries out one trial on the runtime that it is linked with, and prints "FIGURE ANSWER". */
#include "works.h"

#include "../catalog.h"

#include <inttypes.h>
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

enum {
	MOST_REPEATS = 10000
};

struct order {
	const work *work;
	work_input input;
	runtime_setup setup;
	uint64_t cpus, milliseconds;
};

static const struct argp_option options[] = {
	{"workers", 'w', "N", 0, "Threads that run tasks", 0},
	{"variant", 'v', "NAME", 0, "A topology, or another way to write the work", 0},
	{"detail", 'd', "N", 0, "The work's second parameter", 0},
	{"cpus", 'c', "N", 0, "Run on this many CPUs only", 0},
	{"conditions", 'p', "N", 0, "Where the threads run; see catalog.h", 0},
	{"milliseconds", 'm', "N", 0, "Repeat for this long, and report the median", 0},
	{"tracing", 't', "0|1", 0, "Switch tracing on", 0},
	{0},
};

static const work *find_work(const char *name)
{
	const work *const lists[] = {throughput_works, resource_works, combined_works,
				     handover_works,   gzip_works,     NULL};

	for (const work *const *list = lists; *list; list++)
		for (const work *each = *list; each->name; each++)
			if (strcmp(each->name, name) == 0)
				return each;
	return NULL;
}

static uint64_t number(const char *text, const struct argp_state *state)
{
	char *end;
	long long value = strtoll(text, &end, 10);

	if (*end || end == text || value < 0 || value > UINT32_MAX)
		argp_error(state, "%s is not a count", text);
	return (uint64_t)value;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct order *order = state->input;

	switch (key) {
	case 'w':
		order->setup.workers = (unsigned)number(arg, state);
		return 0;
	case 'v':
		order->setup.variant = arg;
		return 0;
	case 'd':
		order->input.detail = number(arg, state);
		return 0;
	case 'c':
		order->cpus = number(arg, state);
		return 0;
	case 'p':
		order->input.conditions = number(arg, state);
		return 0;
	case 'm':
		order->milliseconds = number(arg, state);
		return 0;
	case 't':
		order->setup.tracing = number(arg, state);
		return 0;
	case ARGP_KEY_ARG:
		if (state->arg_num > 0)
			order->input.size = number(arg, state);
		else
			order->work = find_work(arg);
		return 0;
	case ARGP_KEY_END:
		if (state->arg_num != 2 || !order->work || !order->input.size ||
		    !order->setup.workers)
			argp_error(state, "a known work, a size and a worker are needed");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static void keep_cpus(uint64_t count)
{
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof allowed, &allowed))
		err(EXIT_FAILURE, "sched_getaffinity");
	for (int cpu = CPU_SETSIZE - 1; (uint64_t)CPU_COUNT(&allowed) > count; cpu--)
		CPU_CLR(cpu, &allowed);
	if (sched_setaffinity(0, sizeof allowed, &allowed))
		err(EXIT_FAILURE, "sched_setaffinity");
}

static perf_trial measure(const struct order *order, const runtime *on)
{
	static double values[MOST_REPEATS];
	const work *chosen = order->work;
	perf_trial first = {0};

	if (!chosen->warm_up_size || !order->milliseconds) {
		chosen->run(on, order->input, &first);
		return first;
	}
	/* Most runtimes start their threads on first use. */
	work_input warm_up = order->input;

	warm_up.size = chosen->warm_up_size;
	chosen->run(on, warm_up, &(perf_trial){0});

	double end = perf_now() + (double)order->milliseconds * 1e-3;
	size_t repeats = 0;
	do {
		perf_trial trial = {0};

		if (on->prepare)
			on->prepare();
		chosen->run(on, order->input, &trial);
		if (repeats == 0)
			first = trial;
		expect(trial.answer, first.answer);
		values[repeats++] = trial.value;
	} while (repeats < MOST_REPEATS && perf_now() < end);
	first.value = perf_median(values, repeats);
	return first;
}

int main(int argc, char **argv)
{
	const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.args_doc = "WORK SIZE",
		.doc = "Run one trial. `suite --commands` shows how it is called."};
	struct order order = {.setup = {.workers = 1, .variant = ""}};
	runtime on = {0};

	if (argp_parse(&parser, argc, argv, 0, NULL, &order) || !order.work)
		return EXIT_FAILURE;
	/* CPUs can differ in speed, so every lone worker gets the same one. */
	if (order.setup.workers == 1 && !order.work->fed)
		order.cpus = 1;
	if (order.cpus)
		keep_cpus(order.cpus);
	order.setup.fed = order.work->fed;
	order.setup.counted = order.work->counted;
	if (order.input.conditions & NO_PAGE_FAULTS) {
		order.setup.counted = true; /* which takes all memory from malloc() */
		mallopt(M_MMAP_MAX, 0);
		mallopt(M_TRIM_THRESHOLD, INT_MAX);
	}
	order.setup.spares = order.work->blocks ? (unsigned)order.input.detail : 0;
	runtime_open(&order.setup, &on);
	if (order.input.conditions)
		place_threads(order.input.conditions);
	perf_trial trial = measure(&order, &on);
	if (on.close)
		on.close();
	printf("%.6g %" PRIu64 "\n", trial.value, trial.answer);
	return EXIT_SUCCESS;
}
