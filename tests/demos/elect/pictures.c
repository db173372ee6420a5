/* The log and the diagram. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "fixture.h"
#include "show/labels.h"
#include "support/run.h"

TestSuite(pictures, .timeout = 240, .init = scratch_enter, .fini = scratch_leave);

Test(pictures, the_log_has_every_event_in_order)
{
	struct run run = RUN(ELECT, "lcr", "--uids=1,2", "--wake=0:1", "--crash=0:4", "--log=-");

	cr_assert_str_eq(
		run.out,
		"{\"round\": 1, \"event\": \"wake\", \"position\": 0, \"state\": \"undecided\"}\n"
		"{\"round\": 1, \"event\": \"send\", \"from\": 0, \"to\": 1, \"port\": 1, "
		"\"message\": \"1\", \"uid\": 1}\n"
		"{\"round\": 1, \"event\": \"receive\", \"from\": 0, \"to\": 1, \"port\": 1, "
		"\"message\": \"1\", \"uid\": 1}\n"
		"{\"round\": 1, \"event\": \"wake\", \"position\": 1}\n"
		"{\"round\": 1, \"event\": \"state\", \"position\": 1, \"state\": \"undecided\"}\n"
		"{\"round\": 2, \"event\": \"send\", \"from\": 1, \"to\": 0, \"port\": 1, "
		"\"message\": \"2\", \"uid\": 2}\n"
		"{\"round\": 2, \"event\": \"receive\", \"from\": 1, \"to\": 0, \"port\": 1, "
		"\"message\": \"2\", \"uid\": 2}\n"
		"{\"round\": 3, \"event\": \"send\", \"from\": 0, \"to\": 1, \"port\": 1, "
		"\"message\": \"2\", \"uid\": 2}\n"
		"{\"round\": 3, \"event\": \"receive\", \"from\": 0, \"to\": 1, \"port\": 1, "
		"\"message\": \"2\", \"uid\": 2}\n"
		"{\"round\": 3, \"event\": \"leader\", \"position\": 1}\n"
		"{\"round\": 3, \"event\": \"state\", \"position\": 1, \"state\": \"leader\"}\n"
		"{\"round\": 4, \"event\": \"crash\", \"position\": 0}\n");
	assert_contains(run.err, "position 1, UID 2");
}

static void assert_log_adds_up(struct run run)
{
	const char *log = read_file("log");
	double messages = number_at(run_json(run, run.status), "messages"), round = 1;

	cr_assert_eq(occurrences(log, "\"send\""), messages);
	cr_assert_eq(occurrences(log, "\"receive\"") + occurrences(log, "\"lose\""), messages);
	for (const char *line = log; *line; line = strchr(line, '\n') + 1) {
		json_t *event = json_loadb(line, strcspn(line, "\n"), 0, NULL);

		cr_assert_geq(number_at(event, "round"), round);
		round = number_at(event, "round");
		json_decref(event);
	}
}

Test(pictures, the_log_accounts_for_every_message)
{
	assert_log_adds_up(RUN(ELECT, "hs", "--ring=20", "--wake=0:1,7:3", "--crash=3:30",
			       "--loss-rate=0.02", "--log=log", "--json"));
	assert_contains(read_file("log"), "\"conflict\"");
	assert_contains(read_file("log"), "\"cause\": \"link\"");
	assert_log_adds_up(
		RUN(ELECT, "probes", "--shape=path:3", "--delay=5", "--log=log", "--json"));
	assert_log_adds_up(RUN(ELECT, "hs", "--ring=20", "--wake=0:1,7:3", "--crash=3:9",
			       "--loss-rate=0.02", "--delay=9", "--log=log", "--json"));
	assert_contains(read_file("log"), "\"cause\": \"crash\"");
}

Test(pictures, views_go_as_the_known_strings_and_bits)
{
	const char *log = RUN(ELECT, "view-bits", "--shape=path:2", "--log=-").out;
	static const char send[] = "\"send\", \"from\": 0, \"to\": 1, \"port\": 1, \"message\": \"";

	for (const char *bit = "110000100"; *bit; bit++) {
		log = strstr(log, send);
		cr_assert_not_null(log);
		log += strlen(send);
		cr_assert_eq(*log, *bit);
	}
	assert_contains(RUN(ELECT, "views", "--shape=path:3", "--log=-").out,
			"\"from\": 1, \"to\": 0, \"port\": 1, \"message\": "
			"\"1(1.1(1.1())10.1(1.10()))\"");
}

Test(pictures, views_are_labelled_by_depth_with_a_key)
{
	const char *svg = RUN(ELECT, "views", "--shape=star:4", "--diagram=-").out;

	assert_contains(svg, "A number is the depth of the view");
	cr_assert_null(strstr(svg, "no room"));
	cr_assert_eq(occurrences(svg, ">5<"), 6 + 1, "one on each arc, and the tick");
}

/* The run would pass its budget, so a message about the log shows that it ended before that. */
Test(pictures, a_log_that_cannot_be_written_ends_the_run)
{
	assert_contains(RUN(ELECT, "lcr", "--ring=200", "--order=descending", "--budget=10000",
			    "--log=/dev/full")
				.err,
			"/dev/full: cannot write: No space left");
}

