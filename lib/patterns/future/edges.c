/* Going from a future back to its prerequisites. */
#include "patterns/future/future.h"

wpool_future *wp_future_follow(wpool_future *future, uint32_t edge)
{
	/* Relaxed: the change of the state that begins the inspection orders the second load. */
	_Atomic(wpool_future *) *link = &wp_future_edges(future)[edge].prerequisite;
	if (!atomic_load_explicit(link, memory_order_relaxed))
		return NULL;
	wp_state_begin_inspection(&future->state);
	wpool_future *prerequisite = atomic_load_explicit(link, memory_order_relaxed);
	if (prerequisite)
		wp_future_reference(prerequisite);
	wp_state_end_inspection(&future->state);
	return prerequisite;
}

/* With the lock held. Unlinks the edges whose successors were discarded, and returns those. */
static struct wp_edge *prune_successors(wpool_future *future)
{
	struct wp_edge *living = NULL, **last_living = &living, *dead = NULL;
	uint32_t count = 0;
	/* Relaxed: the lock orders the list. */
	struct wp_edge *edge = atomic_load_explicit(&future->successors, memory_order_relaxed);
	for (struct wp_edge *next; edge; edge = next) {
		next = edge->next;
		if (wp_future_state(edge->successor) & WP_OPEN) {
			*last_living = edge;
			last_living = &edge->next;
			count++;
		} else {
			edge->next = dead;
			dead = edge;
		}
	}
	*last_living = NULL;
	atomic_store_explicit(&future->successors, living, memory_order_relaxed);
	/* So the dead never outnumber the living, and each pruning is paid for by those deaths. */
	future->deaths_before_pruning = count / 2;
	return dead;
}

static void count_death_of_successor(wpool_future *future, struct wp_worker *worker)
{
	struct wp_edge *dead = NULL;
	wp_lock(&future->lock);
	if (!wp_future_has_ended(future) && future->deaths_before_pruning-- == 0)
		dead = prune_successors(future);
	wp_unlock(&future->lock);
	for (struct wp_edge *next; dead; dead = next) {
		wpool_future *successor = dead->successor;
		uint64_t state;
		next = dead->next;
		atomic_store_explicit(&dead->prerequisite, NULL, memory_order_relaxed);
		wp_tsan_release(successor);
		if (wp_state_resolve(&successor->state, WP_QUEUE_IF_READY, &state) == WP_RELEASE_IT)
			wp_future_unreference(successor, worker);
		wp_assert(state & WP_DISCARDED);
	}
}

void wp_future_drop_edges(wpool_future *future, struct wp_worker *worker)
{
	for (uint32_t edge = 0; edge < future->edge_count; edge++) {
		wpool_future *prerequisite = wp_future_follow(future, edge);
		if (prerequisite) {
			count_death_of_successor(prerequisite, worker);
			wp_future_unreference(prerequisite, worker);
		}
	}
}

/* Takes the caller's reference. Without memory a future keeps its place, and only runs later. */
static void raise_future(wpool_future *future, struct wp_task_ring *todo, struct wp_worker *worker)
{
	enum wp_duty duty = WP_NOTHING;
	bool raised = wp_state_raise(&future->state, &duty);
	if (raised && duty == WP_QUEUE_IT) {
		if (wp_future_queue(future, worker, WP_URGENT))
			wp_future_note_dead_entry(future, worker);
		else
			wp_future_unreference(future, worker);
	} else if (raised &&
		   wp_ring_reserve(todo, wp_group_memory(future->group), todo->count + 1)) {
		wp_ring_push(todo, (union wp_ring_entry){.future = future});
		return;
	}
	wp_future_unreference(future, worker);
}

void wp_future_raise_prerequisites(wpool_future *future, struct wp_worker *worker)
{
	const struct wp_memory *memory = wp_group_memory(future->group);
	struct wp_task_ring todo = {0};
	for (wpool_future *next = future; next;) {
		for (uint32_t edge = 0; edge < next->edge_count; edge++) {
			wpool_future *prerequisite = wp_future_follow(next, edge);
			if (prerequisite)
				raise_future(prerequisite, &todo, worker);
		}
		if (next != future)
			wp_future_unreference(next, worker);
		next = todo.count > 0 ? wp_ring_pop(&todo).future : NULL;
	}
	wp_ring_destroy(&todo, memory);
}
