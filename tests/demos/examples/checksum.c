#include "support/run.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(checksum, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

Test(checksum, prints_a_line_for_each_file_of_a_tree)
{
	cr_assert(mkdir("tree", 0700) == 0 && mkdir("tree/deep", 0700) == 0);
	cr_assert(mkfifo("tree/pipe", 0600) == 0 && symlink("..", "tree/loop") == 0);
	write_file("tree/deep/two\nlines", "123456789");
	for (int i = 0; i < 1000; i++) {
		char path[32];
		snprintf(path, sizeof path, "tree/%d", i);
		write_file(path, "");
	}
	struct run run = RUN(EXAMPLES "checksum", "tree");
	cr_assert_eq(run.status, 0, "%s", run.err);
	assert_contains(run.out, "cbf43926  tree/deep/two\\012lines\n");
	assert_contains(run.out, "00000000  tree/999\n");
	size_t lines = 0;
	for (const char *at = run.out; *at; at++)
		lines += *at == '\n';
	cr_assert_eq(lines, 1001);
	cr_assert_eq(RUN(EXAMPLES "checksum", "missing").status, 1);
}

static bool has_opened(pid_t pid, const char *name)
{
	for (int fd = 3; fd < 64; fd++) {
		char link[64], target[4096] = "";
		snprintf(link, sizeof link, "/proc/%d/fd/%d", (int)pid, fd);
		if (readlink(link, target, sizeof target - 1) > 0 && strstr(target, name))
			return true;
	}
	return false;
}

Test(checksum, stops_in_mid_file_on_an_interrupt_with_the_queue_full)
{
	cr_assert_eq(mkdir("tree", 0700), 0);
	for (int i = 0; i < 600; i++) {
		char path[32];
		snprintf(path, sizeof path, "tree/hollow%d", i);
		write_file(path, "");
		cr_assert_eq(truncate(path, (off_t)1 << 38), 0);
	}
	struct run run = run_start(ARGV(EXAMPLES "checksum", "tree"), (struct run_options){0});
	while (!has_opened(run.pid, "hollow"))
		usleep(1000);
	kill(run.pid, SIGINT);
	run_wait(&run);
	cr_assert_eq(run.status, 130);
	cr_assert_str_empty(run.out);
	cr_assert_str_empty(run.err);
}
