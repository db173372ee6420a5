/*
 * The order of a pipeline's tokens: which may take a step, and what follows when it has. A *step*
 * is one call of one stage. This knows nothing of threads, and its caller holds a lock.
 */
#ifndef WP_PATTERNS_PIPELINE_FLOW_H
#define WP_PATTERNS_PIPELINE_FLOW_H

#include "os/cpu.h"
#include "os/memory.h"

#include <workpool/pipeline.h>

/* A slot, and the token that has it. */
struct wp_item {
	alignas(WP_CACHE_LINE) wpool_token token;
	size_t stage;
	struct wp_item *next;
	uint64_t path; /* in a trace: the longest chain of steps that leads to its next one */
};

struct wp_stage_state {
	wpool_stage stage;
	uint64_t next_number;     /* the token that a serial stage takes next */
	struct wp_item **waiting; /* those that came early, each at its number modulo item_count */
	size_t waiting_count;
	uint64_t path; /* of a serial stage's last step */
	uint64_t steps, timed_steps, time;
};

struct wp_flow {
	struct wp_item *free, *first_ready, *last_ready;
	bool is_reading, has_ended;
	unsigned running;
	uint64_t first_dropped; /* after a failure, the tokens from this number on go no further */
	int status;

	struct wp_stage_state *stages;
	struct wp_item *items, **waiting;
	size_t stage_count, item_count;
};

/* The memory must be zeroed. Returns false without memory; either way it must be destroyed. */
bool wp_flow_init(struct wp_flow *flow, const struct wp_memory *memory, const wpool_stage *stages,
		  size_t stage_count, char *slots, size_t slot_size, size_t slot_count);
void wp_flow_destroy(struct wp_flow *flow, const struct wp_memory *memory);

static inline bool wp_flow_has_work(const struct wp_flow *flow)
{
	return flow->first_ready || (!flow->is_reading && !flow->has_ended && flow->free);
}

static inline bool wp_flow_is_finished(const struct wp_flow *flow)
{
	return flow->has_ended && flow->running == 0 && !flow->first_ready;
}

/* An item whose next step can run, or NULL. Tokens under way come before a new one. */
struct wp_item *wp_flow_take(struct wp_flow *flow);

/* Ends an item's step. Returns the item if its next step can run at once, and NULL if not. */
struct wp_item *wp_flow_advance(struct wp_flow *flow, struct wp_item *item, int status);

#endif
