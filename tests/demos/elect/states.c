/* Processes' states, in the table and in the log. */
#include <string.h>

#include "fixture.h"
#include "support/run.h"

TestSuite(states, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

Test(states, the_table_has_each_busy_round)
{
	assert_contains(
		RUN(ELECT, "variable-speeds", "--uids=2,1", "--states").out,
		"round          0 (UID 2)                       1 (UID 1)\n"
		"1      starts  least 2, holds 2 until round 4  least 1, holds 1 until round 2\n"
		"       state   least 2, holds 2 until round 4  least 1, holds 1 until round 2\n"
		"2      sends                                   1 → 0\n"
		"       state   least 1, holds 1 until round 4  least 1\n"
		"4      sends   1 → 1\n"
		"       state   least 1                         leader, least 1\n\n");
}

Test(states, the_table_shows_sleep_losses_and_crashes)
{
	assert_contains(RUN(ELECT, "hs", "--uids=2,1", "--wake=0:1", "--lose=1:0:next",
			    "--crash=1:1", "--states")
				.out,
			"       sends   2 out 1 → 1 (lost), 1 (lost)\n"
			"       state   phase 0                       crashed\n");
	assert_contains(RUN(ELECT, "lcr", "--uids=3,2,1", "--wake=0:1", "--states").out,
			"undecided  undecided  asleep\n");
}

Test(states, a_long_table_says_where_it_stops)
{
	struct run run = RUN(ELECT, "floodmax", "--ring=2", "--diameter=600", "--states");

	assert_contains(run.out, "\n500 ");
	cr_assert_null(strstr(run.out, "\n501 "));
	assert_contains(run.err, "limit of 500");
}

Test(states, the_log_has_each_change_once)
{
	const char *log = RUN(ELECT, "floodmax", "--shape=path:3", "--log=-").out;

	assert_contains(
		log,
		"{\"round\": 1, \"event\": \"wake\", \"position\": 0, \"state\": \"greatest 1\"}");
	assert_contains(
		log,
		"{\"round\": 1, \"event\": \"state\", \"position\": 0, \"state\": \"greatest 2\"}");
	assert_contains(log, "\"position\": 0, \"state\": \"follower, greatest 3\"}");
	cr_assert_eq(occurrences(log, "\"event\": \"state\""), 2 + 3);
}

Test(states, anonymous_nodes_describe_themselves)
{
	static const char *const cases[][2] = {
		{"views", "builds depth 4, awaits port 1"},
		{"view-bits", "depth 1, awaits port 1"},
		{"probes", "seeks a smaller view, asks 1 2"},
		{"one-bit", "bit 1, instruction "},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		const char *log =
			RUN(ELECT, cases[i][0], "--shape=path:3", "--delay=4", "--log=-").out;

		assert_contains(log, cases[i][1]);
		assert_contains(log, "\"position\": 1, \"state\": \"leader, halted\"");
	}
}
