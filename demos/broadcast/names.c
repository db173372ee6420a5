#include "broadcast/names.h"

#include <csv.h>
#include <ctype.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/alloc.h"

/* By the FNV-1a hash. */
static size_t first_bucket(const struct names *names, const char *name)
{
	uint32_t hash = 2166136261U;

	for (; *name; name++)
		hash = (hash ^ (uint32_t)tolower((unsigned char)*name)) * 16777619U;
	return hash & (2 * names->capacity - 1);
}

static size_t next_bucket(const struct names *names, size_t bucket)
{
	return (bucket + 1) & (2 * names->capacity - 1);
}

static void index_item(struct names *names, int item)
{
	size_t bucket = first_bucket(names, names->items[item]);

	while (names->buckets[bucket] != NO_NAME)
		bucket = next_bucket(names, bucket);
	names->buckets[bucket] = item;
}

static void grow(struct names *names)
{
	names->items =
		xgrow(names->items, &names->capacity, names->capacity + 1, sizeof *names->items);
	names->buckets = xrealloc(names->buckets, 2 * names->capacity, sizeof *names->buckets);
	for (size_t bucket = 0; bucket < 2 * names->capacity; bucket++)
		names->buckets[bucket] = NO_NAME;
	for (int item = 0; item < names->count; item++)
		index_item(names, item);
}

int names_add(struct names *names, const char *name)
{
	if ((size_t)names->count == names->capacity)
		grow(names);
	names->items[names->count] = xstrdup(name);
	index_item(names, names->count);
	return names->count++;
}

static void add_list_item(void *name, size_t length, void *names)
{
	if (length)
		names_add(names, name);
}

void names_add_list(struct names *names, const char *list)
{
	struct csv_parser parser;

	csv_init(&parser, CSV_APPEND_NULL);
	if (csv_parse(&parser, list, strlen(list), add_list_item, NULL, names) != strlen(list))
		fail_out_of_memory();
	csv_fini(&parser, add_list_item, NULL, names);
	csv_free(&parser);
}

int names_find(const struct names *names, const char *name)
{
	int alike = NO_NAME, alike_count = 0;

	if (!names->count)
		return NO_NAME;
	for (size_t bucket = first_bucket(names, name); names->buckets[bucket] != NO_NAME;
	     bucket = next_bucket(names, bucket)) {
		int item = names->buckets[bucket];

		if (strcmp(names->items[item], name) == 0)
			return item;
		if (strcasecmp(names->items[item], name) == 0) {
			alike = item;
			alike_count++;
		}
	}
	return alike_count == 1 ? alike : NO_NAME;
}

void names_free(struct names *names)
{
	for (int item = 0; item < names->count; item++)
		free(names->items[item]);
	free(names->items);
	free(names->buckets);
	*names = (struct names){0};
}

struct names_text names_text(const struct names *names)
{
	enum {
		ROOM_TO_GO_ON = 100 /* for one more name, and then the count of the rest */
	};
	struct names_text result = {""};
	size_t used = 0, size = sizeof result.text;
	int item = 0;

	for (; item < names->count && used + ROOM_TO_GO_ON < size; item++) {
		const char *before = item + 1 < names->count ? ", " : " and ";

		used += (size_t)snprintf(result.text + used, size - used, "%s'%.60s'",
					 item ? before : "", names->items[item]);
	}
	if (item < names->count)
		snprintf(result.text + used, size - used, " and %d more", names->count - item);
	return result;
}
