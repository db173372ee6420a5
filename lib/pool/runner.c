#include "pool/runner.h"

#include "os/unwind.h"
#include "pool/crew.h"
#include "pool/pool.h"
#include "pool/share.h"

WP_THREAD_LOCAL struct wp_runner *wp_this_runner;

struct wp_scratch {
	struct wp_scratch *next;
	alignas(WP_CACHE_LINE) char lines[];
};

int wp_runner_init(struct wp_runner *runner, wpool *pool, unsigned id, int index)
{
	/* Where nothing moves, no fork need ever be shared. */
	wp_forks_init(&runner->forks, &pool->core.memory,
		      wp_pool_moves_work(pool) ? WP_REQUEST_EAGER : WP_REQUEST_CLEAR);
	runner->pool = pool;
	runner->id = id;
	runner->index = index;
	runner->random = (id + 1) * UINT64_C(0xd1342543de82ef95);
	runner->eagerness = wp_first_eagerness();
	return wp_event_init(&runner->event);
}

void wp_runner_destroy(struct wp_runner *runner)
{
	wpool *pool = runner->pool;
	if (!pool)
		return;
	for (struct wp_scratch *next; runner->scratch; runner->scratch = next) {
		next = runner->scratch->next;
		wp_release_lines(&pool->core.memory, runner->scratch, pool->worker_count + 1,
				 WP_CACHE_LINE);
	}
	wp_release_lines(&pool->core.memory, runner->checks.places, runner->checks.capacity,
			 sizeof *runner->checks.places);
	wp_crews_destroy(runner);
	wp_forks_destroy(&runner->forks);
	wp_event_destroy(&runner->event);
}

__attribute__((noinline)) uintptr_t wp_runner_call(struct wp_runner *runner, struct wp_frame *frame,
						   wpool_fork_fn *fn, uintptr_t arg)
{
	WP_STOP_EXCEPTIONS();
	wpool_cursor *at = wp_forks_enter(&runner->forks, frame);
	wp_fp_mode own_mode = wp_fp_mode_swap(frame->fp_mode);
	uintptr_t result = fn(at, arg);
	wp_runner_check_joined(runner, at);
	wp_fp_mode_swap(own_mode);
	wp_forks_leave(&runner->forks);
	return result;
}

enum wp_phase wp_runner_begin_wait(struct wp_runner *runner)
{
	enum wp_phase before = wp_activity_phase(&runner->activity);
	if (WP_OBSERVING && before != WP_WAITING)
		wp_activity_enter(&runner->activity, WP_WAITING);
	return before;
}

void wp_runner_end_wait(struct wp_runner *runner, enum wp_phase before)
{
	if (WP_OBSERVING && before != WP_WAITING)
		wp_trace_note(&runner->trace, WP_TRACED_WAIT,
			      wp_activity_enter(&runner->activity, before), 0);
}

bool wp_runner_wait(struct wp_runner *runner, struct wp_wait *wait)
{
	wait->may_spin = !wp_pool_is_crowded(runner->pool);
	wait->event = &runner->event;
	wait->sleep = wp_runner_sleep;
	enum wp_phase phase = wp_runner_begin_wait(runner);
	bool is_over = wp_wait(wp_pool_waits(runner->pool), wait);
	wp_runner_end_wait(runner, phase);
	return is_over;
}

/* `waits` is odd while the runner sleeps without a deadline, with that `ticket`. */
bool wp_runner_sleep(struct wp_event *event, uint32_t ticket, int64_t deadline)
{
	struct wp_runner *runner = wp_container_of(event, struct wp_runner, event);
	/* Any spare is called up first, or wpool_destroy() could find that no task can go on. */
	wpool_blocking_begin();
	uint64_t waits = atomic_load_explicit(&runner->waits, memory_order_relaxed);
	if (deadline == WP_NEVER) {
		atomic_store_explicit(&runner->ticket, ticket, memory_order_relaxed);
		/* Pairs with the acquire in wp_runner_is_stalled(). */
		atomic_store_explicit(&runner->waits, waits + 1, memory_order_release);
		wp_sleep_tell_closer(&runner->pool->sleep);
	}
	bool in_time = wp_event_wait(event, ticket, deadline);
	atomic_store_explicit(&runner->waits, waits + 2, memory_order_relaxed);
	wpool_blocking_end();
	return in_time;
}

bool wp_runner_is_stalled(struct wp_runner *runner, uint64_t *waits)
{
	/* Pairs with the release in wp_runner_sleep(). */
	*waits = atomic_load_explicit(&runner->waits, memory_order_acquire);
	return *waits % 2 == 1 &&
	       wp_event_ticket(&runner->event) ==
		       atomic_load_explicit(&runner->ticket, memory_order_relaxed);
}

void *wp_runner_borrow_lines(struct wp_runner *runner)
{
	wpool *pool = runner->pool;
	struct wp_scratch *scratch = runner->scratch;
	if (scratch)
		runner->scratch = scratch->next;
	else
		scratch = wp_allocate_lines(&pool->core.memory, pool->worker_count + 1,
					    WP_CACHE_LINE);
	return scratch ? scratch->lines : NULL;
}

void wp_runner_return_lines(struct wp_runner *runner, void *lines)
{
	struct wp_scratch *scratch = wp_container_of(lines, struct wp_scratch, lines);
	scratch->next = runner->scratch;
	runner->scratch = scratch;
}
