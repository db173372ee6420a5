/* Arithmetic on weights written as digits * 10^-places. */
#ifndef COMMON_GRAPH_WEIGHT_H
#define COMMON_GRAPH_WEIGHT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "common/decimal.h"

enum {
	WEIGHT_MAX_PLACES = 300,
	WEIGHT_INEXACT = -1 /* as `places`: the digits are the bits of a double */
};

static inline int64_t real_to_bits(double real)
{
	int64_t bits;

	memcpy(&bits, &real, sizeof bits);
	return bits;
}

static inline double real_from_bits(int64_t bits)
{
	double real;

	memcpy(&real, &bits, sizeof real);
	return real;
}

/* Equal values give equal doubles, however many places they are written with. */
double weight_to_real(int64_t digits, int places);

#endif
