/* The model's command line. README.md gives the method. */
#include "report.h"

#include "common/alloc.h"
#include "common/options.h"
#include "common/output.h"
#include "harness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
	KEY_ONLY = 256,
	KEY_WORKERS,
	KEY_TOPOLOGIES,
	KEY_WORK,
	KEY_MACHINE,
	KEY_COST,
	KEY_SCALE,
	KEY_SEED,
	KEY_SEEDS,
	KEY_PROFILE,
	KEY_CHART,
	KEY_TABLES,
	KEY_LIST
};

/* NULL and 0 select the defaults, which --chart changes. */
struct request {
	const char *only, *workers, *topologies, *chart, *tables;
	double milliseconds, scale;
	enum machine_kind kind;
	double costs[COSTS];
	uint64_t seed, seeds;
	bool profile;
};

static const struct argp_option options[] = {
	{"only", KEY_ONLY, "PATTERNS", 0, "Workloads to run: comma-separated shell patterns", 0},
	{"workers", KEY_WORKERS, "LIST", 0, "Worker counts, up to 256 (default: 64,256)", 0},
	{"topologies", KEY_TOPOLOGIES, "PATTERNS", 0, "Or all (default: distributed)", 0},
	{"milliseconds", KEY_WORK, "N", 0, "Work for each worker (default: as in --list)", 0},
	{"machine", KEY_MACHINE, "NAME", 0, "A set of costs: server (the default) or two-cores", 0},
	{"cost", KEY_COST, "NAME=NANOSECONDS", 0, "Change one cost; may be repeated", 0},
	{"scale", KEY_SCALE, "FACTOR", 0, "Multiply every cost, as by 0.5 or 2", 0},
	{"seed", KEY_SEED, "N", 0, "Vary the tasks' lengths differently", 0},
	{"seeds", KEY_SEEDS, "N", 0, "Try N seeds, and show the trial of median efficiency or time",
	 0},
	{"profile", KEY_PROFILE, NULL, 0, "Show where each trial's time went", 0},
	{"chart", KEY_CHART, "FILE", 0,
	 "Draw the results as SVG; by default, even-spawns on every topology from 2 to 256 workers",
	 0},
	{"tables", KEY_TABLES, "FILE", 0, "Run all that the manual shows, and write its tables", 0},
	{"list", KEY_LIST, NULL, 0, "List the workloads and the costs", 0},
	{0},
};

static void list_names(void)
{
	puts("Workloads:");
	for (const struct workload *workload = workloads; workload->name; workload++) {
		printf("  %-21s %s", workload->name, workload->summary);
		if (workload->milliseconds > 0)
			printf(" (%g ms)", workload->milliseconds);
		putchar('\n');
	}
	printf("\n%-15s %9s %9s\n", "Costs, in ns:", machine_names[0], machine_names[1]);
	for (const struct cost_row *row = cost_rows; row->name; row++)
		printf("  %-13s %9g %9g  %s\n", row->name, row->nanoseconds[0], row->nanoseconds[1],
		       row->meaning);
}

