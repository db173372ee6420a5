/* Decimal numbers, read and written exactly and whatever the locale. */
#ifndef COMMON_DECIMAL_H
#define COMMON_DECIMAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* digits * 10^-places, with the fewest places that hold it: 1.50 is {15, 1}, 2e3 is {2000, 0}. */
struct decimal {
	int64_t digits;
	int places;   /* never negative */
	bool exact;   /* false: the digits do not fit 63 bits, and only `value` holds */
	double value; /* the nearest double; always finite */
};

/*
 * Read all of text as a number such as 12, -.27e+1 or 3,5; mark is '.' or ','. Returns false for
 * anything else, which includes spaces, NaN, infinity and what is too great for a double.
 */
bool decimal_parse(const char *text, size_t length, char mark, struct decimal *number);

/* *scaled = digits * 10^shift, for shift >= 0. Returns false if that does not fit. */
bool decimal_shift(int64_t digits, int shift, int64_t *scaled);

enum {
	DECIMAL_MAX_PLACES = 40
};

struct decimal_text {
	char text[DECIMAL_MAX_PLACES + 24];
};

/* digits * 10^-places with no trailing zeros, for places from 0 to DECIMAL_MAX_PLACES. */
struct decimal_text decimal_format(int64_t digits, int places);

/*
 * Whether the text is a whole number as programs write a real, such as 2.0 or 1e+05, and if so its
 * plain form. 007, 1.10 and 1e5 are not, as those may be names.
 */
bool decimal_is_whole_real(const char *text, size_t length, struct decimal_text *plain);

#endif
