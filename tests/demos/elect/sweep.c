/* The sweep: its tables, JSON and plots. */
#include <string.h>

#include "fixture.h"
#include "support/run.h"

TestSuite(sweep, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

static double swept(const json_t *sweep, size_t row, const char *count, const char *key)
{
	return number_at(
		json_object_get(json_array_get(json_object_get(sweep, "results"), row), count),
		key);
}

Test(sweep, finds_the_best_and_worst_orders)
{
	json_t *sweep = run_json(
		RUN(ELECT, "sweep", "lcr,hs", "--sizes=32,4", "--plot=p.svg", "--json"), 0);

	/* Over all orders, LCR's mean is n times the n-th harmonic number. */
	cr_assert_float_eq(swept(sweep, 0, "messages", "random"), 4 + 2 + 4.0 / 3 + 1, 1e-9);
	cr_assert_eq(swept(sweep, 1, "messages", "best"), 63);
	cr_assert_eq(swept(sweep, 1, "messages", "worst"), 528);
	cr_assert_eq(swept(sweep, 3, "messages", "upper_bound"), 8 * 32 * 6);
	cr_assert_gt(swept(sweep, 3, "messages", "worst"), swept(sweep, 3, "messages", "random"));
	cr_assert_eq(swept(sweep, 3, "rounds", "worst"), 3 * 32 - 2);
	assert_contains(read_svg("p.svg"), "hs, upper bound");
	assert_contains(read_svg("p.svg"), "lcr, worst order = upper bound");
	assert_contains(read_svg("p.svg"), "lcr, random orders");
	assert_contains(read_svg("p.svg"), "Rounds to elect");
}

Test(sweep, takes_shapes_threads_and_anonymous_algorithms)
{
	json_t *sweep = run_json(RUN(ELECT, "sweep", "floodmax,views", "--shape=path",
				     "--sizes=1,4", "--engine=threads", "--plot=p.svg", "--json"),
				 0);

	cr_assert_eq(swept(sweep, 1, "messages", "worst"), 3 * 6);
	cr_assert_eq(swept(sweep, 3, "messages", "worst"), 6 * 6);
	assert_contains(read_svg("p.svg"), "views");
	assert_refused(RUN(ELECT, "sweep", "lcr"), "sizes");
	assert_refused(RUN(ELECT, "sweep", "lcr", "--sizes=8,4,8"), "8 twice");
	assert_refused(RUN(ELECT, "sweep", "one-bit", "--sizes=3,5"), "at size 5");
}

static double worst_of(const json_t *sweep, size_t row, const char *count)
{
	return number_at(
		json_object_get(json_array_get(json_object_get(sweep, "by_least_uid"), row), count),
		"worst");
}

Test(sweep, shows_by_default_that_few_messages_cost_time)
{
	json_t *sweep = run_json(RUN(ELECT, "sweep", "hs,timeslice,variable-speeds", "--sizes=8",
				     "--plot=p.svg", "--json"),
				 0);

	cr_assert_eq(json_array_size(json_object_get(sweep, "results")), 3);
	cr_assert_eq(swept(sweep, 1, "rounds", "worst"), 8);
	for (size_t i = 0, least = 1; least <= 16; i++, least *= 2) {
		cr_assert_eq(worst_of(sweep, i, "rounds"), 22);
		cr_assert_eq(worst_of(sweep, 5 + i, "rounds"), 8 * least);
		cr_assert_eq(worst_of(sweep, 5 + i, "messages"), 8);
		cr_assert_eq(worst_of(sweep, 10 + i, "rounds"), 8 << least);
	}
	assert_contains(read_svg("p.svg"), ">least UID<");
	assert_contains(read_svg("p.svg"), "timeslice, 8 messages");
	assert_contains(read_svg("p.svg"), "variable-speeds, least UID 16");
	assert_contains(RUN(ELECT, "sweep", "variable-speeds", "--sizes=8").out, " 524288 ");
}

Test(sweep, takes_other_least_uids)
{
	json_t *sweep = run_json(RUN(ELECT, "sweep", "timeslice,views", "--sizes=3",
				     "--least-uids=1000,7", "--plot=p.svg", "--json"),
				 0);

	cr_assert_eq(swept(sweep, 0, "rounds", "worst"), 21);
	cr_assert_eq(swept(sweep, 1, "messages", "worst"), 24);
	cr_assert_eq(json_array_size(json_object_get(sweep, "by_least_uid")), 2);
	cr_assert_eq(worst_of(sweep, 1, "rounds"), 3000);
	cr_assert_null(strstr(RUN(ELECT, "sweep", "lcr,hs", "--sizes=3").out, "least UID"));
	assert_refused(RUN(ELECT, "sweep", "views", "--sizes=3", "--least-uids=2"), "no UIDs");
	assert_refused(RUN(ELECT, "sweep", "variable-speeds", "--sizes=3", "--least-uids=70"),
		       "least UID 70");
}

Test(sweep, gives_the_bits_of_anonymous_algorithms_beside_their_bounds)
{
	static const char *const keys[] = {"largest_message_bits", "peak_state_bits", "total_bits"};
	json_t *sweep = run_json(RUN(ELECT, "sweep", "views,view-bits,probes,one-bit", "--sizes=3",
				     "--plot=p.svg", "--json"),
				 0);

	cr_assert_eq(swept(sweep, 0, "total_bits", "worst"), 2628);
	cr_assert_eq(swept(sweep, 3, "total_bits", "worst"), 78);
	/* The check has held each to its bound. A bound that is far off would teach nothing. */
	for (size_t row = 0; row < 4; row++) {
		for (size_t i = 0; i < COUNT_OF(keys); i++) {
			double worst = swept(sweep, row, keys[i], "worst");
			double bound = swept(sweep, row, keys[i], "upper_bound");

			cr_assert(worst <= bound && bound <= 3 * worst, "%zu: %s", row, keys[i]);
		}
	}
	assert_contains(read_svg("p.svg"), "Peak state of a node");
	assert_contains(read_svg("p.svg"), "probes, bound");
	assert_contains(RUN(ELECT, "sweep", "views", "--sizes=3").out, " 2628       3060\n");
}