static void read_cost(struct request *request, char *text)
{
	const char *name = strsep(&text, "=");
	size_t cost = option_choice("--cost", name, (struct choices)CHOICES(cost_rows));

	request->costs[cost] = option_real("--cost", text ? text : "", 0.1, 1e6);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	switch (key) {
	case KEY_ONLY:
		request->only = arg;
		return 0;
	case KEY_WORKERS:
		request->workers = arg;
		return 0;
	case KEY_TOPOLOGIES:
		request->topologies = strcmp(arg, "all") == 0 ? "*" : arg;
		return 0;
	case KEY_WORK:
		request->milliseconds = option_real("--milliseconds", arg, 0.01, 1000);
		return 0;
	case KEY_MACHINE:
		request->kind =
			option_choice("--machine", arg, (struct choices)CHOICES(machine_names));
		return 0;
	case KEY_COST:
		read_cost(request, arg);
		return 0;
	case KEY_SCALE:
		request->scale = option_real("--scale", arg, 0.1, 10);
		return 0;
	case KEY_SEED:
		request->seed = option_unsigned("--seed", arg, 0, 1000000);
		return 0;
	case KEY_SEEDS:
		request->seeds = option_unsigned("--seeds", arg, 1, MOST_SEEDS);
		return 0;
	case KEY_PROFILE:
		request->profile = true;
		return 0;
	case KEY_CHART:
		output_check(request->chart = arg);
		return 0;
	case KEY_TABLES:
		output_check(request->tables = arg);
		return 0;
	case KEY_LIST:
		list_names();
		exit(EXIT_SUCCESS);
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static void choose_defaults(struct request *request)
{
	if (!request->only)
		request->only = request->chart ? "even-spawns" : "*";
	if (!request->workers)
		request->workers = request->chart ? "2,4,8,16,32,64,128,256" : "64,256";
	if (request->milliseconds == 0 && request->chart)
		request->milliseconds = 2;
	if (!request->topologies)
		request->topologies = request->chart ? "*" : "distributed";
}

/* What all the trials have in common. */
static struct trial plan_trial(const struct request *request)
{
	struct trial trial = {.seed = request->seed, .profile = request->profile};

	trial_set_costs(&trial, request->kind, request->scale);
	for (int cost = 0; cost < COSTS; cost++)
		if (request->costs[cost] > 0)
			trial.costs[cost] =
				llround(request->costs[cost] * request->scale * NANOSECOND);
	return trial;
}

static struct trial *plan_trials(const struct request *request, size_t *count)
{
	size_t sizes, capacity = 0;
	uint64_t *workers =
		option_unsigned_list("--workers", request->workers, 1, MOST_WORKERS, &sizes);
	struct trial *trials = NULL, trial = plan_trial(request);

	*count = 0;
	for (trial.workload = workloads; trial.workload->name; trial.workload++) {
		double milliseconds = request->milliseconds > 0 ? request->milliseconds
								: trial.workload->milliseconds;

		trial.work_each = llround(milliseconds * MILLISECOND);
		for (trial.topology = 0; topology_names[trial.topology]; trial.topology++) {
			if (!perf_matches(request->only, trial.workload->name) ||
			    !perf_matches(request->topologies, topology_names[trial.topology]))
				continue;
			trials = xgrow(trials, &capacity, *count + sizes, sizeof *trials);
			for (size_t i = 0; i < sizes; i++) {
				trial.workers = (unsigned)workers[i];
				trials[(*count)++] = trial;
			}
		}
	}
	free(workers);
	if (*count == 0)
		fail("nothing matches --only and --topologies; see --list");
	return trials;
}

static bool run(struct trial *trial, size_t seeds)
{
	bool profile = trial->profile, compared = trial->workload->figure == TIME_EACH_OVER_FOUR;
	struct trial on_four = *trial;

	on_four.workers = 4;
	if (!trial_run_median(trial, seeds) || (compared && !trial_run_median(&on_four, seeds)))
		return false;
	print_trial(trial, compared ? &on_four : NULL);
	/* Runs repeat exactly, so this is the profile of the trial just shown. */
	trial->profile = profile;
	return !profile || trial_run(trial);
}

int main(int argc, char **argv)
{
	const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.doc = "Run the library on a model of a large machine, in virtual time.",
	};
	struct request request = {.scale = 1, .seeds = 1};
	size_t count;
	bool succeeded = true;

	setvbuf(stdout, NULL, _IOLBF, 0);
	argp_parse(&parser, argc, argv, 0, NULL, &request);
	if (request.tables) {
		struct trial common = plan_trial(&request);

		return write_tables(request.tables, &common, request.seeds) ? EXIT_SUCCESS
									    : EXIT_FAILURE;
	}
	choose_defaults(&request);
	struct trial *trials = plan_trials(&request, &count);

	print_heading();
	for (size_t i = 0; i < count; i++)
		succeeded &= run(&trials[i], request.seeds);
	if (succeeded && request.chart)
		write_chart(request.chart, trials, count);
	free(trials);
	return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
