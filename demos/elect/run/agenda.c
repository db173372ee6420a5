#include "run/agenda.h"

#include "common/alloc.h"

void agenda_add(struct agenda *agenda, uint64_t round, uintptr_t subject)
{
	size_t hole = agenda->count++;

	agenda->entries =
		xgrow(agenda->entries, &agenda->capacity, agenda->count, sizeof(*agenda->entries));
	for (; hole > 0 && agenda->entries[(hole - 1) / 2].round > round; hole = (hole - 1) / 2)
		agenda->entries[hole] = agenda->entries[(hole - 1) / 2];
	agenda->entries[hole] = (struct appointment){round, subject};
}

struct appointment agenda_take(struct agenda *agenda)
{
	struct appointment *entries = agenda->entries;
	struct appointment earliest = entries[0], last = entries[--agenda->count];
	size_t hole = 0;

	for (size_t child = 1; child < agenda->count; hole = child, child = 2 * hole + 1) {
		child += child + 1 < agenda->count &&
			 entries[child + 1].round < entries[child].round;
		if (last.round <= entries[child].round)
			break;
		entries[hole] = entries[child];
	}
	entries[hole] = last;
	return earliest;
}
