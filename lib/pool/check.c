/* Finds the misuse that include/workpool/check.h reports. Only a checked program comes here. */
#include "pool/worker.h"

#include <string.h>

enum {
	FIRST_PLACES = 64
};

static bool is_this_thread(const struct wp_runner *runner)
{
	const struct wp_runner *own = wp_this_runner;
	while (own && own != runner)
		own = own->outer;
	return own != NULL;
}

/* Without memory, a later message lacks this place. */
static void remember_place(struct wp_runner *runner, uint32_t depth, const char *place)
{
	struct wp_checks *checks = &runner->checks;
	if (depth >= checks->capacity) {
		size_t capacity = 2 * (size_t)depth + FIRST_PLACES;
		const char **places =
			wp_allocate_lines(runner->forks.memory, capacity, sizeof place);
		if (!places)
			return;
		if (checks->places)
			memcpy(places, checks->places, checks->capacity * sizeof place);
		wp_release_lines(runner->forks.memory, checks->places, checks->capacity,
				 sizeof place);
		checks->places = places;
		checks->capacity = capacity;
	}
	checks->places[depth] = place;
}

/* Where the newest fork was made, if any at `from` or deeper is live. */
static const char *newest_place(struct wp_runner *runner, uint32_t from)
{
	uint32_t depth = wp_forks_depth(&runner->forks);
	return depth > from && depth <= runner->checks.capacity ? runner->checks.places[depth - 1]
								: NULL;
}

void wp_runner_report_unjoined(struct wp_runner *runner, const wpool_cursor *at)
{
	if (at != &runner->forks.sentinel && wp_forks_depth(&runner->forks) > at->depth)
		runner->checks.stop(WPOOL_MISUSE_FORK_NOT_JOINED, newest_place(runner, at->depth),
				    NULL);
}

static void check_depth(struct wp_runner *runner, wpool_use use, const wpool_cursor *at,
			const char *place)
{
	uint32_t live = wp_forks_depth(&runner->forks);
	wpool_misuse_fn *stop = runner->checks.stop;
	if (use == WPOOL_USE_RETURN)
		wp_runner_report_unjoined(runner, at);
	else if (use != WPOOL_USE_JOIN && at->depth != live)
		stop(WPOOL_MISUSE_STALE_CURSOR, place, newest_place(runner, at->depth));
	/* A fork below the present frame belongs to a caller, or to a task that is waiting. */
	else if (use == WPOOL_USE_JOIN &&
		 (at->depth >= live || at->depth < wp_forks_frame(&runner->forks)->base))
		stop(WPOOL_MISUSE_JOIN_WITHOUT_FORK, place, NULL);
	else if (use == WPOOL_USE_JOIN && at->depth + 1 < live)
		stop(WPOOL_MISUSE_JOIN_OUT_OF_ORDER, place, newest_place(runner, at->depth));
	else if (use != WPOOL_USE_NEXT_CURSOR)
		remember_place(runner, at->depth, use == WPOOL_USE_FORK ? place : NULL);
}

void *wpool_check_use(wpool_use use, const void *handle, const char *place, wpool_misuse_fn *stop)
{
	if (use == WPOOL_USE_CONTEXT) {
		if (!is_this_thread(&wp_worker_of(handle)->runner))
			stop(WPOOL_MISUSE_CONTEXT_OF_OTHER_THREAD, place, NULL);
	} else if (handle && !wp_runner_is_alone(wp_runner_at(handle))) {
		struct wp_runner *runner = wp_runner_at(handle);
		if (!is_this_thread(runner)) {
			stop(WPOOL_MISUSE_CURSOR_OF_OTHER_THREAD, place, NULL);
		} else if (use != WPOOL_USE_CURSOR && handle != &runner->forks.sentinel) {
			runner->checks.stop = stop;
			check_depth(runner, use, handle, place);
		}
	}
	return (void *)handle;
}
