/* The paths of tasks, and of the threads that make them. */
#include "pool/traced.h"

#include "group/envelope.h"
#include "observe/outside.h"
#include "pool/pool.h"

void wp_path_go_on(struct wp_runner *runner, const struct wp_path *from)
{
	/* With the split request set, the next fork takes the slow path, which times it. */
	if (wp_pool_moves_work(runner->pool) && wp_trace_is_on(&runner->trace) &&
	    wp_forks_request(&runner->forks) == WP_REQUEST_CLEAR)
		wp_forks_ask(&runner->forks, wp_now());
	wp_slice_run(&runner->trace, from);
}

struct wp_pause wp_path_pause(wpool *pool, struct wp_runner *runner)
{
	struct wp_pause pause = {.runner = runner,
				 .was_running = !runner || wp_slice_is_running(&runner->trace)};
	if (!runner)
		pause.path = wp_outside_pause(&pool->trace);
	else if (runner->trace.open)
		pause.path = *wp_slice_stop(&runner->trace);
	return pause;
}

void wp_path_resume(wpool *pool, const struct wp_pause *pause, bool has_queued_work)
{
	if (!pause->runner)
		wp_outside_resume(&pool->trace, &pause->path, has_queued_work);
	else if (pause->was_running)
		wp_path_go_on(pause->runner, &pause->path);
}

/* Without memory the task goes as it is, and its start is unknown. */
struct wp_traced_making wp_making_begin(wpool_group *group, wpool_task_fn *fn, void *arg,
					int64_t delay)
{
	wpool *pool = group->pool;
	struct wp_traced_making making = {fn, arg, 0, pool,
					  wp_path_pause(pool, wp_runner_in(pool))};
	struct wp_envelope *envelope = wp_allocate(&pool->core.memory, sizeof *envelope);
	if (!envelope)
		return making;
	*envelope = (struct wp_envelope){wp_task_make(fn, arg, 0), making.maker.path};
	if (delay > 0) {
		wp_path_add(&envelope->path, (uint64_t)delay, WP_CERTAIN, WP_NAME_DELAY);
		envelope->path.ended_at = wp_deadline(delay);
	}
	wp_tsan_release(envelope);
	making.fn = NULL;
	making.arg = envelope;
	making.flags = WP_ENVELOPED;
	return making;
}

void wp_making_end(struct wp_traced_making *making, bool was_queued)
{
	if (!was_queued && making->flags)
		wp_release(&making->pool->core.memory, making->arg, sizeof(struct wp_envelope));
	wp_path_resume(making->pool, &making->maker, true);
}

void wp_worker_run_enveloped(struct wp_worker *worker, const struct wp_task *task)
{
	struct wp_envelope envelope = wp_envelope_open(task);
	struct wp_task_timing timing = {.path = envelope.path};
	worker->runner.trace.next_task = &timing;
	wp_worker_run(worker, &envelope.task);
	worker->runner.trace.next_task = NULL;
}

static unsigned most_running(const wpool_group *group)
{
	return group->has_own_queue ? group->own_queue.max_running : UINT_MAX;
}

/*
 * A group has two notes: the longest path to the end of any of its tasks, and what max_running has
 * made them take. A group that had this address earlier in the trace may have left its own there.
 */
static uintptr_t key_of_ends(const wpool_group *group)
{
	return (uintptr_t)&group->traced.lock;
}

static uintptr_t key_of_load(const wpool_group *group)
{
	return (uintptr_t)&group->traced.number;
}

static struct wp_notes *lock_groups_notes(wpool_group *group)
{
	struct wp_trace *trace = &group->pool->trace;
	wp_lock(&group->traced.lock);
	if (group->traced.number != wp_trace_number(trace)) {
		group->traced.number = wp_trace_number(trace);
		wp_notes_take(&trace->notes, key_of_ends(group));
		wp_notes_take(&trace->notes, key_of_load(group));
	}
	return &trace->notes;
}

void wp_path_follow_group(struct wp_path *path, wpool_group *group)
{
	struct wp_note ends = wp_notes_read(lock_groups_notes(group), key_of_ends(group));
	wp_unlock(&group->traced.lock);
	if (ends.path.trace == path->trace)
		wp_path_join(path, &ends.path, WP_CERTAIN);
}

void wp_path_end_in_group(const struct wp_path *path, wpool_group *group)
{
	wp_notes_join(lock_groups_notes(group), key_of_ends(group), path);
	wp_unlock(&group->traced.lock);
}

static void add_to_load(wpool_group *group, const struct wp_path *start, struct wp_slice *slice)
{
	struct wp_notes *notes = lock_groups_notes(group);
	struct wp_note load = wp_notes_read(notes, key_of_load(group));
	wp_path_add_load(&load.path, start, slice->work, most_running(group), slice->name);
	wp_notes_write(notes, key_of_load(group), &load);
	wp_unlock(&group->traced.lock);
	wp_path_join(&slice->path, &load.path, WP_BY_LIMIT);
}

int wp_worker_call_traced(struct wp_worker *worker, wpool_task_fn *fn, void *arg)
{
	struct wp_runner *runner = &worker->runner;
	struct wp_trace_log *log = &runner->trace;
	wpool_group *group = worker->present.group;
	struct wp_task_timing unknown = {0}, *timing = log->next_task ? log->next_task : &unknown;
	log->next_task = NULL;
	/* A wait that began before the trace has not stopped its slice. */
	struct wp_pause interrupted = wp_path_pause(runner->pool, runner);
	if (most_running(group) == 1)
		wp_path_follow_group(&timing->path, group);
	timing->path.handovers++;
	/* This sends the task's spawns along the slow path, which gives them envelopes. */
	struct wp_deque *spawns = worker->present.spawns;
	worker->present.spawns = NULL;

	struct wp_slice slice;
	wp_slice_open(log, &slice, "");
	wp_trace_label(log, group->label);
	wp_path_go_on(runner, &timing->path);
	int status = fn(wp_context_of(worker), arg);
	if (wp_slice_close(log)) {
		timing->began = slice.began;
		timing->ended = slice.ended;
	}

	worker->present.spawns = spawns;
	if (most_running(group) > 1 && most_running(group) < UINT_MAX)
		add_to_load(group, &timing->path, &slice);
	wp_path_end_in_group(&slice.path, group);
	timing->path = slice.path;
	wp_path_resume(runner->pool, &interrupted, false);
	return status;
}

uintptr_t wp_runner_call_traced(struct wp_runner *runner, struct wp_frame *frame, const char *label,
				wpool_fork_fn *fn, uintptr_t arg)
{
	if (!label)
		return wp_runner_call(runner, frame, fn, arg);
	struct wp_slice slice;
	wp_slice_open(&runner->trace, &slice, label);
	uintptr_t result = wp_runner_call(runner, frame, fn, arg);
	wp_slice_close(&runner->trace);
	return result;
}
