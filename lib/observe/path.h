/*
 * A *path* is the longest chain of work that leads to some point of a traced program. Its length is
 * the time at which unlimited workers would get there, and the longest of all is the *span*.
 */
#ifndef WP_OBSERVE_PATH_H
#define WP_OBSERVE_PATH_H

#include <stdbool.h>
#include <stdint.h>

/* A run does not show all that more workers would do, so a path has several lengths. */
enum wp_length {
	WP_SPAN_FLOOR, /* no number of workers makes it shorter */
	WP_SPAN_LOW,   /* these two are for the ends of a predicted range */
	WP_SPAN_HIGH,
	WP_SPAN_TIMED, /* as it ran: the span that is reported */
	WP_LENGTHS
};

/* How surely a time belongs to a chain, as the set of lengths that it adds to. */
enum wp_certainty {
	WP_CERTAIN = (1 << WP_LENGTHS) - 1,
	/* It comes from a limit, such as max_running, that a program may raise with its workers. */
	WP_BY_LIMIT = WP_CERTAIN & ~(1 << WP_SPAN_FLOOR),
	/* It may hide parallel work, or a wait. */
	WP_UNCERTAIN = 1 << WP_SPAN_HIGH | 1 << WP_SPAN_TIMED,
	WP_ONLY_TIMED = 1 << WP_SPAN_TIMED
};

/* A *name* stands for a label: it is the label's hash, or one of these. */
enum {
	WP_NO_NAME,
	WP_NAME_DELAY,
	WP_NAME_OUTSIDE, /* an outside thread, while the pool was idle */
	WP_NAME_BESIDE,  /* the same while the pool was busy */
	WP_FIRST_HASH
};

enum {
	WP_PATH_SHARES = 5
};

struct wp_path {
	uint32_t trace; /* the number of the trace that it belongs to; 0 in an empty path */
	uint32_t name;  /* of the code at its end */
	uint64_t length[WP_LENGTHS];
	uint64_t without_worker; /* the part of WP_SPAN_HIGH that needs no worker */
	uint64_t handovers;      /* the places on it where another thread may take over */
	int64_t ended_at;        /* by the clock */

	/* The names with the most of WP_SPAN_TIMED, and how much each has at least. */
	uint64_t shares[WP_PATH_SHARES];
	uint32_t names[WP_PATH_SHARES];

	bool has_limit; /* that has lengthened WP_SPAN_LOW */
	/* It is inside a team or a loop, whose end will shorten all its lengths but the last. */
	bool may_shrink;
};

void wp_path_add(struct wp_path *path, uint64_t time, enum wp_certainty certainty, uint32_t name);

/* Makes each of those lengths the longer of the two. A path from an older trace counts as empty. */
void wp_path_join(struct wp_path *path, const struct wp_path *other, enum wp_certainty certainty);

/* For work that at most `lanes` threads may share: adds a lane's part of `time` to `load`. */
void wp_path_add_load(struct wp_path *load, const struct wp_path *from, uint64_t time,
		      unsigned lanes, uint32_t name);

static inline uint64_t wp_less(uint64_t amount, uint64_t part)
{
	return amount > part ? amount - part : 0;
}

static inline uint64_t wp_least(uint64_t a, uint64_t b)
{
	return a < b ? a : b;
}

static inline uint64_t wp_most(uint64_t a, uint64_t b)
{
	return a > b ? a : b;
}

#endif
