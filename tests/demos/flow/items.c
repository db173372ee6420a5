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
		{"n\nx\n1\n2\n", SHOW("{n}"), "<x><1><2>"},
		{"\"file\"\nin/a.c\n", SHOW("{/.}"), "<a>"},
		{"net,layers\na,8;16\nb,16;32\n", SHOW("{2}"), "<8;16><16;32>"},
		{"x,work\nlight,1\nheavy,9\n", SHOW("{x}"), "<heavy><light>"},
		{"", SHOW(""), ""},
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("t.csv", cases[i][0]);

		struct run run = FLOW("run", "t.csv", "-j1", cases[i][1]);

		cr_assert_str_eq(run.out, cases[i][2], "%s gave %s%s", cases[i][0], run.out,
				 run.err);
	}
}

Test(items, first_row_that_may_be_a_job_is_not_taken_for_a_header)
{
	static const char *const cases[][3] = {{"1,10\n2,20\n", "<1><2>", "<2>"},
					       {"a.txt,x\nb.txt,2\n", "<a.txt><b.txt>", "<b.txt>"},
					       {"ann\nwork\nx\n", "<ann><work><x>", "<work><x>"},
					       {"s,auto\nl,32\n", "<s><l>", "<l>"},
					       {"s,big\ns,32\n", "<s><s>", "<s>"},
					       {"only,row\n", "<only>", ""}};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		write_file("t.csv", cases[i][0]);
		assert_refused(FLOW("run", "t.csv", SHOW("{1}")), "--header :");
		cr_assert_str_eq(FLOW("run", "t.csv", "-k", SHOW("{1}"), "--colsep=,").out,
				 cases[i][1]);
		cr_assert_str_eq(FLOW("run", "t.csv", "-k", SHOW("{1}"), "--header=:").out,
				 cases[i][2]);
	}
}

static struct run piped(const char *input, const char *const *argv)
{
	return run_program(argv, (struct run_options){.input = input});
}

#define PIPED(input, ...) piped(input, ARGV(PROGRAM, "run", "-", "-kq", __VA_ARGS__))

Test(items, colsep_splits_lines_of_a_list_or_a_stream)
{
	static const char *const cases[][4] = {
		{"a 1\nb 2 3\n", " ", SHOW("{2} {-1}"), "<1><1><2><3>"},
		{"a b\t\"c\"\t\n", "\\t", SHOW(""), "<a b><\"c\"><>"},
		{"a|b\n", "|", SHOW("{2}"), "<b>"},
		{"a \t b,c\n", "[\\s,]+", SHOW("{2} {3}"), "<b><c>"},
		{"\xef\xbb\xbf\"a,\"\"b\"\"\" , c\r\n,\r\n\xff,d", ",", SHOW("{1} {2}"),
		 "<a,\"b\"><c><\xff><d>"},
		{"", ",", SHOW("{7}"), ""},
	};

	for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
		const char *const *own = cases[i / 2];
		struct run run =
			PIPED(own[0], "--colsep", own[1], own[2], i % 2 ? "--stream" : NULL);

		cr_assert_str_eq(run.out, own[3], "%s gave %s%s", own[0], run.out, run.err);
		assert_status(run, 0);
	}
	assert_refused(PIPED("a,b\nc\n", "-C,", SHOW("{2}")), "input:2: the row has 1 cell");
	cr_assert_str_eq(PIPED("\"a\n\nb\";c\n", "-C;", SHOW("")).out, "<a\n\nb><c>");
	assert_refused(PIPED("x\n\"a,b\n", "-C,", SHOW("")), "input:2: a quote is never closed");
	assert_refused(PIPED("a\n", "--colsep= *", SHOW("")), "--colsep");
	assert_refused(PIPED("a\n", "-C,"), "--command");
}

Test(items, header_names_the_columns_of_a_pipe_and_of_lists)
{
	const char *table = "Learning Rate,work\nlight,1\nheavy,9\n";

	cr_assert_str_eq(PIPED(table, "-C,", "--header=:", "--stream", SHOW("{learning_rate}")).out,
			 "<light><heavy>");
	assert_status(PIPED(table, "-C,", "--header=:", "-j1", "--command=echo {1} >> order"), 0);
	cr_assert_str_eq(read_file("order"), "heavy\nlight\n");
	cr_assert_str_eq(PIPED("id,command\na,echo b\n", "-C,", "--header=:").out, "b\n");
	assert_refused(PIPED("a,b\n1,2,3\n", "-C,", "--header=:", SHOW("{a}")), "the header has 2");
	write_file("pairs", "x\ty\n1\t2\n");
	cr_assert_str_eq(FLOW("run", "-k", "--header", ":", SHOW("{y}{n}"), "::::", "pairs",
			      ":::", "n", "a", "b")
				 .out,
			 "<2a><2b>");
}

Test(items, carriage_return_ends_lines_only_where_there_is_no_line_feed)
{
	static const char *const cases[][2] = {{"x\ry\nz\n", "<x\ry><z>"},
					       {"z\nx\ry", "<z><x\ry>"},
					       {"x\ry\r\nz\r\n", "<x\ry><z>"},
					       {"x\ry\r", "<x><y>"}};

	for (size_t i = 0; i < 2 * COUNT_OF(cases); i++)
		cr_assert_str_eq(PIPED(cases[i / 2][0], SHOW(""), i % 2 ? "--stream" : NULL).out,
				 cases[i / 2][1]);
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
