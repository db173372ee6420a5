#include "queues/fifo.h"

#include "os/racy.h"
#include "os/spin.h"

/* The largest is big enough to be mapped, so that a burst goes back to the system. */
enum {
	LEAST_CAPACITY = 32,
	MOST_CAPACITY = 8192
};

/* After the first ones, only some segments are timed, as two clock readings cost several tasks. */
enum {
	FIRST_TIMED_SEGMENTS = 64,
	SEGMENTS_A_SAMPLE = 16
};

struct wp_segment {
	struct wp_segment *next;
	size_t capacity;
	int64_t begun_at; /* or 0 */
	struct wp_task tasks[];
};

static size_t segment_bytes(size_t capacity)
{
	return sizeof(struct wp_segment) + capacity * sizeof(struct wp_task);
}

static void release_segment(struct wp_fifo *queue, struct wp_segment *segment)
{
	if (segment)
		wp_release(queue->memory, segment, segment_bytes(segment->capacity));
}

static struct wp_segment *swap_spare(struct wp_fifo *queue, struct wp_segment *segment)
{
	/* Pairs with itself: the consumer has finished with a segment that a producer refills. */
	return atomic_exchange_explicit(&queue->spare, segment, memory_order_acq_rel);
}

static bool add_segment(struct wp_fifo *queue)
{
	size_t capacity = LEAST_CAPACITY;
	int64_t backlog = wp_fifo_size(queue);
	while (capacity < MOST_CAPACITY && (int64_t)capacity <= backlog)
		capacity *= 2;
	struct wp_segment *segment = swap_spare(queue, NULL);
	if (!segment || segment->capacity < capacity) {
		release_segment(queue, segment);
		segment = wp_allocate(queue->memory, segment_bytes(capacity));
		if (!segment)
			return false;
		segment->capacity = capacity;
	}
	if (segment->capacity > LEAST_CAPACITY && !wp_fifo_is_oversized(queue))
		atomic_store_explicit(&queue->oversized, true, memory_order_relaxed);

	wp_count_most(&queue->deepest, (uint64_t)backlog + 1);
	bool timed = ++queue->segments_begun <= FIRST_TIMED_SEGMENTS ||
		     queue->segments_begun % SEGMENTS_A_SAMPLE == 0;
	segment->begun_at = timed ? wp_now() : 0;

	/* Consumers follow neither pointer before they see a task beyond it. */
	segment->next = NULL;
	if (queue->tail.segment)
		queue->tail.segment->next = segment;
	else
		queue->head.segment = segment;
	queue->tail.segment = segment;
	queue->tail.used = 0;
	return true;
}

static inline struct wp_task *place_to_fill(struct wp_fifo *queue)
{
	struct wp_fifo_end *tail = &queue->tail;
	if (wp_unlikely(!tail->segment || tail->used == tail->segment->capacity) &&
	    !add_segment(queue))
		return NULL;
	wp_listing_ensure(&queue->listing);
	return &tail->segment->tasks[tail->used++];
}

static void sample_delay(struct wp_fifo *queue, int64_t queued_at)
{
	uint64_t delay = (uint64_t)(wp_now() - queued_at);
	wp_count(&queue->delay_samples, 1);
	wp_count(&queue->delay_total, delay);
	wp_count_most(&queue->delay_most, delay);
}

/* From here to count_pushed(), the caller holds the head's lock. */

static size_t not_yet_opened(struct wp_fifo *queue)
{
	/* Pairs with the release in count_pushed(). */
	return (size_t)(atomic_load_explicit(&queue->pushed, memory_order_acquire) - queue->opened);
}

/* With the window closed. */
static void await_copies(struct wp_fifo *queue)
{
	/* [copied] Pairs with the release in count_taken(): the consumers are done with the
	 * segment. */
	for (struct wp_spin spin = {0};
	     atomic_load_explicit(&queue->taken, memory_order_acquire) != queue->opened;)
		wp_give_way(&spin);
	wp_tsan_acquire(&queue->taken);
}

/* Takes back the places that nobody has drawn. The caller then has the head to itself. */
static void close_window(struct wp_fifo *queue)
{
	/* Relaxed: [copied] orders what follows. */
	uint64_t window = atomic_exchange_explicit(&queue->window, 0, memory_order_relaxed);
	uint32_t next = (uint32_t)window, end = (uint32_t)(window >> 32);
	if (next < end) {
		queue->head.used -= end - next;
		queue->opened -= end - next;
	}
	await_copies(queue);
}

/* There must be a task beyond the window, which is closed. */
static inline struct wp_task next_task(struct wp_fifo *queue, bool has_closed_window)
{
	struct wp_fifo_end *head = &queue->head;
	if (wp_unlikely(head->used == head->segment->capacity)) {
		if (!has_closed_window)
			await_copies(queue);
		struct wp_segment *spent = head->segment;
		head->segment = spent->next;
		head->used = 0;
		release_segment(queue, swap_spare(queue, spent));
	}
	if (wp_unlikely(head->used == 0) && head->segment->begun_at)
		sample_delay(queue, head->segment->begun_at);
	queue->opened++;
	return head->segment->tasks[head->used++];
}

/* Takes one task for the caller, and opens the window on those behind it in its segment. */
static bool take_and_open_window(struct wp_fifo *queue, struct wp_task *task)
{
	size_t more = not_yet_opened(queue);
	if (more-- == 0)
		return false;
	*task = next_task(queue, false);
	struct wp_fifo_end *head = &queue->head;
	size_t first = head->used, room = head->segment->capacity - first;
	more = more < room ? more : room;
	head->used += more;
	queue->opened += more;
	wp_tsan_release(&queue->window);
	/* [window] Pairs with [draw]. Draws past the old end got no task, so it may overwrite them.
	 */
	atomic_store_explicit(&queue->window, (uint64_t)head->used << 32 | first,
			      memory_order_release);
	return true;
}

