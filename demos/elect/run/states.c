#include "run/states.h"

#include <stdlib.h>
#include <string.h>

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = {"undecided", "leader", "follower", "impossible"};

	return names[verdict];
}

struct told_states told_states_create(const struct election *election)
{
	struct told_states told = {.election = election};

	if (election->observer.see)
		told.by_position = xcalloc(election->network->n, sizeof(char *));
	return told;
}

void told_states_free(struct told_states *told)
{
	for (uint32_t v = 0; told->by_position && v < told->election->network->n; v++)
		free(told->by_position[v]);
	free(told->by_position);
}

void join(char **list, const char *separator, const char *item)
{
	char *shorter = *list;

	if (!item)
		return;
	*list = shorter ? xasprintf("%s%s%s", shorter, separator, item) : xstrdup(item);
	free(shorter);
}

/* Such as "leader, least 2, holds 2 until round 8". */
static char *words_for(const struct algorithm *algorithm, struct process_state state)
{
	if (state.halted)
		return xasprintf("%s, halted", verdict_name(state.verdict));

	char *variables =
		algorithm->describe_state ? algorithm->describe_state(state.variables) : NULL;
	char *words = NULL;

	join(&words, ", ", state.verdict ? verdict_name(state.verdict) : NULL);
	join(&words, ", ", variables && *variables ? variables : NULL);
	join(&words, ", ", state.held);
	free(variables);
	return words ? words : xstrdup(verdict_name(UNDECIDED));
}

void tell_state(struct told_states *told, struct event event, struct process_state state)
{
	const struct algorithm *algorithm = told->election->algorithm;
	char **last = &told->by_position[event.position], *words = words_for(algorithm, state);
	bool changed = !*last || strcmp(*last, words) != 0;

	free(*last);
	event.state = *last = words;
	if (algorithm->rounds.phase)
		event.phases = algorithm->rounds.phase(state.variables) + 1;
	if (changed || event.kind != EVENT_STATE)
		observe(&told->election->observer, event);
}
