/* What a crew's caller (crew.c) and its helpers (seat.c) share. */
#ifndef WP_POOL_SEAT_H
#define WP_POOL_SEAT_H

#include "os/clock.h"
#include "pool/crew.h"

/* A seat's `offer` is a job's number times WP_SEAT_STATES, plus one of these. */
enum wp_seat_state {
	WP_SEAT_TAKEN,
	WP_SEAT_OPEN,
	WP_SEAT_OPEN_IF_FREE,
	WP_SEAT_WITHDRAWN,
	WP_SEAT_CALLED,
	WP_SEAT_STATES = 8
};

/* A crew's `inside`. The job is open while it has a count or news. */
#define WP_INSIDE_COUNT ((UINT64_C(1) << 12) - 1)
#define WP_INSIDE_NEWS (UINT64_C(1) << 12)    /* the caller must look for work */
#define WP_INSIDE_AWAITED (UINT64_C(1) << 13) /* whoever clears this ends the caller's wait */
#define WP_INSIDE_NUMBER (UINT64_C(1) << 14)

_Static_assert(UINT64_C(2) * WP_MOST_SEATS < WP_INSIDE_COUNT, "each seat may be counted twice");

static inline uint64_t wp_seat_offer(uint64_t job, enum wp_seat_state state)
{
	return job * WP_SEAT_STATES + state;
}

/*
 * A job that goes on for this long after a participant has run out of work is worth another look.
 * On many cores, the ends of the tree take a while to start and to finish.
 */
static inline int64_t wp_crew_lasting_time(unsigned seats)
{
	return 5 * WP_MICROSECOND + (int64_t)seats * 100;
}

/* crew.c */

/* Returns how many of the visit's offers it withdrew. */
unsigned wp_crew_withdraw(struct wp_visit *visit);

/* Lowers the caller's count. After that the job may be over. */
void wp_crew_leave(struct wp_crew *crew, unsigned count);

/* seat.c: the task of a seat's invitation. */
int wp_seat_help(wpool_context *context, void *arg);

#endif
