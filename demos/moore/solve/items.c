#include "moore/solve/items.h"

#include <stdlib.h>

void crew_add_frontier(struct crew *crew, int (*owner_of)(const void *solver, uint32_t vertex),
		       const void *solver)
{
	enum sums sums = crew->search->distances.sums;
	struct frontier frontier = crew->search->frontier;

	/* Workers start at once, and may hand vertices back before all of these are added. */
	crew->search->frontier = (struct frontier){0};
	for (size_t i = 0; i < frontier.count; i++) {
		struct offer entry = frontier.entries[i];
		union {
			struct small_offer small;
			struct offer large;
		} item;

		item_store(sums, &item, entry);
		crew_add(crew, &item, bucket_of(sums, crew, entry.key),
			 owner_of ? owner_of(solver, entry.vertex) : WPOOL_ANY_WORKER);
	}
	free(frontier.entries);
}
