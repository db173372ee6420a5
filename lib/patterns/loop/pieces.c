/* Cutting a loop into pieces, and calling its body for them. */
#include "patterns/loop/loop.h"

#include "pool/pool.h"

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

unsigned wp_loop_participants(const struct wp_loop *loop, const wpool *pool)
{
	unsigned count = wp_network_active(&pool->network), most = loop->most_participants;
	count = count < loop->pieces ? count : loop->pieces;
	return most > 0 && most < count ? most : count;
}

static uint64_t start_of(const struct wp_loop *loop, uint32_t piece)
{
	return piece == loop->pieces ? loop->iterations : piece * loop->piece_size;
}

static inline bool run_span(struct wp_loop *loop, wpool_cursor *at, wpool_group *group,
			    const wpool_span *span)
{
	if (atomic_load_explicit(&loop->status, memory_order_relaxed) != 0)
		return false;
	int none = 0,
	    status = wp_group_was_cancelled(group) ? -ECANCELED : loop->body(at, span, loop->arg);
	if (wp_likely(status == 0))
		return true;
	atomic_compare_exchange_strong_explicit(&loop->status, &none, status, memory_order_relaxed,
						memory_order_relaxed);
	return false;
}

bool wp_loop_run_pieces(struct wp_loop *loop, wpool_cursor *at, unsigned participant,
			uint32_t first, uint32_t end)
{
	struct wp_runner *runner = wp_runner_at(at);
	wpool_group *group = wp_forks_frame(&runner->forks)->group;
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
			bool goes_on = run_span(loop, at, group, &span);
			wp_runner_check_joined(runner, at);
			if (!goes_on)
				return false;
		}
	}
	return true;
}
