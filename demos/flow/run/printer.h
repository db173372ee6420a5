/*
 * Passes jobs' output on, each job's whole, and in order if asked. It never waits for a slow
 * reader, as timeouts and agents could not be attended to meanwhile.
 */
#ifndef FLOW_PRINTER_H
#define FLOW_PRINTER_H

#include "flow/system/process.h"

struct printer_options {
	size_t jobs;
	bool keep_order;
	int fds[STREAMS];
	void (*printed)(void *context, size_t job); /* all of this job's output has been written */
	void *context;
};

struct printer;

struct printer *printer_create(const struct printer_options *options);
void printer_destroy(struct printer *printer);

/* Take over the streams of a job that has ended for good. */
void printer_add(struct printer *printer, size_t job, struct spool streams[STREAMS]);

/* A line of our own, on standard error, between two jobs' output. */
void printer_note(struct printer *printer, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* No more jobs will end: stop holding output back for the missing ones. */
void printer_release(struct printer *printer);

void printer_watch(const struct printer *printer, struct waiter *waiter);

/* Write what can be written at once. An error fails the program. */
void printer_write(struct printer *printer);

/* Whether nothing waits to be written. */
bool printer_is_idle(const struct printer *printer);

/* Whether a progress line could be drawn without harm to the output. */
bool printer_is_at_line_start(const struct printer *printer);

#endif
