/* Units of time, of rate and of size, as people write them. */
#ifndef BROADCAST_UNITS_H
#define BROADCAST_UNITS_H

#include <stdbool.h>

enum quantity {
	TIME,
	RATE,
	QUANTITIES
};

/* Positions in units[]. The rates follow. */
enum unit_id {
	NO_UNIT,
	NANOSECONDS,
	MICROSECONDS,
	MILLISECONDS,
	SECONDS,
	MINUTES,
	HOURS,
	BITS_OR_BYTES, /* a rate such as "mb/s", which people write for both */
	FIRST_RATE,
	UNIT_COUNT = FIRST_RATE + 18
};

struct unit {
	const char *name;
	double factor; /* seconds, or bytes a second */
};

extern const struct unit units[UNIT_COUNT];

static inline enum quantity quantity_of(enum unit_id unit)
{
	return unit < BITS_OR_BYTES ? TIME : RATE;
}

/* The unit that is all of the text, or NO_UNIT. */
enum unit_id unit_named(const char *text);

/* The rate that starts the text and ends where a word does, or NO_UNIT. *end is set past it. */
enum unit_id rate_at(const char *text, const char **end);

/* Read a size such as 1000, 1.5GB, 4 MiB or 8Gbit. Returns false for anything else. */
bool parse_size(const char *text, double *bytes);

#endif
