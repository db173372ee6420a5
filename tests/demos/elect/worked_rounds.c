/* Values worked out apart from this program, for the algorithms in rounds, on both engines. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "support/run.h"

TestSuite(worked_rounds, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

static const char *const engines[] = {"--engine=threads", "--engine=pool"};

/* As "[leaders] decided last_round messages". Options that are not wanted are NULL. */
static void expect(const char *expected, const char *algorithm, const char *uids,
		   const char *option, const char *other_option)
{
	for (size_t i = 0; i < COUNT_OF(engines); i++) {
		struct run run = RUN(ELECT, algorithm, "--json", engines[i], "--uids", uids, option,
				     other_option);
		bool one_leader = expected[1] != ']' && expected[2] == ']';
		json_t *json = run_json(run, one_leader ? 0 : 1);
		char *leaders = json_dumps(json_object_get(json, "leaders"), JSON_COMPACT);
		char *decided = json_dumps(json_object_get(json, "decided"), JSON_ENCODE_ANY);
		char *got = xasprintf("%s %s %lld %lld", leaders, decided,
				      json_integer_value(json_object_get(json, "last_round")),
				      json_integer_value(json_object_get(json, "messages")));

		cr_assert_str_eq(got, expected, "%s %s %s: %s, not %s", algorithm, uids, engines[i],
				 got, expected);
		free(leaders);
		free(decided);
		free(got);
	}
}

Test(worked_rounds, rings)
{
	static const char *const algorithms[] = {"lcr", "hs", "timeslice", "timeslice-max",
						 "variable-speeds"};
	static const char *const rows[][6] = {
		{"1", "[0] 1 1 1", "[0] 1 1 2", "[0] 1 1 1", "[0] 3 3 3", "[0] 2 2 1"},
		{"1,2", "[1] 2 2 3", "[1] 4 4 10", "[0] 1 2 2", "[1] 5 6 6", "[0] 4 4 2"},
		{"2,3,1", "[1] 3 3 5", "[1] 9 9 23", "[2] 1 3 3", "[1] 8 9 9", "[2] 6 6 3"},
		{"1,2,3,4,5", "[4] 5 5 9", "[4] 19 19 49", "[0] 1 5 5", "[4] 14 15 15",
		 "[0] 10 10 5"},
		{"5,4,3,2,1", "[0] 5 5 15", "[0] 19 19 49", "[4] 1 5 5", "[0] 11 15 15",
		 "[4] 10 10 6"},
		{"3,7,2,8,5,4,9,6", "[6] 8 8 20", "[6] 22 22 89", "[2] 9 16 8", "[6] 28 32 24",
		 "[2] 32 32 10"},
		{"1,2,3,4,5,6,7,8,9", "[8] 9 9 17", "[8] 39 39 101", "[0] 1 9 9", "[8] 26 27 27",
		 "[0] 18 18 9"},
	};

	for (size_t row = 0; row < COUNT_OF(rows); row++)
		for (size_t i = 0; i < COUNT_OF(algorithms); i++)
			expect(rows[row][i + 1], algorithms[i], rows[row][0], NULL, NULL);
}

Test(worked_rounds, wake_ups_and_faults)
{
	static const char *const algorithms[] = {"lcr", "hs", "variable-speeds"};
	static const char *const rows[][4] = {
		{"--wake=0:1", "[3] 8 8 8", "[3] 21 21 52", "[2] 36 36 7"},
		{"--lose=1:3:next", "[] null 2 7", "[] null 6 20", "[2] 20 20 7"},
		{"--crash=1:3", "[] null 3 9", "[] null 6 21", "[] null 16 5"},
	};

	for (size_t row = 0; row < COUNT_OF(rows); row++)
		for (size_t i = 0; i < COUNT_OF(algorithms); i++)
			expect(rows[row][i + 1], algorithms[i], "3,7,2,8,5", rows[row][0], NULL);
}

Test(worked_rounds, floodmax)
{
	static const char path[] = "--network=1 / 0 2 / 1 3 / 2 4 / 3";
	static const char *const rows[][4] = {
		{"--network=1 / 2 / 3 / 4 / 0", NULL, "[3] 4 4 20", "[3] 4 4 10"},
		{path, NULL, "[3] 4 4 32", "[3] 4 4 15"},
		{path, "--diameter=6", "[3] 6 6 48", "[3] 6 6 15"},
		{"--shape=complete:5", NULL, "[3] 1 1 20", "[3] 1 1 20"},
		{path, "--diameter=1", "[1,3] 1 1 8", "[1,3] 1 1 8"},
		{path, "--diameter=0", "[1,3] 1 1 8", "[1,3] 1 1 8"},
	};

	for (size_t row = 0; row < COUNT_OF(rows); row++) {
		expect(rows[row][2], "floodmax", "3,7,2,8,5", rows[row][0], rows[row][1]);
		expect(rows[row][3], "floodmax-opt", "3,7,2,8,5", rows[row][0], rows[row][1]);
	}
	expect("[0] 1 1 0", "floodmax", "5", "--network=", NULL);
}

Test(worked_rounds, timeslice_elects_two_without_a_common_start)
{
	expect("[0,1] 3 3 2", "timeslice", "1,2", "--wake=0:3,1:1", NULL);
}

/* Were silent rounds played one by one, none of these would end. */
Test(worked_rounds, silent_rounds_are_jumped_over)
{
	expect("[1] 2999999999998 3000000000000 3", "timeslice",
	       "9000000000000000000,1000000000000,1000000000001", NULL, NULL);
	expect("[0] 2305843009213693952 2305843009213693952 2", "variable-speeds", "60,900", NULL,
	       NULL);
	expect("[1] 1000000000000 1000000000000 3", "floodmax-opt", "1,2",
	       "--diameter=1000000000000", NULL);
	expect("[1] 1000000000002 1000000000002 3", "lcr", "1,2", "--wake=0:1000000000000", NULL);
}

Test(worked_rounds, only_a_round_that_happens_can_be_too_late)
{
	expect("[0] 8 8 2", "variable-speeds", "2,70", NULL, NULL);
	expect("[0] 9223372036854775807 9223372036854775807 1", "timeslice", "9223372036854775807",
	       NULL, NULL);
	expect("[] null 4 1", "variable-speeds", "2,70", "--crash=1:1", NULL);
	assert_refused(RUN(ELECT, "variable-speeds", "--uids=62,70"), "2^63 - 1");
	assert_refused(RUN(ELECT, "variable-speeds", "--uids=2,70", "--lose=4:0:next"), "2^63 - 1");
	assert_refused(RUN(ELECT, "timeslice-max", "--uids=9223372036854775807"), "2^63 - 1");
	assert_refused(RUN(ELECT, "lcr", "--uids=1,2", "--wake=0:9223372036854775807"), "2^63 - 1");
}
