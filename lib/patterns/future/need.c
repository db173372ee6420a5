#include "patterns/future/need.h"

enum {
	/*
	 * Of the needs without a waiter that have marked one future, this many of the newest and of
	 * the oldest stay. So one gets to its end, however many futures a program polls in turn.
	 */
	IDLE_NEEDS_KEPT = 4,
	/* A to-do list runs newest first, as spawns do. Its oldest has a turn after this many. */
	TAKES_A_TURN = 32,
	/* Taking the oldest opens a new subtree, so past this length that is rationed by time. */
	SHORT_TODO_LIST = 256,
};

struct wp_mark {
	struct wp_mark *next; /* under its future's lock */
	struct wp_need *need;
	wpool_future *future;
	struct wp_link in_todo;        /* the rest is under the need's lock */
	uint64_t generation, discards; /* the need's, when it last marked this future */
	bool is_visited;
};

static const struct wp_memory *memory_of(const struct wp_need *need)
{
	return &need->pool->core.memory;
}

static size_t todo_count(const struct wp_need *need)
{
	return atomic_load_explicit(&need->todo_count, memory_order_relaxed);
}

/* From here to remove_mark(), the caller holds the need's lock. */

static void take_off_todo(struct wp_mark *mark)
{
	struct wp_need *need = mark->need;
	if (wp_list_is_empty(&mark->in_todo))
		return;
	wp_list_remove(&mark->in_todo);
	atomic_store_explicit(&need->todo_count, todo_count(need) - 1, memory_order_relaxed);
}

static void put_on_todo(struct wp_mark *mark, bool as_newest)
{
	struct wp_need *need = mark->need;
	if (mark->generation != need->generation)
		return;
	take_off_todo(mark);
	(as_newest ? wp_list_append : wp_list_prepend)(&need->todo, &mark->in_todo);
	atomic_store_explicit(&need->todo_count, todo_count(need) + 1, memory_order_relaxed);
}

static void unlock_and_let_go(struct wp_need *need)
{
	wp_assert(need->holders > 0);
	bool was_last = --need->holders == 0;
	wp_unlock(&need->lock);
	if (was_last)
		wp_release(memory_of(need), need, sizeof *need);
}

static void remove_mark(struct wp_mark *mark)
{
	struct wp_need *need = mark->need;
	const struct wp_memory *memory = memory_of(need);
	wp_lock(&need->lock);
	take_off_todo(mark);
	need->is_abandoned |= need->key == mark->future;
	unlock_and_let_go(need);
	wp_release(memory, mark, sizeof *mark);
}

void wp_marks_remove(struct wp_mark *marks)
{
	for (struct wp_mark *next; marks; marks = next) {
		next = marks->next;
		remove_mark(marks);
	}
}

/* From here to wp_need_mark(), the caller holds the future's lock. */

static struct wp_mark *find_mark(const wpool_future *future, const struct wp_need *need)
{
	struct wp_mark *mark = future->marks;
	while (mark && mark->need != need)
		mark = mark->next;
	return mark;
}

/* With the need's lock held too. */
static bool is_idle_need(const struct wp_need *need)
{
	return !need->is_abandoned && !need->group && need->waiters == 0;
}

/* Keeps the marks on a future that stays open from piling up, as waits come and go. */
static void prune_marks(wpool_future *future)
{
	int newer = 0, older = 0;
	for (struct wp_mark *mark = future->marks; mark; mark = mark->next) {
		wp_lock(&mark->need->lock);
		older += is_idle_need(mark->need);
		wp_unlock(&mark->need->lock);
	}
	for (struct wp_mark **place = &future->marks, *mark; (mark = *place);) {
		struct wp_need *need = mark->need;
		wp_lock(&need->lock);
		if (is_idle_need(need)) {
			older--;
			need->is_abandoned = newer++ >= IDLE_NEEDS_KEPT && older >= IDLE_NEEDS_KEPT;
		}
		bool goes = need->is_abandoned;
		wp_unlock(&need->lock);
		if (goes) {
			*place = mark->next;
			remove_mark(mark);
		} else {
			place = &mark->next;
		}
	}
}

static bool add_mark(struct wp_need *need, wpool_future *future, bool again, uint64_t discards)
{
	if (wp_future_has_ended(future))
		return true;
	struct wp_mark *mark = find_mark(future, need);
	bool is_new = !mark;
	if (is_new) {
		prune_marks(future);
		if (!(mark = wp_allocate(memory_of(need), sizeof *mark)))
			return false;
		*mark = (struct wp_mark){.next = future->marks, .need = need, .future = future};
		wp_list_init(&mark->in_todo);
		future->marks = mark;
		wp_state_ask_for_news(&future->state, WP_MARKED);
	}
	wp_lock(&need->lock);
	need->holders += is_new;
	mark->discards = discards;
	if (is_new || again || mark->generation != need->generation) {
		mark->generation = need->generation;
		mark->is_visited = false;
		put_on_todo(mark, true);
	}
	wp_unlock(&need->lock);
	return true;
}

