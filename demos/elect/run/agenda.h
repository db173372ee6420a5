/* What is due in later rounds, earliest first: a binary heap. For one thread at a time. */
#ifndef ELECT_AGENDA_H
#define ELECT_AGENDA_H

#include <stddef.h>
#include <stdint.h>

struct appointment {
	uint64_t round;
	uintptr_t subject;
};

/* Starts as zeros. The earliest is entries[0]; the owner frees `entries`. */
struct agenda {
	struct appointment *entries;
	size_t count, capacity;
};

void agenda_add(struct agenda *agenda, uint64_t round, uintptr_t subject);

/* Remove the earliest, of which there must be one. */
struct appointment agenda_take(struct agenda *agenda);

#endif
