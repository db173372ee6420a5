/* Ranks on this machine beside one process: time, memory and traffic. */
#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PEAK_OF "--print-peak-of"

enum {
	MOST_WORDS = 8
};

struct job {
	const char *name;
	const char *ranks; /* NULL: one process, without mpiexec */
	const char *words[MOST_WORDS];
	double messages, bytes, items; /* of the last run */
};

static char scratch[] = "/tmp/perf-mpi-XXXXXX";
static const char *this_program;

static bool start(const struct job *job, bool for_peak)
{
	const char *argv[MOST_WORDS + 5] = {LAUNCH, job->ranks};
	size_t count = job->ranks ? 2 : 0;
	perf_usage usage;

	if (for_peak) {
		argv[count++] = this_program;
		argv[count++] = PEAK_OF;
	}
	memcpy(argv + count, job->words, sizeof job->words);
	return perf_child_exec(argv, scratch, &usage);
}

static double member(const json_t *object, const char *key, const char *or_key)
{
	json_t *value = json_object_get(object, key);

	return json_number_value(value ? value : json_object_get(object, or_key));
}

static bool time_job(void *arg, perf_trial *trial)
{
	struct job *job = arg;
	json_t *result = start(job, false) ? json_load_file(scratch, 0, NULL) : NULL;
	json_t *traffic = json_object_get(result, "traffic");

	trial->value = json_number_value(json_object_get(result, "solve_seconds"));
	trial->answer = (uint64_t)member(result, "answer", "distance_sum");
	job->messages = json_number_value(json_object_get(traffic, "messages"));
	job->bytes = json_number_value(json_object_get(traffic, "bytes"));
	job->items = member(traffic, "items", "offers");
	json_decref(result);
	return trial->answer > 0;
}

/* The greatest of the peaks that the ranks print. */
static bool weigh_job(void *arg, perf_trial *trial)
{
	FILE *peaks = start(arg, true) ? fopen(scratch, "r") : NULL;
	char line[32];

	if (!peaks)
		return false;
	for (trial->value = 0; fgets(line, sizeof line, peaks);)
		trial->value = fmax(trial->value, strtod(line, NULL));
	fclose(peaks);
	return trial->value > 0;
}

/* Stands between mpiexec and a rank. */
static int print_peak_of(char **argv)
{
	perf_usage usage;

	if (!perf_child_exec((const char *const *)argv, NULL, &usage))
		return EXIT_FAILURE;
	printf("%.0f\n", usage.peak_bytes);
	return EXIT_SUCCESS;
}

/* Stores each job's median; NAN if it did not run. */
static void compare(perf_harness *harness, const char *row, perf_unit unit, struct job *jobs,
		    size_t count, double *medians)
{
	perf_contender contenders[8];

	for (size_t i = 0; i < count; i++)
		contenders[i] = (perf_contender){.name = jobs[i].name,
						 .run = unit == PERF_BYTES ? weigh_job : time_job,
						 .arg = &jobs[i]};

	bool ran = perf_compare(harness, row, unit, contenders, count);

	for (size_t i = 0; i < count; i++) {
		medians[i] = ran ? contenders[i].median : NAN;
		if (jobs[i].messages > 0)
			printf("  %s sent %.0f items in %.0f messages of %s in all\n", jobs[i].name,
			       jobs[i].items, jobs[i].messages,
			       perf_format(jobs[i].bytes, PERF_BYTES).text);
	}
}

static void time_tree(perf_harness *harness, const char *shape, const char *size)
{
	struct job jobs[] = {
		{"one-process", NULL, .words = {RANK, shape, size, "alone"}},
		{"random", "2", .words = {RANK, shape, size, "random"}},
		{"round-robin", "2", .words = {RANK, shape, size, "round-robin"}},
		{"central", "2", .words = {RANK, shape, size, "central"}},
	};
	size_t count = harness->quick ? 2 : COUNT_OF(jobs);
	double medians[COUNT_OF(jobs)];

	compare(harness, shape, PERF_SECONDS, jobs, count, medians);
	for (size_t i = 1; i < count; i++)
		perf_target(harness, jobs[i].name, medians[i] / medians[0], PERF_AT_MOST, 1.3);
}

