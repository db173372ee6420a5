#include "flow/model/history.h"

#include <stdlib.h>

double attempt_left(const struct attempt *attempt, enum stage stage)
{
	return stage < attempt->stage ? attempt->began[stage + 1] : attempt->ended;
}

double attempt_seconds(const struct attempt *attempt, enum stage stage)
{
	return stage > attempt->stage ? 0 : attempt_left(attempt, stage) - attempt->began[stage];
}

enum resource history_bottleneck_at(const struct history *history, double time)
{
	enum resource found = COMPUTE;

	for (size_t i = 0; i < history->phase_count && history->phases[i].start <= time; i++)
		found = history->phases[i].bottleneck;
	return found;
}

void history_free(struct history *history)
{
	free(history->attempts);
	free(history->phases);
	*history = (struct history){0};
}
