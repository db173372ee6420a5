/* The engine of loops and reductions. A range is cut into pieces, which participants claim. */
#ifndef WP_PATTERNS_LOOP_H
#define WP_PATTERNS_LOOP_H

#include "os/cpu.h"

#include <workpool/loop.h>

#define WP_MOST_PIECES (UINT32_C(1) << 31)

/* One participant's unclaimed pieces: the first in the low half, the end in the high half. */
struct wp_range {
	alignas(WP_CACHE_LINE) _Atomic uint64_t pieces;
};

struct wp_loop {
	wpool_loop_fn *body;
	void *arg;
	int64_t begin;
	uint64_t iterations, piece_size;
	uint64_t grain; /* 0: one span for all that is claimed at once */
	uint32_t pieces, most_claimed;
	char *partials; /* one for each piece, or NULL */
	size_t partial_stride;

	struct wp_range *ranges;
	unsigned participants;
	_Atomic int status;
};

static inline uint64_t wp_divide_up(uint64_t count, uint64_t size)
{
	return count == 0 ? 0 : (count - 1) / size + 1;
}

/* Within a factor of two, which is all that choosing a size needs. */
static inline uint64_t wp_rough_square_root(uint64_t count)
{
	return UINT64_C(1) << (64 - __builtin_clzll(count | 1)) / 2;
}

/* Cuts the range into at most that many pieces, each a whole number of grains. */
struct wp_loop wp_loop_plan(int64_t begin, int64_t end, uint64_t grain, uint32_t most_pieces);

/* Runs pieces [first, end) as one participant. Returns false once the loop has stopped. */
bool wp_loop_run_pieces(struct wp_loop *loop, wpool_cursor *at, unsigned participant,
			uint32_t first, uint32_t end);

/* Lays out the ranges for that many participants. */
void wp_loop_set_ranges(struct wp_loop *loop, struct wp_range *ranges, unsigned count);

/* Claims and runs pieces, first the number's own and then other ranges', until none is left. */
void wp_loop_take_part(wpool_cursor *at, unsigned number, void *loop);

/* Runs a whole loop. The cursor is NULL if the caller has none. Results are as for wpool_for(). */
int wp_loop_run(struct wp_loop *loop, wpool *pool, wpool_cursor *at);

#endif
