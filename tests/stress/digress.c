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

void digress(wpool_context *context, uint64_t *random)
{
	host_check_worker(wpool_worker_index(context), wpool_worker_data(context));
	switch (random_below(random, 12)) {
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
	case 5:
		stall(random);
		break;
	default:
		wpool_trace_label(context, "digression");
	}
}