/* For the holder of the tail's lock. */
static void count_pushed(struct wp_fifo *queue, uint64_t count)
{
	uint64_t pushed = atomic_load_explicit(&queue->pushed, memory_order_relaxed);
	/* Pairs with the acquire in not_yet_opened(): the consumer sees the tasks. */
	atomic_store_explicit(&queue->pushed, pushed + count, memory_order_release);
}

static uint64_t count_taken(struct wp_fifo *queue, uint64_t count)
{
	wp_tsan_release(&queue->taken);
	/* Pairs with [copied]. */
	return atomic_fetch_add_explicit(&queue->taken, count, memory_order_release);
}

void wp_fifo_init(struct wp_fifo *queue, const struct wp_memory *memory)
{
	queue->memory = memory;
}

static void release_segments_from(struct wp_fifo *queue, struct wp_segment **first)
{
	release_segment(queue, swap_spare(queue, NULL));
	while (*first) {
		struct wp_segment *segment = *first;
		*first = segment->next;
		release_segment(queue, segment);
	}
}

void wp_fifo_destroy(struct wp_fifo *queue)
{
	release_segments_from(queue, &queue->head.segment);
}

bool wp_fifo_push(struct wp_fifo *queue, const struct wp_task *task)
{
	wp_lock(&queue->tail.lock);
	struct wp_task *place = place_to_fill(queue);
	if (place) {
		*place = *task;
		count_pushed(queue, 1);
	}
	wp_unlock(&queue->tail.lock);
	return place != NULL;
}

static inline bool draw_place(struct wp_fifo *queue, struct wp_task *task, bool *has_more)
{
	if (!*has_more && !wp_fifo_window_is_open(queue))
		return false;
	/* [draw] Pairs with [window]: we see the segment and its tasks. */
	uint64_t window = atomic_fetch_add_explicit(&queue->window, 1, memory_order_acquire);
	*has_more = (uint32_t)window + 1 < window >> 32;
	if ((uint32_t)window >= window >> 32)
		return false;
	wp_tsan_acquire(&queue->window);
	wp_racy_point(WP_TASKS_IN_TRANSIT);
	*task = queue->head.segment->tasks[(uint32_t)window];
	return true;
}

bool wp_fifo_take_next(struct wp_fifo *queue, bool waits, struct wp_task *task,
		       struct wp_taken *taken)
{
	if (!draw_place(queue, task, &taken->has_more)) {
		if (!wp_lock_if(&queue->head.lock, waits))
			return false;
		/* Only the holder opens the window, so one that it finds closed stays so. */
		bool any = draw_place(queue, task, &taken->has_more) ||
			   take_and_open_window(queue, task);
		wp_unlock(&queue->head.lock);
		if (!any)
			return false;
	}
	taken->number = count_taken(queue, 1);
	return true;
}

size_t wp_fifo_begin_move(struct wp_fifo *from, struct wp_fifo *to, size_t most)
{
	wp_lock(&from->head.lock);
	close_window(from);
	wp_lock(&to->tail.lock);
	size_t there = not_yet_opened(from), count = 0;
	for (struct wp_task *place; count < most && count < there && (place = place_to_fill(to));
	     count++)
		*place = next_task(from, true);
	return count;
}

void wp_fifo_end_move(struct wp_fifo *from, struct wp_fifo *to, size_t count)
{
	count_pushed(to, count);
	count_taken(from, count);
	wp_unlock(&to->tail.lock);
	wp_unlock(&from->head.lock);
}

struct position {
	struct wp_segment *segment;
	size_t used;
};

static struct wp_task *step_over(struct position *position)
{
	if (position->used == position->segment->capacity)
		*position = (struct position){position->segment->next, 0};
	return &position->segment->tasks[position->used++];
}

void wp_fifo_sweep(struct wp_fifo *queue, bool (*end_if_dead)(const struct wp_task *task))
{
	if (!wp_fifo_has_tasks(queue))
		return;
	wp_lock(&queue->head.lock);
	close_window(queue);
	wp_lock(&queue->tail.lock);
	struct position from = {queue->head.segment, queue->head.used}, to = from;
	size_t dead = 0;
	for (size_t left = not_yet_opened(queue); left > 0; left--) {
		struct wp_task task = *step_over(&from);
		if (end_if_dead(&task))
			dead++;
		else
			*step_over(&to) = task;
	}
	if (dead > 0) {
		release_segments_from(queue, &to.segment->next);
		queue->tail.segment = to.segment;
		queue->tail.used = to.used;
		count_pushed(queue, -(uint64_t)dead);
	}
	wp_unlock(&queue->tail.lock);
	wp_unlock(&queue->head.lock);
}

void wp_fifo_unlist_if_empty(struct wp_fifo *queue)
{
	wp_lock(&queue->tail.lock);
	/* The tail stands still, and a stale head only makes the queue seem fuller. */
	if (!wp_fifo_has_tasks(queue))
		wp_listing_remove(&queue->listing);
	wp_unlock(&queue->tail.lock);
}

void wp_fifo_trim(struct wp_fifo *queue)
{
	if (!wp_fifo_is_oversized(queue))
		return;
	wp_lock(&queue->head.lock);
	close_window(queue);
	wp_lock(&queue->tail.lock);
	if (not_yet_opened(queue) == 0) {
		wp_fifo_destroy(queue);
		queue->tail.segment = NULL;
		queue->head.used = 0;
		atomic_store_explicit(&queue->oversized, false, memory_order_relaxed);
	}
	wp_unlock(&queue->tail.lock);
	wp_unlock(&queue->head.lock);
}
