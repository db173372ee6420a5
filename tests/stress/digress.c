#include "activities.h"
#include "host.h"
#include "stall.h"
#include "verdict.h"

enum {
	NESTED_BITS = 8
};

static uintptr_t fork_tree(wpool_cursor *at, uintptr_t random)
{
	nest_forks(at, (uint64_t *)random, NESTED_BITS);
	return random;
}

static void try_to_wait_for_own_pool(void)
{
	expect(wpool_run(trial.pool, fork_tree, 0, NULL) == -EDEADLK);
	expect(wpool_destroy(trial.pool) == -EDEADLK);
	expect(!trial.shared_group || wpool_group_wait(trial.shared_group) == -EDEADLK);
}

/* Regions nest, with each other and with the library's own waits. */
static void block(uint64_t *random)
{
	wpool_blocking_begin();
	if (one_in(random, 4))
		block(random);
	else if (one_in(random, 4))
		nest_loop(NULL, random, NESTED_BITS / 2);
	stall(random);
	wpool_blocking_end();
}

void digress_at(wpool_cursor *at, uint64_t *random, unsigned size_bits)
{
	int worker = wpool_worker_index_at(at);
	host_check_worker(worker, wpool_worker_data_at(at));
	uint64_t choice = size_bits > 0 ? random_below(random, 64) : 64;
	if (choice < 10)
		nest_forks(at, random, size_bits);
	else if (choice < 24)
		/* Without a cursor, the loop must find its own way past the live forks. */
		nest_loop(one_in(random, 2) ? at : NULL, random, size_bits);
	else if (choice < 27)
		nest_pipeline(random, size_bits);
	else if (choice == 27 && worker >= 0)
		nest_futures(random);
	else if (choice == 28 && worker >= 0)
		nest_joinable_group(random);
	else if (choice == 29)
		block(random);
	else if (choice < 33)
		nest_team(random, size_bits);
	else
		stall(random);
}

void digress(wpool_context *context, uint64_t *random)
{
	host_check_worker(wpool_worker_index(context), wpool_worker_data(context));
	expect(wpool_pool_of(context) == trial.pool);
	/* Few of these make more tasks that digress, so the nesting dies out. */
	switch (random_below(random, 24)) {
	case 0:
		expect(wpool_call(context, fork_tree, (uintptr_t)random) == (uintptr_t)random);
		break;
	case 1:
		nest_loop(NULL, random, NESTED_BITS);
		break;
	case 2:
		manage_pool(random);
		break;
	case 3:
		try_to_wait_for_own_pool();
		break;
	case 4:
		use_invoke(random);
		break;
	case 5:
		nest_pipeline(random, NESTED_BITS);
		break;
	case 6:
		nest_futures(random);
		break;
	case 7:
		nest_joinable_group(random);
		break;
	case 8:
	case 9:
		block(random);
		break;
	case 10:
	case 11:
	case 12:
		stall(random);
		break;
	case 13:
		nest_loop(NULL, random, NESTED_BITS / 2);
		break;
	case 14:
		nest_team(random, NESTED_BITS);
		break;
	default:
		wpool_trace_label(context, "digression");
	}
}
