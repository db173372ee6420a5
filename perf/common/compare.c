/* Runs the contenders of one row in turn, and sums up their trials. */
#include "harness.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct record {
	bool running;
	double values[PERF_MAX_ROUNDS];
};

struct reference {
	const char *name;
	uint64_t answer;
};

static int by_value(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

double perf_median(double *values, size_t count)
{
	qsort(values, count, sizeof *values, by_value);
	return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

perf_text perf_format(double value, perf_unit unit)
{
	static const char *const names[][4] = {
		[PERF_SECONDS] = {" ns", " us", " ms", " s"},
		[PERF_BYTES] = {" B", " kB", " MB", " GB"},
	};
	perf_text result;

	if (unit == PERF_NUMBER) {
		snprintf(result.text, sizeof result.text, "%.5g", value);
		return result;
	}
	size_t step = 0;
	if (unit == PERF_SECONDS)
		value *= 1e9;
	for (; step < 3 && fabs(value) >= 999.5; step++)
		value /= 1000;
	int decimals = fabs(value) < 10 ? 2 : fabs(value) < 100;
	snprintf(result.text, sizeof result.text, "%.*f%s", decimals, value, names[unit][step]);
	return result;
}

static bool run_trial(const char *row, const perf_contender *contender, struct reference *reference,
		      double *value)
{
	perf_trial trial = {.value = NAN};

	perf_start(&trial);
	if (!contender->run(contender->arg, &trial)) {
		fprintf(stderr, "%s: %s failed\n", row, contender->name);
		return false;
	}
	if (isnan(trial.value))
		perf_stop(&trial);
	*value = trial.value;

	if (!reference->name)
		*reference = (struct reference){contender->name, trial.answer};
	if (trial.answer == reference->answer)
		return true;
	fprintf(stderr, "%s: %s answered %" PRIu64 ", but %s answered %" PRIu64 "\n", row,
		contender->name, trial.answer, reference->name, reference->answer);
	return false;
}

static void summarize(perf_contender *contender, double *values, unsigned rounds, perf_unit unit)
{
	contender->median = perf_median(values, rounds);
	contender->best = values[0];
	contender->spread =
		contender->median > 0 ? (values[rounds - 1] - values[0]) / contender->median : 0;
	printf("  %-32s %10s %10s %6.0f%%\n", contender->name,
	       perf_format(contender->best, unit).text, perf_format(contender->median, unit).text,
	       100 * contender->spread);
}

bool perf_compare(perf_session *session, const char *row, perf_unit unit,
		  perf_contender *contenders, size_t count)
{
	for (size_t i = 0; i < count; i++)
		contenders[i].best = contenders[i].median = contenders[i].spread = NAN;
	if (!count || !perf_selected(session, row))
		return false;

	struct record *records = calloc(count, sizeof *records);
	if (!records)
		return perf_check(session, false, "memory for the trials");
	size_t chosen = 0;
	for (size_t i = 0; i < count; i++) {
		records[i].running = perf_matches(session->contenders, contenders[i].name);
		chosen += records[i].running;
	}
	if (chosen) {
		session->compared++;
		printf("\n%-34s %10s %10s %7s\n", row, "best", "median", "spread");
	}

	unsigned rounds = session->quick ? 1 : session->rounds, faults = 0;
	struct reference reference = {0};
	for (unsigned round = 0; round < rounds; round++) {
		for (size_t turn = 0; turn < count; turn++) {
			/* Odd rounds run backwards, so nobody always follows the same rival. */
			size_t i = round % 2 ? count - 1 - turn : turn;

			if (records[i].running && !run_trial(row, &contenders[i], &reference,
							     &records[i].values[round])) {
				records[i].running = false;
				faults++;
			}
		}
	}
	for (size_t i = 0; i < count; i++)
		if (records[i].running)
			summarize(&contenders[i], records[i].values, rounds, unit);
	free(records);
	session->faults += faults;
	return !faults;
}
