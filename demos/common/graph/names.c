/*
 * Numbers that are small beside the count of mentions index a plain array. Other numbers and
 * all text go through a hash table, so a sparse id takes no more room than a small one.
 */
#include "common/graph/names.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/decimal.h"
#include "common/graph/bulk.h"
#include "common/random.h"
#include "common/text.h"

#define TEXT_LABEL (UINT64_C(1) << 63)

enum {
	FREE_DIRECT_IDS = 1 << 16,
	CACHED_SLOTS = 1 << 15
};

struct slot {
	uint32_t hash;
	uint32_t entry; /* the vertex plus 1; 0 in a free slot */
};

struct vertex_names {
	uint64_t *labels; /* a number, or TEXT_LABEL and an offset in `text` */
	size_t count, capacity;
	char *text;
	size_t text_size, text_capacity;

	uint32_t *direct; /* entries as in a slot, by number */
	size_t direct_size;
	uint64_t mentions;
	struct slot *slots;
	size_t slot_count, slots_used;
	uint64_t seed; /* differs between runs, so that no file collides every time */
};

bool name_to_number(const char *name, size_t length, uint64_t *number)
{
	if (length < 1 || length > 18 || (length > 1 && name[0] == '0'))
		return false;
	*number = 0;
	for (size_t i = 0; i < length; i++) {
		if (name[i] < '0' || name[i] > '9')
			return false;
		*number = 10 * *number + (uint64_t)(name[i] - '0');
	}
	return true;
}

const char *number_to_name(uint64_t number, struct vertex_text *scratch)
{
	char *digit = scratch->digits + sizeof scratch->digits;

	*--digit = '\0';
	do
		*--digit = (char)('0' + number % 10);
	while (number /= 10);
	return digit;
}

struct vertex_names *names_create(void)
{
	struct vertex_names *names = xcalloc(1, sizeof *names);

	names->seed = (uintptr_t)names ^ (uint64_t)(clock_seconds() * 1e9);
	names->slot_count = 64;
	names->slots = xcalloc(names->slot_count, sizeof *names->slots);
	return names;
}

void names_free(struct vertex_names *names)
{
	if (!names)
		return;
	free(names->direct);
	free(names->slots);
	free(names->labels);
	free(names->text);
	free(names);
}

/* Returns the new vertex's entry, or 0 if there are too many. */
static uint32_t add_label(struct vertex_names *names, uint64_t label)
{
	if (names->count == GRAPH_MAX_VERTICES)
		return 0;
	names->labels = xgrow(names->labels, &names->capacity, names->count + 1, sizeof label);
	names->labels[names->count++] = label;
	return (uint32_t)names->count;
}

static void make_room_for_a_slot(struct vertex_names *names)
{
	if (names->slots_used < names->slot_count / 4 * 3)
		return;

	size_t mask = 2 * names->slot_count - 1;
	struct slot *slots = bulk_alloc(mask + 1, sizeof *slots);

	memset(slots, 0, (mask + 1) * sizeof *slots);
	for (size_t i = 0; i < names->slot_count; i++) {
		size_t at = names->slots[i].hash & mask;

		if (!names->slots[i].entry)
			continue;
		while (slots[at].entry)
			at = (at + 1) & mask;
		slots[at] = names->slots[i];
	}
	free(names->slots);
	names->slots = slots;
	names->slot_count = mask + 1;
}

static bool label_is_text(const struct vertex_names *names, uint64_t label, const char *name,
			  size_t length)
{
	if (!(label & TEXT_LABEL))
		return false;

	const char *text = names->text + (label - TEXT_LABEL);

	return strncmp(text, name, length) == 0 && text[length] == '\0';
}

/* The slot that holds the name or, if that is NULL, the number; else the free one where it goes. */
static struct slot *find_slot(const struct vertex_names *names, uint32_t hash, const char *name,
			      uint64_t length_or_number)
{
	for (size_t at = hash;; at++) {
		struct slot *slot = &names->slots[at & (names->slot_count - 1)];

		if (!slot->entry)
			return slot;
		if (slot->hash != hash)
			continue;

		uint64_t label = names->labels[slot->entry - 1];

		if (name ? label_is_text(names, label, name, length_or_number)
			 : label == length_or_number)
			return slot;
	}
}

/* The same, for a caller that may fill the slot. */
static struct slot *claim_slot(struct vertex_names *names, uint32_t hash, const char *name,
			       uint64_t length_or_number)
{
	make_room_for_a_slot(names);

	struct slot *slot = find_slot(names, hash, name, length_or_number);

	slot->hash = hash;
	return slot;
}

