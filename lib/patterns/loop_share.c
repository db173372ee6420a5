/*
 * How participants share a loop. Seat 0 starts with every piece. A participant claims from the
 * front of its own number, and when that is empty takes the back half of the fullest.
 *
 * Seats are relaxed: a claim only divides the pieces, and joins order what the bodies wrote.
 */
#include "os/racy.h"
#include "patterns/loop.h"

static uint64_t pack(uint32_t first, uint32_t end)
{
	return (uint64_t)end << 32 | first;
}

static uint32_t first_of(uint64_t pieces)
{
	return (uint32_t)pieces;
}

static uint32_t count_of(uint64_t pieces)
{
	return (uint32_t)(pieces >> 32) - first_of(pieces);
}

static uint64_t read_range(struct wp_range *number)
{
	return atomic_load_explicit(&number->pieces, memory_order_relaxed);
}

static bool change_range(struct wp_range *number, uint64_t *pieces, uint64_t changed)
{
	return atomic_compare_exchange_weak_explicit(&number->pieces, pieces, changed,
						     memory_order_relaxed, memory_order_relaxed);
}

struct wp_loop wp_loop_plan(int64_t begin, int64_t end, uint64_t grain, uint32_t most_pieces)
{
	uint64_t iterations = end > begin ? (uint64_t)end - (uint64_t)begin : 0;
	uint64_t piece_size = grain ? grain : 1;
	uint64_t pieces = grain ? wp_divide_up(iterations, grain) : iterations;
	if (pieces > most_pieces) {
		piece_size *= wp_divide_up(pieces, most_pieces);
		pieces = wp_divide_up(iterations, piece_size);
	}
	return (struct wp_loop){
		.begin = begin,
		.iterations = iterations,
		.piece_size = piece_size,
		.grain = grain,
		.pieces = (uint32_t)pieces,
		.most_claimed = grain ? 1 : (uint32_t)wp_rough_square_root(pieces),
	};
}

static uint64_t start_of(const struct wp_loop *loop, uint32_t piece)
{
	return piece == loop->pieces ? loop->iterations : piece * loop->piece_size;
}

static inline bool run_span(struct wp_loop *loop, wpool_cursor *at, const wpool_span *span)
{
	if (atomic_load_explicit(&loop->status, memory_order_relaxed) != 0)
		return false;
	int none = 0,
	    status = wpool_cancelled_at(at) ? -ECANCELED : loop->body(at, span, loop->arg);
	if (wp_likely(status == 0))
		return true;
	atomic_compare_exchange_strong_explicit(&loop->status, &none, status, memory_order_relaxed,
						memory_order_relaxed);
	return false;
}

bool wp_loop_run_pieces(struct wp_loop *loop, wpool_cursor *at, unsigned participant,
			uint32_t first, uint32_t end)
{
	for (uint32_t piece = first, next; piece < end; piece = next) {
		next = loop->partials ? piece + 1 : end;
		wpool_span span = {.participant = participant};
		if (loop->partials)
			span.partial = loop->partials + piece * loop->partial_stride;
		uint64_t to = start_of(loop, next);
		for (uint64_t from = start_of(loop, piece), size; from < to; from += size) {
			size = loop->grain && loop->grain < to - from ? loop->grain : to - from;
			span.begin = (int64_t)((uint64_t)loop->begin + from);
			span.end = (int64_t)((uint64_t)span.begin + size);
			if (!run_span(loop, at, &span))
				return false;
		}
	}
	return true;
}

/* Claims are small at both ends of a stretch, where one slow claim would leave the others idle. */
static bool run_own_pieces(struct wp_loop *loop, wpool_cursor *at, unsigned number)
{
	struct wp_range *own = &loop->ranges[number];
	uint32_t done = 0;
	for (uint64_t pieces = read_range(own); count_of(pieces) > 0;) {
		uint32_t left = count_of(pieces), size = (done < left ? done : left) / 2 + 1;
		if (size > loop->most_claimed)
			size = loop->most_claimed;
		if (!change_range(own, &pieces, pieces + size))
			continue;
		if (!wp_loop_run_pieces(loop, at, number, first_of(pieces),
					first_of(pieces) + size))
			return false;
		done += size;
		pieces += size;
	}
	return true;
}

static bool take_from_fullest(struct wp_loop *loop, unsigned number)
{
	for (;;) {
		struct wp_range *fullest = NULL;
		uint64_t most = 0;
		for (unsigned i = 0; i < loop->participants; i++) {
			uint64_t pieces = read_range(&loop->ranges[i]);
			if (count_of(pieces) > count_of(most)) {
				most = pieces;
				fullest = &loop->ranges[i];
			}
		}
		if (!fullest)
			return false;
		/*
		 * Pieces in transit are out of sight, and a participant that sees none leaves. So
		 * the last few, which may each need a participant, move one at a time.
		 */
		uint32_t first = first_of(most), count = count_of(most);
		uint32_t middle = first + (count <= loop->participants ? count - 1 : count / 2);
		if (change_range(fullest, &most, pack(first, middle))) {
			wp_racy_point(WP_RANGE_IN_TRANSIT);
			atomic_store_explicit(&loop->ranges[number].pieces,
					      pack(middle, first + count), memory_order_relaxed);
			return true;
		}
	}
}

void wp_loop_take_part(wpool_cursor *at, unsigned number, void *loop)
{
	while (run_own_pieces(loop, at, number) && take_from_fullest(loop, number))
		continue;
}

void wp_loop_set_ranges(struct wp_loop *loop, struct wp_range *ranges, unsigned count)
{
	loop->ranges = ranges;
	loop->participants = count;
	for (unsigned i = 0; i < count; i++)
		atomic_init(&ranges[i].pieces, i == 0 ? pack(0, loop->pieces) : 0);
}
