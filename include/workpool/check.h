/*
 * Checks for misuse of cursors and contexts. Compile your program with -DWPOOL_CHECK, and link it
 * with the normal library. It then prints the mistake with its file and line, and aborts, at:
 *
 *   - a fork, loop or other use of a stale cursor: one that is not the place of the next fork;
 *   - a join of a cursor that has no fork, or whose fork is not the newest;
 *   - a return to the library from a function that has not joined its forks;
 *   - a cursor or a context that is used on another thread.
 *
 * A checked fork costs several times a plain one. Without the macro this header adds nothing to a
 * program. All of it is private.
 */
#ifndef WORKPOOL_CHECK_H
#define WORKPOOL_CHECK_H

#include <workpool/base.h>

WPOOL_BEGIN_DECLS

typedef enum wpool_use {
	WPOOL_USE_FORK,
	WPOOL_USE_JOIN,
	WPOOL_USE_NEXT_CURSOR,
	WPOOL_USE_CURSOR,
	WPOOL_USE_CONTEXT,
	WPOOL_USE_RETURN,
} wpool_use;

typedef enum wpool_misuse {
	WPOOL_MISUSE_STALE_CURSOR,
	WPOOL_MISUSE_JOIN_WITHOUT_FORK,
	WPOOL_MISUSE_JOIN_OUT_OF_ORDER,
	WPOOL_MISUSE_FORK_NOT_JOINED,
	WPOOL_MISUSE_CURSOR_OF_OTHER_THREAD,
	WPOOL_MISUSE_CONTEXT_OF_OTHER_THREAD,
} wpool_misuse;

/* `live_fork` is where the newest fork that is still live was made. Either place may be NULL. */
typedef void wpool_misuse_fn(wpool_misuse misuse, const char *place, const char *live_fork);

/*
 * Call `stop` if this use of a cursor or a context is a mistake, and later if the fork is not
 * joined. Returns the handle. Any thread; blocks only in the allocator; never fails.
 */
WPOOL_API void *wpool_check_use(wpool_use use, const void *handle, const char *place,
				wpool_misuse_fn *stop);

WPOOL_END_DECLS

#ifdef WPOOL_CHECK

#include <stdio.h>
#include <stdlib.h>

static inline void wpool_stop_at_misuse(wpool_misuse misuse, const char *place,
					const char *live_fork)
{
	static const char *const mistakes[] = {
		("stale cursor: after a fork use the cursor that it returned, "
		 "and only until its join"),
		"join of a cursor that has no fork",
		"join of a fork that is not the newest: join in reverse order, and join them all",
		"a function returned without joining this fork",
		"cursor used on another thread than the one that received it",
		"context used on another thread than its task's",
	};
	fprintf(stderr, "%s: workpool: %s\n", place ? place : "(unchecked code)", mistakes[misuse]);
	if (live_fork)
		fprintf(stderr, "%s: workpool: this fork has not been joined\n", live_fork);
	abort();
}

#define WPOOL_TEXT_(line) #line
#define WPOOL_PLACE_(line) __FILE__ ":" WPOOL_TEXT_(line)
#define WPOOL_CHECKED_(type, use, handle)                                                       \
	((type *)wpool_check_use(use, (1 ? (handle) : (const type *)0), WPOOL_PLACE_(__LINE__), \
				 wpool_stop_at_misuse))
#define WPOOL_CURSOR_(use, at) WPOOL_CHECKED_(wpool_cursor, WPOOL_USE_##use, at)
#define WPOOL_CONTEXT_(context) WPOOL_CHECKED_(wpool_context, WPOOL_USE_CONTEXT, context)

#endif

#endif
