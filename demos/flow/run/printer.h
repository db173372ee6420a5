/*
 * Passes jobs' output on, each piece whole, and in order if asked. A task does the writing, and no
 * worker waits for a slow reader: the loop watches for room, and submits the next task.
 */
#ifndef FLOW_PRINTER_H
#define FLOW_PRINTER_H

#include "flow/run/writer.h"

struct printer_options {
	size_t turns; /* how far ahead of the order a job's turn may be */
	bool keep_order;
	int fds[STREAMS];
	struct results *results;
	struct tasks *tasks;
	void (*printed)(void *context, size_t job); /* all of this job's output has been written */
	void *context;
};

struct printer;

struct printer *printer_create(const struct printer_options *options);
void printer_destroy(struct printer *printer); /* its task must not be pending */

/* Takes over what the printout points to. Only a job's last piece may come before its turn. */
void printer_add(struct printer *printer, struct printout printout, size_t turn);

/* How many earlier jobs the output of this turn would wait for, at most. */
size_t printer_turns_before(const struct printer *printer, size_t turn);

/* A line of our own, on standard error, between two jobs' output. */
void printer_note(struct printer *printer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* No more jobs will end: stop holding output back for the missing ones. */
void printer_release(struct printer *printer);

/* Call this before each wait. An error in writing fails the program. */
void printer_watch(struct printer *printer, struct waiter *waiter);

/* Whether nothing waits to be written. */
bool printer_is_idle(const struct printer *printer);

/* Whether so much waits that running jobs should hand over no more. */
bool printer_is_congested(const struct printer *printer);

/* Whether a progress line could be drawn without harm to the output. */
bool printer_is_at_line_start(const struct printer *printer);

#endif
