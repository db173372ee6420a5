/* Runs the scenarios. Exits 0 if all pass, 1 at the first that fails, and 2 on a usage error. */
#include "trace.h"
#include "weaken.h"

#include <fnmatch.h>
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the linker's names */
extern const struct model_scenario *__start_model_scenarios[], *__stop_model_scenarios[];

static const char usage[] =
	"usage: model [--effort PERCENT] [--weaken PATTERN] [--steps] [SCENARIO-PATTERN]\n"
	"       model --list-weakenings\n";

struct plan {
	const char *pattern;
	unsigned long effort;
	bool weakened, shows_steps;
};

static bool passes(const struct model_scenario *scenario, const struct plan *plan)
{
	uint64_t runs = scenario->runs * plan->effort / 100 + 2;
	/* A scenario that has not met the weakened order in its first tenth is let off the rest. */
	struct model_outcome outcome = model_explore(scenario->body, 1, runs / 10 + 1);
	uint64_t done = outcome.runs;
	if (outcome.passed && (!plan->weakened || outcome.reached_weakening)) {
		outcome = model_explore(scenario->body, done + 1, runs - done);
		done += outcome.runs;
	}
	if (outcome.passed) {
		if (!plan->weakened)
			printf("%s: %" PRIu64 " runs\n", scenario->name, done);
		return true;
	}
	if (plan->shows_steps)
		model_trace_print_steps();
	printf("%s fails in run %" PRIu64 ": ", scenario->name, done);
	model_trace_print_verdict();
	return false;
}

static int run(const struct plan *plan)
{
	bool matched = false;
	for (const struct model_scenario **scenario = __start_model_scenarios;
	     scenario < __stop_model_scenarios; scenario++) {
		if (fnmatch(plan->pattern, (*scenario)->name, 0) != 0)
			continue;
		matched = true;
		if (!passes(*scenario, plan))
			return 1;
		fflush(stdout);
	}
	if (!matched)
		fprintf(stderr, "model: no scenario matches %s\n", plan->pattern);
	return matched ? 0 : 2;
}

int main(int argc, char **argv)
{
	static const struct option options[] = {
		{"effort", required_argument, NULL, 'e'},
		{"weaken", required_argument, NULL, 'w'},
		{"steps", no_argument, NULL, 's'},
		{"list-weakenings", no_argument, NULL, 'l'},
		{0},
	};
	struct plan plan = {.pattern = "*", .effort = 100};
	char *rest = "";
	for (int key; (key = getopt_long(argc, argv, "", options, NULL)) != -1;) {
		if (key == 'l') {
			model_list_weakenings();
			return 0;
		}
		if (key == 'w' && !model_weaken(optarg)) {
			fprintf(stderr, "model: no weakening matches %s\n", optarg);
			return 2;
		}
		if (key == 'e')
			plan.effort = strtoul(optarg, &rest, 10);
		plan.weakened |= key == 'w';
		plan.shows_steps |= key == 's';
		if (key == '?' || *rest || plan.effort == 0 || plan.effort > UINT32_MAX) {
			fputs(usage, stderr);
			return 2;
		}
	}
	if (optind < argc)
		plan.pattern = argv[optind];
	return run(&plan);
}