Test(pictures, the_diagram_shows_each_message_and_the_leader)
{
	cr_assert_eq(RUN(ELECT, "hs", "--uids=20,30,10", "--diagram=d.svg").status, 0);

	const char *svg = read_svg("d.svg");

	cr_assert_eq(occurrences(svg, " out ") + occurrences(svg, " in<"), 23);
	cr_assert_eq(occurrences(svg, ">30 out 4<"), 2);
	cr_assert_eq(occurrences(svg, ">leader<"), 2, "once in the legend, and once at the leader");
	cr_assert_null(strstr(svg, ">lost<"));
}

Test(pictures, the_diagram_shows_faults_and_silence)
{
	RUN(ELECT, "timeslice", "--uids=1000,2000,3000", "--lose=2998:0:next", "--crash=2:3000",
	    "--diagram=d.svg");
	assert_contains(read_svg("d.svg"), ">2997 rounds of silence<");
	assert_contains(read_svg("d.svg"), ">lost<");
	assert_contains(read_svg("d.svg"), ">crashes<");
}

Test(pictures, names_stay_text_and_a_long_run_is_cut)
{
	write_file("g.csv", "from,to\n<a&b>,c\nc,d\n");
	cr_assert_eq(RUN(ELECT, "probes", "--graph=g.csv", "--diagram=d.svg").status, 0);
	assert_contains(read_svg("d.svg"), "&lt;a&amp;b&gt;");
	assert_contains(RUN(ELECT, "floodmax", "--ring=2", "--diameter=600", "--diagram=d.svg").err,
			"limit of 500");
	assert_contains(read_svg("d.svg"), "Only the start");
}

Test(pictures, a_run_that_is_stopped_leaves_no_file)
{
	assert_refused(RUN(ELECT, "lcr", "--uids=5,4,3,2,1", "--budget=12", "--log=log",
			   "--diagram=d.svg"),
		       "budget");
	cr_assert_eq(count_files("."), 0);
}

Test(pictures, a_name_that_promises_another_format_gets_one_remark)
{
	static const char *const others[] = {"--plot=a.png", "--plot=a.svg.PDF", "--plot=a.jpeg"};
	static const char *const fitting[] = {"--plot=a.SVG", "--plot=./a", "--plot=a.1",
					      "--plot=-"};

	for (size_t i = 0; i < COUNT_OF(others); i++) {
		struct run run = RUN(ELECT, "sweep", "lcr", "--sizes=2", others[i]);

		cr_assert_eq(run.status, 0);
		cr_assert_eq(occurrences(run.err, "pictures are SVG"), 1);
		read_svg(others[i] + strlen("--plot="));
	}
	for (size_t i = 0; i < COUNT_OF(fitting); i++)
		cr_assert_null(
			strstr(RUN(ELECT, "sweep", "lcr", "--sizes=2", fitting[i]).err, "SVG"));
	cr_assert_str_empty(RUN(ELECT, "lcr", "--ring=2", "--log=a.txt").err);
}

Test(pictures, the_diagram_marks_the_phases_of_hs_and_who_begins_them)
{
	const char *svg = RUN(ELECT, "hs", "--uids=3,7,2,8", "--diagram=-").out;

	assert_contains(strstr(strstr(svg, ">phase 0<"), ">phase 1<"), ">phase 2<");
	cr_assert_null(strstr(svg, ">phase 3<"));
	cr_assert_eq(occurrences(svg, "r=\"5\" fill=\"" ORANGE), 3, "UID 7 once, and UID 8 twice");
}

Test(pictures, a_flood_and_a_burst_of_bits_have_one_label_each)
{
	const char *flood = RUN(ELECT, "floodmax", "--shape=grid:3x3",
				"--uids=11,12,13,14,15,16,17,18,19", "--diagram=-")
				    .out;
	const char *bits = RUN(ELECT, "view-bits", "--shape=path:2", "--diagram=-").out;

	/* The heading, and then the 1, 3, 6 and 8 processes that know it in the four rounds. */
	cr_assert_eq(occurrences(flood, ">19<"), 1 + 1 + 3 + 6 + 8);
	cr_assert_eq(occurrences(bits, ">110000100<"), 2);
}

Test(pictures, the_probes_of_three_nodes_fit_a_page_with_all_their_labels)
{
	const char *svg = RUN(ELECT, "probes", "--shape=path:3", "--diagram=-").out;

	cr_assert_lt(strtod(strstr(svg, "height=\"") + strlen("height=\""), NULL), 1500);
	cr_assert_eq(occurrences(svg, ">out ") + occurrences(svg, ">back ") +
			     occurrences(svg, ">DONE<"),
		     94);
}

Test(pictures, a_label_moves_along_its_line_until_it_has_room)
{
	struct labels labels = {.svg = fopen("/dev/null", "w")};
	struct span line = {{0, 0}, {100, 0}};

	cr_assert(label_line(&labels, line, 20, BLUE, "12345"));
	cr_assert(label_line(&labels, line, 20, BLUE, "12345"));
	cr_assert_gt(labels.spans[1].start.x, labels.spans[0].end.x);
	cr_assert_not(label_line(&labels, line, 20, BLUE, "12345"));
	fclose(labels.svg);
	free(labels.spans);
}
