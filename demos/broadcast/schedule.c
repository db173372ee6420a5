#include "broadcast/schedule.h"

#include <stdlib.h>

#include "common/alloc.h"

struct schedule schedule_new(const struct network *network)
{
	return (struct schedule){
		.root = network->root,
		.transfers = xmalloc((size_t)network->nodes - 1, sizeof(struct transfer)),
		.free_at = xcalloc((size_t)network->nodes, sizeof(int64_t)),
	};
}

void schedule_free(struct schedule *schedule)
{
	free(schedule->transfers);
	free(schedule->free_at);
}

void schedule_add(struct schedule *schedule, const struct network *network, int from, int to)
{
	int64_t start = schedule->free_at[from], end = start + link_cost(network, from, to);

	schedule->transfers[schedule->count++] = (struct transfer){from, to, start, end};
	schedule->free_at[from] = schedule->free_at[to] = end;
	if (end > schedule->completion)
		schedule->completion = end;
}

struct schedule schedule_best(struct schedule *schedules, int count)
{
	int best = 0;

	for (int i = 1; i < count; i++)
		if (schedules[i].completion < schedules[best].completion)
			best = i;
	for (int i = 0; i < count; i++)
		if (i != best)
			schedule_free(&schedules[i]);
	return schedules[best];
}
