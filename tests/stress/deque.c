#include "activities.h"
#include "history.h"
#include "verdict.h"

#include <stdlib.h>

void use_deque(uint64_t *random)
{
	struct history *history = history_record(random_next(random));
	expect(history_is_linearizable(history));
	for (int thread = 0; thread < HISTORY_THREADS; thread++)
		add_to(&totals.deque_calls, history->threads[thread].count);
	free(history);
}
