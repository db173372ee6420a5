#include "broadcast/input/entry.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "common/alloc.h"
#include "common/decimal.h"

double entry_value(struct entry entry)
{
	static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

	return (double)entry.digits / ((size_t)entry.places < COUNT_OF(powers)
					       ? powers[entry.places]
					       : pow(10, entry.places));
}

/* What lies outside the range of an entry gets the nearest in it, for later checks to refuse. */
struct entry entry_near(double value)
{
	char text[32];
	int length = snprintf(text, sizeof text, "%.*e", DBL_DIG - 1, value);
	struct decimal number;

	if (!decimal_parse(text, (size_t)length, '.', &number) || !number.exact)
		return (struct entry){.digits = INT64_MAX};
	if (number.places > DECIMAL_MAX_PLACES)
		return (struct entry){.digits = 1, .places = DECIMAL_MAX_PLACES};
	return (struct entry){.digits = number.digits, .places = (int8_t)number.places};
}

int64_t entry_scaled(struct entry entry, int places)
{
	int64_t scaled, divisor;

	if (entry.places <= places)
		return decimal_shift(entry.digits, places - entry.places, &scaled) ? scaled
										   : INT64_MAX;
	if (!decimal_shift(1, entry.places - places, &divisor))
		return 0;
	return entry.digits / divisor + (entry.digits % divisor >= divisor / 2);
}
