/* A running pipeline, and the participants that carry its tokens through the stages. */
#ifndef WP_PATTERNS_PIPELINE_PIPELINE_H
#define WP_PATTERNS_PIPELINE_PIPELINE_H

#include "patterns/pipeline/traced.h"
#include "patterns/pipeline/turnstile.h"
#include "pool/crew.h"

/* For the report. Only a serial stage has any, so its own order protects them. */
struct wp_stage_figures {
	alignas(WP_CACHE_LINE) uint64_t timed_steps, time;
};

struct wp_pipeline {
	struct wp_tokens tokens;

	alignas(WP_CACHE_LINE) _Atomic unsigned vacancies; /* never less than the bits below */
	_Atomic unsigned called;                           /* and not yet arrived */
	_Atomic bool caller_is_idle, has_standby;
	_Atomic uint64_t vacant[WP_MOST_SEATS / 64];

	alignas(WP_CACHE_LINE) wpool *pool;
	struct wp_stage_figures *figures;
	struct wp_traced_pipeline *traced; /* or NULL */
	struct wp_turnstile *turnstile;    /* or NULL */
	unsigned seats;
	void *arg;
};

/* One participant, on its own stack. */
struct wp_carrier {
	struct wp_pipeline *pipeline;
	struct wp_runner *runner;
	struct wp_visit *visit; /* NULL if the caller runs alone */
	wpool_group *group;
	unsigned number;
	unsigned extra_calls; /* helpers that it may call beyond the usual limit */

	struct wp_item *spent, *ready; /* what its last steps left it; the spent ones are a chain */
	size_t spent_count;
	unsigned ticket; /* for the turnstile */
	bool has_ticket;

	/* A helper's: the steps since it last judged their length, and when the latest ended. */
	unsigned trial_steps;
	int64_t trial_time, now;
};

/* carry.c */

/* An item whose next step can run, or NULL. It may spin for a while. */
struct wp_item *wp_pipeline_find(struct wp_carrier *self);

/* Runs a token as far as it goes. */
void wp_pipeline_carry(wpool_cursor *at, struct wp_carrier *self, struct wp_item *item);

/* Leaves its ready and spent items for others to take. */
void wp_pipeline_put_down(struct wp_carrier *self);

/* recruit.c */

/* If a step could run, tells the caller if that is idle, or else calls a helper to a vacant seat.
 */
void wp_pipeline_recruit(struct wp_carrier *self);

#endif
