#include "deque/fork_stack.h"

#include "os/barrier.h"
#include "os/racy.h"
#include "os/sanitizer.h"

/* How many cursors wp_forks_pick_taken() looks at. */
enum {
	CURSORS_A_PICK = 8
};

/* `oldest` and `split` change only under the lock. They are atomic for those who peek. */
static uint32_t read_depth(_Atomic uint32_t *depth)
{
	return atomic_load_explicit(depth, memory_order_relaxed);
}

static void write_depth(_Atomic uint32_t *depth, uint32_t value)
{
	atomic_store_explicit(depth, value, memory_order_relaxed);
}

/* Relaxed: each is ordered by the lock, or by the barrier in wp_forks_force(). */
static void mark(wpool_cursor *cursor, uint32_t state)
{
	__atomic_store_n(&cursor->state, state, __ATOMIC_RELAXED);
}

static unsigned segment_of(uint32_t depth)
{
	return 31 - (unsigned)__builtin_clz(depth / WP_FIRST_FORK_CURSORS + 1);
}

static uint32_t cursors_below(unsigned segment)
{
	return WP_FIRST_FORK_CURSORS * ((UINT32_C(1) << segment) - 1);
}

static wpool_cursor *cursor_at(struct wp_fork_stack *stack, uint32_t depth)
{
	unsigned segment = segment_of(depth);
	return &stack->segments[segment][depth - cursors_below(segment)];
}

static uint32_t capacity_of(struct wp_fork_stack *stack)
{
	/* Pairs with the release in add_segment(). */
	return atomic_load_explicit(&stack->capacity, memory_order_acquire);
}

static wpool_fork_fn *fork_at(struct wp_fork_stack *stack, uint32_t depth)
{
	if (depth >= capacity_of(stack))
		return NULL;
	/* Pairs with [fork] in wpool_fork(). */
	return __atomic_load_n(&cursor_at(stack, depth)->fn, __ATOMIC_ACQUIRE);
}

static bool add_segment(struct wp_fork_stack *stack)
{
	uint32_t first = read_depth(&stack->capacity);
	unsigned segment = segment_of(first);
	if (segment == WP_FORK_SEGMENTS || !stack->memory)
		return false;
	uint32_t count = WP_FIRST_FORK_CURSORS << segment;
	wpool_cursor *cursors = wp_allocate_lines(stack->memory, count, sizeof *cursors);
	if (!cursors)
		return false;
	for (uint32_t i = 0; i < count; i++) {
		cursors[i].trap = i + 1 < count ? &stack->request.word : &stack->always_set.word;
		cursors[i].depth = first + i;
	}
	stack->segments[segment] = cursors;
	/* Pairs with the acquire in capacity_of(). */
	atomic_store_explicit(&stack->capacity, first + count, memory_order_release);
	return true;
}

static void release_segments_from(struct wp_fork_stack *stack, unsigned segment)
{
	for (; segment < WP_FORK_SEGMENTS && stack->segments[segment]; segment++) {
		wp_release_lines(stack->memory, stack->segments[segment],
				 WP_FIRST_FORK_CURSORS << segment, sizeof(wpool_cursor));
		stack->segments[segment] = NULL;
	}
}

void wp_forks_init(struct wp_fork_stack *stack, const struct wp_memory *memory, uint32_t request)
{
	*stack = (struct wp_fork_stack){
		.request = {request, stack},
		.always_set = {WP_REQUEST_ASKED, stack},
		.memory = memory,
		.frame = &stack->bottom,
		.sentinel = {.trap = &stack->always_set.word},
	};
}

void wp_forks_destroy(struct wp_fork_stack *stack)
{
	release_segments_from(stack, 0);
}

/* Past the split, live cursors come first, so a galloping search finds their end. */
uint32_t wp_forks_depth(struct wp_fork_stack *stack)
{
	uint32_t depth = read_depth(&stack->split), step = 1;
	for (; fork_at(stack, depth + step - 1); step *= 2)
		depth += step;
	while ((step /= 2) > 0)
		if (fork_at(stack, depth + step - 1))
			depth += step;
	return depth;
}

wpool_cursor *wp_forks_cursor(struct wp_fork_stack *stack, uint32_t depth)
{
	if (depth == read_depth(&stack->capacity) && !add_segment(stack))
		return &stack->sentinel;
	return cursor_at(stack, depth);
}

wpool_cursor *wp_forks_above(struct wp_fork_stack *stack, wpool_cursor *at)
{
	if (at->trap == &stack->request.word)
		return at + 1;
	return at == &stack->sentinel ? at : wp_forks_cursor(stack, at->depth + 1);
}

