#include "broadcast/estimate.h"

#include <math.h>

#define CONFIDENCE 0.95

enum {
	BISECTIONS = 40
};

/* The chance that Student's t is within sqrt(degrees) * tan(angle) of 0: a finite series. */
static double chance_within(double angle, size_t degrees)
{
	size_t odd = degrees % 2;
	double cosine = cos(angle), term = odd ? cosine : 1, sum = 0;

	for (size_t power = odd; power + 2 <= degrees; power += 2) {
		sum += term;
		term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
	}
	return odd ? (angle + sin(angle) * sum) / M_PI_2 : sin(angle) * sum;
}

static double student_quantile(size_t degrees)
{
	double low = 0, high = M_PI_2;

	for (int i = 0; i < BISECTIONS; i++) {
		double middle = (low + high) / 2;

		if (chance_within(middle, degrees) < CONFIDENCE)
			low = middle;
		else
			high = middle;
	}
	return sqrt((double)degrees) * tan(low);
}

/* Of a mean, given the sum of the squares of its samples' deviations. */
static double margin_of(double squares, size_t count)
{
	if (count < 2)
		return NAN;
	return student_quantile(count - 1) * sqrt(squares / (double)(count - 1) / (double)count);
}

static double mean_of(const double *samples, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += samples[i];
	return sum / (double)count;
}

struct estimate estimate_mean(const double *samples, size_t count)
{
	double mean = mean_of(samples, count), squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += pow(samples[i] - mean, 2);
	return (struct estimate){mean, margin_of(squares, count)};
}

/* By the delta method. What a pair has in common cancels, so the interval is narrow. */
struct estimate estimate_ratio(const double *samples, const double *bases, size_t count)
{
	double base = mean_of(bases, count), ratio = mean_of(samples, count) / base, squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += pow(samples[i] - ratio * bases[i], 2);
	return (struct estimate){ratio, margin_of(squares, count) / base};
}