bool wp_need_mark(struct wp_need *need, wpool_future *future, bool again, uint64_t discards)
{
	/* A promise has nothing to run, and very many waits may hang on one. */
	if (wp_future_state(future) & WP_PROMISE)
		return true;
	wp_racy_point(WP_BEFORE_MARKING_FUTURE);
	wp_lock(&future->lock);
	bool marked = add_mark(need, future, again, discards);
	wp_unlock(&future->lock);
	return marked;
}

enum verdict {
	NEEDED,
	NOT_NEEDED,
	UNKNOWN
};

/* With the future's lock held, which keeps its successors in its list. */
static enum verdict judge_by_successors(const struct wp_need *need, wpool_future *future)
{
	enum verdict verdict = NOT_NEEDED;
	for (const struct wp_edge *edge =
		     atomic_load_explicit(&future->successors, memory_order_relaxed);
	     edge && verdict != NEEDED; edge = edge->next)
		if (wp_future_state(edge->successor) & WP_OPEN)
			verdict = edge->successor->group == need->group ? NEEDED : UNKNOWN;
	return verdict;
}

/* With the need's lock held. Voids all marks, so that the waiters mark afresh. */
static void start_afresh(struct wp_need *need)
{
	need->generation++;
	while (!wp_list_is_empty(&need->todo))
		take_off_todo(wp_container_of(need->todo.next, struct wp_mark, in_todo));
	/* Pairs with the acquire in mark_groups_futures(). */
	atomic_store_explicit(&need->lacks_marks, true, memory_order_release);
}

bool wp_need_includes(wpool_future *future, void *arg)
{
	struct wp_need *need = arg;
	enum verdict verdict = NOT_NEEDED;
	wp_lock(&future->lock);
	struct wp_mark *mark = find_mark(future, need);
	if (mark) {
		wp_lock(&need->lock);
		if (mark->generation == need->generation)
			verdict = mark->discards != need->discards && future->group != need->group
					  ? judge_by_successors(need, future)
					  : NEEDED;
		if (verdict == NOT_NEEDED)
			mark->generation = need->generation - 1;
		else if (verdict == UNKNOWN)
			start_afresh(need);
		wp_unlock(&need->lock);
	}
	wp_unlock(&future->lock);
	return verdict == NEEDED;
}

static bool oldest_has_turn(struct wp_need *need)
{
	if (!need->group || ++need->takes % TAKES_A_TURN != 0)
		return false;
	int64_t now = wp_now_roughly();
	if (todo_count(need) > SHORT_TODO_LIST && now - need->oldest_taken_at < WP_MILLISECOND)
		return false;
	need->oldest_taken_at = now;
	return true;
}

wpool_future *wp_need_take(struct wp_need *need, bool *is_new, uint64_t *discards)
{
	wpool_future *future = NULL;
	wp_lock(&need->lock);
	if (!wp_list_is_empty(&need->todo)) {
		struct wp_link *link =
			oldest_has_turn(need) ? need->todo.next : need->todo.previous;
		struct wp_mark *mark = wp_container_of(link, struct wp_mark, in_todo);
		take_off_todo(mark);
		*is_new = !mark->is_visited;
		*discards = need->discards;
		mark->is_visited = true;
		/* Whoever ends it removes this mark before giving up its own reference. */
		wp_future_reference(future = mark->future);
	}
	wp_unlock(&need->lock);
	return future;
}

void wp_need_put_back(struct wp_need *need, wpool_future *future)
{
	wp_lock(&future->lock);
	struct wp_mark *mark = find_mark(future, need);
	if (mark) {
		wp_lock(&need->lock);
		mark->is_visited = false;
		put_on_todo(mark, false);
		wp_unlock(&need->lock);
	}
	wp_unlock(&future->lock);
}

void wp_needs_tell(wpool_future *future)
{
	struct wp_wait_table *waits = wp_pool_waits(future->group->pool);
	/* A woken waiter soon needs the future's lock, so the last is woken after the unlock. */
	const void *last_key = NULL;
	wp_lock(&future->lock);
	for (struct wp_mark *mark = future->marks; mark; mark = mark->next) {
		wp_lock(&mark->need->lock);
		put_on_todo(mark, true);
		const void *key = mark->need->waiters > 0 ? mark->need->key : NULL;
		wp_unlock(&mark->need->lock);
		if (key && last_key)
			wp_wake(waits, last_key, WP_ONE_HELPER);
		last_key = key ? key : last_key;
	}
	wp_unlock(&future->lock);
	if (last_key)
		wp_wake(waits, last_key, WP_ONE_HELPER);
}

