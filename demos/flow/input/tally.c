/* Open addressing. No key's hash is 0, which marks a free entry. */
#include "flow/input/tally.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/random.h"

struct tally_entry {
	struct tally_key key;
	size_t value;
};

struct tally_key tally_key(size_t number, const char *const *strings)
{
	uint64_t first = number, second = 0;

	for (; *strings; strings++) {
		for (size_t i = 0, length = strlen(*strings); i <= length; i++) {
			first = random_stream(first, (unsigned char)(*strings)[i]);
			second = random_stream(second, first);
		}
	}
	return (struct tally_key){{first, second | 1}};
}

static struct tally_entry *find(const struct tally *tally, struct tally_key key)
{
	for (size_t i = key.hash[0];; i++) {
		struct tally_entry *entry = &tally->entries[i % tally->capacity];

		if (!entry->key.hash[1] || memcmp(&entry->key, &key, sizeof(key)) == 0)
			return entry;
	}
}

size_t tally_get(const struct tally *tally, struct tally_key key)
{
	return tally->count ? find(tally, key)->value : 0;
}

size_t *tally_at(struct tally *tally, struct tally_key key)
{
	if (tally->count >= tally->capacity / 4 * 3) {
		struct tally old = *tally;

		tally->capacity += tally->capacity / 2 + 64;
		tally->entries = xcalloc(tally->capacity, sizeof(*old.entries));
		for (size_t i = 0; i < old.capacity; i++)
			if (old.entries[i].key.hash[1])
				*find(tally, old.entries[i].key) = old.entries[i];
		free(old.entries);
	}

	struct tally_entry *entry = find(tally, key);

	tally->count += !entry->key.hash[1];
	entry->key = key;
	return &entry->value;
}
