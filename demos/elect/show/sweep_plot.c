/* A sweep as plots, one below another. An algorithm has one hue in all of them. */
#include <inttypes.h>
#include <stdlib.h>

#include "common/chart.h"
#include "show/sweep_report.h"

enum curve {
	WORST,
	RANDOM,
	BEST,
	UPPER_BOUND,
	LOWER_BOUND,
	CURVES
};

/* One plot. It owns its title and series, with their names and points. */
struct panel {
	struct line_plot plot;
	struct plot_series *series;
	enum measure measure;
	bool by_least_uid; /* and not by size */
};

/* An algorithm's surveys along the x axis. */
struct row {
	const struct survey *first;
	size_t count, stride;
	const char *const *shades; /* by curve, up to BEST */
};

static struct row row_by_size(const struct sweep *sweep, size_t algorithm, size_t least)
{
	static const char *const shades[][BEST + 1] = {
		{"#08306b", "#2171b5", "#74b3dc"}, {"#7f2704", "#d94801", "#fda05b"},
		{"#00441b", "#238b45", "#7fc97f"}, {"#3f007d", "#7a5fb5", "#b5aedb"},
		{"#7a0150", "#dd3497", "#f99ab8"}, {"#1a1a1a", "#6b6b6b", "#b0b0b0"},
		{"#594400", "#a68500", "#dcc04a"},
	};

	return (struct row){sweep_sizes(sweep, algorithm, least), sweep->size_count, 1,
			    shades[algorithm % COUNT_OF(shades)]};
}

static double height(const struct panel *panel, struct row row, size_t index, enum curve curve)
{
	const struct spread *spread = &row.first[index * row.stride].spreads[panel->measure];
	const double heights[CURVES] = {(double)spread->worst, spread->random, (double)spread->best,
					(double)spread->bounds.most, (double)spread->bounds.least};

	return heights[curve];
}

static bool coincide(const struct panel *panel, struct row row, enum curve a, enum curve b)
{
	for (size_t i = 0; i < row.count; i++)
		if (height(panel, row, i, a) != height(panel, row, i, b))
			return false;
	return true;
}

static bool has_curve(const struct panel *panel, struct row row, enum curve curve)
{
	return height(panel, row, row.count - 1, curve) > 0;
}

static void add_curve(struct panel *panel, struct row row, enum curve curve, const char *name,
		      enum curve shade)
{
	struct plot_point *points = xcalloc(row.count, sizeof(*points));

	for (size_t i = 0; i < row.count; i++) {
		const struct survey *survey = &row.first[i * row.stride];

		points[i].x = panel->by_least_uid ? (double)survey->least_uid : survey->n;
		points[i].y = height(panel, row, i, curve);
	}
	panel->series[panel->plot.series_count++] = (struct plot_series){
		.name = xasprintf("%s, %s", row.first->algorithm->name, name),
		.points = points,
		.count = row.count,
		.color = row.shades[shade],
		.dashed = curve >= UPPER_BOUND,
	};
}

/* Darkest for the worst order. An algorithm's curves that coincide are drawn once. */
static void add_orders(struct panel *panel, struct row row)
{
	bool upper = has_curve(panel, row, UPPER_BOUND), lower = has_curve(panel, row, LOWER_BOUND);
	bool meets_upper = upper && coincide(panel, row, WORST, UPPER_BOUND);
	bool meets_lower = lower && coincide(panel, row, BEST, LOWER_BOUND);

	if (coincide(panel, row, BEST, WORST)) {
		meets_upper = meets_lower = meets_upper && meets_lower;
		add_curve(panel, row, WORST, meets_upper ? "every order = formula" : "every order",
			  RANDOM);
	} else {
		add_curve(panel, row, WORST,
			  meets_upper ? "worst order = upper bound" : "worst order", WORST);
		add_curve(panel, row, RANDOM, "random orders", RANDOM);
		add_curve(panel, row, BEST, meets_lower ? "best order = lower bound" : "best order",
			  BEST);
	}
	if (upper && !meets_upper)
		add_curve(panel, row, UPPER_BOUND, "upper bound", WORST);
	if (lower && !meets_lower)
		add_curve(panel, row, LOWER_BOUND, "lower bound", BEST);
}

