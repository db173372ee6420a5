#include "patterns/pipeline/flow.h"

bool wp_flow_init(struct wp_flow *flow, const struct wp_memory *memory, const wpool_stage *stages,
		  size_t stage_count, char *slots, size_t slot_size, size_t slot_count)
{
	flow->first_dropped = UINT64_MAX;
	flow->stage_count = stage_count;
	flow->item_count = slot_count;
	flow->stages = wp_allocate_lines(memory, stage_count, sizeof *flow->stages);
	flow->items = wp_allocate_lines(memory, slot_count, sizeof *flow->items);
	if (!flow->stages || !flow->items)
		return false;
	flow->waiting = wp_allocate_lines(memory, stage_count, slot_count * sizeof(void *));
	if (!flow->waiting)
		return false;
	for (size_t i = 0; i < stage_count; i++) {
		flow->stages[i].stage = stages[i];
		flow->stages[i].waiting = flow->waiting + i * slot_count;
	}
	for (size_t i = slot_count; i-- > 0;) {
		flow->items[i].token.slot = slots ? slots + i * slot_size : NULL;
		flow->items[i].next = flow->free;
		flow->free = &flow->items[i];
	}
	return true;
}

void wp_flow_destroy(struct wp_flow *flow, const struct wp_memory *memory)
{
	wp_release_lines(memory, flow->waiting, flow->stage_count,
			 flow->item_count * sizeof(void *));
	wp_release_lines(memory, flow->items, flow->item_count, sizeof *flow->items);
	wp_release_lines(memory, flow->stages, flow->stage_count, sizeof *flow->stages);
}

static struct wp_item *start_token(struct wp_flow *flow)
{
	struct wp_item *item = flow->free;
	flow->free = item->next;
	flow->is_reading = true;
	item->token.number = flow->stages[0].next_number++;
	item->stage = 0;
	item->path = 0;
	return item;
}

struct wp_item *wp_flow_take(struct wp_flow *flow)
{
	while (wp_flow_has_work(flow)) {
		struct wp_item *item = flow->first_ready;
		if (item)
			flow->first_ready = item->next;
		else
			item = start_token(flow);
		if (item->token.number < flow->first_dropped) {
			flow->running++;
			return item;
		}
	}
	return NULL;
}

/* All tokens from `next_number` up to a waiting one are under way, so no two share a place. */
static struct wp_item **place_of(struct wp_flow *flow, struct wp_stage_state *stage,
				 uint64_t number)
{
	return &stage->waiting[number % flow->item_count];
}

static void admit_next(struct wp_flow *flow, struct wp_stage_state *stage)
{
	stage->next_number++;
	if (stage->waiting_count == 0)
		return;
	struct wp_item **place = place_of(flow, stage, stage->next_number), *item = *place;
	if (!item)
		return;
	*place = NULL;
	stage->waiting_count--;
	item->next = NULL;
	*(flow->first_ready ? &flow->last_ready->next : &flow->first_ready) = item;
	flow->last_ready = item;
}

static void stop_at(struct wp_flow *flow, uint64_t number, int status)
{
	flow->has_ended = true;
	flow->status = flow->status ? flow->status : status;
	flow->first_dropped = number < flow->first_dropped ? number : flow->first_dropped;
}

struct wp_item *wp_flow_advance(struct wp_flow *flow, struct wp_item *item, int status)
{
	struct wp_stage_state *stage = &flow->stages[item->stage];
	uint64_t number = item->token.number;
	if (status != 0 || (item->stage == 0 && item->token.end))
		stop_at(flow, number, status);
	item->token.end = false;
	if (item->stage == 0)
		flow->is_reading = false;
	else if (!stage->stage.parallel)
		admit_next(flow, stage);

	stage = &flow->stages[++item->stage];
	if (item->stage == flow->stage_count || number >= flow->first_dropped) {
		item->next = flow->free;
		flow->free = item;
	} else if (stage->stage.parallel || stage->next_number == number) {
		return item;
	} else {
		*place_of(flow, stage, number) = item;
		stage->waiting_count++;
	}
	flow->running--;
	return NULL;
}
