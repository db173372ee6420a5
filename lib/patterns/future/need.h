/*
 * What a waiting worker needs: a future and all that it depends on, or a joinable group's futures
 * and all that they depend on.
 *
 * A *need* puts a *mark* on each such future, once. A new mark goes on the need's to-do list, from
 * which a waiter takes it to *visit* the future: to mark its prerequisites. Whoever makes a marked
 * future runnable puts its marks on their lists again, and a waiter takes it to run it. Marking and
 * that change both write the future's state word, so one of the two sees the other.
 *
 * All who wait for the same thing share one need, and it outlasts a wait that times out. So each
 * future is visited once, however often and by however many it is waited for. A need ends with the
 * last of its marks and its waiters.
 *
 * A future's lock is taken before a need's.
 */
#ifndef WP_PATTERNS_FUTURE_NEED_H
#define WP_PATTERNS_FUTURE_NEED_H

#include "patterns/future/future.h"

struct wp_need {
	wpool *pool;
	const wpool_group *group; /* NULL if it is a future's; only compared */

	struct wp_lock lock; /* for the rest; the atomic ones can also be read as hints */
	const void *key;     /* of its waiters: the future, or the group's pending count */
	bool is_abandoned;   /* nobody will wait for it again, so its marks may be removed */
	uint64_t discards; /* of futures that left a prerequisite open, which may now be needless */
	unsigned waiters, takes;
	uint64_t generation; /* marks of an earlier one do not count */
	size_t holders;      /* its marks, its waiters, and its group */
	int64_t oldest_taken_at;
	struct wp_link todo; /* the newest last */
	_Atomic size_t todo_count;
	_Atomic unsigned
		running_found;    /* counts futures that were running when they were visited */
	_Atomic bool lacks_marks; /* some of the group's futures have none: mark them all */
};

/* Each adds a waiter to the need, which it makes if there is none. NULL without memory. */
struct wp_need *wp_need_of_future(wpool_future *future, struct wp_worker *worker);
struct wp_need *wp_need_of_group(wpool_group *group);

void wp_need_leave(struct wp_need *need);

/* For a group whose memory is about to be freed. */
void wp_need_let_go(wpool_group *group);

/*
 * Marks a future, unless it has ended or is a promise. With `again`, one that has this mark is to
 * be visited once more. False without memory. For a prerequisite, `discards` is from the take of
 * its successor, so that a discard since then makes the mark doubtful. Otherwise it has no effect.
 */
bool wp_need_mark(struct wp_need *need, wpool_future *future, bool again, uint64_t discards);

/*
 * Whether the future is marked and still needed. Once one of a group's futures has been discarded,
 * the group may no longer need what that needed. If its successors do not tell, marking starts
 * afresh.
 */
bool wp_need_includes(wpool_future *future, void *arg);

/* The next future to look at, with a new reference, or NULL. *is_new: it has not been visited. */
wpool_future *wp_need_take(struct wp_need *need, bool *is_new, uint64_t *discards);

/* Puts a future back as not visited, behind all others. */
void wp_need_put_back(struct wp_need *need, wpool_future *future);

/* For a future that has become runnable. */
void wp_needs_tell(wpool_future *future);

/* For a future that is being discarded while some of its edges are unresolved. */
void wp_needs_note_discard(wpool_future *future);

/* For a future that has ended, with the marks that it had. */
void wp_marks_remove(struct wp_mark *marks);

static inline bool wp_need_has_todo(const struct wp_need *need)
{
	/* Relaxed: a sleeper reads it after [enlist] of sleep/wait.c, and a change is followed by a
	 * wake. */
	return atomic_load_explicit(&need->todo_count, memory_order_relaxed) > 0 ||
	       atomic_load_explicit(&need->lacks_marks, memory_order_relaxed);
}

/* Wakes waiters other than the caller, who is one if `as_waiter`. */
void wp_need_wake(struct wp_need *need, enum wp_whom whom, bool as_waiter);

#endif
