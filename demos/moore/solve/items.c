#include "moore/solve/items.h"

#include <stdlib.h>

void team_add_frontier(struct team *team)
{
	enum sums sums = team->search->distances.sums;
	struct frontier frontier = team->search->frontier;
	char *items = (char *)frontier.entries;
	int64_t least = INT64_MAX;

	/* An item is no larger than an entry, so it can take its place. */
	for (size_t i = 0; i < frontier.count; i++) {
		struct offer entry = frontier.entries[i];
		struct small_offer small = {entry.vertex, (uint32_t)entry.key};

		least = entry.key < least ? entry.key : least;
		if (sums == SUMS_32)
			memcpy(items + i * sizeof small, &small, sizeof small);
	}
	/* Workers start at once, and may hand vertices back before this call returns. */
	team->search->frontier = (struct frontier){0};
	team_add(team, items, frontier.count, bucket_of(sums, team, least));
	free(items);
}
