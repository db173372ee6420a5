/* `run` on a pseudo-terminal. */
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixtures.h"

FLOW_SUITE(terminal);

static int keyboard;
static char screen[1 << 16];

/* setsid forks, as its caller leads a group. It passes on only a true exit status. */
static struct run start_on_terminal(void)
{
	keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	cr_assert(keyboard >= 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
	return run_start(ARGV("setsid", "--wait", "sh", "-c", "exec \"$0\" run jobs -j2 <> $1 2>&0",
			      PROGRAM, ptsname(keyboard)),
			 (struct run_options){0});
}

static void await_on_screen(const char *words)
{
	for (size_t size = strlen(screen); !strstr(screen, words); size++)
		cr_assert(size + 1 < sizeof(screen) && read(keyboard, screen + size, 1) == 1,
			  "'%s' is not in: %.2000s", words, screen);
}

Test(terminal, live_line_shows_progress_until_ctrl_c)
{
	write_file("jobs", "true\necho $$ > pids; sleep 100\n");

	struct run run = start_on_terminal();

	await_on_screen("1 of 2 jobs done, 0:0");
	await_on_screen(" left");
	await_lines("pids", 1);
	cr_assert_eq(write(keyboard, "\003", 1), 1);
	await_on_screen("2 jobs: 1 succeeded, 1 unfinished");
	run_wait(&run);
	await_deaths("pids");
	assert_no_debris();
}

Test(terminal, items_control_characters_are_escaped_only_there)
{
	const char *item = "a\033[2K\xc2\x9b";
	const char *script = "\"$0\" run -q $2 --command 'echo {#} >&2; : {}' ::: \"$3\" > $1 2>&1";

	keyboard = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	cr_assert(keyboard >= 0 && grantpt(keyboard) == 0 && unlockpt(keyboard) == 0);
	cr_assert_geq(open(ptsname(keyboard), O_RDWR | O_NOCTTY | O_CLOEXEC), 0);
	assert_status(RUN("sh", "-c", script, PROGRAM, ptsname(keyboard), "--dry-run", item), 0);
	assert_status(RUN("sh", "-c", script, PROGRAM, ptsname(keyboard), "--tag", item), 0);
	await_on_screen("\t1");
	cr_assert_str_eq(screen, "echo 1 >&2; : 'a\\x1b[2K\\xc2\\x9b'\r\na\\x1b[2K\\xc2\\x9b\t1");
	assert_contains(FLOW("run", "--tag", "--command=echo {#}", ":::", item).out, item);
	assert_contains(FLOW("run", "--dry-run", "--command=echo", ":::", item).out, item);
}

Test(terminal, job_that_prompts_fails_instead_of_hanging)
{
	write_file("jobs", "read answer < /dev/tty\n");

	struct run run = start_on_terminal();

	await_on_screen("1 job: 0 succeeded, 1 failed");
	run_wait(&run);
	assert_status(run, 1);
}

/* A line that is wiped before it is drawn again flickers. */
Test(terminal, live_line_is_overwritten_and_not_wiped)
{
	write_file("jobs", "true\n" AWAIT("go") "; echo out\n" AWAIT("end") "\n");

	struct run run = start_on_terminal();

	await_on_screen("1 of 3 jobs done");
	write_file("go", "");
	await_on_screen("2 of 3 jobs done");
	await_on_screen("\033[K\r2 of 3");
	cr_assert_null(strstr(screen, "\r\033[K"));
	write_file("end", "");
	await_on_screen("3 succeeded");
	run_wait(&run);
	cr_assert_str_eq(run.out, "out\n");
}
