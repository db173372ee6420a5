#include "patterns/pipeline/tokens.h"

#include "os/racy.h"
#include "util/invariant.h"

/* The bits of `input`. */
enum {
	READING = 1,
	ENDED = 2
};

bool wp_tokens_init(struct wp_tokens *tokens, const struct wp_memory *memory,
		    const wpool_stage *stages, size_t stage_count, char *slots, size_t slot_size,
		    size_t slot_count)
{
	*tokens = (struct wp_tokens){.first_dropped = UINT64_MAX,
				     .stages = stages,
				     .stage_count = stage_count,
				     .item_count = slot_count,
				     .slot_size = slot_size,
				     .slots = slots};
	tokens->items = wp_allocate_lines(memory, slot_count, sizeof *tokens->items);
	if (tokens->items)
		tokens->gates = wp_allocate_lines(memory, slot_count + 1, sizeof *tokens->gates);
	if (!tokens->gates)
		return false;
	/* The first token has nobody before it. */
	tokens->next_gate = &tokens->gates[slot_count];
	atomic_init(&tokens->next_gate->passes, PTRDIFF_MAX);
	return true;
}

void wp_tokens_destroy(struct wp_tokens *tokens, const struct wp_memory *memory)
{
	wp_release_lines(memory, tokens->gates, tokens->item_count + 1, sizeof *tokens->gates);
	wp_release_lines(memory, tokens->items, tokens->item_count, sizeof *tokens->items);
}

bool wp_tokens_have_ended(struct wp_tokens *tokens)
{
	return atomic_load_explicit(&tokens->input, memory_order_seq_cst) & ENDED;
}

bool wp_tokens_are_being_read(struct wp_tokens *tokens)
{
	return atomic_load_explicit(&tokens->input, memory_order_seq_cst) & READING;
}

bool wp_tokens_have_ready(struct wp_tokens *tokens)
{
	return atomic_load_explicit(&tokens->first_ready, memory_order_seq_cst) != NULL;
}

static size_t items_used(struct wp_tokens *tokens)
{
	/* Relaxed: `input`, which the caller has read, orders it. */
	return atomic_load_explicit(&tokens->used, memory_order_relaxed);
}

static bool can_start_token(struct wp_tokens *tokens)
{
	return atomic_load_explicit(&tokens->input, memory_order_seq_cst) == 0 &&
	       (atomic_load_explicit(&tokens->free, memory_order_seq_cst) ||
		items_used(tokens) < tokens->item_count);
}

bool wp_tokens_have_work(struct wp_tokens *tokens)
{
	return wp_tokens_have_ready(tokens) || can_start_token(tokens);
}

void wp_tokens_add_ready(struct wp_tokens *tokens, struct wp_item *item)
{
	item->next = NULL;
	wp_lock(&tokens->lock);
	if (wp_tokens_have_ready(tokens))
		tokens->last_ready->next = item;
	else
		atomic_store_explicit(&tokens->first_ready, item, memory_order_seq_cst);
	tokens->last_ready = item;
	wp_unlock(&tokens->lock);
}

static bool is_dropped(struct wp_tokens *tokens, const struct wp_item *item)
{
	/* Relaxed: a gate orders it for the serial stage that failed. Elsewhere it is only soon. */
	return item->token.number >=
	       atomic_load_explicit(&tokens->first_dropped, memory_order_relaxed);
}

static struct wp_item *take_ready(struct wp_tokens *tokens)
{
	struct wp_item *item = NULL;
	while (!item && wp_tokens_have_ready(tokens)) {
		wp_lock(&tokens->lock);
		/* Relaxed: the lock orders the list. */
		item = atomic_load_explicit(&tokens->first_ready, memory_order_relaxed);
		if (item)
			atomic_store_explicit(&tokens->first_ready, item->next,
					      memory_order_relaxed);
		wp_unlock(&tokens->lock);
		item = item && !is_dropped(tokens, item) ? item : NULL;
	}
	return item;
}

void wp_tokens_give_back(struct wp_tokens *tokens, struct wp_item *spent)
{
	wp_tsan_release(&tokens->free);
	struct wp_item *last = spent;
	while (last->next)
		last = last->next;
	struct wp_item *first = atomic_load_explicit(&tokens->free, memory_order_relaxed);
	do
		last->next = first;
	while (!atomic_compare_exchange_weak_explicit(&tokens->free, &first, spent,
						      memory_order_seq_cst, memory_order_relaxed));
}

/* For the reader. As it alone removes items, the first cannot leave and come back meanwhile. */
static struct wp_item *take_free_item(struct wp_tokens *tokens)
{
	struct wp_item *item = atomic_load_explicit(&tokens->free, memory_order_seq_cst);
	while (item &&
	       !atomic_compare_exchange_weak_explicit(&tokens->free, &item, item->next,
						      memory_order_seq_cst, memory_order_seq_cst))
		continue;
	wp_tsan_acquire(&tokens->free);
	size_t used = items_used(tokens);
	if (item || used == tokens->item_count)
		return item;
	atomic_store_explicit(&tokens->used, used + 1, memory_order_relaxed);
	item = &tokens->items[used];
	item->token.slot = tokens->slots ? tokens->slots + used * tokens->slot_size : NULL;
	item->before = &tokens->gates[used];
	return item;
}

