#include "fixtures.h"

#include <glob.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"

static const double PATIENCE = 30;

void flow_enter(void)
{
	scratch_enter();

	char *here = getcwd(NULL, 0), *temporary = xasprintf("%s/tmp", here);

	cr_assert_eq(mkdir(temporary, 0700), 0);
	setenv("HERE", here, 1);
	setenv("TMPDIR", temporary, 1);
	write_file("launch", "export NODE=$1; shift\n"
			     "echo $NODE >> logins; echo $$ > $NODE.pid\n"
			     "exec \"$@\"\n");
	free(temporary);
	free(here);
}

void write_numbers(const char *path, size_t count)
{
	FILE *file = fopen(path, "we");

	cr_assert_not_null(file);
	for (size_t i = 1; i <= count; i++)
		fprintf(file, "%zu\n", i);
	cr_assert_eq(fclose(file), 0);
}

size_t count_in(const char *text, const char *words)
{
	size_t count = 0;

	for (; (text = strstr(text, words)); text += strlen(words))
		count++;
	return count;
}

size_t count_lines(const char *path)
{
	return file_exists(path) ? count_in(read_file(path), "\n") : 0;
}

static void pause_within(double deadline, const char *awaited)
{
	cr_assert_lt(clock_seconds(), deadline, "waited in vain on %s", awaited);
	clock_sleep_until(clock_seconds() + 0.01);
}

void await_lines(const char *path, size_t count)
{
	for (double deadline = clock_seconds() + PATIENCE; count_lines(path) < count;)
		pause_within(deadline, path);
}

pid_t first_pid(const char *path)
{
	pid_t pid = (pid_t)strtol(read_file(path), NULL, 10);

	cr_assert_gt(pid, 1);
	return pid;
}

/* A process that has gone is 'Z' too. */
static char state_of(long pid)
{
	char path[64], line[256] = "";

	snprintf(path, sizeof(path), "/proc/%ld/stat", pid);

	FILE *file = fopen(path, "re");

	if (!file)
		return 'Z';

	const char *name_end = fgets(line, sizeof(line), file) ? strrchr(line, ')') : NULL;

	fclose(file);
	return (char)(name_end ? name_end[2] : 'Z');
}

/* A shell that is stopped within vfork() shows as 'D'. */
void await_stop(const char *path)
{
	for (double deadline = clock_seconds() + PATIENCE;
	     !strchr("TD", state_of(first_pid(path)));)
		pause_within(deadline, path);
}

void await_deaths(const char *path)
{
	double deadline = clock_seconds() + PATIENCE;
	char *next = (char *)read_file(path);

	cr_assert_gt(count_lines(path), 0);
	for (long pid; (pid = strtol(next, &next, 10)) > 0;)
		while (state_of(pid) != 'Z')
			pause_within(deadline, path);
}

void assert_status(struct run run, int status)
{
	cr_assert_eq(run.status, status, "status %d: %.2000s", run.status, run.err);
}

void assert_no_debris(void)
{
	for (double deadline = clock_seconds() + PATIENCE;; pause_within(deadline, "debris")) {
		glob_t found;
		bool clean = glob(".wpool-flow-*", 0, NULL, &found) == GLOB_NOMATCH;

		globfree(&found);
		if (clean && !count_files("tmp"))
			return;
	}
}

void keep_to_one_cpu(void)
{
	cpu_set_t cpus;

	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	cr_assert_eq(sched_setaffinity(0, sizeof(cpus), &cpus), 0);
}
