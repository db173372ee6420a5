/* Runs each registered test in a child process. `--filter SUITE/NAME` takes a glob. */
#include <criterion/criterion.h>

#include <fnmatch.h>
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

static bool passes(const struct standin_test *test)
{
	fflush(NULL);
	pid_t child = fork();
	if (child == 0) {
		struct standin_test suite = suite_of(test);
		void (*steps[])(void) = {suite.init, test->init, test->body, test->fini,
					 suite.fini};
		double timeout = test->timeout > 0 ? test->timeout : suite.timeout;
		cr_assert_gt(timeout, 0, "every test needs a timeout");
		alarm((unsigned)timeout + 1);
		for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
			if (steps[i])
				steps[i]();
		exit(0);
	}
	int status;
	return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
	const char *filter = "*";
	for (int i = 1; i + 1 < argc; i++)
		if (strcmp(argv[i], "--filter") == 0)
			filter = argv[i + 1];

	unsigned passed = 0, failed = 0;
	for (const struct standin_test *test = tests; test; test = test->next) {
		char name[256];
		if (!test->name)
			continue;
		snprintf(name, sizeof name, "%s/%s", test->suite, test->name);
		if (fnmatch(filter, name, 0) != 0)
			continue;
		if (passes(test)) {
			passed++;
		} else {
			failed++;
			printf("FAIL %s\n", name);
		}
	}
	printf("%u passed, %u failed\n", passed, failed);
	return failed > 0 || passed == 0;
}
