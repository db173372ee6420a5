/* Writes the results as Markdown tables and as JSON. */
#include "results.h"

#include "common/alloc.h"
#include "common/json.h"
#include "common/output.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *bound_name(perf_bound bound)
{
	return bound == PERF_AT_LEAST ? "at least" : "at most";
}

static void write_targets(FILE *out, const struct results *results)
{
	fputs("\n## Targets\n\n| Row/workers | Target | Limit | Measured | Met "
	      "|\n|---|---|---|--:|---|\n",
	      out);
	for (const struct result *result = results->all; result < results->all + results->count;
	     result++) {
		for (size_t i = 0; i < result->verdict_count; i++) {
			const struct verdict *verdict = &result->verdicts[i];

			fprintf(out, "| %s | %s | %s %g | %.3g | %s |\n", result->label,
				verdict->target.what, bound_name(verdict->target.bound),
				verdict->target.limit, verdict->measured,
				verdict->met ? "yes" : "**no**");
		}
	}
}

static void write_cell(FILE *out, const struct result *result, const char *patterns)
{
	double median = lowest_median(result, patterns);

	fprintf(out, " %s |", isnan(median) ? "" : perf_format(median, result->row.unit).text);
}

/* A table of medians, with a line for each row that ran at least two of the columns. */
static void write_summary(FILE *out, const struct results *results, const char *title,
			  const struct column *columns, size_t count)
{
	fprintf(out, "\n## %s\n\n| Row/workers | Figure | serial |", title);
	for (size_t i = 0; i < count; i++)
		fprintf(out, " %s |", columns[i].name);
	fputs("\n|---|---|--:|", out);
	for (size_t i = 0; i < count; i++)
		fputs("--:|", out);
	for (const struct result *result = results->all; result < results->all + results->count;
	     result++) {
		size_t ran = 0;

		for (size_t i = 0; i < count; i++)
			ran += !isnan(lowest_median(result, columns[i].forms));
		/* The sweep has a chart. */
		if (ran < 2 || perf_matches("sweep-*", result->row.name))
			continue;
		fprintf(out, "\n| %s | %s |", result->label, result->row.figure);
		write_cell(out, result, "serial");
		for (size_t i = 0; i < count; i++)
			write_cell(out, result, columns[i].forms);
	}
	fputc('\n', out);
}

static const struct column peers[] = {{"oneTBB", "tbb*"},
				      {"libgomp", "libgomp"},
				      {"libomp", "libomp"},
				      {"GThreadPool", "gthreadpool"},
				      {"pthreadpool", "pthreadpool"},
				      {"Taskflow", "taskflow*"},
				      {"htslib", "htslib"},
				      {"pigz", "pigz"},
				      {"a plain call", "real-calls"}};

static void write_ratio(FILE *out, double ratio)
{
	fprintf(out, " %.*f×", ratio < 2 ? 2 : ratio < 20, ratio);
}

/* The README's table: a few rows of the next one, each with its two fastest peers. */
static void write_headline(FILE *out, const struct results *results)
{
	static const struct {
		const char *row, *work;
		unsigned workers;
	} chosen[] = {{"fib", "A fork and its join", 1},
		      {"spawn", "A spawned task", 1},
		      {"submit", "A task submitted from outside", 2},
		      {"wavefront", "A future in a wavefront", 2},
		      {"pipeline", "A token through three stages", 2}};
	const char *ours = libraries[0].forms;

	fputs("\n## Headline\n\n| Work | Workers | workpool | The fastest peers take |\n"
	      "|---|--:|--:|---|\n",
	      out);
	for (size_t i = 0; i < COUNT_OF(chosen); i++) {
		const struct result *result =
			find_result(results, chosen[i].row, chosen[i].workers);
		double ratios[COUNT_OF(peers)];

		if (!result)
			continue;
		fprintf(out, "| %s | %u |", chosen[i].work, chosen[i].workers);
		write_cell(out, result, ours);
		for (size_t peer = 0; peer < COUNT_OF(peers); peer++)
			ratios[peer] = leaders_ratio(result, peers[peer].forms, ours);
		for (int place = 0; place < 2; place++) {
			size_t best = 0;

			for (size_t peer = 1; peer < COUNT_OF(peers); peer++)
				if (isnan(ratios[best]) || ratios[peer] < ratios[best])
					best = peer;
			if (isnan(ratios[best]))
				break;
			fprintf(out, "%s %s", place ? "," : "", peers[best].name);
			write_ratio(out, ratios[best]);
			ratios[best] = NAN;
		}
		fputs(" |\n", out);
	}
}

/* Peers are given by the same ratios as the targets, so that the two tables cannot disagree. */
static void write_libraries(FILE *out, const struct results *results)
{
	enum {
		OWN_COLUMNS = 3
	};
	const char *ours = libraries[0].forms;

	fputs("\n## Libraries\n\n| Row/workers | Figure | serial | workpool | oneTBB | libgomp | "
	      "libomp "
	      "| Others |\n|---|---|--:|--:|--:|--:|--:|---|\n",
	      out);
	for (const struct result *result = results->all; result < results->all + results->count;
	     result++) {
		double ratios[COUNT_OF(peers)], any = NAN;

		for (size_t i = 0; i < COUNT_OF(peers); i++)
			any = fmax(any, ratios[i] = leaders_ratio(result, peers[i].forms, ours));
		if (isnan(any))
			continue;
		fprintf(out, "| %s | %s |", result->label, result->row.figure);
		write_cell(out, result, "serial");
		write_cell(out, result, ours);
		for (size_t i = 0; i < COUNT_OF(peers); i++) {
			if (!isnan(ratios[i]) && i >= OWN_COLUMNS)
				fprintf(out, " %s", peers[i].name);
			if (!isnan(ratios[i]))
				write_ratio(out, ratios[i]);
			if (i < OWN_COLUMNS)
				fputs(" |", out);
		}
		fputs(" |\n", out);
	}
}

