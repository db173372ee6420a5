/*
 * The paths and arrows of futures. A future's note has the longest path that leads to it, and once
 * it has ended, the path at its end.
 */
#include "pool/traced.h"
#include "patterns/future/future.h"

/* A trail is a time since the pool was made, times 2^16, plus a worker; or this, for no arrow. */
enum {
	TRAIL_WITHOUT_ARROW = 1,
	WORKER_BITS = 16
};

static struct wp_notes *notes_for(const wpool_future *future)
{
	return &future->group->pool->trace.notes;
}

static void follow_future(struct wp_path *path, const wpool_future *ended)
{
	if (!ended->trail)
		return;
	struct wp_note note = wp_notes_read(notes_for(ended), (uintptr_t)ended);
	wp_path_join(path, &note.path, WP_CERTAIN);
}

void wp_future_trace_making(wpool_future *future, wpool_future *const *after)
{
	wpool *pool = future->group->pool;
	struct wp_pause maker = wp_path_pause(pool, wp_runner_in(pool));
	struct wp_note note = {.path = maker.path};
	for (uint32_t i = 0; i < future->edge_count; i++)
		if (wp_future_has_ended(after[i]))
			follow_future(&note.path, after[i]);
	wp_notes_write(notes_for(future), (uintptr_t)future, &note);
	wp_path_resume(pool, &maker, true);
}

void wp_future_trace_edge(const wpool_future *ended, wpool_future *successor)
{
	struct wp_path path = {0};
	follow_future(&path, ended);
	wp_notes_join(notes_for(ended), (uintptr_t)successor, &path);
}

/* A viewer ties each end to the slice around it, so both lie just inside theirs. */
static void draw_arrows(wpool_future *future, struct wp_runner *runner, int64_t began)
{
	const struct wp_edge *edges = wp_future_edges(future);
	uint64_t age = (uint64_t)(began - runner->pool->made_at);
	for (uint32_t i = 0; i < future->edge_count; i++) {
		wp_trail trail = edges[i].trail;
		/* The time in a trail wraps after three days. */
		uint64_t since_end = (age - (trail >> WORKER_BITS)) << WORKER_BITS >> WORKER_BITS;
		struct wp_trace_event arrow = {began - (int64_t)since_end - 1, began + 1,
					       WP_TRACED_ARROW, (int)(trail % (1 << WORKER_BITS)),
					       ""};
		if (trail > TRAIL_WITHOUT_ARROW)
			wp_trace_record(&runner->trace, &arrow);
	}
}

int wp_future_call_traced(wpool_future *future, struct wp_worker *worker)
{
	struct wp_runner *runner = &worker->runner;
	struct wp_task_timing timing = {
		.path = wp_notes_read(notes_for(future), (uintptr_t)future).path};
	runner->trace.next_task = &timing;
	int status = wp_worker_call(worker, future->fn, future->arg);
	runner->trace.next_task = NULL;
	wp_notes_write(notes_for(future), (uintptr_t)future,
		       &(struct wp_note){.path = timing.path});
	future->trail = TRAIL_WITHOUT_ARROW;
	if (timing.ended) {
		draw_arrows(future, runner, timing.began);
		future->trail = (uint64_t)(timing.ended - runner->pool->made_at) << WORKER_BITS |
				runner->id;
	}
	return status;
}

void wp_promise_trace_end(wpool_future *promise)
{
	wpool_group *group = promise->group;
	struct wp_pause keeper = wp_path_pause(group->pool, wp_runner_in(group->pool));
	wp_notes_write(notes_for(promise), (uintptr_t)promise,
		       &(struct wp_note){.path = keeper.path});
	promise->trail = TRAIL_WITHOUT_ARROW;
	wp_path_end_in_group(&keeper.path, group);
	wp_path_resume(group->pool, &keeper, true);
}

int wp_future_wait_traced(wpool_future *future, int64_t timeout,
			  int (*wait)(wpool_future *future, int64_t timeout))
{
	wpool *pool = future->group->pool;
	struct wp_pause waiter = wp_path_pause(pool, wp_runner_in(pool));
	int error = wait(future, timeout);
	if (!error)
		follow_future(&waiter.path, future);
	wp_path_resume(pool, &waiter, error != 0);
	return error;
}
