/* The manual's tables, which perf/publish copies. Every workload is in one, but the suite's rows.
 */
#include "report.h"

#include "common/alloc.h"
#include "common/output.h"
#include "harness.h"

#include <math.h>

/* Milliseconds of work for each worker. */
#define SHORT_RUN 1
#define LEAST_LONG_RUN 4

enum {
	SIZES = 2,
	MOST_ROWS = 64
};
static const unsigned sizes[SIZES] = {64, 256};

struct tables {
	FILE *out;
	struct trial common;
	size_t seeds;
	bool failed;
	/* On the smaller machine, in the long run and in the short one. */
	double efficiencies[2][MOST_ROWS];
	size_t rows;
};

static double median_figure(struct tables *tables, const struct workload *workload,
			    unsigned workers, double milliseconds)
{
	struct trial trial = tables->common;

	trial.workload = workload;
	trial.workers = workers;
	trial.work_each = llround(milliseconds * MILLISECOND);
	if (!trial_run_median(&trial, tables->seeds)) {
		tables->failed = true;
		return NAN;
	}
	print_trial(&trial, NULL);
	return trial_figure(&trial);
}

static void write_efficiencies(struct tables *tables, const struct workload *workload)
{
	const double lengths[] = {fmax(workload->milliseconds, LEAST_LONG_RUN), SHORT_RUN};

	fprintf(tables->out, "| `%s` | %s | %g ms |", workload->name, workload->summary,
		lengths[0]);
	for (size_t run = 0; run < COUNT_OF(lengths); run++) {
		for (size_t i = 0; i < SIZES; i++) {
			double percent = 100 *
					 median_figure(tables, workload, sizes[i], lengths[run]) /
					 sizes[i];

			fprintf(tables->out, "%s%.*f", i ? ", " : " ", percent < 9.95, percent);
			if (i == 0)
				tables->efficiencies[run][tables->rows] = percent;
		}
		fputs(" |", tables->out);
	}
	fputc('\n', tables->out);
	if (++tables->rows == MOST_ROWS)
		fail("the tables have room for %d workloads", MOST_ROWS - 1);
}

static void write_fixed_size(struct tables *tables, const struct workload *workload)
{
	fprintf(tables->out, "| `%s` | %s |", workload->name, workload->summary);
	for (size_t i = 0; i < SIZES; i++) {
		double figure = median_figure(tables, workload, sizes[i], 0);

		if (workload->figure == EFFICIENCY)
			fprintf(tables->out, " %.0f%% |", 100 * figure / sizes[i]);
		else if (workload->figure == WAKE_LATENCIES)
			fprintf(tables->out, " %.1f |", figure);
		else
			fprintf(tables->out, " %s |",
				perf_format(figure * 1e-6, PERF_SECONDS).text);
	}
	fputc('\n', tables->out);
}

static void write_range(struct tables *tables, const char *label, double *efficiencies)
{
	double median = perf_median(efficiencies, tables->rows); /* which sorts them */

	fprintf(tables->out, "| %s | %.0f%% | %.0f%% | %.0f%% |\n", label, efficiencies[0], median,
		efficiencies[tables->rows - 1]);
}

bool write_tables(const char *path, const struct trial *common, size_t seeds)
{
	struct tables tables = {.out = output_open(path), .common = *common, .seeds = seeds};

	print_heading();
	fprintf(tables.out,
		"## Modelled\n\n| Workload | Tasks | Long run | Efficiency, %% | In %d ms |\n"
		"|---|---|--:|--:|--:|\n",
		SHORT_RUN);
	for (const struct workload *workload = workloads; workload->name; workload++)
		if (workload->milliseconds > 0)
			write_efficiencies(&tables, workload);

	fprintf(tables.out,
		"\n## Modelled-fixed\n\n| Workload | Figure | %u workers | %u "
		"|\n|---|---|--:|--:|\n",
		sizes[0], sizes[1]);
	for (const struct workload *workload = workloads; workload->name; workload++)
		if (workload->milliseconds == 0 && workload->figure != TIME_EACH)
			write_fixed_size(&tables, workload);

	fprintf(tables.out,
		"\n## Modelled-range\n\n| Efficiency on %u *modelled* cores | Worst workload | "
		"Median | Best |\n|---|--:|--:|--:|\n",
		sizes[0]);
	write_range(&tables, "Long runs", tables.efficiencies[0]);
	write_range(&tables, "Short runs", tables.efficiencies[1]);
	output_close(tables.out);
	return !tables.failed;
}
