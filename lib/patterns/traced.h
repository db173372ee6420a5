/* How paths go through the patterns while a trace is on. Each call replaces an untraced one. */
#ifndef WP_PATTERNS_TRACED_H
#define WP_PATTERNS_TRACED_H

#include "patterns/entry.h"
#include "pool/traced.h"

#include <workpool/team.h>

/* traced.c */

/* Calls the entry's function in that frame, and in a slice that continues the caller's path. */
void wp_call_entry_traced(struct wp_runner *runner, struct wp_frame *frame, struct wp_entry *entry);

/* Returns what `wait` does. If that is 0, the caller's path follows the group's tasks. */
int wp_group_wait_traced(wpool_group *group, struct wp_runner *runner, int64_t timeout,
			 int (*wait)(wpool_group *group, struct wp_runner *runner,
				     int64_t timeout));

/* traced_team.c */

/* What the members of one call of wpool_team() share. It starts as zero, but for the first two. */
struct wp_traced_team {
	void (*fn)(wpool_member *member, void *arg);
	void *arg;
	struct wp_pause caller;
	unsigned largest_size; /* that any pool would give it */

	/* Members are never more than one barrier apart. */
	struct wp_lock lock;
	struct wp_team_phase {
		uint64_t number;
		struct wp_path longest;
		uint64_t start[WP_LENGTHS], shortest[WP_LENGTHS];
	} phases[2];
};

struct wp_traced_member;

/* These enclose the caller's part in a team. `most` is as it was given to wpool_team(). */
void wp_team_trace_begin(struct wp_traced_team *team, struct wp_runner *runner, unsigned most);
void wp_team_trace_end(struct wp_traced_team *team, unsigned size);

/* Calls the team's function. Meanwhile *traced is set, for the second call. */
void wp_member_run_traced(struct wp_traced_team *team, struct wp_runner *runner,
			  wpool_member *member, struct wp_traced_member **traced);

/* Calls wpool_team_barrier(), with *traced NULL meanwhile. */
void wp_member_wait_traced(wpool_member *member, struct wp_traced_member **traced);

#endif
