/* A number from a table, held exactly. */
#ifndef BROADCAST_ENTRY_H
#define BROADCAST_ENTRY_H

#include <stdbool.h>
#include <stdint.h>

/* digits * 10^-places. Packed, as there may be a hundred million. */
struct __attribute__((packed)) entry {
	int64_t digits;
	int8_t places; /* or EMPTY_ENTRY */
	uint8_t unit;  /* an enum unit_id */
};

enum {
	EMPTY_ENTRY = -1
};

static inline struct entry empty_entry(void)
{
	return (struct entry){.places = EMPTY_ENTRY};
}

static inline bool is_empty(struct entry entry)
{
	return entry.places == EMPTY_ENTRY;
}

double entry_value(struct entry entry);

/* A value of 0 or more, to the 15 digits that survive arithmetic on doubles. It has no unit. */
struct entry entry_near(double value);

/* In units of 10^-places, rounded to the nearest; INT64_MAX if that is too great. */
int64_t entry_scaled(struct entry entry, int places);

#endif
