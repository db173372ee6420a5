#include "harness.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

TestSuite(harness, .timeout = 60);

static char turns[16];

struct script {
	char letter;
	double values[3];
	uint64_t answers[3];
	size_t calls;
};

static bool play(void *arg, perf_trial *trial)
{
	struct script *script = arg;

	turns[strlen(turns)] = script->letter;
	trial->value = script->values[script->calls];
	trial->answer = script->answers[script->calls++];
	return trial->value > 0;
}

static bool compare(perf_harness *harness, struct script a, struct script b, perf_contender *both)
{
	both[0] = (perf_contender){"first", play, .arg = &a};
	both[1] = (perf_contender){"second", play, .arg = &b};
	bool right = perf_compare(harness, "row", PERF_NUMBER, both, 2);
	both[0].arg = both[1].arg = NULL;
	return right;
}

static const struct script steady = {'a', .values = {1, 1, 1}};

Test(harness, contenders_take_turns_and_get_best_median_and_spread)
{
	perf_harness harness = {.rounds = 3};
	perf_contender both[2];

	cr_assert(compare(&harness, steady, (struct script){'b', .values = {8, 2, 4}}, both));
	cr_assert_str_eq(turns, "abbaab");
	cr_assert_eq(both[1].best, 2);
	cr_assert_eq(both[1].median, 4);
	cr_assert_eq(both[1].spread, 1.5);
	cr_assert_eq(perf_finish(&harness), 0);
}

Test(harness, a_ratio_compares_trials_of_the_same_round)
{
	perf_harness harness = {.rounds = 3};
	perf_contender both[2];

	cr_assert(compare(&harness, (struct script){'a', .values = {2, 6, 8}},
			  (struct script){'b', .values = {1, 6, 4}}, both));
	cr_assert_eq(perf_ratio(&both[0], &both[1]), 2);
}

Test(harness, a_wrong_answer_in_the_last_round_gets_no_figure_and_fails_the_run)
{
	perf_harness harness = {.rounds = 3};
	perf_contender both[2];

	cr_assert(!compare(&harness, steady, (struct script){'b', {1, 1, 1}, {0, 0, 7}, 0}, both));
	cr_assert_eq(both[0].median, 1);
	cr_assert(isnan(both[1].median));
	cr_assert(isnan(perf_ratio(&both[0], &both[1])));
	cr_assert_eq(perf_finish(&harness), 1);
}

Test(harness, a_failed_contender_is_not_run_again_and_fails_the_run)
{
	perf_harness harness = {.rounds = 3};
	perf_contender both[2];

	cr_assert(!compare(&harness, steady, (struct script){.letter = 'b'}, both));
	cr_assert_str_eq(turns, "abaa");
	cr_assert_eq(perf_finish(&harness), 1);
}

Test(harness, filters_that_leave_nothing_fail_the_run)
{
	perf_harness harness = {.rounds = 1, .contenders = "third,f"};
	perf_contender both[2];

	compare(&harness, steady, steady, both);
	cr_assert_eq(perf_finish(&harness), 1);
	harness.contenders = "third,f*";
	compare(&harness, steady, steady, both);
	cr_assert_str_eq(turns, "a");
	cr_assert_eq(perf_finish(&harness), 0);
}

Test(harness, a_missed_target_is_reported_but_does_not_fail_the_run)
{
	perf_harness harness = {0};

	cr_assert(perf_target(&harness, "ratio", 2, PERF_AT_LEAST, 2));
	cr_assert(!perf_target(&harness, "ratio", 1.9, PERF_AT_LEAST, 2));
	cr_assert(perf_target(&harness, "ratio", 2, PERF_AT_MOST, 2));
	cr_assert(!perf_target(&harness, "ratio", 2.1, PERF_AT_MOST, 2));
	cr_assert_eq(perf_finish(&harness), 0);
}

Test(harness, a_child_reports_its_status_and_peak_memory)
{
	const char *const small[] = {"false", NULL};
	const char *const large[] = {"dd",      "if=/dev/zero", "bs=200000000",
				     "count=1", "status=none",  NULL};
	perf_usage usage;

	cr_assert(!perf_child_exec(small, NULL, &usage));
	cr_assert(usage.peak_bytes < 2e8);
	cr_assert(perf_child_exec(large, NULL, &usage));
	cr_assert(usage.peak_bytes >= 2e8);
}
