#include "moore/amount.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *format_real(long double real, struct amount_text *scratch)
{
	double nearest = (double)real;

	for (int precision = DBL_DIG; precision <= DBL_DECIMAL_DIG; precision++) {
		snprintf(scratch->text, sizeof scratch->text, "%.*Lg", precision,
			 isfinite(nearest) ? nearest : real);
		if (strtod(scratch->text, NULL) == nearest)
			break;
	}
	return scratch->text;
}

/* Division of 128 bits is slow, and seldom needed. */
static char take_last_digit(unsigned __int128 *digits)
{
	unsigned __int128 rest = *digits >> 64 ? *digits / 10 : (uint64_t)*digits / 10;
	char digit = (char)('0' + (int)(*digits - 10 * rest));

	*digits = rest;
	return digit;
}

const char *amount_format(struct amount amount, struct amount_text *scratch)
{
	if (amount.places == WEIGHT_INEXACT)
		return format_real(amount.real, scratch);

	unsigned __int128 digits = amount.digits < 0 ? -amount.digits : amount.digits;
	char *at = scratch->text + sizeof scratch->text;

	*--at = '\0';
	for (int place = 0; place < amount.places; place++) {
		char digit = take_last_digit(&digits);

		if (digit != '0' || *at)
			*--at = digit;
	}
	if (*at)
		*--at = '.';
	do
		*--at = take_last_digit(&digits);
	while (digits);
	if (amount.digits < 0)
		*--at = '-';
	return at;
}
