/* The policies, and their way to the best slot for a job. All need a forecast. */
#ifndef FLOW_POLICIES_H
#define FLOW_POLICIES_H

#include "flow/schedule/forecast.h"

enum {
	ENDGAME_MAX_JOBS = 8
};

enum slot_rule {
	EARLIEST_FREE,
	EARLIEST_START,
	EARLIEST_FINISH
};

static inline bool policy_is_baseline(enum policy policy)
{
	return policy <= POLICY_LPT;
}

/* choose.c. After a forecast, offer slots; then book_chosen() must make every booking. */
struct chooser *chooser_create(struct forecast *forecast);
void chooser_free(struct chooser *chooser);
void offer_slots(struct chooser *chooser, bool only_empty);
struct booking choose_slot(struct chooser *chooser, size_t job, enum slot_rule rule,
			   double deadline); /* which the rule's time must beat */
void book_chosen(struct chooser *chooser, const struct booking *booking);

/* baseline.c. Some slot must be open. rr and lpt plan once, before the first dispatch. */
void baseline_plan(struct placement *placement, struct chooser *chooser, enum policy policy);
void baseline_dispatch(struct placement *placement, enum policy policy);
void baseline_drop_plan(struct placement *placement, struct slot *slot);

/* walk.c. It leaves the last `kept` jobs unsent. Returns whether bandwidth is to be shared fairly.
 */
bool walk_dispatch(struct forecast *forecast, struct chooser *chooser, enum policy policy,
		   size_t kept, const double loads[RESOURCES]);
ranking_key *policy_other_order(enum policy policy);

/* endgame.c */
void endgame_dispatch(struct forecast *forecast);

/* rescue.c: moves and perhaps copies. Returns the time of the next timer. */
double rescue(struct forecast *forecast, struct chooser *chooser, bool copies);

#endif
