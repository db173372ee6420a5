/*
 * How participants come to a loop. Usually they are the helpers of the caller's crew, which can
 * leave for other work and come back. But above a loop that is nested in another loop, or in a
 * stolen fork, threads may be waiting in joins, and those can take only forks. So such a loop forks
 * its participants.
 */
#include "patterns/loop/loop.h"

#include "pool/pool.h"
#include "pool/share.h"

#include <string.h>

enum {
	RANGES_ON_STACK = 8,
	/*
	 * Once the first helpers have entered, the loop lasts until all have come and gone. So they
	 * hold back for about as long as the caller alone would take for empty iterations.
	 */
	DELAY_A_PARTICIPANT = 32,
	LONGEST_DELAY = 1024,
};

struct subtree {
	struct wp_loop *loop;
	struct wp_seats seats;
};

/* A fork that nobody takes needs no call: by then its pieces have been stolen and run. */
static uintptr_t participate_by_forks(wpool_cursor *at, uintptr_t arg)
{
	const struct subtree *tree = (const struct subtree *)arg;
	struct wp_runner *runner = wp_runner_at(at);
	struct wp_seats seats[WP_CREW_FANOUT];
	struct subtree children[WP_CREW_FANOUT];
	wpool_cursor *cursors[WP_CREW_FANOUT + 1] = {at};
	unsigned count = wp_seats_split(tree->seats, seats);
	wp_loop_hand_down(tree->loop, tree->seats);
	if (tree->seats.first > 0 && wp_trace_is_on(&runner->trace))
		wp_loop_trace_participant(&runner->trace);
	for (unsigned i = 0; i < count; i++) {
		children[i] = (struct subtree){tree->loop, seats[i]};
		cursors[i + 1] =
			wpool_fork(cursors[i], participate_by_forks, (uintptr_t)&children[i]);
	}
	if (count > 0 && cursors[count - 1] != &runner->forks.sentinel) {
		/* The bodies may never fork, and so never answer a thief: share now. */
		if (wp_fork_state(cursors[count - 1]) < WP_FORK_SHARED)
			wp_runner_share(runner, cursors[count - 1]);
		/* Sharing has woken one, unless a searcher was about. */
		wp_runner_wake_helpers(runner, (int)count, tree->seats.first == 0, runner->id);
	}
	wp_loop_take_part(tree->loop, cursors[count], tree->seats, NULL, true);
	while (count-- > 0)
		wpool_join(cursors[count], NULL);
	return 0;
}

static void empty_ranges_after_stop(struct wp_loop *loop)
{
	if (atomic_load_explicit(&loop->status, memory_order_relaxed) != 0)
		for (unsigned i = 0; i < loop->participants; i++)
			atomic_store_explicit(wp_loop_range(loop, i), 0, memory_order_relaxed);
}

/* Without memory, the loop has fewer participants. */
static __attribute__((noinline)) void share_by_forks(wpool_cursor *at, struct wp_loop *loop)
{
	struct wp_runner *runner = wp_runner_at(at);
	alignas(WP_CACHE_LINE) char few[RANGES_ON_STACK * WP_CACHE_LINE];
	char *many = loop->participants > RANGES_ON_STACK ? wp_runner_borrow_lines(runner) : NULL;
	loop->ranges = many ? many : few;
	loop->range_stride = WP_CACHE_LINE;
	if (!many && loop->participants > RANGES_ON_STACK)
		loop->participants = RANGES_ON_STACK;
	for (unsigned i = 0; !many && i < loop->participants; i++)
		atomic_init(wp_loop_range(loop, i), 0);
	participate_by_forks(at, (uintptr_t) & (struct subtree){loop, {0, loop->participants}});
	empty_ranges_after_stop(loop);
	loop->ranges = NULL;
	if (many)
		wp_runner_return_lines(runner, many);
}

