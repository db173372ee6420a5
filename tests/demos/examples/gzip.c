#include "support/run.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(gzip, .init = scratch_enter, .fini = scratch_leave, .timeout = 120);

enum {
	BLOCK = 128 << 10
};

static const char program[] = EXAMPLES "gzip";
static unsigned char text[20 * BLOCK];

/* With few letters it compresses, and with 256 it does not. */
static void fill_text(unsigned letters)
{
	uint64_t random = 1;
	for (size_t i = 0; i < sizeof text; i++) {
		random = random * 6364136223846793005U + 1;
		text[i] = (unsigned char)((random >> 40) % letters);
	}
}

static void assert_shell(const char *script)
{
	struct run run = RUN("sh", "-ec", script, program);
	cr_assert_eq(run.status, 0, "%s%s", run.out, run.err);
}

Test(gzip, gunzip_restores_the_input_and_any_number_of_workers_gives_the_same_bytes)
{
	const size_t sizes[] = {0, 1, BLOCK - 1, BLOCK, BLOCK + 1, sizeof text - 7};
	for (unsigned letters = 16; letters <= 256; letters *= 16) {
		fill_text(letters);
		for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
			write_bytes("in", text, sizes[i]);
			assert_shell("\"$0\" 1 <in >1.gz; gunzip <1.gz >out; cmp in out;"
				     "for n in 2 7; do cat in | \"$0\" $n | cmp - 1.gz; done");
		}
	}
}

Test(gzip, a_block_comes_out_while_the_producer_holds_back_the_next)
{
	const char *const counts[] = {"1", "2", "7"};
	fill_text(256);
	cr_assert_eq(mkfifo("in", 0600), 0);
	for (size_t i = 0; i < 3; i++) {
		write_file("out.gz", "");
		struct run run = run_start(
			ARGV("sh", "-c", "exec \"$0\" $1 <in >out.gz", program, counts[i]),
			(struct run_options){0});
		int producer = open("in", O_WRONLY | O_CLOEXEC);
		for (off_t sent = BLOCK; sent <= (off_t)3 * BLOCK; sent += BLOCK) {
			cr_assert_eq(write(producer, text + sent, BLOCK), BLOCK);
			for (struct stat out; stat("out.gz", &out) == 0 && out.st_size < sent;)
				usleep(1000);
		}
		close(producer);
		run_wait(&run);
		cr_assert_eq(run.status, 0, "%s", run.err);
	}
}

Test(gzip, reports_an_input_or_an_output_that_fails)
{
	struct run run = RUN("sh", "-c", "\"$0\" <.", program);
	cr_assert_eq(run.status, 1);
	assert_contains(run.err, "Is a directory");
	/* The header fits, so it is the last stage that fails, with endless input behind it. */
	run = RUN("sh", "-c", "trap '' XFSZ; ulimit -f 8; \"$0\" </dev/zero >out.gz", program);
	cr_assert_eq(run.status, 1);
	assert_contains(run.err, "File too large");
}
