/* Clocks, and what a child process used. */
#include "harness.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double perf_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

double perf_cpu_time(void)
{
	return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void perf_start(perf_trial *trial)
{
	trial->started = perf_now();
}

void perf_stop(perf_trial *trial)
{
	trial->value = perf_now() - trial->started;
}

static double in_seconds(struct timeval time)
{
	return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

bool perf_child_call(bool (*fn)(void *arg), void *arg, perf_usage *usage)
{
	fflush(NULL);
	double started = perf_now();
	pid_t child = fork();

	if (child < 0) {
		perror("fork");
		return false;
	}
	if (child == 0) {
		bool succeeded = fn(arg);

		fflush(NULL);
		_exit(succeeded ? EXIT_SUCCESS : EXIT_FAILURE);
	}

	int status;
	struct rusage used;
	while (wait4(child, &status, 0, &used) < 0)
		if (errno != EINTR)
			return false;
	usage->seconds = perf_now() - started;
	usage->cpu_seconds = in_seconds(used.ru_utime) + in_seconds(used.ru_stime);
	usage->peak_bytes = (double)used.ru_maxrss * 1024;
	return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

struct command {
	const char *const *argv;
	const char *output;
};

static bool become_command(void *arg)
{
	const struct command *command = arg;
	int output = open(command->output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

	if (output < 0 || dup2(output, STDOUT_FILENO) < 0) {
		perror(command->output);
		return false;
	}
	execvp(command->argv[0], (char *const *)command->argv);
	perror(command->argv[0]);
	return false;
}

bool perf_child_exec(const char *const argv[], const char *output, perf_usage *usage)
{
	struct command command = {argv, output ? output : "/dev/null"};

	return perf_child_call(become_command, &command, usage);
}
