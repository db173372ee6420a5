#include "support/run.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/clock.h"
#include "support/scratch.h"

enum {
	DEFAULT_TIMEOUT = 60
};

/* Files rather than pipes: nothing blocks, however much is written, and by whom. */
static int memory_file(const char *text)
{
	int fd = memfd_create("run", MFD_CLOEXEC);

	cr_assert_geq(fd, 0);
	cr_assert_eq(pwrite(fd, text, strlen(text), 0), (ssize_t)strlen(text));
	return fd;
}

/* As a shell would start it, whatever the test runner blocks or ignores. */
static void set_attributes(posix_spawnattr_t *attributes)
{
	sigset_t signals;

	posix_spawnattr_init(attributes);
	sigemptyset(&signals);
	posix_spawnattr_setsigmask(attributes, &signals);
	sigfillset(&signals);
	posix_spawnattr_setsigdefault(attributes, &signals);
	posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
						     POSIX_SPAWN_SETSIGDEF);
}

struct run run_start(const char *const *argv, struct run_options options)
{
	struct run run = {
		.out_fd = memory_file(""),
		.err_fd = memory_file(""),
		.deadline =
			clock_seconds() + (options.timeout > 0 ? options.timeout : DEFAULT_TIMEOUT),
	};
	int input = memory_file(options.input ? options.input : "");
	posix_spawn_file_actions_t actions;
	posix_spawnattr_t attributes;

	fcntl(run.out_fd, F_SETFL, O_APPEND);
	fcntl(run.err_fd, F_SETFL, O_APPEND);
	set_attributes(&attributes);
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, run.out_fd, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, run.err_fd, STDERR_FILENO);
	if (options.output_path)
		posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, options.output_path,
						 O_WRONLY | O_CREAT | O_TRUNC, 0666);
	int error = posix_spawnp(&run.pid, argv[0], &actions, &attributes, (char **)argv, environ);

	posix_spawn_file_actions_destroy(&actions);
	posix_spawnattr_destroy(&attributes);
	close(input);
	cr_assert_eq(error, 0, "cannot run %s: %s", argv[0], strerror(error));
	return run;
}

static double seconds_of(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

void run_wait(struct run *run)
{
	struct rusage usage = {0};
	double start = clock_seconds();
	bool timed_out = false;
	int status = 0;

	while (wait4(run->pid, &status, WNOHANG, &usage) == 0) {
		double now = clock_seconds();

		if (now > run->deadline) {
			timed_out = true;
			kill(-run->pid, SIGKILL);
		}
		clock_sleep_until(now + fmin(0.0005 + (now - start) / 10, 0.02));
	}
	run->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	run->cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
	run->peak_kilobytes = usage.ru_maxrss;
	run->out = read_and_close(run->out_fd, &run->out_size);
	run->err = read_and_close(run->err_fd, NULL);
	cr_assert_not(timed_out, "timed out; its errors: %.2000s", run->err);
}

struct run run_program(const char *const *argv, struct run_options options)
{
	struct run run = run_start(argv, options);

	run_wait(&run);
	return run;
}
