#include "support/run.h"

#include <criterion/criterion.h>
#include <stdio.h>

TestSuite(make, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

static const char make[] = EXAMPLES "make";

static void assert_runs(struct run run, const char *commands)
{
	cr_assert_eq(run.status, 0, "%s", run.err);
	cr_assert_str_eq(run.out, commands);
}

Test(make, runs_only_what_is_out_of_date_and_prerequisites_first)
{
	write_file("Makefile", "c: a b b\n\tcat a b >c\n"
			       "# A comment\nb : a\n\tcp a b\n\n\techo b >>b\n"
			       "a: source\n\tcp source a\nunused:\n\tfalse\n");
	write_file("source", "a\n");
	assert_runs(RUN(make, "-j4"), "cp source a\ncp a b\necho b >>b\ncat a b >c\n");
	cr_assert_str_eq(read_file("c"), "a\na\nb\n");
	assert_runs(RUN(make), "");
	RUN("touch", "-t", "200001010000", "b");
	assert_runs(RUN(make, "a"), "");
	assert_runs(RUN(make, "a", "b"), "cp a b\necho b >>b\n");
}

Test(make, runs_jobs_side_by_side)
{
	write_file("Makefile", "all: a b\na:\n\tcat pipe >a\nb:\n\techo met >pipe\n");
	RUN("mkfifo", "pipe");
	cr_assert_eq(RUN(make, "-j2").status, 0);
	cr_assert_str_eq(read_file("a"), "met\n");
}

Test(make, after_a_failure_only_k_goes_on_and_never_with_what_depends_on_it)
{
	write_file(
		"Makefile",
		"all: above apart\n\ttouch all\nabove: bad\n\ttouch above\n"
		"bad:\n\tfalse\n\ttouch bad\napart: first\n\ttouch apart\nfirst:\n\tsleep 0.1\n");
	struct run run = RUN(make, "-j1");
	cr_assert_eq(run.status, 2);
	assert_contains(run.err, "bad failed");
	cr_assert_eq(count_files("."), 1);

	for (int workers = 1; workers <= 4; workers++) {
		cr_assert_eq(RUN(make, "-k", "-j", (char[]){(char)('0' + workers), 0}).status, 2);
		cr_assert_eq(remove("apart"), 0);
		cr_assert_eq(count_files("."), 1);
	}
}

Test(make, reads_a_file_saved_on_windows)
{
	write_file("Makefile", "\xef\xbb\xbf"
			       "a: b\r\n\tcp b a\r\n\r\nb:\r\n\ttouch b");
	assert_runs(RUN(make, "a"), "touch b\ncp b a\n");
}

Test(make, a_command_can_be_signalled)
{
	write_file("Makefile", "a:\n\texec grep SigBlk /proc/self/status >a\n");
	cr_assert_eq(RUN(make).status, 0);
	cr_assert_str_eq(read_file("a"), "SigBlk:\t0000000000000000\n");
}

Test(make, refuses_what_it_cannot_make)
{
	const char *const cases[][2] = {
		{"a: b\nb: c\nc: a\n", "a depends on itself"},
		{"a: b\n", "no rule to make b"},
		{"a:\na:\n", "a has two rules"},
		{"a:\n\ttouch $@\n", "not a plain rule"},
		{"a:\n    touch a\n", "not a plain rule"},
		{"CC := cc\n", "not a plain rule"},
		{"\ttouch a\n", "not a plain rule"},
		{"# Nothing\n", "no rule"},
	};
	assert_refused(RUN(make), "cannot read");
	assert_refused(RUN(make, "-j", "many"), "usage");
	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		write_file("Makefile", cases[i][0]);
		assert_refused(RUN(make), cases[i][1]);
	}
}
