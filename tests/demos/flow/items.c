/* Where a template's items come from: lists, tables and streams. */
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "fixtures.h"

FLOW_SUITE(items);

#define SHOW(words) ("--command=printf '<%s>' " words)

Test(items, lists_make_their_product)
{
	write_file("file", "in/x.c\r\nin/y.c\r\n");
	cr_assert_str_eq(
		FLOW("run", "-k", SHOW("{2/.}{1}"), ":::", "-1", "a b", "::::", "file").out,
		"<x-1><y-1><xa b><ya b>");
	cr_assert_str_eq(
		FLOW("run", "--command=printf %s,", ":::", "a b", ":::", "", "--keep-order").out,
		"a b,,");
	cr_assert_str_eq(FLOW("run", SHOW("{} '{}'"), ":::", "a", ":::", "b").out, "<a><b><a b>");
	cr_assert_str_eq(FLOW("run", SHOW(""), "--", ":::", "--json").out, "<--json>");
	cr_assert_str_eq(FLOW("run", "-k", ":::", "echo a", "echo b").out, "a\nb\n");
	cr_assert_str_empty(FLOW("run", SHOW(""), ":::", "a", ":::").out);
}

Test(items, product_beyond_the_limit_is_refused)
{
	write_numbers("n", 4000);
	assert_refused(FLOW("run", SHOW(""), "::::", "n", "n", "n", "n", "n", "n"),
		       "too many jobs");
}

Test(items, template_in_place_of_the_jobs_is_named)
{
	assert_refused(FLOW("run", "gzip {}"), "--command");
	assert_refused(FLOW("run", "gzip", ":::", "a"), "--command");
	assert_refused(FLOW("run", "gzip", "{}"), "--command");
	assert_contains(FLOW("run", "--command=no-such-tool", ":::", "a").err,
			"cannot start no-such-tool: no such program");
}

Test(items, columns_are_named_and_the_header_is_no_job)
{
	static const char *const cases[][3] = {
		{"rate,size\n1,32\n2,\"6,4\"\n", SHOW("{size} {1}"), "<32><1><6,4><2>"},
		{"\xef\xbb\xbfSweep;\r\n;\r\nLearning Rate;Size\r\na;\r\n",
		 SHOW("{learning_rate} {size}"), "<a><>"},
		{"a,b\n1,2\n", SHOW("{2}"), "<2>"},
		{"a,b\n1,2\n", SHOW(""), "<1,2>"},
		{"n\nx\n1\n2\n", SHOW(""), "<x><1><2>"},
		{"\"file\"\nin/a.c\n", SHOW("{/.}"), "<a>"},
		{"x,work\nlight,1\nheavy,9\n", SHOW("{x}"), "<heavy><light>"},
		{"", SHOW(""), ""},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("t.csv", cases[i][0]);

		struct run run = FLOW("run", "t.csv", "-j1", cases[i][1]);

		cr_assert_str_eq(run.out, cases[i][2], "%s gave %s%s", cases[i][0], run.out,
				 run.err);
	}
	write_file("t.csv", "size,rate\n1,2\n");
	assert_contains(FLOW("run", "t.csv", SHOW("{szie} {rate}")).err, "no column 'szie'");
	assert_contains(FLOW("run", "t.csv", SHOW("")).err, "line 1 is taken as the header");
}

Test(items, row_is_known_by_the_cells_that_are_used)
{
	write_file("t.csv", "a,b,note\n1,2,x\n");
	cr_assert_str_eq(FLOW("run", "t.csv", SHOW("{a} {b}"), "--journal=j").out, "<1><2>");
	write_file("t.csv", "note,b,a\ny,2,1\nx,1,2\n");
	cr_assert_str_eq(FLOW("run", "t.csv", SHOW("{a} {b}"), "--journal=j").out, "<2><1>");
}

Test(items, dry_run_prints_what_is_left_and_changes_nothing)
{
	cr_assert_str_eq(FLOW("run", "--dry-run", "--journal=j", "--results=r", "--command=touch",
			      ":::", "a", "b c")
				 .out,
			 "touch a\ntouch 'b c'\n");
	cr_assert_not(file_exists("a") || file_exists("j") || file_exists("r"));
	assert_status(FLOW("run", "--journal=j", "--command=touch", ":::", "a"), 0);
	cr_assert_str_eq(
		FLOW("run", "--dry-run", "--journal=j", "--command=touch", ":::", "a", "b").out,
		"touch b\n");
}

Test(items, largest_file_starts_first)
{
	write_numbers("small", 1);
	write_numbers("large", 100);
	write_file("empty", "");
	cr_assert_str_eq(
		FLOW("run", "-j1", "--estimate=size", SHOW(""), ":::", "empty", "small", "large")
			.out,
		"<large><small><empty>");
	assert_refused(FLOW("run", "--estimate=size", SHOW(""), ":::", "absent"),
		       "no file for 'absent'");
}

Test(items, stream_starts_a_job_before_the_next_line_exists)
{
	write_file("p.json", TWO_NODES);

	const char *script = "{ echo a; " AWAIT("a") "; echo b; } | \"$0\" run - --stream -k $1 "
						     "--command 'touch $HERE/{}; echo {#}'";

	cr_assert_str_eq(RUN("sh", "-c", script, PROGRAM, "-j2").out, "1\n2\n");
	assert_status(RUN("rm", "a"), 0);
	cr_assert_str_eq(RUN("sh", "-c", script, PROGRAM, "--platform=p.json").out, "1\n2\n");
}

/* More jobs than the stream has entries. A sanitizer is too slow for that, and keeps freed memory.
 */
Test(items, stream_keeps_the_order_in_bounded_memory)
{
	const char *script = "seq $1 | sed \"s/$/ $(printf %4000s x)/\" | \"$0\" run - --stream "
			     "-kq --command=echo | cut -d' ' -f1";
	size_t count = SANITIZED ? 100 : 6000;
	char *number = xasprintf("%zu", count);
	struct run run = RUN("sh", "-c", script, PROGRAM, number);

	free(number);
	write_numbers("numbers", count);
	cr_assert_str_eq(run.out, read_file("numbers"));
	cr_assert(SANITIZED || run.peak_kilobytes < 20000, "%ld KB", run.peak_kilobytes);
}

Test(items, endless_stream_ends_with_a_halt)
{
	struct run run =
		RUN("sh", "-c", "yes false | \"$0\" run - --stream -j1 --halt soon,fail=3 --json",
		    PROGRAM);
	json_t *json = run_json(run, 1);

	cr_assert_eq(number_at(json, "failed"), 3);
	cr_assert_eq(json_array_size(json_object_get(json, "failures")), 3);
}

Test(items, stream_shares_a_journal_with_a_list_and_stops_at_a_bad_item)
{
	write_file("items", "a\nb\n");
	assert_status(FLOW("run", "items", "--journal=j", "--command=sh -c 'echo {}'"), 0);
	write_file("items", "b\na\na\nc\nd;touch hit\ne\n");

	struct run run =
		FLOW("run", "items", "--stream", "-k", "--journal=j", "--command=sh -c 'echo {}'");

	assert_status(run, 2);
	cr_assert_str_eq(run.out, "a\nc\n");
	assert_contains(run.err, "items:5:");
	cr_assert_not(file_exists("hit"));
}
