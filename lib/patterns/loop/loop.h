/*
 * The engine of loops and reductions. The iterations are cut into pieces. Each participant has a
 * range of pieces, which it claims a few at a time, and from which the others steal.
 *
 * Participants form a tree, numbered so that each subtree is a run of numbers. A participant gets
 * the pieces of its whole subtree, and hands most of them down. So the loop starts evenly split,
 * the same way from call to call, and yet no thread writes to more than a few ranges.
 */
#ifndef WP_PATTERNS_LOOP_LOOP_H
#define WP_PATTERNS_LOOP_LOOP_H

#include "pool/crew.h"

#include <workpool/loop.h>

#define WP_MOST_PIECES (UINT32_C(1) << 31)

/* Unclaimed pieces: the first in the low half, the end in the high half. Zero if there are none. */
typedef _Atomic uint64_t wp_range;

/* Every participant reads it, so it keeps its cache lines to itself. */
struct wp_loop {
	alignas(WP_CACHE_LINE) wpool_loop_fn *body;
	void *arg;
	int64_t begin;
	uint64_t iterations, piece_size;
	uint64_t grain; /* 0: one span for all that is claimed at once */
	uint32_t pieces, most_claimed;

	/* These differ less often from one loop to the next, and handing down needs no others. */
	alignas(WP_CACHE_LINE) char *ranges; /* one for each participant, a cache line apart */
	char *partials;                      /* one for each piece, or NULL */
	size_t partial_stride;
	unsigned range_stride, participants;
	unsigned most_participants; /* or 0 */
	bool ignores_cancel;
	_Atomic int status;
};

static inline wp_range *wp_loop_range(const struct wp_loop *loop, unsigned participant)
{
	return (wp_range *)(loop->ranges + (size_t)participant * loop->range_stride);
}

static inline uint64_t wp_divide_up(uint64_t count, uint64_t size)
{
	return count == 0 ? 0 : (count - 1) / size + 1;
}

/* Within a factor of two, which is all that choosing a size needs. */
static inline uint64_t wp_rough_square_root(uint64_t count)
{
	return UINT64_C(1) << (64 - __builtin_clzll(count | 1)) / 2;
}

/* pieces.c */

/* Cuts the iterations into at most that many pieces, each a whole number of grains. */
struct wp_loop wp_loop_plan(int64_t begin, int64_t end, uint64_t grain, uint32_t most_pieces);

/* Runs pieces [first, end) as one participant. Returns false once the loop has stopped. */
bool wp_loop_run_pieces(struct wp_loop *loop, wpool_cursor *at, unsigned participant,
			uint32_t first, uint32_t end);

static inline void wp_loop_run_alone(struct wp_loop *loop, wpool_cursor *at)
{
	wp_loop_run_pieces(loop, at, 0, 0, loop->pieces);
}

/* How many can take part. */
unsigned wp_loop_participants(const struct wp_loop *loop, const wpool *pool);

/* ranges.c */

/*
 * Moves the children's shares of the pieces from the range of the subtree's root to theirs.
 * Participant 0 starts with all the pieces, while it is still alone and every range is empty.
 */
void wp_loop_hand_down(const struct wp_loop *loop, struct wp_seats tree);

/*
 * For the subtree's root: claims and runs its own pieces, then its children's, and then others'.
 * Unless it `looks_everywhere`, it gives up after a few empty ranges. A helper passes its visit,
 * and may be called away.
 */
enum wp_visit_end wp_loop_take_part(struct wp_loop *loop, wpool_cursor *at, struct wp_seats tree,
				    struct wp_visit *visit, bool looks_everywhere);

/* participants.c and blocks.c. Each runs a whole loop, and leaves the result in its status. */

void wp_loop_share(wpool_cursor *at, struct wp_loop *loop);
int wp_loop_deal(wpool *pool, struct wp_loop *loop);

/* traced.c: wp_loop_share() while a trace is on, and the start of a participant that was forked. */
void wp_loop_share_traced(wpool_cursor *at, struct wp_loop *loop);
void wp_loop_trace_participant(struct wp_trace_log *log);

/* loop.c. The cursor is NULL if the caller has none. Results are as for wpool_for(). */
int wp_loop_run(struct wp_loop *loop, wpool *pool, wpool_cursor *at);

/* 0 if a loop can run there, or the error to return. */
int wp_loop_check(const wpool *pool, const wpool_cursor *at);

#endif
