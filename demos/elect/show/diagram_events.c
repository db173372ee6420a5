/* Keeping as much of a run as a picture can show. */
#include <stdlib.h>
#include <string.h>

#include "show/diagram.h"

enum {
	MAX_LABEL = 24
};

void diagram_add(struct diagram *diagram, const struct event *event)
{
	/* A message is drawn from its sending, which tells its fate. */
	if (diagram->cut_short || (event->text && event->kind != EVENT_SEND))
		return;
	if (diagram->count == 0 || diagram->events[diagram->count - 1].round != event->round)
		diagram->rounds++;
	diagram->messages += event->kind == EVENT_SEND;
	if (diagram->rounds > DIAGRAM_MAX_ROUNDS || diagram->messages > DIAGRAM_MAX_MESSAGES) {
		diagram->cut_short = true;
		return;
	}
	diagram->events =
		xgrow(diagram->events, &diagram->capacity, diagram->count + 1, sizeof(*event));

	struct event *kept = &diagram->events[diagram->count++];

	*kept = *event;
	if (event->text && strnlen(event->text, MAX_LABEL + 1) > MAX_LABEL)
		kept->text = xasprintf("%.*s…", MAX_LABEL - 1, event->text);
	else if (event->text)
		kept->text = xstrdup(event->text);
}

void diagram_free(struct diagram *diagram)
{
	for (size_t i = 0; i < diagram->count; i++)
		free((char *)diagram->events[i].text);
	free(diagram->events);
}
