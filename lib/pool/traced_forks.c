/*
 * The paths of forks. A *timed* fork is shared, so that its join takes the slow path too. Its note,
 * under the address of its cursor, has the path at the fork, and its function as the word. A thief
 * replaces that path with the one at its end. If nobody has taken the fork, the join itself makes
 * the call, since it could not otherwise see where that ends.
 *
 * Timing a fork costs a hundred times as much as the fork. So each thread has a budget, and when
 * that is spent it goes on with plain forks, and its time is uncertain. The joins of the forks that
 * it did time, which are older and so larger, let it start again.
 */
#include "pool/traced.h"

#include "pool/join.h"
#include "pool/pool.h"
#include "pool/share.h"

/* The budget allows one timed fork in this time, and saves up for some thousands. */
#define TIME_A_TIMED_FORK (5 * WP_MICROSECOND)
#define MOST_SAVED (4096 * TIME_A_TIMED_FORK)
/* To be of use it must reach down a whole recursion. */
#define SAVED_TO_RESTART (32 * TIME_A_TIMED_FORK)

/* In place of the function, in a thief's note of a timed fork. */
enum {
	WAS_TIMED = 1
};

static bool can_afford_fork(struct wp_fork_budget *budget)
{
	int64_t now = wp_now();
	if (budget->spent_until < now - MOST_SAVED)
		budget->spent_until = now - MOST_SAVED;
	budget->is_spent = now - budget->spent_until <
			   (budget->is_spent ? SAVED_TO_RESTART : TIME_A_TIMED_FORK);
	budget->spent_until += budget->is_spent ? 0 : TIME_A_TIMED_FORK;
	return !budget->is_spent;
}

void wp_fork_traced(struct wp_runner *runner, wpool_cursor *at)
{
	struct wp_trace_log *log = &runner->trace;
	bool is_users = wp_slice_is_running(log);
	if (!is_users || !can_afford_fork(&log->forks)) {
		if (is_users)
			wp_slice_may_divide(log);
		wp_runner_share(runner, at);
		return;
	}
	struct wp_note note = {.path = *wp_slice_stop(log),
			       .word = (uintptr_t)__atomic_load_n(&at->fn, __ATOMIC_RELAXED)};
	wp_notes_write(&log->trace->notes, (uintptr_t)at, &note);
	wp_runner_share(runner, at);
	wp_path_go_on(runner, &note.path);
}

/* Returns the path at the end of the call. The slice gets its own name back. */
static struct wp_path call_in_join(struct wp_runner *runner, wpool_cursor *at, struct wp_note *note)
{
	struct wp_slice *slice = runner->trace.open;
	uint32_t name = slice->name;
	bool is_named = slice->is_named;
	slice->is_named = false;
	note->path.handovers++;
	wp_path_go_on(runner, &note->path);
	uintptr_t result = ((wpool_fork_fn *)(uintptr_t)note->word)(at, at->arg);
	struct wp_path end = *wp_slice_stop(&runner->trace);
	wp_runner_check_joined(runner, at);
	at->arg = result;
	slice->name = name;
	slice->is_named = is_named;
	return end;
}

bool wp_join_traced(struct wp_runner *runner, wpool_cursor *at)
{
	struct wp_notes *notes = &runner->pool->trace.notes;
	bool was_taken = !wp_forks_withdraw(&runner->forks, at);
	struct wp_note note = {0};
	if (!was_taken) {
		note = wp_notes_take(notes, (uintptr_t)at);
		/* A note that came too late for an earlier trace may be of another fork. */
		if (note.word <= WAS_TIMED ||
		    note.path.trace != wp_trace_number(&runner->pool->trace) ||
		    !wp_slice_is_running(&runner->trace))
			return false;
	}
	struct wp_pause pause = wp_path_pause(runner->pool, runner);
	if (was_taken) {
		wp_runner_await_fork(runner, at);
		wp_forks_drop(&runner->forks, at);
		note = wp_notes_take(notes, (uintptr_t)at);
	} else {
		note.path = call_in_join(runner, at, &note);
	}
	uint32_t name = pause.path.name;
	if (note.word)
		wp_path_join(&pause.path, &note.path, WP_CERTAIN);
	else /* It was made at some time before now, and its path began at zero. */
		wp_path_add(&pause.path, note.path.length[WP_SPAN_TIMED], WP_UNCERTAIN, name);
	wp_path_resume(runner->pool, &pause, false);
	return true;
}

uintptr_t wp_run_fork_traced(struct wp_runner *runner, struct wp_stolen_fork *fork)
{
	struct wp_trace *trace = &runner->pool->trace;
	struct wp_pause interrupted = wp_path_pause(runner->pool, runner);
	struct wp_note note = wp_notes_read(&trace->notes, (uintptr_t)fork->cursor);
	if (!note.word)
		note.path = (struct wp_path){.trace = wp_trace_number(trace)};
	note.path.handovers++;
	struct wp_slice slice;
	wp_slice_open(&runner->trace, &slice, "fork");
	wp_path_go_on(runner, &note.path);
	uintptr_t result = wp_runner_call(runner, &fork->frame, fork->fn, fork->arg);
	wp_slice_close(&runner->trace);
	note = (struct wp_note){.path = slice.path, .word = note.word ? WAS_TIMED : 0};
	wp_notes_write(&trace->notes, (uintptr_t)fork->cursor, &note);
	wp_path_resume(runner->pool, &interrupted, false);
	return result;
}