wpool_cursor *wp_forks_enter(struct wp_fork_stack *stack, struct wp_frame *frame)
{
	frame->outer = wp_forks_frame(stack);
	frame->base = wp_forks_depth(stack);
	wp_tsan_release(&stack->frame);
	/* Pairs with the acquire in newest_frame(). */
	atomic_store_explicit(&stack->frame, frame, memory_order_release);
	return wp_forks_cursor(stack, frame->base);
}

/* Under the lock, because a thief that holds it may be reading the frame. */
void wp_forks_leave(struct wp_fork_stack *stack)
{
	wp_lock(&stack->lock);
	atomic_store_explicit(&stack->frame, wp_forks_frame(stack)->outer, memory_order_relaxed);
	wp_unlock(&stack->lock);
}

void wp_forks_share(struct wp_fork_stack *stack, wpool_cursor *at)
{
	wp_lock(&stack->lock);
	for (uint32_t depth = read_depth(&stack->split); depth <= at->depth; depth++)
		mark(cursor_at(stack, depth), WP_FORK_SHARED);
	write_depth(&stack->split, at->depth + 1);
	wp_unlock(&stack->lock);
}

bool wp_forks_withdraw(struct wp_fork_stack *stack, wpool_cursor *at)
{
	wp_racy_point(WP_BEFORE_WITHDRAWING_FORK);
	wp_lock(&stack->lock);
	/* It is PRIVATE here if we saw a mark that a forcing thief has since taken back. */
	uint32_t state = wp_fork_state(at);
	if (state <= WP_FORK_SHARED)
		mark(at, WP_FORK_PRIVATE);
	if (state == WP_FORK_SHARED)
		write_depth(&stack->split, at->depth);
	wp_unlock(&stack->lock);
	return state <= WP_FORK_SHARED;
}

void wp_forks_drop(struct wp_fork_stack *stack, wpool_cursor *at)
{
	wp_tsan_acquire(at);
	wp_lock(&stack->lock);
	mark(at, WP_FORK_PRIVATE);
	write_depth(&stack->oldest, at->depth);
	write_depth(&stack->split, at->depth);
	wp_unlock(&stack->lock);
}

bool wp_forks_are_oversized(struct wp_fork_stack *stack)
{
	return read_depth(&stack->capacity) > WP_FIRST_FORK_CURSORS;
}

void wp_forks_trim(struct wp_fork_stack *stack)
{
	if (!wp_forks_are_oversized(stack))
		return;
	wp_lock(&stack->lock);
	write_depth(&stack->capacity, WP_FIRST_FORK_CURSORS);
	wp_unlock(&stack->lock);
	release_segments_from(stack, 1);
}

/* Past the first segment, only the lock keeps the owner from freeing the cursors that we read. */
static bool lock_if_deep(struct wp_fork_stack *stack, uint32_t depth)
{
	if (depth >= WP_FIRST_FORK_CURSORS)
		wp_lock(&stack->lock);
	return depth >= WP_FIRST_FORK_CURSORS;
}

enum wp_forks_seen wp_forks_peek(struct wp_fork_stack *stack)
{
	uint32_t oldest = read_depth(&stack->oldest);
	bool locked = lock_if_deep(stack, oldest), live = fork_at(stack, oldest) != NULL;
	if (locked)
		wp_unlock(&stack->lock);
	if (!live)
		return WP_NO_FORKS;
	if (oldest < read_depth(&stack->split))
		return WP_SHARED_FORKS;
	return wp_forks_request(stack) == WP_REQUEST_EAGER ? WP_NO_FORKS : WP_PRIVATE_FORKS;
}

