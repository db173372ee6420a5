#include "observe/slice.h"

#include "observe/cpu_wait.h"
#include "observe/outside.h"
#include "util/label.h"

enum {
	/* A program may give each task a label of its own. Past this many, only long ones are kept.
	 */
	MOST_NAMES = 1024
};

/* FNV-1a. It is odd, like its key in the notes. */
static uint32_t name_of(const char *label)
{
	uint32_t hash = 2166136261U;
	for (; *label; label++)
		hash = (hash ^ (unsigned char)*label) * 16777619U;
	return hash | WP_FIRST_HASH | 1;
}

/* With the lock held. Whether the slice's label should go into the notes now. */
static bool should_keep_label(struct wp_trace_log *log, const struct wp_slice *slice)
{
	uint32_t *recent = &log->recent_names[slice->name / 8 % WP_RECENT_NAMES];
	if (!slice->is_named || *recent == slice->name)
		return false;
	*recent = slice->name;
	return true;
}

static void keep_label(struct wp_trace_log *log, const struct wp_slice *slice)
{
	struct wp_notes *notes = &log->trace->notes;
	struct wp_note note = wp_notes_read(notes, wp_key_of_name(slice->name));
	if (note.label[0] != '\0')
		return;
	wp_lock(&log->lock);
	bool keeps = log->names_kept++ < MOST_NAMES || slice->work >= WP_MILLISECOND;
	wp_unlock(&log->lock);
	memcpy(note.label, slice->label, sizeof note.label);
	if (keeps)
		wp_notes_write(notes, wp_key_of_name(slice->name), &note);
}

void wp_slice_open(struct wp_trace_log *log, struct wp_slice *slice, const char *label)
{
	*slice = (struct wp_slice){.outer = log->open};
	wp_copy_label(slice->label, sizeof slice->label, label);
	log->open = slice;
	slice->began = wp_now();
}

bool wp_slice_close(struct wp_trace_log *log)
{
	struct wp_slice *slice = log->open;
	bool was_running = wp_slice_is_running(log);
	wp_slice_stop(log);
	slice->ended = was_running ? slice->path.ended_at : wp_now();
	log->open = slice->outer;
	struct wp_trace_event event = {.began = slice->began, .ended = slice->ended};
	memcpy(event.label, slice->label, sizeof event.label);
	return wp_trace_record(log, &event);
}

static void name_by_label(struct wp_slice *slice)
{
	slice->name = name_of(slice->label);
	slice->is_named = true;
}

void wp_trace_label(struct wp_trace_log *log, const char *label)
{
	struct wp_slice *slice = log->open;
	if (!slice || !label)
		return;
	wp_copy_label(slice->label, sizeof slice->label, label);
	name_by_label(slice);
}

/* Unlimited workers could have started it at any time up to now. */
static struct wp_path unknown_start(const struct wp_trace *trace, int64_t now)
{
	struct wp_path path = {.trace = wp_trace_number(trace)};
	wp_path_add(&path, wp_less((uint64_t)now, (uint64_t)wp_trace_began(trace)), WP_UNCERTAIN,
		    WP_NO_NAME);
	return path;
}

/* Accounts for the time before a slice starts to run: a wake, or the way from the last task. */
static void count_gap(struct wp_trace_log *log, int64_t now)
{
	const struct wp_slice *slice = log->open;
	/* Relaxed: only the start of a trace changes it from another thread. */
	bool wakes = !atomic_load_explicit(&log->is_busy, memory_order_relaxed);
	if (wakes)
		wp_trace_set_busy(log, true);
	int64_t since = wakes ? slice->path.ended_at : log->stopped_at;
	bool counts = wakes ? log->track < log->trace->workers && since >= log->rested_at
			    : slice->is_named && slice->work == 0 && !slice->outer &&
				      since >= slice->path.ended_at;
	int64_t began = wp_trace_began(log->trace);
	counts &= since >= began;
	uint64_t cpu_wait =
		wp_cpu_wait_between(log->stopped_at > began ? log->stopped_at : began, now);
	if (!counts && cpu_wait == 0)
		return;
	uint64_t gap = counts ? wp_less(wp_less((uint64_t)now, (uint64_t)since), cpu_wait) : 0;
	wp_lock(&log->lock);
	log->totals.without_cpu += cpu_wait;
	log->totals.wakes += counts && wakes;
	*(wakes ? &log->totals.wake_time : &log->totals.overhead) += gap;
	wp_unlock(&log->lock);
}

void wp_slice_run(struct wp_trace_log *log, const struct wp_path *from)
{
	struct wp_slice *slice = log->open;
	int64_t now = wp_now();
	bool is_known = from->trace == wp_trace_number(log->trace);
	slice->path = is_known ? *from : unknown_start(log->trace, now);
	if (!slice->is_named && slice->path.name != WP_NO_NAME)
		slice->name = slice->path.name;
	else if (!slice->is_named)
		name_by_label(slice);
	slice->certainty = WP_CERTAIN;
	count_gap(log, now);
	slice->runs_since = wp_now();
}

const struct wp_path *wp_slice_stop(struct wp_trace_log *log)
{
	struct wp_slice *slice = log->open;
	if (slice->runs_since == 0)
		return &slice->path;
	int64_t now = log->stopped_at = wp_now();
	uint64_t time = (uint64_t)(now - slice->runs_since);
	uint64_t cpu_wait = wp_cpu_wait_between(slice->runs_since, now);
	time -= cpu_wait;
	slice->runs_since = 0;
	slice->work += time;
	/* What is left of a short stretch with a wait in it may be more of that wait. */
	if (cpu_wait > 0 && time < WP_CPU_WAIT_ERROR)
		slice->certainty = WP_UNCERTAIN;
	wp_path_add(&slice->path, time, slice->certainty, slice->name);
	slice->path.name = slice->name;
	slice->path.ended_at = now;

	wp_lock(&log->lock);
	bool counts = wp_trace_is_on(log) && slice->path.trace == log->longest.trace;
	bool has_new_name = counts && should_keep_label(log, slice);
	if (counts) {
		log->totals.work += time;
		log->totals.steps++;
		log->totals.without_cpu += cpu_wait;
		wp_path_join(&log->longest, &slice->path,
			     slice->path.may_shrink ? WP_ONLY_TIMED : WP_CERTAIN);
	}
	wp_unlock(&log->lock);
	if (has_new_name)
		keep_label(log, slice);
	return &slice->path;
}
