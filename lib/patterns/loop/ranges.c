/*
 * How participants share a loop's pieces. Each claims from the front of its own range. When that is
 * empty it takes the back half of another, and it leaves when it has seen all of them empty.
 *
 * Ranges are relaxed: a claim only divides the pieces, and joins order what the bodies wrote.
 */
#include "patterns/loop/loop.h"

#include "os/racy.h"
#include "pool/runner.h"

static uint64_t pack(uint32_t first, uint32_t end)
{
	return first == end ? 0 : (uint64_t)end << 32 | first;
}

static uint32_t first_of(uint64_t pieces)
{
	return (uint32_t)pieces;
}

static uint32_t end_of(uint64_t pieces)
{
	return (uint32_t)(pieces >> 32);
}

static uint32_t count_of(uint64_t pieces)
{
	return end_of(pieces) - first_of(pieces);
}

static uint64_t read_range(struct wp_range *range)
{
	return atomic_load_explicit(&range->pieces, memory_order_relaxed);
}

/* Only for a range that is empty, and that no other thread can fill. */
static void fill_range(struct wp_range *range, uint64_t pieces)
{
	atomic_store_explicit(&range->pieces, pieces, memory_order_relaxed);
}

static bool change_range(struct wp_range *range, uint64_t *pieces, uint64_t changed)
{
	return atomic_compare_exchange_weak_explicit(&range->pieces, pieces, changed,
						     memory_order_relaxed, memory_order_relaxed);
}

void wp_loop_fill_first_range(struct wp_loop *loop)
{
	fill_range(&loop->ranges[0], pack(0, loop->pieces));
}

/* Where the share of participant `number` begins. The root's is never empty. */
static uint32_t share_begin(const struct wp_subtree *tree, uint64_t pieces, unsigned number)
{
	return first_of(pieces) +
	       (uint32_t)wp_divide_up((uint64_t)count_of(pieces) * (number - tree->first),
				      tree->end - tree->first);
}

void wp_loop_hand_down(const struct wp_subtree *tree, const struct wp_subtree *children,
		       unsigned count)
{
	struct wp_range *ranges = tree->loop->ranges;
	uint64_t pieces = read_range(&ranges[tree->first]);
	while (pieces &&
	       !change_range(&ranges[tree->first], &pieces,
			     pack(first_of(pieces), share_begin(tree, pieces, tree->first + 1))))
		continue;
	wp_racy_point(WP_RANGE_IN_TRANSIT);
	for (unsigned i = 0; i < count && pieces; i++)
		fill_range(&ranges[children[i].first],
			   pack(share_begin(tree, pieces, children[i].first),
				share_begin(tree, pieces, children[i].end)));
}

/*
 * Claims and runs a range's pieces, at most `most` at a time. Claims are small at both ends, where
 * one slow claim would leave the others idle. Returns false once the loop has stopped.
 */
static bool run_range(struct wp_loop *loop, wpool_cursor *at, unsigned participant,
		      struct wp_range *range, uint32_t most)
{
	uint32_t done = 0;
	for (uint64_t pieces = read_range(range); pieces;) {
		uint32_t first = first_of(pieces), left = count_of(pieces);
		uint32_t size = (done < left ? done : left) / 2 + 1;
		size = size < most ? size : most;
		uint64_t rest = pack(first + size, end_of(pieces));
		if (!change_range(range, &pieces, rest))
			continue;
		if (!wp_loop_run_pieces(loop, at, participant, first, first + size))
			return false;
		done += size;
		pieces = rest;
	}
	return true;
}

/*
 * Pieces on their way to a thief's range are out of sight, and a participant that sees none leaves.
 * So the last few, each of which may need a participant, stay where they are, and the thief claims
 * them there as their owner does.
 */
static bool steal(struct wp_loop *loop, wpool_cursor *at, unsigned thief, struct wp_range *victim)
{
	for (uint64_t pieces = read_range(victim); pieces;) {
		uint32_t first = first_of(pieces), middle = first + count_of(pieces) / 2;
		if (count_of(pieces) <= loop->participants)
			return run_range(loop, at, thief, victim, loop->most_claimed);
		if (change_range(victim, &pieces, pack(first, middle))) {
			wp_racy_point(WP_RANGE_IN_TRANSIT);
			fill_range(&loop->ranges[thief], pack(middle, end_of(pieces)));
			return run_range(loop, at, thief, &loop->ranges[thief], loop->most_claimed);
		}
	}
	return true;
}

/* The first range with pieces, going round from `start`. `participants` if there is none. */
static unsigned find_victim(const struct wp_loop *loop, unsigned start)
{
	for (unsigned left = loop->participants, i = start; left > 0; left--, i++) {
		if (i >= loop->participants)
			i = 0;
		if (read_range(&loop->ranges[i]))
			return i;
	}
	return loop->participants;
}

void wp_loop_take_part(wpool_cursor *at, const struct wp_subtree *tree)
{
	struct wp_loop *loop = tree->loop;
	unsigned self = tree->first;
	bool goes_on = run_range(loop, at, self, &loop->ranges[self], loop->most_claimed);
	/* The root starts at its first child, which in a short loop has not arrived. */
	unsigned victim =
		self == 0 ? 1 : wp_random_below(&wp_runner_at(at)->random, loop->participants);
	while (goes_on && (victim = find_victim(loop, victim)) < loop->participants)
		goes_on = steal(loop, at, self, &loop->ranges[victim]);
}
