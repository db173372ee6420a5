/* Runs each registered test in a child process. `--filter SUITE/NAME` takes a glob. */
#include <criterion/criterion.h>

#include <fnmatch.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static struct standin_test *tests, **tests_end = &tests;

void standin_register(struct standin_test *test)
{
	*tests_end = test;
	tests_end = &test->next;
}

void standin_log(const char *format, ...)
{
	va_list args;
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
}

void standin_fail(const char *file, int line, const char *condition, const char *format, ...)
{
	fprintf(stderr, "%s:%d: failed: %s", file, line, condition);
	va_list args;
	va_start(args, format);
	vfprintf(stderr, format, args);
	va_end(args);
	fputc('\n', stderr);
	_exit(1);
}

static struct standin_test suite_of(const struct standin_test *test)
{
	for (const struct standin_test *at = tests; at; at = at->next)
		if (!at->name && strcmp(at->suite, test->suite) == 0)
			return *at;
	return (struct standin_test){0};
}

static int run_here(const struct standin_test *test)
{
	struct standin_test suite = suite_of(test);
	void (*steps[])(void) = {suite.init, test->init, test->body, test->fini, suite.fini};
	double timeout = test->timeout > 0 ? test->timeout : suite.timeout;
	cr_assert_gt(timeout, 0, "every test needs a timeout");
	alarm((unsigned)timeout + 1);
	for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
		if (steps[i])
			steps[i]();
	return 0;
}

/* In a new process, not a forked one: there the library would keep away from liburcu. */
static bool passes(char *program, char *name)
{
	char *wrapper = getenv("MESON_EXE_WRAPPER");
	char *wrapped[] = {wrapper, program, "--here", name, NULL}, **argv = wrapped + !wrapper;
	pid_t child;
	int status;
	fflush(NULL);
	return posix_spawnp(&child, argv[0], NULL, NULL, argv, environ) == 0 &&
	       waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
	const char *filter = argc > 2 ? argv[2] : "*";
	bool here = argc > 2 && strcmp(argv[1], "--here") == 0;

	unsigned passed = 0, failed = 0;
	for (const struct standin_test *test = tests; test; test = test->next) {
		char name[256];
		if (!test->name)
			continue;
		snprintf(name, sizeof name, "%s/%s", test->suite, test->name);
		if (fnmatch(filter, name, FNM_EXTMATCH) != 0)
			continue;
		if (here)
			return run_here(test);
		if (passes(argv[0], name)) {
			passed++;
		} else {
			failed++;
			printf("FAIL %s\n", name);
		}
	}
	printf("%u passed, %u failed\n", passed, failed);
	return failed > 0 || passed == 0;
}
