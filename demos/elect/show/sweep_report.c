#include "show/sweep_report.h"

#include <inttypes.h>

#include "common/json.h"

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

static const char *bounds_text(char text[RANGE_TEXT], struct range bounds)
{
	if (bounds.least == 0)
		bounds.least = bounds.most;
	return bounds.most ? range_text(text, bounds) : "-";
}

bool sweep_shows_bits(const struct sweep *sweep)
{
	for (size_t a = 0; a < sweep->algorithm_count; a++)
		if (is_anonymous(sweep_sizes(sweep, a, 0)->algorithm))
			return true;
	return false;
}

static void print_heading(FILE *stream, const char *varied)
{
	fprintf(stream, "%-15s %9s %14s %11s %10s %16s %9s %9s\n", "algorithm", varied,
		"messages: best", "random", "worst", "bounds", "rounds", "bounds");
}

static void print_row(FILE *stream, const struct survey *row, uint64_t varied)
{
	const struct spread *messages = &row->spreads[MESSAGES], *rounds = &row->spreads[ROUNDS];
	char texts[3][RANGE_TEXT];

	fprintf(stream, "%-15s %9" PRIu64 " %14" PRIu64 " %11.1f %10" PRIu64 " %16s %9s %9s\n",
		row->algorithm->name, varied, messages->best, messages->random, messages->worst,
		bounds_text(texts[0], messages->bounds),
		range_text(texts[1], (struct range){rounds->best, rounds->worst}),
		bounds_text(texts[2], rounds->bounds));
}

static void print_by_least_uid(FILE *stream, const struct sweep *sweep)
{
	size_t largest = sweep->size_count - 1;

	fprintf(stream, "\nWith %u processes:\n", sweep->surveys[largest].n);
	print_heading(stream, "least UID");
	for (size_t i = largest; i < sweep->count; i += sweep->size_count)
		if (!is_anonymous(sweep->surveys[i].algorithm))
			print_row(stream, &sweep->surveys[i], sweep->surveys[i].least_uid);
}

static void print_bits(FILE *stream, const struct sweep *sweep)
{
	fprintf(stream,
		"\nIn bits, for the worst order:\n%-15s %9s %15s %10s %15s %10s %15s %10s\n",
		"algorithm", "n", "largest message", "bound", "peak state", "bound", "total sent",
		"bound");
	for (size_t a = 0; a < sweep->algorithm_count; a++) {
		for (size_t i = 0; i < sweep->size_count; i++) {
			const struct survey *row = sweep_sizes(sweep, a, 0) + i;
			char text[RANGE_TEXT];

			fprintf(stream, "%-15s %9u", row->algorithm->name, row->n);
			for (enum measure bits = MESSAGE_BITS; bits <= TOTAL_BITS; bits++)
				fprintf(stream, " %15" PRIu64 " %10s", row->spreads[bits].worst,
					bounds_text(text, row->spreads[bits].bounds));
			fputc('\n', stream);
		}
	}
}

void sweep_print(FILE *stream, const struct sweep *sweep)
{
	if (sweep->least_count > 1 || sweep->surveys->least_uid > 1)
		fprintf(stream, "With a least UID of %" PRIu64 ":\n", sweep->surveys->least_uid);
	print_heading(stream, "n");
	for (size_t a = 0; a < sweep->algorithm_count; a++)
		for (size_t i = 0; i < sweep->size_count; i++)
			print_row(stream, sweep_sizes(sweep, a, 0) + i, sweep->surveys[i].n);
	if (sweep->least_count > 1)
		print_by_least_uid(stream, sweep);
	if (sweep_shows_bits(sweep))
		print_bits(stream, sweep);
	for (const struct survey *row = sweep->surveys; row < sweep->surveys + sweep->count; row++)
		if (row->finding)
			fprintf(stream, "check failed: %s at size %u: %s\n", row->algorithm->name,
				row->n, row->finding);
}

static json_t *spread_json(const struct spread *spread)
{
	bool bounded = spread->bounds.most > 0;

	return json_pack("{so so so so so}", "best", json_unsigned(spread->best), "random",
			 json_real(spread->random), "worst", json_unsigned(spread->worst),
			 "lower_bound", bounded ? json_unsigned(spread->bounds.least) : json_null(),
			 "upper_bound", bounded ? json_unsigned(spread->bounds.most) : json_null());
}

static json_t *survey_json(const struct survey *survey)
{
	static const char *const keys[MEASURES] = {"messages", "rounds", "largest_message_bits",
						   "peak_state_bits", "total_bits"};
	json_t *json = json_pack("{ss so so}", "algorithm", survey->algorithm->name, "processes",
				 json_unsigned(survey->n), "orders", json_unsigned(survey->orders));

	if (!is_anonymous(survey->algorithm))
		json_object_set_new(json, "least_uid", json_unsigned(survey->least_uid));
	for (enum measure measure = 0; measure < MEASURES; measure++)
		json_object_set_new(json, keys[measure], spread_json(&survey->spreads[measure]));
	json_object_set_new(json, "finding",
			    survey->finding ? json_text(survey->finding) : json_null());
	return json;
}

json_t *sweep_json(const struct sweep *sweep)
{
	json_t *results = json_array(), *by_least_uid = json_array();

	for (const struct survey *row = sweep->surveys; row < sweep->surveys + sweep->count;
	     row++) {
		if (row->least_uid == sweep->surveys->least_uid)
			json_array_append_new(results, survey_json(row));
		if (sweep->least_count > 1 && !is_anonymous(row->algorithm))
			json_array_append_new(by_least_uid, survey_json(row));
	}
	return json_pack("{so so so}", "shape", json_text(sweep->shape), "results", results,
			 "by_least_uid", by_least_uid);
}