/* Relaxed throughout: a request that the owner misses ends in a forced split. */
int64_t wp_forks_ask(struct wp_fork_stack *stack, int64_t now)
{
	uint32_t clear = WP_REQUEST_CLEAR;
	if (wp_forks_request(stack) != WP_REQUEST_CLEAR)
		return now - atomic_load_explicit(&stack->asked_at, memory_order_relaxed);
	atomic_store_explicit(&stack->asked_at, now, memory_order_relaxed);
	__atomic_compare_exchange_n(&stack->request.word, &clear, WP_REQUEST_ASKED, false,
				    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
	return 0;
}

/* Marks the private forks, and returns the depth after them. 0 if there is nothing to force. */
static uint32_t begin_forcing(struct wp_fork_stack *stack)
{
	uint32_t end = 0;
	wp_lock(&stack->lock);
	if (!stack->forcing) {
		for (uint32_t depth = read_depth(&stack->split); fork_at(stack, depth);
		     end = ++depth)
			mark(cursor_at(stack, depth), WP_FORK_BEING_FORCED);
		stack->forcing = end > 0;
	}
	wp_unlock(&stack->lock);
	return end;
}

static void end_forcing(struct wp_fork_stack *stack, uint32_t end, bool marks_are_seen)
{
	wp_lock(&stack->lock);
	uint32_t split = read_depth(&stack->split), capacity = capacity_of(stack);
	for (uint32_t depth = split; depth < end && depth < capacity; depth++) {
		wpool_cursor *cursor = cursor_at(stack, depth);
		if (wp_fork_state(cursor) != WP_FORK_BEING_FORCED)
			continue;
		bool shared = marks_are_seen && depth == split && fork_at(stack, depth);
		mark(cursor, shared ? WP_FORK_SHARED : WP_FORK_PRIVATE);
		split += shared;
	}
	write_depth(&stack->split, split);
	stack->forcing = false;
	atomic_store_explicit(&stack->was_forced, true, memory_order_relaxed);
	wp_unlock(&stack->lock);
}

/*
 * The barrier pairs with [withdraw] in wpool_join(). It is slow, so the lock is not held across it.
 *   1. A join that began before the barrier may have missed the mark, but its cleared fn is then
 *      visible, and end_forcing() leaves that cursor private.
 *   2. A join that begins after it sees the mark, and takes the lock. If it gets there before
 *      end_forcing(), it removes the mark, and end_forcing() passes that cursor by.
 *   3. One thief forces at a time, so a mark that end_forcing() finds is older than the barrier.
 */
bool wp_forks_force(struct wp_fork_stack *stack)
{
	uint32_t end = begin_forcing(stack);
	if (end == 0)
		return true;
	wp_racy_point(WP_FORKS_MARKED);
	bool marks_are_seen = wp_process_barrier();
	end_forcing(stack, end, marks_are_seen);
	return marks_are_seen;
}

/* Under the lock, which keeps this frame and so all its parents alive. */
static struct wp_frame *newest_frame(struct wp_fork_stack *stack)
{
	/* Pairs with the release in wp_forks_enter(). */
	struct wp_frame *frame = atomic_load_explicit(&stack->frame, memory_order_acquire);
	wp_tsan_acquire(&stack->frame);
	return frame;
}

static bool is_needed(const struct wp_frame *frame, const struct wp_thief *thief)
{
	while (frame->level > thief->level + 1)
		frame = frame->parent;
	return frame->stolen == thief->awaited;
}

bool wp_forks_are_needed(struct wp_fork_stack *stack, const struct wp_thief *thief)
{
	wp_lock(&stack->lock);
	bool needed = is_needed(newest_frame(stack), thief);
	wp_unlock(&stack->lock);
	return needed;
}

uint32_t wp_forks_pick_taken(struct wp_fork_stack *stack, uint32_t base, uint64_t *random)
{
	uint32_t end = read_depth(&stack->oldest), state = 0;
	if (end <= base)
		return 0;
	bool locked = lock_if_deep(stack, end - 1);
	uint32_t count = end - base, start = wp_random_below(random, count);
	for (uint32_t i = 0; i < count && i < CURSORS_A_PICK && state < WP_FORK_TAKEN; i++) {
		uint32_t depth = base + (start + i) % count;
		if (depth < capacity_of(stack))
			state = wp_fork_state(cursor_at(stack, depth));
	}
	if (locked)
		wp_unlock(&stack->lock);
	return state < WP_FORK_TAKEN ? 0 : state;
}

void wp_fork_read(struct wp_stolen_fork *fork, wpool_cursor *cursor, struct wp_fork_stack *stack,
		  struct wp_frame *parent)
{
	fork->arg = cursor->arg;
	fork->cursor = cursor;
	fork->frame = (struct wp_frame){
		.group = parent->group,
		.fp_mode = parent->fp_mode,
		.parent = parent,
		.stolen = cursor,
		.joiner = stack,
		.level = parent->level + 1,
	};
}

bool wp_forks_take(struct wp_fork_stack *stack, const struct wp_thief *thief,
		   struct wp_stolen_fork *fork)
{
	if (!wp_lock_if(&stack->lock, false))
		return false;
	uint32_t oldest = read_depth(&stack->oldest);
	/* A shared cursor has no fn while its owner is on the way to withdraw it. */
	wpool_fork_fn *fn = oldest < read_depth(&stack->split) ? fork_at(stack, oldest) : NULL;
	struct wp_frame *frame = newest_frame(stack);
	while (fn && frame->base > oldest)
		frame = frame->outer;
	bool taken = fn && (!thief->awaited || is_needed(frame, thief));
	if (taken) {
		fork->fn = fn;
		wp_fork_read(fork, cursor_at(stack, oldest), stack, frame);
		mark(fork->cursor, thief->mark);
		write_depth(&stack->oldest, oldest + 1);
	}
	wp_unlock(&stack->lock);
	return taken;
}

void wp_fork_finish(wpool_cursor *cursor, uintptr_t result)
{
	cursor->arg = result;
	wp_tsan_release(cursor);
	/* Pairs with the acquire in wp_fork_state(). */
	__atomic_store_n(&cursor->state, WP_FORK_DONE, __ATOMIC_RELEASE);
}
