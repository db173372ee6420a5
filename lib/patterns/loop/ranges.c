/*
 * How participants share a loop's pieces. Each claims from the front of its own range. When that is
 * empty it takes the back half of another. No piece is left over, because each participant empties
 * its own range and its children's, which may be absent. One that is called away tells the caller.
 *
 * Ranges are relaxed: a claim only divides the pieces, and joins order what the bodies wrote.
 */
#include "patterns/loop/loop.h"

#include "os/racy.h"

/* Reading every range would cost a short loop on many cores more than its work. */
#ifndef WP_RANGES_A_LOOK
#define WP_RANGES_A_LOOK 2
#endif

enum {
	CLAIMS_A_CLOCK_READING = 4,
};

/* A helper can leave only between claims, so in a long loop it claims about this much at a time. */
#define LONGEST_CLAIM (200 * WP_MICROSECOND)

struct participant {
	struct wp_loop *loop;
	wpool_cursor *at;
	unsigned number;
	uint32_t most_claimed;
	enum wp_visit_end end;

	/* A helper's. */
	struct wp_visit *visit;
	unsigned claims;
	uint64_t pieces_run; /* since `timed_from` */
	int64_t timed_from;
};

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

static uint64_t read_range(wp_range *range)
{
	return atomic_load_explicit(range, memory_order_relaxed);
}

/* Only for a range that is empty, and that no other thread can fill. */
static void fill_range(wp_range *range, uint64_t pieces)
{
	atomic_store_explicit(range, pieces, memory_order_relaxed);
}

static bool change_range(wp_range *range, uint64_t *pieces, uint64_t changed)
{
	return atomic_compare_exchange_weak_explicit(range, pieces, changed, memory_order_relaxed,
						     memory_order_relaxed);
}

/* Where the share of participant `number` begins. The root's is never empty. */
static uint32_t share_begin(struct wp_seats tree, uint64_t pieces, unsigned number)
{
	return first_of(pieces) +
	       (uint32_t)wp_divide_up((uint64_t)count_of(pieces) * (number - tree.first),
				      tree.end - tree.first);
}

static uint64_t share_of_root(struct wp_seats tree, uint64_t pieces)
{
	return pack(first_of(pieces), share_begin(tree, pieces, tree.first + 1));
}

void wp_loop_hand_down(const struct wp_loop *loop, struct wp_seats tree)
{
	struct wp_seats children[WP_CREW_FANOUT];
	unsigned count = wp_seats_split(tree, children);
	wp_range *own = wp_loop_range(loop, tree.first);
	uint64_t pieces = 0;
	if (tree.first == 0) {
		pieces = pack(0, loop->pieces);
		fill_range(own, share_of_root(tree, pieces));
	} else if (count > 0) {
		pieces = read_range(own);
		while (pieces && !change_range(own, &pieces, share_of_root(tree, pieces)))
			continue;
	}
	wp_racy_point(WP_RANGE_IN_TRANSIT);
	for (unsigned i = 0; i < count && pieces; i++)
		fill_range(wp_loop_range(loop, children[i].first),
			   pack(share_begin(tree, pieces, children[i].first),
				share_begin(tree, pieces, children[i].end)));
}

/* The coarse clock is cheap, and a loop that ends before it has moved needs no care. */
static bool neglects_others(struct participant *self)
{
	int64_t now = wp_now_roughly(), lasted = now - self->timed_from;
	if (self->timed_from == 0)
		self->timed_from = now;
	if (now - self->timed_from < WP_MILLISECOND)
		return false;
	uint64_t most = self->pieces_run * LONGEST_CLAIM / (uint64_t)lasted + 1;
	self->most_claimed =
		most < self->loop->most_claimed ? (uint32_t)most : self->loop->most_claimed;
	self->timed_from = now;
	self->pieces_run = 0;
	return wp_stint_neglects_others(self->visit->helper, &self->visit->stint, now);
}