static enum wp_visit_end help_with_loop(wpool_cursor *at, struct wp_visit *visit, void *arg)
{
	(void)arg;
	struct wp_loop *loop = (struct wp_loop *)visit->crew->plan;
	struct wp_runner *runner = wp_runner_at(at);
	if (visit->kind <= WP_CAME_LATE && visit->seats.end - visit->seats.first > 1) {
		wp_loop_hand_down(loop, visit->seats);
		wp_crew_offer(runner, visit);
	}
	/* Only a helper that lingers can see that a loop lasts, and come back to look everywhere.
	 */
	bool looks_everywhere = visit->kind != WP_OFFERED || wp_pool_is_crowded(runner->pool);
	runner->loops_and_steals++;
	enum wp_visit_end end = wp_loop_take_part(loop, at, visit->seats, visit, looks_everywhere);
	runner->loops_and_steals--;
	return end;
}

/*
 * One loop is often much like the last, and a line that is not written stays in the helpers'
 * caches. memcmp() would stall on the fields that have just been stored.
 */
static struct wp_loop *copy_to_crew(struct wp_crew *crew, struct wp_loop *loop)
{
	_Static_assert(sizeof *loop <= sizeof crew->plan, "a loop must fit");
	struct wp_loop *copy = (struct wp_loop *)crew->plan;
	if (copy->body != loop->body || copy->arg != loop->arg || copy->begin != loop->begin ||
	    copy->iterations != loop->iterations || copy->piece_size != loop->piece_size ||
	    copy->grain != loop->grain || copy->pieces != loop->pieces ||
	    copy->most_claimed != loop->most_claimed)
		memcpy(copy, loop, offsetof(struct wp_loop, ranges));
	if (copy->partials != loop->partials || copy->partial_stride != loop->partial_stride ||
	    copy->participants != loop->participants) {
		copy->ranges = (char *)&crew->seats[0].work;
		copy->range_stride = sizeof(struct wp_seat);
		copy->partials = loop->partials;
		copy->partial_stride = loop->partial_stride;
		copy->participants = loop->participants;
	}
	return copy;
}

static bool share_with_crew(wpool_cursor *at, struct wp_loop *loop)
{
	struct wp_runner *runner = wp_runner_at(at);
	unsigned delay = loop->participants * DELAY_A_PARTICIPANT;
	struct wp_job job = {.help = help_with_loop,
			     .label = "loop",
			     .delay = delay < LONGEST_DELAY ? delay : LONGEST_DELAY,
			     .shares_forks = true};
	struct wp_visit visit;
	if (!wp_crew_begin(runner, &job, loop->participants, &visit))
		return false;
	struct wp_loop *callers = loop;
	loop = copy_to_crew(visit.crew, loop);
	wp_loop_hand_down(loop, visit.seats);
	wp_crew_offer(runner, &visit);
	enum wp_visit_end end = wp_loop_take_part(loop, at, visit.seats, NULL, false);
	while (!wp_crew_await(&visit, end))
		end = wp_loop_take_part(loop, at, visit.seats, NULL, true);
	wp_crew_end(&visit);
	/* Relaxed: all helpers have left. */
	int status = atomic_load_explicit(&loop->status, memory_order_relaxed);
	if (status != 0) {
		empty_ranges_after_stop(loop);
		atomic_store_explicit(&callers->status, status, memory_order_relaxed);
		atomic_store_explicit(&loop->status, 0, memory_order_relaxed);
	}
	return true;
}

void wp_loop_share(wpool_cursor *at, struct wp_loop *loop)
{
	struct wp_runner *runner = wp_runner_at(at);
	loop->participants = wp_loop_participants(loop, runner->pool);
	if (loop->participants == 1) {
		wp_loop_run_alone(loop, at);
		return;
	}
	if (runner->loops_and_steals++ > 0 || !share_with_crew(at, loop))
		share_by_forks(at, loop);
	runner->loops_and_steals--;
}
