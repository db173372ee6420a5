#include "queues/stream.h"

#include "os/spin.h"

enum {
	ENOUGH_GATHERED = 64,
	/* A trial of sharing lasts this many tasks, doubled for each deferral that was in vain. */
	TAKES_A_TRIAL = 16,
	MOST_DOUBLINGS = 10,
};

#define GATHERING_TIME (2 * WP_MICROSECOND)
#define STANDBY_TIME (50 * WP_MICROSECOND)
/* Alone, a worker takes this long for a task that is too short to share. */
#define SHORT_TASK 150
/* While it is shared, the same task seems this long, for the cache misses that it suffers. */
#define SHORT_TASK_SHARED 800

static void let_tasks_gather(struct wp_stream *stream, struct wp_fifo *inbox)
{
	int64_t size = wp_fifo_size(inbox), before = stream->gathered;
	stream->gathered = size;
	if (size < 2 && before < 2)
		return;
	int64_t now = wp_now();
	if (before >= 2 && size < ENOUGH_GATHERED &&
	    now - stream->gathered_at < before * SHORT_TASK + GATHERING_TIME / 2) {
		wp_pause_for(GATHERING_TIME);
		now += GATHERING_TIME;
		stream->gathered = wp_fifo_size(inbox);
	}
	stream->gathered_at = now;
}

static bool shares_short_tasks(struct wp_stream *stream)
{
	unsigned trial = (unsigned)TAKES_A_TRIAL << stream->vain_deferrals;
	if (++stream->shared_takes < trial)
		return false;
	int64_t now = wp_now(), lasted = now - stream->sharing_since;
	stream->shared_takes = 0;
	stream->sharing_since = now;
	return lasted < (int64_t)trial * SHORT_TASK_SHARED;
}

/* Relaxed: `follower`, a worker's number plus one, only decides who defers. */
static void note_sharing(struct wp_stream *stream, struct wp_fifo *inbox, unsigned worker)
{
	if (!shares_short_tasks(stream))
		return;
	unsigned follower = atomic_load_explicit(&inbox->follower, memory_order_relaxed);
	if (follower == 0)
		atomic_store_explicit(&inbox->follower, worker + 1, memory_order_relaxed);
	else if (follower != worker + 1)
		stream->deferred = inbox;
}

bool wp_stream_take(struct wp_stream *stream, struct wp_fifo *inbox, unsigned worker,
		    struct wp_task *task)
{
	if (wp_unlikely(stream->deferred == inbox))
		return false;
	struct wp_taken taken = {.has_more = inbox == stream->last && stream->taken.has_more};
	if (!taken.has_more && !wp_fifo_window_is_open(inbox)) {
		if (!wp_fifo_has_tasks(inbox))
			return false;
		if (!stream->is_shared)
			let_tasks_gather(stream, inbox);
	}
	stream->taken.has_more = false;
	if (!wp_fifo_take_next(inbox, false, task, &taken))
		return false;
	stream->is_shared = inbox == stream->last && taken.number != stream->taken.number + 1;
	stream->last = inbox;
	stream->taken = taken;
	if (wp_unlikely(stream->is_shared))
		note_sharing(stream, inbox, worker);
	return true;
}

bool wp_stream_stand_by(struct wp_stream *stream, unsigned worker)
{
	struct wp_fifo *inbox = stream->deferred;
	uint64_t before = wp_fifo_takes(inbox);
	int64_t began = wp_now();
	wp_nap(STANDBY_TIME);
	int64_t taken = (int64_t)(wp_fifo_takes(inbox) - before);
	bool keeps_up = taken >= ENOUGH_GATHERED && wp_fifo_size(inbox) < taken / 2;
	if (keeps_up || taken * SHORT_TASK >= wp_now() - began) {
		stream->vain_deferrals = 0;
		return true;
	}
	stream->vain_deferrals += stream->vain_deferrals < MOST_DOUBLINGS;
	/* The follower may have gone to other work. */
	if (taken == 0)
		atomic_store_explicit(&inbox->follower, worker + 1, memory_order_relaxed);
	stream->deferred = NULL;
	return false;
}
