#include "show/sweep_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "common/chart.h"
#include "common/json.h"
#include "common/svg.h"

enum {
	RANGE_TEXT = 48
};

static const char *range_text(char text[RANGE_TEXT], struct range range)
{
	if (range.least == range.most)
		snprintf(text, RANGE_TEXT, "%" PRIu64, range.most);
	else
		snprintf(text, RANGE_TEXT, "%" PRIu64 "-%" PRIu64, range.least, range.most);
	return text;
}

void sweep_print(FILE *stream, const struct sweep *sweep)
{
	fprintf(stream, "%-15s %7s %14s %11s %10s %16s %9s %9s\n", "algorithm", "n",
		"messages: best", "random", "worst", "bounds", "rounds", "bounds");
	for (const struct survey *row = sweep->surveys; row < sweep->surveys + sweep->count;
	     row++) {
		const struct spread *messages = &row->messages, *rounds = &row->rounds;
		char texts[3][RANGE_TEXT];

		fprintf(stream, "%-15s %7u %14" PRIu64 " %11.1f %10" PRIu64 " %16s %9s %9s\n",
			row->algorithm->name, row->n, messages->best, messages->random,
			messages->worst,
			messages->bounds.most ? range_text(texts[0], messages->bounds) : "-",
			range_text(texts[1], (struct range){rounds->best, rounds->worst}),
			rounds->bounds.most ? range_text(texts[2], rounds->bounds) : "-");
		if (row->finding)
			fprintf(stream, "  check failed: %s\n", row->finding);
	}
}

static json_t *spread_json(const struct spread *spread)
{
	bool bounded = spread->bounds.most > 0;

	return json_pack("{so so so so so}", "best", json_unsigned(spread->best), "random",
			 json_real(spread->random), "worst", json_unsigned(spread->worst),
			 "lower_bound", bounded ? json_unsigned(spread->bounds.least) : json_null(),
			 "upper_bound", bounded ? json_unsigned(spread->bounds.most) : json_null());
}

json_t *sweep_json(const struct sweep *sweep)
{
	json_t *rows = json_array();

	for (const struct survey *row = sweep->surveys; row < sweep->surveys + sweep->count; row++)
		json_array_append_new(
			rows, json_pack("{ss so so so so ss?}", "algorithm", row->algorithm->name,
					"processes", json_unsigned(row->n), "orders",
					json_unsigned(row->orders), "messages",
					spread_json(&row->messages), "rounds",
					spread_json(&row->rounds), "finding", row->finding));
	return json_pack("{so so}", "shape", json_text(sweep->shape), "results", rows);
}

enum curve {
	WORST,
	RANDOM,
	BEST,
	UPPER_BOUND,
	LOWER_BOUND,
	CURVES
};

/* One of the two plots. It owns its series, with their names and points. */
struct panel {
	bool of_rounds;
	struct plot_series *series;
	size_t count;
};

static double height(const struct panel *panel, const struct survey *survey, enum curve curve)
{
	const struct spread *spread = panel->of_rounds ? &survey->rounds : &survey->messages;
	const double heights[CURVES] = {(double)spread->worst, spread->random, (double)spread->best,
					(double)spread->bounds.most, (double)spread->bounds.least};

	return heights[curve];
}

static bool coincide(const struct panel *panel, const struct survey *surveys, size_t count,
		     enum curve a, enum curve b)
{
	for (size_t i = 0; i < count; i++)
		if (height(panel, &surveys[i], a) != height(panel, &surveys[i], b))
			return false;
	return true;
}

static void add_curve(struct panel *panel, const struct survey *surveys, size_t count,
		      enum curve curve, const char *name, const char *color)
{
	struct plot_point *points = xcalloc(count, sizeof(*points));

	for (size_t i = 0; i < count; i++)
		points[i] = (struct plot_point){surveys[i].n, height(panel, &surveys[i], curve), 0};
	panel->series[panel->count++] = (struct plot_series){
		.name = xasprintf("%s, %s", surveys->algorithm->name, name),
		.points = points,
		.count = count,
		.color = color,
		.dashed = curve >= UPPER_BOUND,
	};
}

/* An algorithm has one hue, darkest for its worst order. Curves that coincide are drawn once. */
static void add_algorithm(struct panel *panel, const struct survey *surveys, size_t count,
			  size_t index)
{
	static const char *const shades[][BEST + 1] = {
		{"#08306b", "#2171b5", "#74b3dc"}, {"#7f2704", "#d94801", "#fda05b"},
		{"#00441b", "#238b45", "#7fc97f"}, {"#3f007d", "#7a5fb5", "#b5aedb"},
		{"#7a0150", "#dd3497", "#f99ab8"}, {"#1a1a1a", "#6b6b6b", "#b0b0b0"},
		{"#594400", "#a68500", "#dcc04a"},
	};
	const char *const *shade = shades[index % COUNT_OF(shades)];

	bool bounded = height(panel, &surveys[count - 1], UPPER_BOUND) > 0;
	bool meets_upper = bounded && coincide(panel, surveys, count, WORST, UPPER_BOUND);
	bool meets_lower = bounded && coincide(panel, surveys, count, BEST, LOWER_BOUND);

	if (coincide(panel, surveys, count, BEST, WORST)) {
		meets_upper = meets_lower = meets_upper && meets_lower;
		add_curve(panel, surveys, count, WORST,
			  meets_upper ? "every order = formula" : "every order", shade[RANDOM]);
	} else {
		add_curve(panel, surveys, count, WORST,
			  meets_upper ? "worst order = upper bound" : "worst order", shade[WORST]);
		add_curve(panel, surveys, count, RANDOM, "random orders", shade[RANDOM]);
		add_curve(panel, surveys, count, BEST,
			  meets_lower ? "best order = lower bound" : "best order", shade[BEST]);
	}
	if (bounded && !meets_upper)
		add_curve(panel, surveys, count, UPPER_BOUND, "upper bound", shade[WORST]);
	if (bounded && !meets_lower)
		add_curve(panel, surveys, count, LOWER_BOUND, "lower bound", shade[BEST]);
}

void sweep_plot(FILE *svg, const struct sweep *sweep)
{
	struct panel panels[] = {{.of_rounds = false}, {.of_rounds = true}};
	struct line_plot plots[COUNT_OF(panels)];
	size_t sizes = sweep->size_count, algorithms = sweep->count / sizes;

	for (size_t p = 0; p < COUNT_OF(panels); p++) {
		struct panel *panel = &panels[p];

		panel->series = xcalloc(algorithms * CURVES, sizeof(*panel->series));
		for (size_t a = 0; a < algorithms; a++)
			add_algorithm(panel, sweep->surveys + a * sizes, sizes, a);
		plots[p] = (struct line_plot){
			.title = xasprintf("%s to elect a leader (%s)",
					   panel->of_rounds ? "Rounds" : "Messages", sweep->shape),
			.x_label = "n (processes)",
			.y_label = panel->of_rounds ? "rounds" : "messages",
			.log_x = true,
			.log_y = true,
			.series = panel->series,
			.series_count = panel->count,
		};
	}
	line_plots_write(svg, plots, COUNT_OF(plots));
	for (size_t p = 0; p < COUNT_OF(panels); p++) {
		for (size_t i = 0; i < panels[p].count; i++) {
			free((char *)panels[p].series[i].name);
			free((struct plot_point *)panels[p].series[i].points);
		}
		free(panels[p].series);
		free((char *)plots[p].title);
	}
}
