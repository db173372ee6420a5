#include "observe/outside.h"

#include "observe/cpu_wait.h"

/*
 * A thread's note is under this key, which is neither an aligned object's nor a name's. Its path
 * ends when it last left the library, and its word is the idle clock at that time, times 2, plus
 * whether it had just queued work.
 */
static uintptr_t key_of_this_thread(void)
{
	static WP_THREAD_LOCAL uint32_t own;
	return (uintptr_t)&own + 2;
}

/* With the lock held. */
static uint64_t read_idle_clock(const struct wp_outside *outside, int64_t now)
{
	return outside->idle_before +
	       (outside->busy == 0 ? wp_less((uint64_t)now, (uint64_t)outside->idle_since) : 0);
}

/* Relaxed: it changes only under the lock. */
static void count_busy(struct wp_outside *outside, struct wp_trace_log *log, bool is_busy)
{
	if (atomic_load_explicit(&log->is_busy, memory_order_relaxed) == is_busy)
		return;
	atomic_store_explicit(&log->is_busy, is_busy, memory_order_relaxed);
	if (outside->busy == (is_busy ? 0 : 1)) {
		int64_t now = wp_now();
		outside->idle_before = read_idle_clock(outside, now);
		outside->idle_since = now;
	}
	outside->busy += is_busy ? 1 : -1U;
}

void wp_trace_set_busy(struct wp_trace_log *log, bool is_busy)
{
	struct wp_outside *outside = &log->trace->outside;
	if (!is_busy)
		log->rested_at = wp_now();
	wp_lock(&outside->lock);
	count_busy(outside, log, is_busy);
	wp_unlock(&outside->lock);
}

void wp_outside_start(struct wp_trace *trace)
{
	struct wp_outside *outside = &trace->outside;
	wp_lock(&outside->lock);
	struct wp_trace_log *log;
	WP_FOR_EACH(log, &trace->logs, in_trace) {
		enum wp_phase phase = wp_activity_phase(log->activity);
		bool is_in_task = phase == WP_WORKING || phase == WP_WAITING || phase == WP_BLOCKED;
		count_busy(outside, log, is_in_task && log->track < trace->workers);
	}
	outside->idle_since = outside->counted_until = wp_trace_began(trace);
	outside->idle_before = outside->serial = 0;
	outside->longest = (struct wp_path){.trace = wp_trace_number(trace)};
	wp_unlock(&outside->lock);
}

struct wp_path wp_outside_pause(struct wp_trace *trace)
{
	struct wp_outside *outside = &trace->outside;
	int64_t now = wp_now();
	struct wp_note note = wp_notes_read(&trace->notes, key_of_this_thread());
	struct wp_path *path = &note.path;
	if (path->trace != wp_trace_number(trace))
		note = (struct wp_note){.path = {.trace = wp_trace_number(trace),
						 .ended_at = wp_trace_began(trace)}};
	uint64_t time = wp_less((uint64_t)now, (uint64_t)path->ended_at);
	time -= wp_cpu_wait_between(path->ended_at, now);
	wp_lock(&outside->lock);
	uint64_t idle = wp_least(wp_less(read_idle_clock(outside, now), note.word / 2), time);
	wp_path_add(path, idle, WP_CERTAIN, WP_NAME_OUTSIDE);
	/* After a submit, a smaller pool would still have been working meanwhile. */
	outside->serial += note.word % 2 ? 0 : idle;
	outside->counted_until = now;
	wp_unlock(&outside->lock);
	wp_path_add(path, time - idle, WP_UNCERTAIN, WP_NAME_BESIDE);
	path->name = WP_NO_NAME;
	path->ended_at = now;
	return *path;
}

void wp_outside_resume(struct wp_trace *trace, const struct wp_path *path, bool has_queued_work)
{
	struct wp_outside *outside = &trace->outside;
	struct wp_note note = {.path = *path};
	wp_cpu_wait_between(0, wp_now());
	wp_lock(&outside->lock);
	outside->counted_until = note.path.ended_at = wp_now();
	note.word = read_idle_clock(outside, note.path.ended_at) * 2 + has_queued_work;
	wp_path_join(&outside->longest, path, WP_CERTAIN);
	wp_unlock(&outside->lock);
	wp_notes_write(&trace->notes, key_of_this_thread(), &note);
}

void wp_outside_add_up(struct wp_trace *trace, struct wp_path *longest,
		       struct wp_trace_summary *summary)
{
	struct wp_outside *outside = &trace->outside;
	wp_lock(&outside->lock);
	int64_t now = wp_now();
	uint64_t since = wp_most((uint64_t)outside->idle_since, (uint64_t)outside->counted_until);
	uint64_t last_stretch = outside->busy == 0 ? wp_less((uint64_t)now, since) : 0;
	wp_path_join(longest, &outside->longest, WP_CERTAIN);
	wp_path_add(longest, last_stretch, WP_CERTAIN, WP_NAME_OUTSIDE);
	/* Several threads may have counted the same idle time. */
	summary->serial = wp_least(outside->serial + last_stretch, read_idle_clock(outside, now));
	wp_unlock(&outside->lock);
	summary->elapsed = (uint64_t)(now - wp_trace_began(trace));
}
