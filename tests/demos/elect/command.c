/* The command line: reports, graph files, explanations and refusals. */
#include <criterion/criterion.h>
#include <string.h>

#include "algorithms/algorithm.h"
#include "support/run.h"

TestSuite(command, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

static void expect_report(struct run run, int status, const char *words)
{
	cr_assert_eq(run.status, status, "%s", run.err);
	assert_contains(run.out, words);
}

Test(command, the_report_is_short_and_whole)
{
	cr_assert_str_eq(RUN(ELECT, "lcr", "--uids=3,7,2,8,5").out,
			 "LCR on a ring of 5 processes\n"
			 "leader           position 3, UID 8\n"
			 "decided in round 5\n"
			 "last round       5\n"
			 "messages         11 (bounds: 9 to 15)\n"
			 "largest message  4 bits\n"
			 "peak state       4 bits\n"
			 "check            passed: one leader, the right one, within the bounds\n");
}

Test(command, a_bound_past_64_bits_is_not_shown)
{
	expect_report(
		RUN(ELECT, "floodmax-opt", "--shape=path:5", "--diameter=9223372036854775807"), 0,
		"messages         24\n");
}

Test(command, sizes_in_bits_are_those_of_the_run)
{
	json_t *lcr = run_json(RUN(ELECT, "lcr", "--uids=1,1024", "--json"), 0);
	json_t *views = run_json(RUN(ELECT, "views", "--shape=path:2", "--json"), 1);
	json_t *bits = run_json(RUN(ELECT, "view-bits", "--shape=path:3", "--json"), 0);
	json_t *one_bit = run_json(RUN(ELECT, "one-bit", "--shape=path:3", "--json"), 0);

	cr_assert_eq(number_at(lcr, "largest_message_bits"), 11);
	cr_assert_eq(number_at(lcr, "peak_state_bits"), 11);
	cr_assert_eq(number_at(views, "largest_message_bits"), 3 * strlen("1(1.1())"));
	cr_assert_geq(number_at(views, "peak_state_bits"), 3 * strlen("(1.1(1.1()))"));
	cr_assert_eq(number_at(lcr, "total_bits"), 1 + 11 + 11);
	cr_assert_eq(number_at(views, "total_bits"), 66);
	cr_assert_eq(number_at(bits, "total_bits"), 915);
	cr_assert_eq(number_at(bits, "largest_message_bits"), 1);
	cr_assert_eq(number_at(one_bit, "largest_message_bits"), 1);
	cr_assert_eq(number_at(one_bit, "peak_state_bits"), 1);
}

Test(command, symmetry_is_shown_as_classes)
{
	static const char *const names[] = {"views", "view-bits", "probes"};

	for (size_t i = 0; i < COUNT_OF(names); i++)
		expect_report(RUN(ELECT, names[i], "--network=1 / 0 2 / 3 1 / 2"), 1,
			      "leader           impossible\nlook alike       {1, 2} {0, 3}\n");
	expect_report(RUN(ELECT, "one-bit", "--ring=3", "--json"), 1,
		      "\"verdicts\": [\"impossible\", \"impossible\", \"impossible\"], "
		      "\"classes\": [[0, 1, 2]]");
}

Test(command, a_failure_is_explained)
{
	static const char uids[] = "--uids=3,7,2,8,5";

	expect_report(RUN(ELECT, "lcr", uids, "--lose=1:0:next", "--lose=2:4:1"), 1,
		      "UID 8 was lost in round 2, from position 4 to 0");
	expect_report(RUN(ELECT, "hs", uids, "--crash=3:2"), 1, "position 3 crashed in round 2");
	expect_report(RUN(ELECT, "lcr", uids, "--crash=1:3"), 1, "to 1, which had crashed");
	expect_report(RUN(ELECT, "timeslice", "--uids=1,2", "--wake=0:3,1:1"), 1, "same round");
	expect_report(RUN(ELECT, "floodmax", uids, "--shape=path:5", "--diameter=1"), 1,
		      "position 1 is 2 hops from position 3, so a --diameter of 1 is too small");
}

Test(command, a_diameter_that_is_too_small_is_remarked_on_even_if_the_run_passes)
{
	struct run lucky = RUN(ELECT, "floodmax", "--shape=path:6", "--diameter=2");

	expect_report(lucky, 0, "passed");
	assert_contains(lucky.err, "--diameter 2 is below the true diameter, 5");
	assert_contains(
		RUN(ELECT, "floodmax-opt", "--network=1 / 2 / 0", "--diameter=0", "--json").err,
		"below the true diameter, 2");
	cr_assert_str_empty(RUN(ELECT, "floodmax", "--shape=path:6", "--diameter=5").err);
	cr_assert_str_empty(RUN(ELECT, "floodmax", "--network=1 / 0", "--diameter=0").err);
}

Test(command, help_lists_every_row_of_the_table_of_algorithms)
{
	const char *helps[] = {RUN(ELECT, "--help").out, RUN(ELECT, "sweep", "--help").out};
	char row[64];

	for (const char *const *name = algorithm_names(); *name; name++) {
		snprintf(row, sizeof(row), "\n  %-16s %s", *name, algorithm_named(*name)->title);
		for (size_t i = 0; i < COUNT_OF(helps); i++)
			assert_contains(helps[i], row);
	}
}

Test(command, the_pool_flags_choose_the_pool_engine)
{
	static const char *const cases[][2] = {
		{"--seed=1", "threads"},
		{"--workers=2", "pool"},
		{"--topology=distributed", "pool"},
		{"--polling=random", "pool"},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++)
		cr_assert_str_eq(
			string_at(run_json(RUN(ELECT, "hs", "--ring=4", "--json", cases[i][0]), 0),
				  "engine"),
			cases[i][1]);
}

Test(command, a_random_ring_follows_the_seed)
{
	const char *first = RUN(ELECT, "lcr", "--ring=50").out;

	cr_assert_str_eq(RUN(ELECT, "lcr", "--ring=50", "--seed=1", "--engine=pool").out, first);
	cr_assert_str_neq(RUN(ELECT, "lcr", "--ring=50", "--seed=2").out, first);
}

Test(command, graph_files_give_positions_ports_and_names)
{
	write_file("path.csv", "\xef\xbb\xbfTo;From\r\nb;a\r\nb;a\r\n\"<c>\";b\r\nb;b\r\n");
	write_file("path.gr", "p sp 3 2\na 2 3 5\na 2 1 5\n");
	write_file("ring.txt", "x y\ny z\nz x\n");
	expect_report(RUN(ELECT, "floodmax", "--graph=path.csv", "--undirected", "--json"), 0,
		      "\"leader_names\": [\"<c>\"], \"messages\": 8,");
	expect_report(RUN(ELECT, "probes", "--graph=path.gr", "--json"), 0,
		      "\"leaders\": [1], \"leader_names\": [\"2\"], \"messages\": 94,");
	expect_report(RUN(ELECT, "hs", "--graph=ring.txt", "--uids=2,3,1"), 0,
		      "position 1 (vertex y), UID 3");
	assert_refused(RUN(ELECT, "floodmax", "--graph=path.gr"),
		       "path.gr: the network is not connected: no path leads from '1' to '2'; if "
		       "its links go both ways, add --undirected");
	assert_refused(RUN(ELECT, "hs", "--graph=ring.txt", "--log=./ring.txt"), "ring.txt");
	cr_assert_str_eq(read_file("ring.txt"), "x y\ny z\nz x\n");
	write_file("bad.gr", "p sp 3 1\na 1 9 5\n");
	assert_refused(RUN(ELECT, "floodmax", "--graph=bad.gr"), "bad.gr:2:");
}

/* The words that the error must hold, then the arguments. */
static void expect_refusals(const char *const cases[][5], size_t count)
{
	for (size_t i = 0; i < count; i++)
		assert_refused(RUN(ELECT, cases[i][1], cases[i][2], cases[i][3], cases[i][4]),
			       cases[i][0]);
}

Test(command, bad_input_names_its_cause)
{
	static const char *const cases[][5] = {
		{"no algorithm", "--ring=3"},
		{"floodmax-opt", "bully", "--ring=3"},
		{"no processes", "lcr"},
		{"the UID 4 is repeated", "lcr", "--uids=4,7,4"},
		{"--uids", "lcr", "--uids=0,1"},
		{"--ring", "lcr", "--ring=0"},
		{"has 3 nodes", "floodmax", "--uids=1,2", "--shape=path:3"},
		{"needs a ring", "hs", "--shape=star:4"},
		{"not connected", "probes", "--network=1 / 0 / 3 / 2"},
		{"no path leads from node 1 to node 0", "floodmax", "--network=1 /"},
		{"node 0 lists 2, but 2 does not list 0", "views", "--network=1 2 / 0 2 / 1"},
		{"lists itself", "views", "--network=0 1 / 0"},
		{"lists 1 twice", "views", "--network=1 1 / 0"},
		{"from 0 to 1", "views", "--network=1 / 2"},
		{"unknown shape", "floodmax", "--shape=torus:4"},
		{"power of two", "floodmax", "--shape=hypercube:3"},
		{"has no UIDs", "views", "--uids=1,2"},
		{"takes --delay", "views", "--ring=2", "--crash=0:1"},
		{"needs rounds", "timeslice", "--ring=2", "--delay=2"},
		{"already ends", "views", "--ring=2", "--announce"},
		{"has UIDs", "lcr", "--ring=2", "--draw-view=v.svg"},
		{"expected --draw-view", "views", "--ring=2", "--view-depth=1"},
		{"--view-of", "views", "--ring=2", "--draw-view=v.svg", "--view-of=2"},
		{"same file", "views", "--ring=2", "--draw-view=v.svg", "--draw-network=v.svg"},
		{"--log FILE has the states", "lcr", "--ring=2", "--states", "--json"},
		{"POS:ROUND", "lcr", "--ring=2", "--wake=1"},
		{"a position in --crash", "lcr", "--ring=2", "--crash=2:1"},
		{"position 0 twice", "lcr", "--ring=2", "--wake=0:1,0:2"},
		{"next, previous or a port", "lcr", "--ring=2", "--lose=1:0:left"},
		{"no link to the previous", "floodmax", "--ring=3", "--lose=1:0:previous"},
		{"--engine pool", "lcr", "--ring=2", "--engine=threads", "--workers=2"},
		{"standard output", "lcr", "--ring=2", "--json", "--log=-"},
		{"--diagram", "lcr", "--ring=2", "--diagram=-", "--log=-"},
		{"--diagram", "lcr", "--ring=2", "--diagram=out", "--log=out"},
	};

	expect_refusals(cases, COUNT_OF(cases));
}

Test(command, what_cannot_finish_is_refused_with_the_limit)
{
	static const char *const cases[][5] = {
		{"the limit is 30000; use --engine pool", "lcr", "--ring=30001"},
		{"limit of 4 nodes", "one-bit", "--ring=5"},
		{"limit of 255 nodes", "probes", "--ring=256"},
		{"budget of 20000000", "views", "--shape=complete:9"},
		{"budget of 20000000", "view-bits", "--ring=5000"},
		{"budget of 93 messages; raise it with --budget", "probes", "--shape=path:3",
		 "--budget=93"},
		{"budget of 14", "lcr", "--uids=5,4,3,2,1", "--budget=14"},
		{"budget of 1000000000", "floodmax", "--ring=3", "--diameter=1000000000000"},
		{"more memory", "views", "--shape=complete:9", "--budget=9000000000000000000"},
		{"limit of 50000000 arcs", "floodmax", "--shape=complete:100000"},
		{"room for 32 processes", "lcr", "--ring=33", "--states"},
		{"room for 64 processes", "lcr", "--ring=65", "--draw-network=n.svg"},
		{"at most 8", "views", "--ring=3", "--draw-view=v.svg", "--view-depth=9"},
		{"room for 256 processes", "lcr", "--ring=257", "--diagram=d.svg"},
	};

	expect_refusals(cases, COUNT_OF(cases));
	cr_assert_eq(RUN(ELECT, "probes", "--shape=path:3", "--budget=94").status, 0);
	cr_assert_eq(RUN(ELECT, "lcr", "--uids=5,4,3,2,1", "--budget=15").status, 0);
}
