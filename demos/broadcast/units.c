#include "broadcast/units.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "common/alloc.h"
#include "common/decimal.h"
#include "common/span.h"

/* clang-format off */
#define RATES(prefix, factor) {prefix "bit/s", (factor) / 8}, {prefix "B/s", factor}

const struct unit units[UNIT_COUNT] = {
	{"", 1}, {"ns", 1e-9}, {"µs", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600},
	{"", 1}, RATES("", 1.0),
	RATES("k", 1e3), RATES("M", 1e6), RATES("G", 1e9), RATES("T", 1e12),
	RATES("Ki", 0x1p10), RATES("Mi", 0x1p20), RATES("Gi", 0x1p30), RATES("Ti", 0x1p40),
};
/* clang-format on */

/* The two signs for micro look alike, but are different characters. */
static const char *const time_spellings[] = {
	[NANOSECONDS] = "ns|nsec|nanosecond|nanoseconds",
	[MICROSECONDS] = "us|\u00b5s|\u03bcs|usec|usecs|\u00b5sec|microsecond|microseconds",
	[MILLISECONDS] = "ms|msec|msecs|millis|millisecond|milliseconds",
	[SECONDS] = "s|sec|secs|second|seconds",
	[MINUTES] = "min|mins|minute|minutes",
	[HOURS] = "h|hr|hrs|hour|hours",
};

/* In the order of units[]. */
static const char *const prefixes[] = {"",   "kilo|k", "mega|m", "giga|g", "tera|t",
				       "ki", "mi",     "gi",     "ti"};

/* Move past the first of the choices that starts the text, in any letter case. */
static bool skip_any(const char **text, const char *choices)
{
	do {
		size_t length = strcspn(choices, "|");

		if (strncasecmp(*text, choices, length) == 0) {
			*text += length;
			return true;
		}
		choices += length;
	} while (*choices++);
	return false;
}

/* An amount of data such as "Gbit" or "MiB", as the rate of one a second. */
static enum unit_id amount_at(const char *text, const char **end)
{
	for (size_t prefix = 0; prefix < COUNT_OF(prefixes); prefix++) {
		enum unit_id bits = FIRST_RATE + 2 * prefix, bytes = bits + 1;

		*end = text;
		if (!skip_any(end, prefixes[prefix]))
			continue;
		if (skip_any(end, "bits|bit"))
			return bits;
		if (skip_any(end, "bytes|byte"))
			return bytes;
		if (skip_any(end, "b"))
			return (*end)[-1] == 'b' ? bits : bytes;
	}
	return NO_UNIT;
}

enum unit_id rate_at(const char *text, const char **end)
{
	enum unit_id unit = amount_at(text, end);

	if (!unit)
		return NO_UNIT;
	const char *per = *end;

	if (!skip_any(end, "/|_per_| per |_|p") || !skip_any(end, "second|sec|s") ||
	    isalnum((unsigned char)**end))
		return NO_UNIT;
	/* Only its case tells b from B, and that is lost in "mb/s" and "MBPS". "mbps" is bits. */
	bool all_lower = per[-1] == 'b' && strchr("mgt", *text) && *per != 'p';
	bool all_upper = per[-1] == 'B' && (*end)[-1] == 'S';

	return all_lower || all_upper ? BITS_OR_BYTES : unit;
}

enum unit_id unit_named(const char *text)
{
	const char *end;

	for (enum unit_id unit = NANOSECONDS; unit <= HOURS; unit++)
		if (word_is(text, time_spellings[unit]))
			return unit;
	enum unit_id rate = rate_at(text, &end);

	return rate && !*end ? rate : NO_UNIT;
}

bool parse_size(const char *text, double *bytes)
{
	size_t length = strspn(text, "0123456789.eE+");
	const char *suffix = text + length + strspn(text + length, " "), *end = suffix;
	enum unit_id unit = *suffix ? amount_at(suffix, &end) : NO_UNIT;
	struct decimal number;

	/* As a size, "1gb" or "1Gb" is more often a slip for bytes than it is bits. */
	if (!decimal_parse(text, length, '.', &number) || (*suffix && !unit) || *end ||
	    end[-1] == 'b')
		return false;
	*bytes = number.value * units[unit].factor;
	return true;
}