static bool is_called_away(struct participant *self, uint32_t pieces_run)
{
	self->pieces_run += pieces_run;
	return wp_stint_is_over(self->visit->helper, &self->visit->stint, UINT_MAX) ||
	       (++self->claims % CLAIMS_A_CLOCK_READING == 0 && neglects_others(self));
}

/*
 * Claims and runs a range's pieces. Claims are small at both ends, where one slow claim would leave
 * the others idle. Returns false once the loop has stopped, or the participant must leave.
 */
static bool run_range(struct participant *self, wp_range *range)
{
	uint32_t done = 0;
	for (uint64_t pieces = read_range(range); pieces;) {
		uint32_t first = first_of(pieces), left = count_of(pieces);
		uint32_t size = (done < left ? done : left) / 2 + 1;
		size = size < self->most_claimed ? size : self->most_claimed;
		uint64_t rest = pack(first + size, end_of(pieces));
		if (!change_range(range, &pieces, rest))
			continue;
		if (!wp_loop_run_pieces(self->loop, self->at, self->number, first, first + size))
			return false;
		if (self->visit && is_called_away(self, size)) {
			self->end = WP_CALLED_AWAY;
			return false;
		}
		done += size;
		pieces = rest;
	}
	return true;
}

/*
 * Steals until the victim's range is empty. Pieces on their way to a thief's range are out of
 * sight, and a participant that sees none leaves. So the last few, each of which may need a
 * participant, stay where they are, and the thief claims them there as their owner does.
 */
static bool empty_range(struct participant *self, unsigned victim)
{
	wp_range *range = wp_loop_range(self->loop, victim);
	wp_range *own = wp_loop_range(self->loop, self->number);
	for (uint64_t pieces = read_range(range); pieces;) {
		uint32_t first = first_of(pieces), middle = first + count_of(pieces) / 2;
		if (range == own || count_of(pieces) <= self->loop->participants)
			return run_range(self, range);
		if (!change_range(range, &pieces, pack(first, middle)))
			continue;
		wp_racy_point(WP_RANGE_IN_TRANSIT);
		fill_range(own, pack(middle, end_of(pieces)));
		if (!run_range(self, own))
			return false;
		pieces = read_range(range);
	}
	return true;
}

/* Goes round the ranges from a random one, until it has seen that many empty ones in a row. */
static bool steal_from_others(struct participant *self, unsigned looks)
{
	unsigned count = self->loop->participants;
	unsigned victim = wp_random_below(&wp_runner_at(self->at)->random, count);
	for (unsigned left = looks; left > 0;
	     left--, victim = victim + 1 < count ? victim + 1 : 0) {
		if (!read_range(wp_loop_range(self->loop, victim)))
			continue;
		if (!empty_range(self, victim))
			return false;
		left = looks;
	}
	return true;
}

enum wp_visit_end wp_loop_take_part(struct wp_loop *loop, wpool_cursor *at, struct wp_seats tree,
				    struct wp_visit *visit, bool looks_everywhere)
{
	struct participant self = {.loop = loop,
				   .at = at,
				   .number = tree.first,
				   .most_claimed = loop->most_claimed,
				   .end = WP_JOB_IS_DONE,
				   .visit = visit};
	struct wp_seats children[WP_CREW_FANOUT];
	bool goes_on = run_range(&self, wp_loop_range(loop, tree.first));
	for (unsigned i = 0, count = wp_seats_split(tree, children); i < count && goes_on; i++)
		goes_on = empty_range(&self, children[i].first);
	looks_everywhere |= loop->participants <= 2 * WP_RANGES_A_LOOK;
	if (goes_on &&
	    steal_from_others(&self, looks_everywhere ? loop->participants : WP_RANGES_A_LOOK) &&
	    !looks_everywhere)
		return WP_JOB_MAY_GO_ON;
	return self.end;
}