static void cover_directly(struct vertex_names *names, uint64_t number)
{
	size_t size = number + number / 4 + 1;

	names->direct = xrealloc(names->direct, size, sizeof *names->direct);
	memset(names->direct + names->direct_size, 0,
	       (size - names->direct_size) * sizeof *names->direct);
	names->direct_size = size;
}

static uint32_t hash_number(uint64_t seed, uint64_t number)
{
	return (uint32_t)random_stream(seed, number);
}

uint32_t names_add_number(struct vertex_names *names, uint64_t number)
{
	names->mentions++;
	if (number < names->direct_size && names->direct[number])
		return names->direct[number] - 1;
	if (number >= names->direct_size && number < names->mentions + FREE_DIRECT_IDS)
		cover_directly(names, number);

	/* A number may have been hashed before the array reached it. */
	struct slot *slot = claim_slot(names, hash_number(names->seed, number), NULL, number);
	uint32_t entry = slot->entry ? slot->entry : add_label(names, number);

	if (number < names->direct_size) {
		names->direct[number] = entry;
	} else if (!slot->entry) {
		slot->entry = entry;
		names->slots_used++;
	}
	return entry - 1;
}

static uint32_t hash_text(uint64_t state, const char *name, size_t length)
{
	uint64_t word = 0;

	for (; length >= sizeof word; name += sizeof word, length -= sizeof word) {
		memcpy(&word, name, sizeof word);
		state ^= word;
		state = random_next(&state);
	}
	for (word = 0; length; length--)
		word = word << 8 | (unsigned char)*name++;
	state ^= word;
	return (uint32_t)random_next(&state);
}

uint32_t names_add_text(struct vertex_names *names, const char *name, size_t length)
{
	struct decimal_text plain;
	uint64_t number;

	if (name_to_number(name, length, &number))
		return names_add_number(names, number);
	if (decimal_is_whole_real(name, length, &plain))
		return names_add_text(names, plain.text, strlen(plain.text));

	struct slot *slot = claim_slot(names, hash_text(names->seed, name, length), name, length);

	if (slot->entry)
		return slot->entry - 1;
	names->text = xgrow(names->text, &names->text_capacity, names->text_size + length + 1, 1);

	char *copy = memcpy(names->text + names->text_size, name, length);

	copy[length] = '\0';
	if (!utf8_valid(copy))
		return NO_VERTEX;
	slot->entry = add_label(names, TEXT_LABEL | names->text_size);
	names->slots_used++;
	names->text_size += length + 1;
	return slot->entry - 1;
}

bool names_outgrow_cache(const struct vertex_names *names)
{
	return names->slots_used > CACHED_SLOTS && names->slots_used > names->count / 2;
}

void names_prefetch_number(const struct vertex_names *names, uint64_t number)
{
	if (number < names->direct_size)
		__builtin_prefetch(&names->direct[number]);
	else
		__builtin_prefetch(
			&names->slots[hash_number(names->seed, number) & (names->slot_count - 1)]);
}

void names_prefetch_text(const struct vertex_names *names, const char *name, size_t length)
{
	__builtin_prefetch(
		&names->slots[hash_text(names->seed, name, length) & (names->slot_count - 1)]);
}

uint32_t names_count(const struct vertex_names *names)
{
	return (uint32_t)names->count;
}

bool name_is_text(const struct vertex_names *names, uint32_t vertex)
{
	return names->labels[vertex] & TEXT_LABEL;
}

const char *names_text(const struct vertex_names *names, uint32_t vertex,
		       struct vertex_text *scratch)
{
	uint64_t label = names->labels[vertex];

	return label & TEXT_LABEL ? names->text + (label - TEXT_LABEL)
				  : number_to_name(label, scratch);
}

uint32_t names_find(const struct vertex_names *names, const char *name, size_t length)
{
	struct decimal_text plain;
	uint64_t number;

	if (decimal_is_whole_real(name, length, &plain))
		return names_find(names, plain.text, strlen(plain.text));
	if (!name_to_number(name, length, &number))
		return find_slot(names, hash_text(names->seed, name, length), name, length)->entry -
		       1;
	if (number < names->direct_size && names->direct[number])
		return names->direct[number] - 1;
	return find_slot(names, hash_number(names->seed, number), NULL, number)->entry - 1;
}
