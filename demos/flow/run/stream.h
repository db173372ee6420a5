/*
 * --stream: jobs are made as their lines arrive. Each has an entry of a table of fixed size until
 * its output has been passed on, and the next line is read only when the last job has a slot.
 */
#ifndef FLOW_STREAM_H
#define FLOW_STREAM_H

#include "flow/run/context.h"

/* Released with free(). Without --stream, it is never open. */
struct stream *stream_create(const struct run_context *run);
bool stream_is_open(const struct stream *stream);

/* Returns true if it gave the scheduler a job, which must be decided on before the next. */
bool stream_feed(struct stream *stream);
void stream_watch(const struct stream *stream, struct waiter *waiter);
void stream_update(struct stream *stream, const struct waiter *waiter);

/* The job's entry may be used again. */
void stream_forget(struct stream *stream, size_t job);

#endif
