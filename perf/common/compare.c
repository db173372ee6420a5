/* Runs the contenders of one row in turn, and sums up their trials. */
#include "harness.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

double perf_ratio(const perf_contender *over, const perf_contender *under)
{
	double ratios[PERF_MAX_ROUNDS];

	if (!over->rounds || over->rounds != under->rounds)
		return NAN;
	for (unsigned round = 0; round < over->rounds; round++)
		ratios[round] = over->trials[round] / under->trials[round];
	return perf_median(ratios, over->rounds);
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

static void summarize(perf_contender *contender, perf_unit unit)
{
	unsigned rounds = contender->rounds;
	double values[PERF_MAX_ROUNDS];

	memcpy(values, contender->trials, rounds * sizeof *values);
	contender->median = perf_median(values, rounds);
	contender->best = values[0];
	contender->spread =
		contender->median > 0 ? (values[rounds - 1] - values[0]) / contender->median : 0;
	printf("  %-32s %10s %10s %6.0f%%\n", contender->name,
	       perf_format(contender->best, unit).text, perf_format(contender->median, unit).text,
	       100 * contender->spread);
}

bool perf_compare(perf_harness *harness, const char *row, perf_unit unit,
		  perf_contender *contenders, size_t count)
{
	unsigned rounds = harness->quick ? 1 : harness->rounds, faults = 0;
	bool selected = perf_selected(harness, row), any_chosen = false;

	for (perf_contender *each = contenders; each < contenders + count; each++) {
		bool chosen = selected && perf_matches(harness->contenders, each->name);

		each->best = each->median = each->spread = NAN;
		each->rounds = chosen ? rounds : 0;
		any_chosen |= chosen;
	}
	if (!count || !selected)
		return false;
	if (any_chosen) {
		harness->compared++;
		printf("\n%-34s %10s %10s %7s\n", row, "best", "median", "spread");
	}

	struct reference reference = {0};
	for (unsigned round = 0; round < rounds; round++) {
		for (size_t turn = 0; turn < count; turn++) {
			/* Odd rounds run backwards, so nobody always follows the same rival. */
			perf_contender *next = &contenders[round % 2 ? count - 1 - turn : turn];

			if (next->rounds &&
			    !run_trial(row, next, &reference, &next->trials[round])) {
				next->rounds = 0;
				faults++;
			}
		}
	}
	for (size_t i = 0; i < count; i++)
		if (contenders[i].rounds)
			summarize(&contenders[i], unit);
	harness->faults += faults;
	return !faults;
}