static bool is_same_work(const struct row *one, const struct row *other)
{
	return strcmp(one->work ? one->work : one->name, other->work ? other->work : other->name) ==
		       0 &&
	       one->size == other->size && one->detail == other->detail;
}

/* Where two rows have the same serial twin, its times show whether the machine kept its speed. */
static void write_twins(FILE *out, const struct results *results)
{
	const struct result *end = results->all + results->count;

	fputs("\n## Twins\n\n| Row | Row | Slower serial twin over faster |\n|---|---|--:|\n", out);
	for (const struct result *one = results->all; one < end; one++) {
		for (const struct result *other = one + 1; other < end; other++) {
			double ratio =
				lowest_median(one, "serial") / lowest_median(other, "serial");

			if (is_same_work(&one->row, &other->row) && !isnan(ratio))
				fprintf(out, "| %s | %s | %.3f |\n", one->label, other->label,
					fmax(ratio, 1 / ratio));
		}
	}
}

static void write_summaries(FILE *out, const struct results *results)
{
	static const struct column tracing[] = {
		{"compiled out", "tracing-absent"}, {"off", "distributed"}, {"on", "tracing-on"}};
	struct column topologies[MOST_CONTENDERS];
	size_t count = 0;

	for (const struct contender *contender = contenders; contender->name; contender++)
		if (contender->topology)
			topologies[count++] = (struct column){contender->name, contender->name};
	write_headline(out, results);
	write_libraries(out, results);
	write_twins(out, results);
	write_summary(out, results, "Topologies", topologies, count);
	write_summary(out, results, "Tracing", tracing, COUNT_OF(tracing));
}

void write_changes(FILE *out, const struct results *results)
{
	const char *heading = "\n## Changes\n\n"
			      "| Row/workers | Contender | Earlier | Now | Now over earlier |\n"
			      "|---|---|--:|--:|--:|\n";

	for (const struct result *result = results->all; result < results->all + results->count;
	     result++) {
		for (size_t i = 1; i < result->entry_count; i++) {
			const perf_contender *earlier = &result->entries[i], *now = earlier - 1;

			if (!result->earlier[i] || !earlier->rounds || !now->rounds)
				continue;
			fprintf(out, "%s| %-26s | %-19s | %8s | %8s | %.3f |\n", heading,
				result->label, now->name,
				perf_format(earlier->median, result->row.unit).text,
				perf_format(now->median, result->row.unit).text,
				perf_ratio(now, earlier));
			heading = "";
		}
	}
}

static void write_figures(FILE *out, const struct result *result)
{
	perf_unit unit = result->row.unit;

	fprintf(out, "\n## %s: %s\n\n", result->label, result->row.figure);
	fputs("| Contender | Best | Median | Spread |\n|---|--:|--:|--:|\n", out);
	for (size_t i = 0; i < result->entry_count; i++) {
		const perf_contender *entry = &result->entries[i];

		if (isnan(entry->median))
			fprintf(out, "| %s | failed | | |\n", entry->name);
		else
			fprintf(out, "| %s | %s | %s | %.0f%% |\n", entry->name,
				perf_format(entry->best, unit).text,
				perf_format(entry->median, unit).text, 100 * entry->spread);
	}
}

static json_t *result_as_json(const struct result *result)
{
	json_t *entries = json_array(), *targets = json_array();

	for (size_t i = 0; i < result->entry_count; i++) {
		const perf_contender *entry = &result->entries[i];

		json_array_append_new(entries, json_pack("{ss so so so}", "name", entry->name,
							 "best", json_number(entry->best), "median",
							 json_number(entry->median), "spread",
							 json_number(entry->spread)));
	}
	for (size_t i = 0; i < result->verdict_count; i++) {
		const struct verdict *verdict = &result->verdicts[i];

		json_array_append_new(
			targets,
			json_pack("{ss ss sf so sb}", "what", verdict->target.what, "bound",
				  bound_name(verdict->target.bound), "limit", verdict->target.limit,
				  "measured", json_number(verdict->measured), "met", verdict->met));
	}
	return json_pack("{ss si ss ss so so}", "name", result->row.name, "workers",
			 (int)result->workers, "figure", result->row.figure, "unit",
			 result->row.unit == PERF_SECONDS ? "seconds" : "bytes", "contenders",
			 entries, "targets", targets);
}

void write_reports(const struct results *results, const char *folder)
{
	char *path = xasprintf("%s/results.md", folder);
	FILE *out = output_open(path);

	fputs("# Results\n", out);
	write_targets(out, results);
	write_changes(out, results);
	write_summaries(out, results);
	for (size_t i = 0; i < results->count; i++)
		write_figures(out, &results->all[i]);
	output_close(out);
	free(path);

	json_t *all = json_array();
	for (size_t i = 0; i < results->count; i++)
		json_array_append_new(all, result_as_json(&results->all[i]));
	path = xasprintf("%s/results.json", folder);
	out = output_open(path);
	json_print(out, json_pack("{ss so}", "compiler", COMPILER, "rows", all));
	output_close(out);
	free(path);
}
