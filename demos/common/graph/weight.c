#include "common/graph/weight.h"

double weight_to_real(int64_t digits, int places)
{
	long double scale = 1, power = 10;

	if (places == WEIGHT_INEXACT)
		return real_from_bits(digits);
	for (; places > 0 && digits % 10 == 0; places--)
		digits /= 10;
	for (; places; places /= 2) {
		if (places % 2)
			scale *= power;
		power *= power;
	}
	return (double)((long double)digits / scale);
}