static void end_reading(struct wp_tokens *tokens)
{
	wp_tsan_release(&tokens->input);
	atomic_fetch_sub_explicit(&tokens->input, READING, memory_order_seq_cst);
}

static bool begin_reading(struct wp_tokens *tokens)
{
	if (atomic_load_explicit(&tokens->input, memory_order_seq_cst) != 0 ||
	    !atomic_compare_exchange_strong_explicit(&tokens->input, &(unsigned){0}, READING,
						     memory_order_seq_cst, memory_order_relaxed))
		return false;
	wp_tsan_acquire(&tokens->input);
	/* The reader may block until that token is out, and whoever made it ready may have left. */
	if (!wp_tokens_have_ready(tokens))
		return true;
	end_reading(tokens);
	return false;
}

/* The gate before the item's last token is free again, and will stand after its new one. */
static struct wp_item *start_token(struct wp_tokens *tokens, struct wp_item *item)
{
	item->after = item->before;
	item->before = tokens->next_gate;
	tokens->next_gate = item->after;
	/* Relaxed: the end of reading hands it to the next token. */
	atomic_store_explicit(&item->after->passes, 0, memory_order_relaxed);
	item->token.number = tokens->next_number++;
	item->stage = 0;
	return item;
}

struct wp_item *wp_tokens_take(struct wp_tokens *tokens, struct wp_item *spent)
{
	if (spent && !spent->next && !wp_tokens_have_ready(tokens) && begin_reading(tokens))
		return start_token(tokens, spent);
	if (spent)
		wp_tokens_give_back(tokens, spent);
	for (struct wp_item *item;;) {
		if ((item = take_ready(tokens)) || !can_start_token(tokens))
			return item;
		if (!begin_reading(tokens))
			continue;
		if ((item = take_free_item(tokens)))
			return start_token(tokens, item);
		end_reading(tokens);
	}
}

static void stop_at(struct wp_tokens *tokens, uint64_t number, int status)
{
	/* Relaxed: the caller of the pipeline reads it after all its helpers have left. */
	atomic_compare_exchange_strong_explicit(&tokens->status, &(int){0}, status,
						memory_order_relaxed, memory_order_relaxed);
	atomic_fetch_or_explicit(&tokens->input, ENDED, memory_order_seq_cst);
	uint64_t dropped = atomic_load_explicit(&tokens->first_dropped, memory_order_relaxed);
	while (number < dropped &&
	       !atomic_compare_exchange_weak_explicit(&tokens->first_dropped, &dropped, number,
						      memory_order_seq_cst, memory_order_relaxed))
		continue;
}

/* Returns the next token if it was waiting. Otherwise its gate may be reused at once. */
static struct wp_item *let_next_pass(struct wp_tokens *tokens, struct wp_gate *gate)
{
	wp_tsan_release(gate);
	if (atomic_fetch_add_explicit(&gate->passes, 1, memory_order_seq_cst) >= 0)
		return NULL;
	wp_tsan_acquire(gate);
	return is_dropped(tokens, gate->later) ? NULL : gate->later;
}

static bool pass_gate(struct wp_item *item)
{
	struct wp_gate *gate = item->before;
	gate->later = item;
	wp_tsan_release(gate);
	ptrdiff_t passes = atomic_fetch_sub_explicit(&gate->passes, 1, memory_order_seq_cst);
	wp_assert(passes >= 0);
	if (passes > 0)
		wp_tsan_acquire(gate);
	return passes > 0;
}

enum wp_after_step wp_tokens_advance(struct wp_tokens *tokens, struct wp_item *item, int status,
				     struct wp_item **ready)
{
	bool was_reading = item->stage == 0;
	if (wp_unlikely(status != 0 || (was_reading && item->token.end)))
		stop_at(tokens, item->token.number, status);
	item->token.end = false;
	*ready = NULL;
	if (was_reading)
		end_reading(tokens);
	if (wp_unlikely(is_dropped(tokens, item)))
		return WP_TOKEN_STAYS;
	if (!was_reading && !tokens->stages[item->stage].parallel)
		*ready = let_next_pass(tokens, item->after);
	wp_racy_point(WP_BETWEEN_STAGES);
	if (++item->stage == tokens->stage_count)
		return WP_TOKEN_IS_SPENT;
	return tokens->stages[item->stage].parallel ||
			       (pass_gate(item) && !is_dropped(tokens, item))
		       ? WP_TOKEN_GOES_ON
		       : WP_TOKEN_STAYS;
}
