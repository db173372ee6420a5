#include "broadcast/commands/study_report.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/chart.h"
#include "common/json.h"
#include "common/output.h"
#include "common/svg.h"

static const char *kind_of(const struct study *study)
{
	return study->model.symmetric ? "symmetric" : "asymmetric";
}

static void print_estimate(FILE *text, struct estimate estimate, int places, int margin_width)
{
	fprintf(text, " %12.*f", places, estimate.value);
	if (!isnan(estimate.margin))
		fprintf(text, " ± %-*.*f", margin_width, places, estimate.margin);
	else if (margin_width)
		fprintf(text, "   %*s", margin_width, "");
}

void studies_print(FILE *text, const struct study *studies, size_t count)
{
	enum {
		MARGIN_WIDTH = 8
	};

	fprintf(text, "Mean completion on %zu %s random %s, with 95%% confidence intervals\n\n",
		studies->matrices, kind_of(studies),
		studies->matrices == 1 ? "matrix" : "matrices");
	fputs("nodes  algorithm     mean (µs)           over lookahead's\n", text);
	for (const struct study *study = studies; study < studies + count; study++) {
		if (study > studies)
			fputc('\n', text);
		for (int id = 0; id < ALGORITHM_COUNT; id++) {
			if (!study->runs[id])
				continue;
			fprintf(text, "%5d  %-10s", study->nodes, algorithms[id].name);
			print_estimate(text, study_mean(study, id), 0, MARGIN_WIDTH);
			print_estimate(text, study_ratio(study, id), 3, 0);
			fputc('\n', text);
		}
	}
}

static json_t *result_json(const struct study *study, enum algorithm_id id)
{
	struct estimate mean = study_mean(study, id), ratio = study_ratio(study, id);

	return json_pack("{si ss so so so so}", "nodes", study->nodes, "algorithm",
			 algorithms[id].name, "mean", json_number(mean.value), "mean_margin",
			 json_number(mean.margin), "ratio", json_number(ratio.value),
			 "ratio_margin", json_number(ratio.margin));
}

json_t *studies_json(const struct study *studies, size_t count)
{
	json_t *results = json_array();

	for (size_t i = 0; i < count; i++)
		for (int id = 0; id < ALGORITHM_COUNT; id++)
			if (studies[i].runs[id])
				json_array_append_new(results, result_json(&studies[i], id));
	return json_pack("{so sb so so so}", "matrices", json_unsigned(studies->matrices),
			 "symmetric", studies->model.symmetric, "seed",
			 json_unsigned(studies->first_seed), "size",
			 json_unsigned(studies->model.message_bytes), "results", results);
}

/* The caller frees its points. */
static struct plot_series series_of(enum algorithm_id id, const struct study *studies, size_t count)
{
	struct plot_point *points = xmalloc(count, sizeof *points);
	struct plot_series series = {algorithms[id].name, points, 0, svg_color(id), id == OPTIMUM};

	for (size_t i = 0; i < count; i++) {
		if (!studies[i].runs[id])
			continue;
		struct estimate ratio = study_ratio(&studies[i], id);

		points[series.count++] =
			(struct plot_point){studies[i].nodes, ratio.value, ratio.margin};
	}
	return series;
}

void studies_plot(const char *path, const struct study *studies, size_t count)
{
	/* First the two that dwarf the others. The optimum's dashes go over auto, its equal. */
	static const enum algorithm_id order[] = {FEF,     IMPROVED, ECEF,   LOOKAHEAD,
						  REFINED, AUTO,     OPTIMUM};
	struct plot_series series[COUNT_OF(order)];
	size_t shown = 0, far_off = (size_t)studies->runs[FEF] + studies->runs[IMPROVED];
	char *title =
		xasprintf("Mean completion on %zu %s matrices, with 95%% confidence intervals",
			  studies->matrices, kind_of(studies));

	for (size_t i = 0; i < COUNT_OF(order); i++)
		if (studies->runs[order[i]])
			series[shown++] = series_of(order[i], studies, count);

	struct line_plot plots[2] = {
		{title, "nodes", "mean completion / lookahead's", true, false, series, shown}};
	FILE *svg = output_open(path);

	plots[1] = plots[0];
	plots[1].title = "The leaders, close up";
	plots[1].series += far_off;
	plots[1].series_count -= far_off;
	line_plots_write(svg, plots, far_off && plots[1].series_count > 1 ? 2 : 1);
	output_close(svg);
	while (shown)
		free((struct plot_point *)series[--shown].points);
	free(title);
}
