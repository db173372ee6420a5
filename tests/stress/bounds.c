/* Bounds on turns and on memory. They count against known work, so no other client may run. */
#include "activities.h"
#include "host.h"
#include "support/churn.h"
#include "support/load.h"
#include "verdict.h"

void measure_turns(uint64_t *random)
{
	unsigned workers = wpool_workers(trial.pool);
	bool has_helpers = workers > 1 && trial.options.topology != WPOOL_STATIC;
	enum load_kind kind = random_below(random, has_helpers ? LOAD_KINDS : LOAD_PIPELINE);
	int64_t task_ns = random_task_ns(random);
	/* A crowd of workers that never sleep would leave this thread no CPU. */
	if (workers > 4 && task_ns < 100000)
		task_ns = 100000;
	wpool_priority loads = one_in(random, 2) ? WPOOL_PRIORITY_NORMAL : random_priority(random);
	struct load *load = load_start(trial.pool, kind, loads, task_ns);
	for (uint32_t left = random_size(random, 1); left > 0; left--) {
		wpool_priority priority = random_priority(random);
		/* A low task would wait too long behind long ones. */
		if (priority == WPOOL_PRIORITY_LOW && (task_ns > 20000 || kind == LOAD_LOOP))
			priority = WPOOL_PRIORITY_NORMAL;
		if (priority == WPOOL_PRIORITY_NORMAL && loads == WPOOL_PRIORITY_HIGH)
			priority = loads;
		struct turn turn = load_measure_turn(load, trial.options.topology, priority,
						     one_in(random, 2));
		expect_at_most(turn.passed, turn.most,
			       "younger tasks that went first, of %s of %lld ns", load_name(kind),
			       (long long)task_ns);
		add_to(&totals.turns, 1);
	}
	load_stop(load);
}

void measure_memory(uint64_t *random)
{
	if (!trial.options.allocate)
		return;
	struct churn churn = {
		.pool = trial.pool,
		.kind = random_below(random, CHURN_KINDS),

		.bytes_held = host_bytes_held,
	};
	churn.priority = random_priority(random);
	churn.task_ns = random_task_ns(random);
	churn.in_task =
		churn.kind >= (pool_takes_guests() ? CHURN_AWAITED_FUTURES : CHURN_PIPELINES) ||
		one_in(random, 2);
	expect_at_most(churn_growth(&churn), CHURN_MOST_GROWTH, "growth in bytes, from %s",
		       churn_name(churn.kind));
	add_to(&totals.churns, 1);
}
