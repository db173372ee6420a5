/* Means of samples, with their 95% confidence intervals. */
#ifndef BROADCAST_ESTIMATE_H
#define BROADCAST_ESTIMATE_H

#include <stddef.h>

/* The interval is value - margin to value + margin. One sample gives a margin of NAN. */
struct estimate {
	double value, margin;
};

struct estimate estimate_mean(const double *samples, size_t count);

/* The mean of `samples` over the mean of `bases`, which is not 0. They were drawn in pairs. */
struct estimate estimate_ratio(const double *samples, const double *bases, size_t count);

#endif
