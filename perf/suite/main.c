/* The benchmark suite's command line. perf/README.md gives the method. */
#include "kernels/burn.h"
#include "results.h"

#include "common/alloc.h"
#include "common/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
	MOST_WORKERS = 1024,
	SWEEP_WORKERS = 2
};
enum {
	KEY_WORKERS = 256,
	KEY_TOPOLOGIES,
	KEY_SWEEP,
	KEY_EARLIER,
	KEY_NO_PEERS,
	KEY_LENGTH,
	KEY_OUT,
	KEY_LIST,
	KEY_COMMANDS
};

struct request {
	struct plan plan;
	uint64_t *workers; /* NULL: each row's own */
	size_t worker_count;
	const char *folder;
	bool sweep;
};

static const struct argp_option options[] = {
	{"workers", KEY_WORKERS, "LIST", 0, "Worker counts for every row, such as 1,2,4,8", 0},
	{"topologies", KEY_TOPOLOGIES, "PATTERNS", 0,
	 "Topologies for every row, or all (default: distributed)", 0},
	{"sweep", KEY_SWEEP, NULL, 0, "Also sweep the topologies over task lengths and loads", 0},
	{"earlier", KEY_EARLIER, "FOLDER", 0,
	 "Also run an earlier commit's runners, from there; perf/run --against sets it", 0},
	{"no-peers", KEY_NO_PEERS, NULL, 0, "Run workpool's contenders only", 0},
	{"milliseconds", KEY_LENGTH, "N", 0, "The least length of a trial", 0},
	{"out", KEY_OUT, "FOLDER", 0, "Write tables, JSON and charts there", 0},
	{"list", KEY_LIST, NULL, 0, "List the rows and the contenders", 0},
	{"commands", KEY_COMMANDS, NULL, 0, "Print each trial's command instead of running it", 0},
	{0},
};

static void list_names(void)
{
	puts("Rows, and their figures:");
	for (const struct row *row = rows; row->name; row++)
		printf("  %-24s %s\n", row->name, row->figure);
	for (size_t load = 0; load < SWEEP_LOADS; load++) {
		for (size_t length = 0; length < SWEEP_LENGTHS; length++) {
			struct row row = sweep_row(load, length, 0, 0);

			printf("  %-24s %s\n", row.name, row.figure);
		}
	}
	puts("Contenders:");
	for (const struct contender *contender = contenders; contender->name; contender++)
		printf("  %s%s%s\n", contender->name, contender->topology ? " (a topology)" : "",
		       perf_matches(BUILT_RUNNERS, contender->runner) ? "" : " (not built)");
}

static const char *topology_patterns(const char *text)
{
	if (strcmp(text, "all") == 0)
		return "*";
	for (const struct contender *contender = contenders; contender->name; contender++)
		if (contender->topology && perf_matches(text, contender->name))
			return text;
	fail("--topologies: none matches %s; see --list", text);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		/* Stays 0 unless --rounds is given. */
		request->plan.harness.rounds = 0;
		return 0;
	case KEY_WORKERS:
		free(request->workers);
		request->workers = option_unsigned_list("--workers", arg, 1, MOST_WORKERS,
							&request->worker_count);
		return 0;
	case KEY_TOPOLOGIES:
		request->plan.topologies = topology_patterns(arg);
		return 0;
	case KEY_SWEEP:
		request->sweep = true;
		return 0;
	case KEY_EARLIER:
		request->plan.earlier_runners = arg;
		return 0;
	case KEY_NO_PEERS:
		request->plan.no_peers = true;
		return 0;
	case KEY_LENGTH:
		request->plan.milliseconds = option_unsigned("--milliseconds", arg, 1, 600000);
		return 0;
	case KEY_OUT:
		request->folder = arg;
		return 0;
	case KEY_LIST:
		list_names();
		exit(EXIT_SUCCESS);
	case KEY_COMMANDS:
		request->plan.show_commands = true;
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static void measure_rows(struct request *request, struct results *results)
{
	for (const struct row *row = rows; row->name; row++) {
		for (size_t i = 0; request->workers && i < request->worker_count; i++)
			measure_row(&request->plan, row, (unsigned)request->workers[i], results);
		for (size_t i = 0; !request->workers && i < COUNT_OF(row->workers); i++)
			if (row->workers[i])
				measure_row(&request->plan, row, row->workers[i], results);
	}
}

static void measure_sweep(struct plan *plan, unsigned workers, struct results *results)
{
	size_t lengths = plan->harness.quick ? 2 : SWEEP_LENGTHS;
	double rate = 0; /* measured only if needed, or it would show in every profile */

	for (size_t load = 0; load < SWEEP_LOADS; load++) {
		for (size_t length = 0; length < lengths; length++) {
			struct row row = sweep_row(load, length, workers, 0);

			if (!plan_selects(plan, &row, workers))
				continue;
			if (rate == 0)
				rate = burn_rate();
			row = sweep_row(load, length, workers, rate);
			measure_row(plan, &row, workers, results);
		}
	}
}

int main(int argc, char **argv)
{
	const struct argp parser = {
		.options = options,
		.parser = parse_option,
		.doc = "Measure workpool beside other task libraries.\v"
		       "--only takes a row's name, or a name and a worker count, as in fib/1.",
	};
	struct request request = {.plan = {.topologies = "distributed"}};
	struct plan *plan = &request.plan;
	struct results results = {0};

	perf_init(&plan->harness, argc, argv, &parser, &request);
	plan->rounds = plan->harness.rounds;
	/* Rows and contenders answer to two names here, so the harness must not filter again. */
	plan->only = plan->harness.rows;
	plan->contenders = plan->harness.contenders;
	plan->harness.rows = plan->harness.contenders = NULL;
	if (request.folder && mkdir(request.folder, 0777) && errno != EEXIST)
		fail("cannot make %s: %s", request.folder, strerror(errno));

	measure_rows(&request, &results);
	if (request.sweep || plan->only) {
		if (!request.workers)
			measure_sweep(plan, SWEEP_WORKERS, &results);
		for (size_t i = 0; request.workers && i < request.worker_count; i++)
			measure_sweep(plan, (unsigned)request.workers[i], &results);
	}
	if (!results.count)
		fail("nothing matches --only and --contenders; see --list");
	if (!plan->show_commands)
		write_changes(stdout, &results);
	if (request.folder && !plan->show_commands) {
		write_reports(&results, request.folder);
		write_charts(&results, request.folder);
	}
	free(results.all);
	free(request.workers);
	return plan->show_commands ? EXIT_SUCCESS : perf_finish(&plan->harness);
}