void wp_needs_note_discard(wpool_future *future)
{
	wp_lock(&future->lock);
	for (struct wp_mark *mark = future->marks; mark; mark = mark->next) {
		wp_lock(&mark->need->lock);
		mark->need->discards += mark->need->group && mark->is_visited;
		wp_unlock(&mark->need->lock);
	}
	wp_unlock(&future->lock);
}

void wp_need_wake(struct wp_need *need, enum wp_whom whom, bool as_waiter)
{
	wp_lock(&need->lock);
	const void *key = need->waiters > as_waiter ? need->key : NULL;
	wp_unlock(&need->lock);
	if (key)
		wp_wake(wp_pool_waits(need->pool), key, whom);
}

/* It has one waiter. */
static struct wp_need *make_need(wpool *pool, const void *key)
{
	struct wp_need *need = wp_allocate(&pool->core.memory, sizeof *need);
	if (need) {
		*need = (struct wp_need){.pool = pool, .key = key, .waiters = 1, .holders = 1};
		wp_list_init(&need->todo);
	}
	return need;
}

/*
 * With the future's lock held: adds a waiter for `awaited` to the future's own need, if it has one.
 * A successor's waiter may take over only a need that nobody waits for.
 */
static struct wp_need *join_need(const wpool_future *future, const wpool_future *awaited)
{
	for (struct wp_mark *mark = future->marks; mark; mark = mark->next) {
		struct wp_need *need = mark->need;
		wp_lock(&need->lock);
		bool joins = need->key == future && !need->is_abandoned &&
			     (future == awaited || need->waiters == 0);
		if (joins) {
			need->key = awaited;
			need->waiters++;
			need->holders++;
		}
		wp_unlock(&need->lock);
		if (joins)
			return need;
	}
	return NULL;
}

/*
 * Takes over the idle need of one of the future's prerequisites, with the marks that it has made. A
 * program that polls the end of a growing chain would otherwise visit all of it each time.
 */
static struct wp_need *take_over_need(wpool_future *future, struct wp_worker *worker)
{
	struct wp_need *need = NULL;
	for (uint32_t edge = 0; edge < future->edge_count && !need; edge++) {
		wpool_future *before = wp_future_follow(future, edge);
		if (!before)
			continue;
		wp_lock(&before->lock);
		need = join_need(before, future);
		wp_unlock(&before->lock);
		wp_future_unreference(before, worker);
	}
	return need;
}

struct wp_need *wp_need_of_future(wpool_future *future, struct wp_worker *worker)
{
	wp_lock(&future->lock);
	struct wp_need *need = join_need(future, future);
	wp_unlock(&future->lock);
	if (need)
		return need;
	struct wp_need *own = take_over_need(future, worker);
	own = own ? own : make_need(future->group->pool, future);
	if (!own)
		return NULL;
	wp_lock(&future->lock);
	/* Another waiter may have come meanwhile. */
	need = join_need(future, future);
	if (!need && !wp_future_has_ended(future) && add_mark(own, future, false, 0))
		need = own;
	wp_unlock(&future->lock);
	if (need != own) {
		wp_lock(&own->lock);
		own->is_abandoned = true;
		wp_unlock(&own->lock);
		wp_need_leave(own);
	}
	return need;
}

struct wp_need *wp_need_of_group(wpool_group *group)
{
	/* Both acquires pair with the release below. */
	struct wp_need *need = atomic_load_explicit(&group->need, memory_order_acquire);
	if (!need) {
		struct wp_need *own = make_need(group->pool, &group->pending);
		if (!own)
			return NULL;
		own->group = group;
		own->holders++;
		atomic_init(&own->lacks_marks, true);
		wp_tsan_release(&own->lock);
		if (atomic_compare_exchange_strong_explicit(
			    &group->need, &need, own, memory_order_acq_rel, memory_order_acquire))
			return own;
		wp_release(wp_group_memory(group), own, sizeof *own);
	}
	wp_lock(&need->lock);
	need->waiters++;
	need->holders++;
	wp_unlock(&need->lock);
	return need;
}

void wp_need_leave(struct wp_need *need)
{
	/* This waiter may have been woken for something that it now leaves undone. */
	if (wp_need_has_todo(need))
		wp_need_wake(need, WP_ONE_HELPER, true);
	wp_lock(&need->lock);
	need->waiters--;
	unlock_and_let_go(need);
}

void wp_need_let_go(wpool_group *group)
{
	/* Pairs with the release in wp_need_of_group(). */
	struct wp_need *need = atomic_load_explicit(&group->need, memory_order_acquire);
	if (!need)
		return;
	wp_lock(&need->lock);
	need->is_abandoned = true;
	unlock_and_let_go(need);
}
