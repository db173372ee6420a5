/* The paths of a loop. Each call of the body follows from the loop's start, and leads to its end.
 */
#include "patterns/loop/loop.h"

#include "pool/pool.h"
#include "pool/traced.h"
#include "util/label.h"

/* Iterations are timed one by one, or as many together as take about this long. */
#define TIMED_TOGETHER (10 * WP_MICROSECOND)

struct traced_loop {
	struct wp_loop *loop;
	wpool_loop_fn *body;
	void *arg;
	struct wp_pause caller;
	bool follows_workers; /* it has a piece for each, so a larger pool would likely get more */
	_Atomic uint64_t together; /* relaxed: only a hint */

	struct wp_lock lock;
	struct wp_path end;
	uint64_t work;
	uint32_t name;
};

/* `parts` is into how many parts more workers could have cut the span. */
static int time_span(struct traced_loop *traced, wpool_cursor *at, const wpool_span *span,
		     uint64_t parts, uint64_t *time)
{
	struct wp_runner *runner = wp_runner_at(at);
	struct wp_path start = traced->caller.path;
	parts = traced->follows_workers ? WP_MOST_SEATS : parts;
	start.may_shrink |= parts > 1;
	uint64_t work_before = runner->trace.open->work;
	wp_path_go_on(runner, &start);
	int status = traced->body(at, span, traced->arg);
	struct wp_path end = *wp_slice_stop(&runner->trace);
	*time = wp_less(end.length[WP_SPAN_TIMED], start.length[WP_SPAN_TIMED]);
	for (unsigned i = WP_SPAN_FLOOR; i <= WP_SPAN_LOW; i++)
		end.length[i] -= wp_less(end.length[i], start.length[i]) / parts * (parts - 1);
	wp_lock(&traced->lock);
	wp_path_join(&traced->end, &end, WP_CERTAIN);
	traced->work += wp_most(runner->trace.open->work - work_before, *time);
	traced->name = end.name;
	wp_unlock(&traced->lock);
	return status;
}

static int run_body_traced(wpool_cursor *at, const wpool_span *whole, void *arg)
{
	struct traced_loop *traced = arg;
	const struct wp_trace_log *log = &wp_runner_at(at)->trace;
	uint64_t time;
	if (!wp_trace_is_on(log) || !log->open || wp_slice_is_running(log))
		return traced->body(at, whole, traced->arg);
	/* The spans of these are the same on any pool. */
	if (traced->loop->grain > 0 || traced->loop->partials)
		return time_span(traced, at, whole, 1, &time);
	int status = 0;
	for (wpool_span span = *whole; status == 0 && span.begin < whole->end;
	     span.begin = span.end) {
		uint64_t together = wp_read_count(&traced->together);
		uint64_t size = wp_least(together, (uint64_t)whole->end - (uint64_t)span.begin);
		span.end = (int64_t)((uint64_t)span.begin + size);
		status = time_span(traced, at, &span, size, &time);
		uint64_t fitting = wp_least(size * TIMED_TOGETHER / (time + 1) + 1, 2 * together);
		if (fitting < together / 2 || fitting > together)
			atomic_store_explicit(&traced->together, fitting, memory_order_relaxed);
	}
	return status;
}

void wp_loop_share_traced(wpool_cursor *at, struct wp_loop *loop)
{
	struct wp_runner *runner = wp_runner_at(at);
	struct traced_loop traced = {.loop = loop,
				     .body = loop->body,
				     .arg = loop->arg,
				     .caller = wp_path_pause(runner->pool, runner),
				     .follows_workers = loop->pieces ==
							wp_network_active(&runner->pool->network),
				     .together = 1};
	traced.caller.path.handovers++;
	loop->body = run_body_traced;
	loop->arg = &traced;
	wp_loop_share(at, loop);
	loop->body = traced.body;
	loop->arg = traced.arg;
	if (loop->most_participants > 0) {
		struct wp_path load = {0};
		wp_path_add_load(&load, &traced.caller.path, traced.work, loop->most_participants,
				 traced.name);
		wp_path_join(&traced.end, &load, WP_BY_LIMIT);
	}
	wp_path_join(&traced.caller.path, &traced.end, WP_CERTAIN);
	wp_path_resume(runner->pool, &traced.caller, false);
}

void wp_loop_trace_participant(struct wp_trace_log *log)
{
	if (!log->open)
		return;
	wp_slice_stop(log);
	wp_copy_label(log->open->label, sizeof log->open->label, "loop");
	log->open->is_named = false;
}
