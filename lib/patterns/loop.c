/* How participants come to a loop: by forks from inside, by a team from outside, or dealt. */
#include "patterns/loop.h"

#include "pool/pool.h"

enum {
	RANGES_ON_STACK = 16
};

struct participant {
	struct wp_loop *loop;
	unsigned number;
};

/* Seats are offered as a binary tree of forks. One that nobody takes needs no call. */
static uintptr_t participate(wpool_cursor *at, uintptr_t arg)
{
	const struct participant *own = (const struct participant *)arg;
	struct participant offers[2];
	wpool_cursor *cursors[3] = {at};
	unsigned count = 0;
	for (; count < 2 && 2 * own->number + count + 1 < own->loop->participants; count++) {
		offers[count] = (struct participant){own->loop, 2 * own->number + count + 1};
		cursors[count + 1] =
			wpool_fork(cursors[count], participate, (uintptr_t)&offers[count]);
	}
	/* The bodies may never fork, and so never answer a thief: share now. */
	if (count > 0 && wp_fork_state(cursors[count - 1]) == WP_FORK_PRIVATE)
		wp_runner_share(wp_runner_at(at), cursors[count - 1]);
	wp_loop_take_part(cursors[count], own->number, own->loop);
	for (uintptr_t unused; count > 0; count--)
		wpool_join(cursors[count - 1], &unused);
	return 0;
}

static int run_shared(struct wp_loop *loop, wpool *pool, wpool_cursor *at)
{
	struct wp_range few[RANGES_ON_STACK];
	unsigned workers = wp_network_active(&pool->network);
	unsigned count = workers < loop->pieces ? workers : loop->pieces;
	struct wp_range *many = NULL;
	if (count > RANGES_ON_STACK)
		many = wp_allocate_lines(&pool->memory, count, sizeof *many);
	if (count > RANGES_ON_STACK && !many)
		count = RANGES_ON_STACK;
	wp_loop_set_ranges(loop, many ? many : few, count);

	int error = 0;
	struct participant first = {loop, 0};
	if (at)
		participate(at, (uintptr_t)&first);
	else if (!wp_team_run(pool, count - 1, wp_loop_take_part, loop))
		error = wpool_run(pool, participate, (uintptr_t)&first, NULL);
	wp_release_lines(&pool->memory, many, count, sizeof *many);
	loop->ranges = NULL;
	return error;
}

/* Where nothing moves, block i goes to worker i, and a guest stands in for worker 0. */
struct deal {
	wpool_group group;
	struct wp_loop *loop;
	unsigned blocks;
};

static void run_block(const struct deal *deal, wpool_cursor *at, unsigned participant,
		      unsigned block)
{
	uint64_t pieces = deal->loop->pieces;
	wp_loop_run_pieces(deal->loop, at, participant, (uint32_t)(pieces * block / deal->blocks),
			   (uint32_t)(pieces * (block + 1) / deal->blocks));
}

static int address(struct deal *deal, unsigned worker, wpool_task_fn *fn)
{
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.worker = worker;
	return wpool_submit_with(&deal->group, fn, deal, &options);
}

static int run_own_block(wpool_context *context, void *deal)
{
	struct wp_runner *runner = &wp_worker_of(context)->runner;
	run_block(deal, wp_forks_top(&runner->forks), (unsigned)runner->index,
		  (unsigned)runner->index);
	return 0;
}

/* A block that cannot be sent stays with the dealer, so that a loop never fails half done. */
static void deal_blocks(wpool_cursor *at, unsigned number, void *arg)
{
	struct deal *deal = arg;
	for (unsigned block = 1; block < deal->blocks; block++)
		if (address(deal, block, run_own_block) != 0)
			run_block(deal, at, number, block);
	run_block(deal, at, number, 0);
}

static int deal_on_worker(wpool_context *context, void *deal)
{
	deal_blocks(wp_forks_top(&wp_worker_of(context)->runner.forks), 0, deal);
	return 0;
}

static int run_dealt(struct wp_loop *loop, wpool *pool)
{
	unsigned workers = wp_network_active(&pool->network);
	struct deal deal = {.loop = loop,
			    .blocks = workers < loop->pieces ? workers : loop->pieces};
	wp_group_init(&deal.group, pool, "loop");
	int error =
		wp_team_run(pool, 0, deal_blocks, &deal) ? 0 : address(&deal, 0, deal_on_worker);
	return error ? error : wpool_group_wait(&deal.group);
}

int wp_loop_run(struct wp_loop *loop, wpool *pool, wpool_cursor *at)
{
	if (loop->pieces == 0)
		return 0;
	struct wp_runner *runner = at ? NULL : wp_runner_in(pool);
	if (runner)
		at = wp_forks_top(&runner->forks);
	int error = 0;
	if (pool->network.topology->moves_work)
		error = run_shared(loop, pool, at);
	else if (at)
		wp_loop_run_pieces(loop, at, 0, 0, loop->pieces);
	else
		error = run_dealt(loop, pool);
	return error ? error : atomic_load_explicit(&loop->status, memory_order_relaxed);
}

static int run_for(wpool *pool, wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain,
		   wpool_loop_fn *body, void *arg)
{
	int error = body ? wp_pool_check(pool) : -EINVAL;
	if (error)
		return error;
	struct wp_loop loop = wp_loop_plan(begin, end, grain, WP_MOST_PIECES);
	loop.body = body;
	loop.arg = arg;
	return wp_loop_run(&loop, pool, at);
}

int wpool_for(wpool *pool, int64_t begin, int64_t end, uint64_t grain, wpool_loop_fn *body,
	      void *arg)
{
	return run_for(pool, NULL, begin, end, grain, body, arg);
}

int wpool_for_at(wpool_cursor *at, int64_t begin, int64_t end, uint64_t grain, wpool_loop_fn *body,
		 void *arg)
{
	return at ? run_for(wp_runner_at(at)->pool, at, begin, end, grain, body, arg) : -EINVAL;
}
