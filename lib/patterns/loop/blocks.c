/* A loop on a static pool: block i goes to worker i, and a guest stands in for worker 0. */
#include "patterns/loop/loop.h"

#include "patterns/entry.h"
#include "pool/pool.h"
#include "pool/traced.h"

struct deal {
	wpool_group group;
	struct wp_loop *loop;
	unsigned blocks;
	wp_fp_mode fp_mode;
};

static void run_block(const struct deal *deal, wpool_cursor *at, unsigned participant,
		      unsigned block)
{
	uint64_t pieces = deal->loop->pieces;
	wp_slice_may_divide(&wp_runner_at(at)->trace);
	wp_loop_run_pieces(deal->loop, at, participant, (uint32_t)(pieces * block / deal->blocks),
			   (uint32_t)(pieces * (block + 1) / deal->blocks));
}

static uintptr_t run_own_block(wpool_cursor *at, uintptr_t deal)
{
	unsigned index = (unsigned)wp_runner_at(at)->index;
	run_block((const struct deal *)deal, at, index, index);
	return 0;
}

static int receive_block(wpool_context *context, void *arg)
{
	const struct deal *deal = arg;
	struct wp_runner *runner = &wp_worker_of(context)->runner;
	struct wp_frame frame = wp_runner_new_frame(runner, NULL, deal->fp_mode);
	return (int)wp_runner_call(runner, &frame, run_own_block, (uintptr_t)deal);
}

/* A block that cannot be sent stays with the dealer, so that a loop never fails half done. */
static uintptr_t deal_blocks(wpool_cursor *at, uintptr_t arg)
{
	struct deal *deal = (struct deal *)arg;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	for (options.worker = 1; options.worker < deal->blocks; options.worker++)
		if (wpool_submit_with(&deal->group, receive_block, deal, &options) != 0)
			run_block(deal, at, 0, (unsigned)options.worker);
	run_block(deal, at, 0, 0);
	return 0;
}

int wp_loop_deal(wpool *pool, struct wp_loop *loop)
{
	struct deal deal = {.loop = loop,
			    .blocks = wp_loop_participants(loop, pool),
			    .fp_mode = wp_fp_mode_get()};
	wp_group_init(&deal.group, pool, "loop");
	struct wp_entry entry = {.fn = deal_blocks, .value = (uintptr_t)&deal, .label = "loop"};
	int error = wp_enter(pool, NULL, &entry);
	return error ? error : wpool_group_wait(&deal.group);
}
