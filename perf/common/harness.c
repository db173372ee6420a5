/* A benchmark's command line, its targets and its exit status. */
#include "harness.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	DEFAULT_ROUNDS = 5
};
enum {
	KEY_QUICK = 0x1000,
	KEY_ROUNDS,
	KEY_ONLY,
	KEY_CONTENDERS
};

static const struct argp_option options[] = {
	{"quick", KEY_QUICK, NULL, 0, "Check answers only, on small inputs", 0},
	{"rounds", KEY_ROUNDS, "N", 0, "Trials of each contender", 0},
	{"only", KEY_ONLY, "PATTERNS", 0, "Rows to run: comma-separated shell patterns", 0},
	{"contenders", KEY_CONTENDERS, "PATTERNS", 0, "Contenders to run, likewise", 0},
	{0},
};

struct inputs {
	perf_harness *harness;
	const struct argp *extra;
	void *extra_input;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	const struct inputs *inputs = state->input;
	perf_harness *harness = inputs->harness;

	switch (key) {
	case ARGP_KEY_INIT:
		if (inputs->extra)
			state->child_inputs[0] = inputs->extra_input;
		return 0;
	case KEY_QUICK:
		harness->quick = true;
		return 0;
	case KEY_ROUNDS: {
		char *end;
		long rounds = strtol(arg, &end, 10);
		if (*end || rounds < 1 || rounds > PERF_MAX_ROUNDS)
			argp_error(state, "--rounds takes a number from 1 to %d", PERF_MAX_ROUNDS);
		harness->rounds = (unsigned)rounds;
		return 0;
	}
	case KEY_ONLY:
		harness->rows = arg;
		return 0;
	case KEY_CONTENDERS:
		harness->contenders = arg;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

void perf_init(perf_harness *harness, int argc, char **argv, const struct argp *extra,
	       void *extra_input)
{
	const struct argp_child children[] = {{.argp = extra}, {0}};
	const struct argp parser = {
		.options = options, .parser = parse_option, .children = children};
	struct inputs inputs = {harness, extra, extra_input};

	*harness = (perf_harness){.rounds = DEFAULT_ROUNDS};
	setvbuf(stdout, NULL, _IOLBF, 0);
	argp_parse(&parser, argc, argv, 0, NULL, &inputs);
}

bool perf_matches(const char *patterns, const char *name)
{
	if (!patterns)
		return true;
	while (*patterns) {
		char pattern[256];
		size_t length = strcspn(patterns, ",");

		snprintf(pattern, sizeof pattern, "%.*s", (int)length, patterns);
		if (fnmatch(pattern, name, 0) == 0)
			return true;
		patterns += length + (patterns[length] == ',');
	}
	return false;
}

bool perf_selected(const perf_harness *harness, const char *row)
{
	return perf_matches(harness->rows, row);
}

bool perf_target(perf_harness *harness, const char *what, double measured, perf_bound bound,
		 double limit)
{
	if (harness->quick || isnan(measured))
		return false;
	bool met = bound == PERF_AT_LEAST ? measured >= limit : measured <= limit;

	++*(met ? &harness->met : &harness->missed);
	printf("  %-6s %s: %.4g (target: at %s %g)\n", met ? "met" : "MISSED", what, measured,
	       bound == PERF_AT_LEAST ? "least" : "most", limit);
	return met;
}

bool perf_check(perf_harness *harness, bool holds, const char *what)
{
	if (!holds) {
		harness->faults++;
		fprintf(stderr, "check failed: %s\n", what);
	}
	return holds;
}

int perf_finish(const perf_harness *harness)
{
	if (harness->met + harness->missed)
		printf("\n%u of %u targets met\n", harness->met, harness->met + harness->missed);
	if (harness->faults) {
		fprintf(stderr, "%u failed or wrong\n", harness->faults);
		return EXIT_FAILURE;
	}
	if (!harness->compared && (harness->rows || harness->contenders)) {
		fprintf(stderr, "no contender matches --only and --contenders\n");
		return EXIT_FAILURE;
	}
	return EXIT_SUCCESS;
}
