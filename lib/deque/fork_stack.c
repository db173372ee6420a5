#include "deque/fork_stack.h"

#include "os/barrier.h"
#include "os/racy.h"
#include "os/sanitizer.h"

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
static void mark(wpool_cursor *slot, uint32_t state)
{
	__atomic_store_n(&slot->state, state, __ATOMIC_RELAXED);
}

static unsigned segment_of(uint32_t depth)
{
	return 31 - (unsigned)__builtin_clz(depth / WP_FIRST_FORK_SLOTS + 1);
}

static uint32_t slots_below(unsigned segment)
{
	return WP_FIRST_FORK_SLOTS * ((UINT32_C(1) << segment) - 1);
}

static wpool_cursor *slot_at(struct wp_fork_stack *stack, uint32_t depth)
{
	unsigned segment = segment_of(depth);
	return &stack->segments[segment][depth - slots_below(segment)];
}

static wpool_fork_fn *fork_at(struct wp_fork_stack *stack, uint32_t depth)
{
	/* Pairs with the release in add_segment(). */
	if (depth >= atomic_load_explicit(&stack->capacity, memory_order_acquire))
		return NULL;
	/* Pairs with [offer] in wpool_fork(). */
	return __atomic_load_n(&slot_at(stack, depth)->fn, __ATOMIC_ACQUIRE);
}

static bool add_segment(struct wp_fork_stack *stack)
{
	uint32_t first = read_depth(&stack->capacity);
	unsigned segment = segment_of(first);
	if (segment == WP_FORK_SEGMENTS)
		return false;
	uint32_t count = WP_FIRST_FORK_SLOTS << segment;
	wpool_cursor *slots = wp_allocate_lines(stack->memory, count, sizeof *slots);
	if (!slots)
		return false;
	for (uint32_t i = 0; i < count; i++) {
		slots[i].trap = i + 1 < count ? &stack->request.word : &stack->edge.word;
		slots[i].depth = first + i;
	}
	stack->segments[segment] = slots;
	/* Pairs with the acquire in fork_at(). */
	atomic_store_explicit(&stack->capacity, first + count, memory_order_release);
	return true;
}

static void release_segments_from(struct wp_fork_stack *stack, unsigned segment)
{
	for (; segment < WP_FORK_SEGMENTS && stack->segments[segment]; segment++) {
		wp_release_lines(stack->memory, stack->segments[segment],
				 WP_FIRST_FORK_SLOTS << segment, sizeof(wpool_cursor));
		stack->segments[segment] = NULL;
	}
}

static wpool_cursor *free_slot(struct wp_fork_stack *stack, uint32_t depth)
{
	if (depth == read_depth(&stack->capacity) && !add_segment(stack))
		return &stack->sentinel;
	return slot_at(stack, depth);
}

void wp_forks_init(struct wp_fork_stack *stack, const struct wp_memory *memory, bool fenced)
{
	*stack = (struct wp_fork_stack){
		.request = {WP_REQUEST_WATCHED, stack},
		.edge = {WP_REQUEST_ASKED, stack},
		.fenced = fenced,
		.memory = memory,
		.sentinel = {.trap = &stack->edge.word},
	};
	wp_lock_init(&stack->lock);
}

void wp_forks_destroy(struct wp_fork_stack *stack)
{
	release_segments_from(stack, 0);
}

wpool_cursor *wp_forks_top(struct wp_fork_stack *stack)
{
	uint32_t depth = read_depth(&stack->split);
	while (fork_at(stack, depth))
		depth++;
	return free_slot(stack, depth);
}

wpool_cursor *wp_forks_above(struct wp_fork_stack *stack, wpool_cursor *at)
{
	if (at->trap == &stack->request.word)
		return at + 1;
	return at == &stack->sentinel ? at : free_slot(stack, at->depth + 1);
}

void wp_forks_share(struct wp_fork_stack *stack, wpool_cursor *at)
{
	if (at == &stack->sentinel)
		return;
	wp_lock(&stack->lock);
	for (uint32_t depth = read_depth(&stack->split); depth <= at->depth; depth++)
		mark(slot_at(stack, depth), WP_FORK_SHARED);
	write_depth(&stack->split, at->depth + 1);
	wp_unlock(&stack->lock);
	/* Relaxed: the caller's fence is step P1 of pool/sleep.h. */
	if (!stack->fenced)
		__atomic_store_n(&stack->request.word, WP_REQUEST_CLEAR, __ATOMIC_RELAXED);
}