static void time_hops(perf_harness *harness)
{
	struct job jobs[] = {
		{"one-process", NULL, .words = {RANK, "hops", "1000", "alone"}},
		{"two-ranks", "2", .words = {RANK, "hops", "1000", "static"}},
	};
	double medians[COUNT_OF(jobs)];

	compare(harness, "1000-hops", PERF_SECONDS, jobs, COUNT_OF(jobs), medians);
}

#define SOLVE(shape, ...) .words = {MOORE, "--generate", shape, "--json", __VA_ARGS__}

/* Returns the time of two ranks over that of one process, whose algorithm is the default. */
static double time_graph(perf_harness *harness, const char *row, const char *shape)
{
	struct job jobs[] = {
		{"one-process", NULL, SOLVE(shape, "--workers=2")},
		{"one-process-owner", NULL, SOLVE(shape, "--workers=2", "--algorithm=owner")},
		{"two-ranks", "2", SOLVE(shape, "--workers=1", "--mpi")},
	};
	double medians[COUNT_OF(jobs)];

	compare(harness, row, PERF_SECONDS, jobs, COUNT_OF(jobs), medians);
	return medians[2] / medians[0];
}

static void weigh_grid(perf_harness *harness, const char *grid)
{
	struct job jobs[] = {
		{"one-process", NULL, SOLVE(grid, "--workers=2")},
		{"rank-of-four", "4", SOLVE(grid, "--workers=1", "--mpi")},
		{"empty-rank-of-four", "4", .words = {RANK, "empty"}},
	};
	double medians[COUNT_OF(jobs)];

	compare(harness, "grid-memory", PERF_BYTES, jobs, COUNT_OF(jobs), medians);
	perf_target(harness, "a rank beyond an empty one, over one process",
		    (medians[1] - medians[2]) / medians[0], PERF_AT_MOST, 0.4);
}

/* More ranks than cores, so only the counts mean anything. */
static void count_traffic(perf_harness *harness, const char *row, struct job job)
{
	struct job jobs[] = {job, job};
	double medians[COUNT_OF(jobs)];

	jobs[0].name = "four-ranks";
	jobs[0].ranks = "4";
	jobs[1].name = "eight-ranks";
	jobs[1].ranks = "8";
	compare(harness, row, PERF_SECONDS, jobs, COUNT_OF(jobs), medians);
}

static void run_rows(perf_harness *harness)
{
	const char *grid = harness->quick ? "grid:50x50" : "grid:1000x1000";

	time_tree(harness, "geometric", harness->quick ? "5" : "10");
	perf_target(harness, "two ranks over one process", time_graph(harness, "grid", grid),
		    PERF_AT_MOST, 2.5);
	weigh_grid(harness, grid);
	if (harness->quick)
		return;
	time_tree(harness, "binomial", "2000");
	time_graph(harness, "kron", "kron:18");
	time_hops(harness);
	harness->rounds = 1;
	count_traffic(harness, "traffic-random",
		      (struct job){.words = {RANK, "binomial", "2000", "random"}});
	count_traffic(harness, "traffic-central",
		      (struct job){.words = {RANK, "binomial", "2000", "central"}});
	count_traffic(harness, "traffic-grid", (struct job){SOLVE(grid, "--workers=1", "--mpi")});
	count_traffic(harness, "traffic-kron",
		      (struct job){SOLVE("kron:18", "--workers=1", "--mpi")});
}

int main(int argc, char **argv)
{
	perf_harness harness;

	if (argc > 2 && strcmp(argv[1], PEAK_OF) == 0)
		return print_peak_of(argv + 2);
	this_program = argv[0];
	perf_init(&harness, argc, argv, NULL, NULL);

	int file = mkstemp(scratch);

	if (perf_check(&harness, file >= 0, "a scratch file can be made")) {
		run_rows(&harness);
		close(file);
		remove(scratch);
	}
	return perf_finish(&harness);
}
