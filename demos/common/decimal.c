#include "common/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

/* Far past what a double holds, and far from overflowing the sums that it enters. */
enum {
	EXPONENT_LIMIT = 1000000000
};

/* A number being read: digits * 10^(zeros + exponent). */
struct reading {
	const char *at, *end;
	int64_t digits;
	int64_t zeros; /* held back until another digit follows, so 1.000... cannot overflow */
	int64_t exponent;
	bool overflowed;
};

bool decimal_shift(int64_t digits, int shift, int64_t *scaled)
{
	for (; shift > 0 && digits != 0; shift--)
		if (__builtin_mul_overflow(digits, 10, &digits))
			return false;
	*scaled = digits;
	return true;
}

static bool at_digit(const struct reading *reading)
{
	return reading->at < reading->end && *reading->at >= '0' && *reading->at <= '9';
}

static bool skip(struct reading *reading, char expected)
{
	bool found = reading->at < reading->end && *reading->at == expected;

	reading->at += found;
	return found;
}

/* Returns whether it is a minus. */
static bool read_sign(struct reading *reading)
{
	return !skip(reading, '+') && skip(reading, '-');
}

static int64_t read_digits(struct reading *reading)
{
	const char *first = reading->at;

	for (; at_digit(reading); reading->at++) {
		int digit = *reading->at - '0';

		if (digit == 0) {
			reading->zeros += reading->digits != 0;
			continue;
		}
		if (!decimal_shift(reading->digits, (int)reading->zeros + 1, &reading->digits) ||
		    __builtin_add_overflow(reading->digits, digit, &reading->digits))
			reading->overflowed = true;
		reading->zeros = 0;
	}
	return reading->at - first;
}

static bool read_exponent(struct reading *reading)
{
	bool negative = read_sign(reading);
	int64_t exponent = 0;

	if (!at_digit(reading))
		return false;
	for (; at_digit(reading); reading->at++)
		if (exponent < EXPONENT_LIMIT / 10)
			exponent = exponent * 10 + (*reading->at - '0');
	reading->exponent += negative ? -exponent : exponent;
	return true;
}

static double nearest_double(const struct decimal *number, const char *text, size_t length)
{
	static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
					1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

	/* Both operands are exact, so the quotient is correctly rounded. */
	if (number->exact && number->places < (int)COUNT_OF(powers) &&
	    imaxabs(number->digits) <= INT64_C(1) << 53)
		return (double)number->digits / powers[number->places];

	char *copy = xstrndup(text, length), *comma = strchr(copy, ',');

	if (comma)
		*comma = '.';
	double value = strtod(copy, NULL);

	free(copy);
	return value;
}

bool decimal_parse(const char *text, size_t length, char mark, struct decimal *number)
{
	struct reading reading = {.at = text, .end = text + length};

	if (length > EXPONENT_LIMIT)
		return false;
	bool negative = read_sign(&reading);
	int64_t whole = read_digits(&reading);
	int64_t fraction = skip(&reading, mark) ? read_digits(&reading) : 0;

	if (whole + fraction == 0)
		return false;
	if ((skip(&reading, 'e') || skip(&reading, 'E')) && !read_exponent(&reading))
		return false;
	if (reading.at != reading.end)
		return false;

	int power = reading.digits ? (int)(reading.zeros + reading.exponent - fraction) : 0;

	*number = (struct decimal){.places = power < 0 ? -power : 0};
	number->exact =
		!reading.overflowed &&
		decimal_shift(negative ? -reading.digits : reading.digits, power, &number->digits);
	number->value = nearest_double(number, text, length);
	return isfinite(number->value);
}

struct decimal_text decimal_format(int64_t digits, int places)
{
	struct decimal_text result;

	for (; places > 0 && digits % 10 == 0; places--)
		digits /= 10;
	uint64_t magnitude = digits < 0 ? -(uint64_t)digits : (uint64_t)digits;
	int length = snprintf(result.text, sizeof result.text - 1, "%s%0*" PRIu64,
			      digits < 0 ? "-" : "", places + 1, magnitude);

	if (places > 0) {
		char *point = result.text + length - places;

		memmove(point + 1, point, (size_t)places + 1);
		*point = '.';
	}
	return result;
}

bool decimal_is_whole_real(const char *text, size_t length, struct decimal_text *plain)
{
	const char *digits = text + (length && *text == '-');
	struct decimal number;

	if (length < 3 || *digits < '0' || *digits > '9' ||
	    (*digits == '0' && digits[1] != '.' && digits[1] != 'e'))
		return false;

	bool has_exponent = memchr(text, 'e', length) || memchr(text, 'E', length);

	if (!memchr(text, has_exponent ? '+' : '.', length) || text[length - 1] == '.' ||
	    !decimal_parse(text, length, '.', &number) || !number.exact || number.places)
		return false;
	*plain = decimal_format(number.digits, 0);
	return true;
}