bool wp_forks_withdraw(struct wp_fork_stack *stack, wpool_cursor *at)
{
	wp_racy_point(WP_BEFORE_WITHDRAWING_FORK);
	wp_lock(&stack->lock);
	/* PRIVATE here means that we saw a mark which a forcing thief has since taken back. */
	uint32_t state = wp_fork_state(at);
	if (state == WP_FORK_SHARED) {
		mark(at, WP_FORK_PRIVATE);
		write_depth(&stack->split, at->depth);
	}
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
	return read_depth(&stack->capacity) > WP_FIRST_FORK_SLOTS;
}

void wp_forks_trim(struct wp_fork_stack *stack)
{
	if (!wp_forks_are_oversized(stack))
		return;
	wp_lock(&stack->lock);
	write_depth(&stack->capacity, WP_FIRST_FORK_SLOTS);
	wp_unlock(&stack->lock);
	release_segments_from(stack, 1);
}

enum wp_forks_seen wp_forks_peek(struct wp_fork_stack *stack)
{
	uint32_t oldest = read_depth(&stack->oldest);
	/* Only the first segment is sure to stay. */
	bool deep = oldest >= WP_FIRST_FORK_SLOTS;
	if (deep)
		wp_lock(&stack->lock);
	bool live = fork_at(stack, oldest) != NULL;
	if (deep)
		wp_unlock(&stack->lock);
	if (!live)
		return WP_NO_FORKS;
	if (oldest < read_depth(&stack->split))
		return WP_SHARED_FORKS;
	/* On a fenced stack the owner is about to share it, and to wake someone. */
	return stack->fenced ? WP_NO_FORKS : WP_PRIVATE_FORKS;
}

void wp_forks_ask(struct wp_fork_stack *stack)
{
	uint32_t clear = WP_REQUEST_CLEAR;
	/* Relaxed: a lost request is repeated, or followed by a barrier. */
	if (wp_forks_request(stack) == WP_REQUEST_CLEAR)
		__atomic_compare_exchange_n(&stack->request.word, &clear, WP_REQUEST_ASKED, false,
					    __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}

void wp_forks_watch(struct wp_fork_stack *stack)
{
	/* Relaxed: step S2 of pool/sleep.h, between a fence and a barrier. */
	if (wp_forks_request(stack) != WP_REQUEST_WATCHED)
		__atomic_store_n(&stack->request.word, WP_REQUEST_WATCHED, __ATOMIC_RELAXED);
}

void wp_forks_force(struct wp_fork_stack *stack)
{
	wp_lock(&stack->lock);
	uint32_t split = read_depth(&stack->split), marked = split;
	for (; fork_at(stack, marked); marked++)
		mark(slot_at(stack, marked), WP_FORK_SHARED);
	wp_racy_point(WP_FORKS_MARKED);
	/*
	 * Pairs with [withdraw] in wpool_join(). A fork that is still there after the barrier is
	 * pinned: its join will see the mark and wait for the lock. Without the barrier, owner and
	 * thief could both run it.
	 */
	if (marked > split && wp_process_barrier())
		while (split < marked && fork_at(stack, split))
			split++;
	for (uint32_t depth = split; depth < marked; depth++)
		mark(slot_at(stack, depth), WP_FORK_PRIVATE);
	write_depth(&stack->split, split);
	wp_unlock(&stack->lock);
}

bool wp_forks_take(struct wp_fork_stack *stack, unsigned thief, const wpool_cursor *awaited,
		   struct wp_taken_fork *fork)
{
	wp_lock(&stack->lock);
	uint32_t oldest = read_depth(&stack->oldest);
	/* A shared slot has no fn while its owner is on the way to withdraw it. */
	fork->fn = oldest < read_depth(&stack->split) ? fork_at(stack, oldest) : NULL;
	/* Checked second: a fork made after the awaited one ended brings that news with it. */
	bool taken = fork->fn && !(awaited && wp_fork_state(awaited) == WP_FORK_DONE);
	if (taken) {
		fork->slot = slot_at(stack, oldest);
		fork->arg = fork->slot->arg;
		fork->scope = stack->scope;
		mark(fork->slot, WP_FORK_TAKEN_BY + thief);
		write_depth(&stack->oldest, oldest + 1);
	}
	wp_unlock(&stack->lock);
	return taken;
}

void wp_fork_finish(const struct wp_taken_fork *fork, uintptr_t result)
{
	fork->slot->arg = result;
	wp_tsan_release(fork->slot);
	/* Pairs with the acquire in wp_fork_state(). */
	__atomic_store_n(&fork->slot->state, WP_FORK_DONE, __ATOMIC_RELEASE);
}
