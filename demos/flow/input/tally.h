/*
 * A number for each of many keys, in a few bytes whatever their length. Only 128 bits of a key's
 * hash are kept: among a billion keys, the odds that two are taken for one are below 1 in 10^20.
 */
#ifndef FLOW_TALLY_H
#define FLOW_TALLY_H

#include <stddef.h>
#include <stdint.h>

struct tally_key {
	uint64_t hash[2];
};

/* A key is a number and some strings: KEY(3, "output", path). */
#define KEY(number, ...) tally_key(number, (const char *const[]){__VA_ARGS__, NULL})
struct tally_key tally_key(size_t number, const char *const *strings);

/* Starts zeroed, and is released with free(entries). */
struct tally {
	struct tally_entry *entries;
	size_t count, capacity;
};

/* Each key has 0 at first. The pointer is valid until the next call of tally_at(). */
size_t tally_get(const struct tally *tally, struct tally_key key);
size_t *tally_at(struct tally *tally, struct tally_key key);

#endif
