#include <criterion/criterion.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/run.h"

TestSuite(output, .timeout = 120, .init = scratch_enter, .fini = scratch_leave);

Test(output, a_file_is_replaced_whole_and_keeps_its_mode)
{
	struct stat file;

	write_file("out", "old, and longer\n");
	chmod("out", 0640);
	cr_assert_eq(RUN(SAMPLE, "save", "--output=out").status, 0);
	cr_assert_str_eq(read_file("out"), "new\n");
	cr_assert_eq(stat("out", &file), 0);
	cr_assert_eq(file.st_mode & 0777, 0640);
	cr_assert_eq(count_files("."), 1);
}

Test(output, an_error_or_a_signal_leaves_the_old_file_and_no_debris)
{
	write_file("out", "old\n");
	cr_assert_eq(RUN(SAMPLE, "save", "--output=out", "--ending=fail").status, 2);
	cr_assert_eq(RUN(SAMPLE, "save", "--output=out", "--ending=signal").status, 128 + SIGTERM);
	cr_assert_eq(RUN(SAMPLE, "save", "--output=out", "--ending=limit").status, 2);
	cr_assert_str_eq(read_file("out"), "old\n");
	cr_assert_eq(count_files("."), 1);
}

Test(output, a_symbolic_link_is_written_through)
{
	cr_assert_eq(mkdir("folder", 0777), 0);
	cr_assert_eq(symlink("real", "folder/link"), 0);
	cr_assert_eq(RUN(SAMPLE, "save", "--output=folder/link").status, 0);
	cr_assert_str_eq(read_file("folder/real"), "new\n");
}

Test(output, devices_and_pipes_are_written_in_place)
{
	cr_assert_str_eq(RUN(SAMPLE, "save", "--output=-").out, "new\n");
	cr_assert_str_eq(RUN(SAMPLE, "save", "--output=/dev/stdout").out, "new\n");
	cr_assert_eq(RUN(SAMPLE, "save", "--output=/dev/null").status, 0);

	cr_assert_eq(mkfifo("pipe", 0666), 0);
	struct run writer =
		run_start(ARGV(SAMPLE, "save", "--output=pipe"), (struct run_options){0});

	cr_assert_str_eq(RUN("cat", "pipe").out, "new\n");
	run_wait(&writer);
	cr_assert_eq(writer.status, 0);
}

Test(output, a_failed_write_is_an_error)
{
	struct run_options full = {.output_path = "/dev/full"};

	assert_refused(RUN(SAMPLE, "save", "--output=/dev/full"), "No space left");
	assert_refused(RUN(SAMPLE, "save", "--output=."), "Is a directory");
	assert_refused(RUN(SAMPLE, "save", "--output="), "empty");
	assert_refused(run_program(ARGV(SAMPLE, "--json"), full), "standard output: cannot write");
	assert_refused(run_program(ARGV(SAMPLE, "--help"), full), "standard output: cannot write");
}
