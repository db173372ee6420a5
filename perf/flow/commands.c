/* Real commands, beside xargs and GNU parallel. Each job prints its item, so none can be lost. */
#include <stdio.h>
#include <stdlib.h>

#include "bench.h"
#include "common/alloc.h"
#include "common/output.h"
#include "instances.h"

struct command_run {
	const char *const *argv;
	size_t lines; /* that it must print */
};

/* The answer sums the numbers printed, which may come in any order. */
static bool run_commands(void *arg, perf_trial *trial)
{
	const struct command_run *run = arg;
	perf_usage usage;
	size_t lines = 0;
	char line[64];

	if (!perf_child_exec(run->argv, "printed", &usage))
		return false;

	FILE *printed = fopen("printed", "re");

	if (!printed)
		return false;
	for (; fgets(line, sizeof(line), printed); lines++)
		trial->answer += strtoull(line, NULL, 10);
	fclose(printed);
	trial->value = usage.seconds;
	return lines == run->lines;
}

/* GNU parallel comes last, and is left out where it is not installed. */
static size_t installed(size_t contenders)
{
	perf_usage usage;

	return contenders - !perf_child_exec(ARGV("sh", "-c", "command -v parallel"), NULL, &usage);
}

void bench_trivial_commands(perf_harness *harness)
{
	if (!perf_selected(harness, "trivial"))
		return;

	size_t count = harness->quick ? 10 : 2000;
	FILE *items = output_open("items");

	for (size_t i = 1; i <= count; i++)
		fprintf(items, "%zu\n", i);
	output_close(items);

	struct command_run runs[] = {
		{ARGV("xargs", "-P2", "-n1", "-a", "items", "echo"), count},
		{ARGV(PROGRAM, "run", "items", "--slots=2", "--quiet", "--command=echo"), count},
		{ARGV("parallel", "--plain", "-j2", "echo", "::::", "items"), count}};
	perf_contender all[] = {{.name = "xargs", .run = run_commands, .arg = &runs[0]},
				{.name = "wpool-flow", .run = run_commands, .arg = &runs[1]},
				{.name = "parallel", .run = run_commands, .arg = &runs[2]}};
	size_t contenders = installed(COUNT_OF(all));

	perf_compare(harness, "trivial", PERF_SECONDS, all, contenders);
	perf_target(harness, "time over that of xargs -P2", all[1].median / all[0].median,
		    PERF_AT_MOST, 1);
	if (contenders == COUNT_OF(all))
		perf_target(harness, "times as fast as GNU parallel", all[2].median / all[1].median,
			    PERF_AT_LEAST, 4);
}

/* Writes the same jobs as a table and as lines, and returns their lower bound on eight slots. */
static double write_sleeping_jobs(size_t count, double seconds_per_work)
{
	struct workload workload = {xmalloc(count, sizeof(struct job)), count};
	struct platform platform = platform_local(8);
	FILE *table = output_open("sleep.csv"), *lines = output_open("sleep.txt");
	uint64_t random = 1;

	fputs("work,command\n", table);
	for (size_t i = 0; i < count; i++) {
		double seconds = draw_job(KIND_HEAVY_TAIL, &random).work * seconds_per_work;

		workload.jobs[i] = (struct job){.work = seconds, .true_work = seconds};
		fprintf(table, "%f,sleep %f && echo %zu\n", seconds, seconds, i);
		fprintf(lines, "sleep %f && echo %zu\n", seconds, i);
	}
	output_close(table);
	output_close(lines);

	double bound = lower_bound(workload, &platform);

	platform_free(&platform);
	free(workload.jobs);
	return bound;
}

void bench_sleeping_jobs(perf_harness *harness)
{
	if (!perf_selected(harness, "sleeping"))
		return;

	size_t count = harness->quick ? 10 : 160;
	double bound = write_sleeping_jobs(count, harness->quick ? 1e-4 : 0.005);
	struct command_run runs[] = {
		{ARGV(PROGRAM, "run", "sleep.csv", "--slots=8", "--quiet"), count},
		{ARGV("parallel", "--plain", "-j8", "::::", "sleep.txt"), count}};
	perf_contender all[] = {{.name = "wpool-flow", .run = run_commands, .arg = &runs[0]},
				{.name = "parallel", .run = run_commands, .arg = &runs[1]}};

	perf_compare(harness, "sleeping", PERF_SECONDS, all, installed(COUNT_OF(all)));
	printf("  %-32s %10s\n", "lower bound", perf_format(bound, PERF_SECONDS).text);
	perf_target(harness, "time over the lower bound", all[0].median / bound, PERF_AT_MOST,
		    1.05);
}
