#include "common/textfile.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <unistd.h>

#include "support/run.h"

TestSuite(textfile, .timeout = 120, .init = scratch_enter, .fini = scratch_leave);

/* The lines, each before a bar, and then any problem; whatever the size of a block. */
static void assert_lines(const char *bytes, size_t size, struct textfile_options options,
			 const char *expected)
{
	write_bytes("t", bytes, size);
	for (options.block_bytes = 1; options.block_bytes <= size + 1; options.block_bytes++) {
		struct textfile file;
		struct problem problem = {""};
		struct span line;
		char found[2048], *end = found;

		cr_assert(textfile_open(&file, "t", options, &problem));
		while (textfile_line(&file, &line))
			end += sprintf(end, "%.*s|", (int)span_length(line), line.begin);
		cr_assert_eq(textfile_check(&file, true, &problem), !strstr(expected, "t:"));
		memcpy(end, problem.text, sizeof problem.text);
		cr_assert_str_eq(found, expected, "blocks of %zu give %s", options.block_bytes,
				 found);
		textfile_close(&file);
	}
}

#define ASSERT_LINES(text, expected, ...) \
	assert_lines(text, sizeof(text) - 1, (struct textfile_options){__VA_ARGS__}, expected)

Test(textfile, each_kind_of_line_end_and_a_byte_order_mark_give_the_same_lines)
{
	ASSERT_LINES("a\n\nb c", "a||b c|", 0);
	ASSERT_LINES("\357\273\277a\r\n\r\nb c\r\n", "a||b c|", 0);
	ASSERT_LINES("a\r\rb c\r", "a||b c|", 0);
	ASSERT_LINES("a\r\r\n\nb c\r", "a||b c|", 0);
	ASSERT_LINES("\357\273\277", "", 0);
}

Test(textfile, a_bare_cr_ends_lines_only_where_there_is_no_lf)
{
	ASSERT_LINES("a\rb\nc\rd", "a\rb|c\rd|", 0);
	ASSERT_LINES("a\rb\r\nc\rd", "a|b|c|d|", .cr_ends_lines = true);
}

Test(textfile, the_lines_before_a_fault_are_delivered)
{
	ASSERT_LINES("a\nb\0c\n", "a|t:2: found a NUL byte; save the file as UTF-8 text", 0);
	ASSERT_LINES("abcd\nb\n", "t:1: the line is too long; expected at most 3 bytes",
		     .max_line_bytes = 3);
}

Test(textfile, entries_that_end_in_nul_keep_every_byte)
{
	ASSERT_LINES("\357\273\277a\r\n\0b", "\357\273\277a\r\n|b|", .nul_ends_lines = true);
}

Test(textfile, a_line_of_a_pipe_is_there_as_soon_as_it_is_written)
{
	struct textfile file;
	struct problem problem;
	struct span line;
	int ends[2];

	cr_assert_eq(pipe(ends), 0);
	cr_assert_eq(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
	cr_assert(textfile_open(&file, "-", (struct textfile_options){0}, &problem));
	cr_assert_eq(write(ends[1], "a\r\nb", 4), 4);
	cr_assert(textfile_line(&file, &line) && span_is(line, "a"));
	cr_assert(!span_length(file.unread) && !file.ended);
	textfile_close(&file);
}
