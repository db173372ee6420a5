/* How participants come to a loop: by forks if it is called inside the pool, or else by a team. */
#include "patterns/loop/loop.h"

#include "pool/pool.h"
#include "pool/share.h"
#include "pool/submit.h"
#include "pool/team.h"

#include <string.h>

enum {
	FANOUT = 4,
	RANGES_ON_STACK = 8,
	/*
	 * Once the first helpers have entered, the loop lasts until all have come and gone. So they
	 * hold back for about as long as the caller alone would take for empty iterations.
	 */
	DELAY_A_PARTICIPANT = 32,
};

static unsigned list_children(const struct wp_subtree *tree, struct wp_subtree *children)
{
	unsigned first = tree->first + 1, size = tree->end - first;
	unsigned count = size < FANOUT ? size : FANOUT;
	for (unsigned i = 0; i < count; i++)
		children[i] = (struct wp_subtree){tree->loop, first + size * i / count,
						  first + size * (i + 1) / count};
	if (count > 0)
		wp_loop_hand_down(tree, children, count);
	return count;
}

/* An offer that nobody takes needs no call: by then its pieces have been stolen and run. */
static uintptr_t participate_by_forks(wpool_cursor *at, uintptr_t arg)
{
	const struct wp_subtree *tree = (const struct wp_subtree *)arg;
	struct wp_runner *runner = wp_runner_at(at);
	struct wp_subtree children[FANOUT];
	wpool_cursor *cursors[FANOUT + 1] = {at};
	unsigned count = list_children(tree, children);
	if (tree->first > 0)
		wp_trace_label(&runner->trace, "loop");
	for (unsigned i = 0; i < count; i++)
		cursors[i + 1] =
			wpool_fork(cursors[i], participate_by_forks, (uintptr_t)&children[i]);
	if (count > 0 && cursors[count - 1] != &runner->forks.sentinel) {
		/* The bodies may never fork, and so never answer a thief: share now. */
		if (wp_fork_state(cursors[count - 1]) < WP_FORK_SHARED)
			wp_runner_share(runner, cursors[count - 1]);
		/* Sharing has woken one, unless a searcher was about. */
		wp_runner_wake_helpers(runner, (int)count, runner->id);
	}
	wp_loop_take_part(cursors[count], tree);
	while (count-- > 0)
		wpool_join(cursors[count], NULL);
	return 0;
}

static uintptr_t participate_in_team(wpool_cursor *at, uintptr_t arg)
{
	const struct wp_subtree *tree = (const struct wp_subtree *)arg;
	struct wp_team_slot *team = tree->loop->team;
	struct wp_runner *runner = wp_runner_at(at);
	struct wp_subtree children[FANOUT];
	unsigned count = list_children(tree, children);
	uint32_t delay = tree->first == 0 ? tree->end * DELAY_A_PARTICIPANT : 0;
	int invited = 0;
	for (unsigned i = 0; i < count; i++)
		invited += wp_team_offer(runner, &team[children[i].first], delay,
					 participate_in_team, (uintptr_t)&children[i]);
	if (invited > 0)
		wp_runner_wake_helpers(runner, invited,
				       tree->first == 0 ? wp_entry_hint(runner->pool) : runner->id);
	wp_loop_take_part(at, tree);
	for (unsigned i = 0; i < count; i++)
		wp_team_join(runner, &team[children[i].first]);
	return 0;
}

static void share_among(wpool_cursor *at, struct wp_loop *loop, struct wp_range *ranges,
			unsigned count)
{
	loop->ranges = ranges;
	loop->participants = count;
	wp_loop_fill_first_range(loop);
	struct wp_subtree all = {loop, 0, count};
	if (loop->team)
		participate_in_team(at, (uintptr_t)&all);
	else
		participate_by_forks(at, (uintptr_t)&all);
	loop->ranges = NULL;
}

/* Without memory, a loop has fewer participants, or gets them by forks. */
void wp_loop_share(wpool_cursor *at, struct wp_loop *loop, bool from_outside)
{
	struct wp_runner *runner = wp_runner_at(at);
	unsigned count = wp_network_active(&runner->pool->network);
	count = count < loop->pieces ? count : loop->pieces;
	if (from_outside && runner->index < 0 && count > 1)
		loop->team = wp_team_of(runner);
	struct wp_range *many = count > RANGES_ON_STACK ? wp_runner_borrow_lines(runner) : NULL;
	if (many) {
		share_among(at, loop, many, count);
		if (atomic_load_explicit(&loop->status, memory_order_relaxed) != 0)
			memset(many, 0, count * sizeof *many);
		wp_runner_return_lines(runner, many);
		return;
	}
	struct wp_range few[RANGES_ON_STACK];
	count = count < RANGES_ON_STACK ? count : RANGES_ON_STACK;
	for (unsigned i = 0; i < count; i++)
		atomic_init(&few[i].pieces, 0);
	share_among(at, loop, few, count);
}
