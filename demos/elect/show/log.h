/* Events as JSON lines. */
#ifndef ELECT_LOG_H
#define ELECT_LOG_H

#include <stdio.h>

#include "run/event.h"

/* Write one line. For one thread at a time; errors are found when the stream is closed. */
void log_event(FILE *stream, const struct event *event);

#endif
