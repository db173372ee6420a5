/*
 * Which nodes get jobs. A broken node fails jobs quickly, and so would swallow the whole list.
 * But failures may as well be the jobs' own fault, so a node is only rested, for longer each time.
 */
#ifndef FLOW_HEALTH_H
#define FLOW_HEALTH_H

#include "flow/run/context.h"

enum condition {
	CONNECTING,
	WELL,
	RESTING,  /* too many jobs in a row failed there */
	ON_TRIAL, /* back from a rest, with one slot */
	LOST
};

/* Released with free(). All nodes are CONNECTING. */
struct health *health_create(const struct run_context *run);

void health_set(struct health *health, size_t node, enum condition condition);
size_t health_count(const struct health *health, enum condition condition);

/* Use no more than so many slots of a node. */
void health_limit(struct health *health, size_t node, size_t slots);

/* Start no more jobs anywhere. */
void health_close(struct health *health);
bool health_is_closed(const struct health *health);

/* Note a failure before it is added to the job's result. */
void health_note_success(struct health *health, size_t node);
void health_note_failure(struct health *health, size_t node, size_t job);
void health_end_rests(struct health *health, double now);

/* For a job that has failed. */
bool health_allows(const struct health *health, size_t job, size_t node);
bool health_has_untried_node(const struct health *health, size_t job);

#endif
