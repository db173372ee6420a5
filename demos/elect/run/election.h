/* One election: what is asked, and what came of it. */
#ifndef ELECT_ELECTION_H
#define ELECT_ELECTION_H

#include "algorithms/algorithm.h"
#include "network/network.h"
#include "run/engine.h"
#include "run/event.h"

#define LAST_ROUND ((uint64_t)INT64_MAX)

struct loss {
	uint64_t round;
	uint32_t arc;
};

/* The order of `losses`, for qsort(). */
int compare_losses(const void *left, const void *right);

/* All that it points to stays the caller's. */
struct election {
	const struct algorithm *algorithm;
	const struct network *network; /* connected; with paired ports if anonymous */
	uint64_t budget;               /* of messages, and of rounds that are not silent */
	uint64_t seed;
	uint64_t
		max_delay; /* a message takes 1 to this many ticks; 0: rounds, or no clock at all */
	struct observer observer;

	/* For an algorithm in rounds. Arrays are by position. */
	const uint64_t *uids;
	uint64_t diameter;
	const uint64_t *wakes;   /* first rounds, with 0 for none; NULL: all start in round 1 */
	const uint64_t *crashes; /* rounds, with 0 for none; may be NULL */
	const struct loss *losses;
	size_t loss_count;
	double loss_rate;
	bool announce; /* the winner tells the others, and all halt */

	/* For an anonymous one. */
	uint64_t forecast; /* of its messages, or 0; set by election_admit() */
};

struct outcome {
	enum verdict *verdicts; /* by position */
	uint64_t messages;
	uint64_t decided;    /* 0 if no process declared itself leader */
	uint64_t last_round; /* with delays, the last tick; 0 if there is no clock */
	uint64_t busy_rounds;
	uint64_t message_bits, state_bits; /* the greatest of each */
	uint64_t total_bits;

	/* Of the announcement, which the counts of messages and bits and `last_round` leave out. */
	uint64_t announcements; /* messages */
	uint32_t halted;        /* processes */
	uint64_t last_halt;     /* the round */

	uint64_t lost;           /* on a link, or at a crashed process */
	struct event worst_loss; /* the first with the UID that should win, or else the first */
	uint64_t unread;         /* messages left to anonymous nodes that had halted */
};

/* Returns false for a run that is known not to finish within its limits. Needs no engine. */
bool election_admit(struct election *election, struct problem *problem);

/*
 * Run an admitted election, and block until it ends. Returns false, with nothing to free, if it is
 * stopped at a limit. An engine runs one election at a time. It reports to the caller's stage of
 * progress, in messages.
 */
bool election_run(const struct election *election, const struct engine *engine,
		  struct outcome *outcome, struct problem *problem);
void outcome_free(struct outcome *outcome);

/* The position that the UIDs say should win. */
uint32_t election_favourite(const struct election *election);

/* What the theory says, were there a common start and no faults. */
struct bounds election_bounds(const struct election *election);

bool election_has_faults(const struct election *election);
bool election_is_staggered(const struct election *election);

static inline bool has_rounds(const struct election *election)
{
	return !is_anonymous(election->algorithm) && !election->max_delay;
}

static inline const char *time_unit(const struct election *election)
{
	return has_rounds(election) ? "round" : "tick";
}

#endif
