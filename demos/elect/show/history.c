#include "show/history.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

#define ELLIPSIS "…"

enum {
	MAX_TEXT = 24,
	MAX_STATE = 48
};

static char *shortened(const char *text, size_t limit)
{
	if (!text)
		return NULL;
	if (strnlen(text, limit + 1) > limit)
		return xasprintf("%.*s" ELLIPSIS, (int)limit - 1, text);
	return xstrdup(text);
}

static bool continues_bits(const struct event *last, const struct event *event)
{
	return event->text && last->text && !event->uid && last->round == event->round &&
	       last->position == event->position && last->port == event->port &&
	       (!strcmp(event->text, "0") || !strcmp(event->text, "1")) &&
	       last->text[strspn(last->text, "01" ELLIPSIS)] == '\0';
}

static void join_bit(struct event *last, const struct event *event)
{
	char *bits = xasprintf("%s%s", last->text, event->text);

	free((char *)last->text);
	last->text = shortened(bits, MAX_TEXT);
	last->arrival = event->arrival;
	free(bits);
}

void history_add(struct history *history, const struct event *event)
{
	struct event *last = history->count ? &history->events[history->count - 1] : NULL;

	if (history->cut_in_round || (event->text && event->kind != EVENT_SEND))
		return;
	if (last && continues_bits(last, event)) {
		join_bit(last, event);
		history->joined_bits = true;
		return;
	}
	history->rounds += !last || last->round != event->round;
	history->messages += event->kind == EVENT_SEND;
	if (history->rounds > HISTORY_MAX_ROUNDS || history->messages > HISTORY_MAX_MESSAGES) {
		history->cut_in_round = event->round;
		return;
	}
	history->events =
		xgrow(history->events, &history->capacity, history->count + 1, sizeof(*event));

	struct event *kept = &history->events[history->count++];

	*kept = *event;
	kept->text = shortened(event->text, MAX_TEXT);
	kept->label = event->text && history->label ? history->label(event->text) : NULL;
	kept->state = shortened(event->state, MAX_STATE);
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->count; i++) {
		free((char *)history->events[i].text);
		free((char *)history->events[i].state);
		free(history->events[i].label);
	}
	free(history->events);
}