static void add_bits(struct panel *panel, struct row row)
{
	bool meets = coincide(panel, row, WORST, UPPER_BOUND);

	add_curve(panel, row, WORST, meets ? "worst order = bound" : "worst order", RANDOM);
	if (has_curve(panel, row, UPPER_BOUND) && !meets)
		add_curve(panel, row, UPPER_BOUND, "bound", BEST);
}

/* Where the UIDs' values matter, the least alone would show the algorithm at its very best. */
static void add_rounds(struct panel *panel, struct row low, struct row high)
{
	char name[48];

	if (is_anonymous(low.first->algorithm) ||
	    height(panel, low, low.count - 1, WORST) ==
		    height(panel, high, high.count - 1, WORST)) {
		add_orders(panel, low);
		return;
	}
	snprintf(name, sizeof(name), "least UID %" PRIu64, high.first->least_uid);
	add_curve(panel, high, WORST, name, RANDOM);
	snprintf(name, sizeof(name), "least UID %" PRIu64, low.first->least_uid);
	add_curve(panel, low, WORST, name, BEST);
}

/* Rounds at the largest size, with the messages in the legend: what is paid, and what it buys. */
static void add_trade(struct panel *panel, const struct sweep *sweep, struct row sizes)
{
	struct row row = {sizes.first + sizes.count - 1, sweep->least_count, sizes.count,
			  sizes.shades};
	uint64_t most = 0;
	char name[64];

	if (is_anonymous(row.first->algorithm))
		return;
	for (size_t i = 0; i < row.count; i++)
		most = greater(most, row.first[i * row.stride].spreads[MESSAGES].worst);
	snprintf(name, sizeof(name), "%" PRIu64 " messages in the worst order", most);
	add_curve(panel, row, WORST, name, RANDOM);
}

static struct panel make_panel(const struct sweep *sweep, enum measure measure, bool by_least_uid)
{
	static const char *const titles[MEASURES] = {"Messages to elect a leader",
						     "Rounds to elect a leader", "Largest message",
						     "Peak state of a node", "Total sent"};
	struct plot_series *series = xcalloc(sweep->algorithm_count * CURVES, sizeof(*series));
	struct panel panel = {
		.plot.title =
			by_least_uid
				? xasprintf("Messages against time, as the UIDs grow (%s of %u)",
					    sweep->shape, sweep->surveys[sweep->size_count - 1].n)
				: xasprintf("%s (%s)", titles[measure], sweep->shape),
		.plot.x_label = by_least_uid ? "least UID" : "n (processes)",
		.plot.y_label = measure == MESSAGES ? "messages"
				: measure == ROUNDS ? "rounds"
						    : "bits",
		.plot.log_x = true,
		.plot.log_y = true,
		.plot.series = series,
		.series = series,
		.measure = measure,
		.by_least_uid = by_least_uid,
	};

	for (size_t a = 0; a < sweep->algorithm_count; a++) {
		struct row row = row_by_size(sweep, a, 0);

		if (by_least_uid)
			add_trade(&panel, sweep, row);
		else if (measure == MESSAGES)
			add_orders(&panel, row);
		else if (measure == ROUNDS)
			add_rounds(&panel, row, row_by_size(sweep, a, sweep->least_count - 1));
		else
			add_bits(&panel, row);
	}
	return panel;
}

static void plot_free(const struct line_plot *plot)
{
	for (size_t i = 0; i < plot->series_count; i++) {
		free((char *)plot->series[i].name);
		free((struct plot_point *)plot->series[i].points);
	}
	free((struct plot_series *)plot->series);
	free((char *)plot->title);
}

/* What the algorithms are about comes first. */
void sweep_plot(FILE *svg, const struct sweep *sweep)
{
	struct line_plot plots[MEASURES + 1];
	size_t count = 0;

	if (sweep->least_count > 1)
		plots[count++] = make_panel(sweep, ROUNDS, true).plot;
	for (enum measure bits = MESSAGE_BITS; sweep_shows_bits(sweep) && bits <= TOTAL_BITS;
	     bits++)
		plots[count++] = make_panel(sweep, bits, false).plot;
	plots[count++] = make_panel(sweep, MESSAGES, false).plot;
	plots[count++] = make_panel(sweep, ROUNDS, false).plot;
	line_plots_write(svg, plots, count);
	for (size_t i = 0; i < count; i++)
		plot_free(&plots[i]);
}
