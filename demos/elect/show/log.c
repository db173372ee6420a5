#include "common/json.h"
#include "show/history.h"

static const char *event_name(const struct event *event)
{
	static const char *const names[] = {
		[EVENT_WAKE] = "wake",   [EVENT_SEND] = "send",         [EVENT_RECEIVE] = "receive",
		[EVENT_LOSE] = "lose",   [EVENT_CONFLICT] = "conflict", [EVENT_CRASH] = "crash",
		[EVENT_STATE] = "state", [EVENT_HALT] = "halt",
	};

	return event->kind == EVENT_VERDICT ? verdict_name(event->verdict) : names[event->kind];
}

void log_event(FILE *stream, const struct event *event)
{
	json_t *line = json_object();

	json_object_set_new(line, "round", json_unsigned(event->round));
	json_object_set_new(line, "event", json_string(event_name(event)));
	if (event->text) {
		json_object_set_new(line, "from", json_integer(event->position));
		json_object_set_new(line, "to", json_integer(event->receiver));
		json_object_set_new(line, "port", json_integer(event->port));
		json_object_set_new(line, "message", json_text(event->text));
	} else {
		json_object_set_new(line, "position", json_integer(event->position));
	}
	if (event->uid)
		json_object_set_new(line, "uid", json_unsigned(event->uid));
	if (event->announcement)
		json_object_set_new(line, "announcement", json_true());
	if (event->state)
		json_object_set_new(line, "state", json_text(event->state));
	if (event->kind == EVENT_LOSE)
		json_object_set_new(line, "cause",
				    json_string(event->fate == LOST_ON_LINK ? "link" : "crash"));
	json_print(stream, line);
}
