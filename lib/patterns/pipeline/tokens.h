/*
 * The order of a pipeline's tokens: which may take a step, and what follows when it has. A *step*
 * is one call of one stage. This knows nothing of workers, and no lock is on a token's usual way.
 *
 * One thread at a time has the right to *read*: to start a token and run the first stage. Between
 * each token and the next stands a *gate*, a count that the earlier raises when it has passed a
 * serial stage, and that the later lowers before it enters one. If the later comes first, it stays
 * at the gate. The earlier one's thread then finds it there, and it is *ready*.
 *
 * The changes that make a step possible are sequentially consistent, and so are the looks for one.
 * So of two threads that each change one word and then look at the other's, at least one sees both
 * changes.
 */
#ifndef WP_PATTERNS_PIPELINE_TOKENS_H
#define WP_PATTERNS_PIPELINE_TOKENS_H

#include "os/lock.h"
#include "os/memory.h"

#include <workpool/pipeline.h>

struct wp_gate {
	alignas(WP_CACHE_LINE) _Atomic ptrdiff_t passes;
	struct wp_item *later;
};

/* One of the caller's slots, and the token that has it. */
struct wp_item {
	alignas(WP_CACHE_LINE) wpool_token token;
	size_t stage;
	struct wp_gate *before, *after;
	struct wp_item *next; /* among the free or the ready */
};

struct wp_tokens {
	alignas(WP_CACHE_LINE) _Atomic unsigned input;
	_Atomic(struct wp_item *) free;
	/* The reader's. Items from `used` on have never had a token. */
	_Atomic size_t used;
	uint64_t next_number;
	struct wp_gate *next_gate;

	alignas(WP_CACHE_LINE) struct wp_lock lock; /* for the list of the ready */
	_Atomic(struct wp_item *) first_ready;
	struct wp_item *last_ready;

	alignas(WP_CACHE_LINE) _Atomic uint64_t
		first_dropped; /* no token from here on goes further */
	_Atomic int status;
	const wpool_stage *stages;
	size_t stage_count, item_count, slot_size;
	char *slots;
	struct wp_item *items;
	struct wp_gate *gates; /* one more than the items */
};

/* Returns false without memory; either way it must be destroyed. */
bool wp_tokens_init(struct wp_tokens *tokens, const struct wp_memory *memory,
		    const wpool_stage *stages, size_t stage_count, char *slots, size_t slot_size,
		    size_t slot_count);
void wp_tokens_destroy(struct wp_tokens *tokens, const struct wp_memory *memory);

bool wp_tokens_have_ended(struct wp_tokens *tokens); /* no new one will start */
bool wp_tokens_are_being_read(struct wp_tokens *tokens);
bool wp_tokens_have_ready(struct wp_tokens *tokens);
bool wp_tokens_have_work(struct wp_tokens *tokens);

/*
 * An item whose next step can run, or NULL. No reading begins while a token is ready. `spent` is a
 * chain of items that the caller has finished with, or NULL.
 */
struct wp_item *wp_tokens_take(struct wp_tokens *tokens, struct wp_item *spent);
void wp_tokens_give_back(struct wp_tokens *tokens, struct wp_item *spent);

enum wp_after_step {
	WP_TOKEN_GOES_ON,
	WP_TOKEN_STAYS,   /* at a gate, or for good: the item is no longer the caller's */
	WP_TOKEN_IS_SPENT /* the caller passes its item to one of the two calls above */
};

/* Ends an item's step. If that makes the next token ready, it is the caller's, in *ready. */
enum wp_after_step wp_tokens_advance(struct wp_tokens *tokens, struct wp_item *item, int status,
				     struct wp_item **ready);

/* Leaves a ready token to whoever takes it. */
void wp_tokens_add_ready(struct wp_tokens *tokens, struct wp_item *item);

#endif
