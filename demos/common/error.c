#include "common/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "common/text.h"

/* Takes no memory, as it also reports the lack of it. */
PRINTF_LIKE(4, 0)
static void describe(struct problem *problem, const char *file, size_t line, const char *format,
		     va_list arguments)
{
	size_t used = 0, size = sizeof problem->text;

	if (file && line)
		used = (size_t)snprintf(problem->text, size, "%.500s:%zu: ", file, line);
	else if (file)
		used = (size_t)snprintf(problem->text, size, "%.500s: ", file);
	if ((size_t)vsnprintf(problem->text + used, size - used, format, arguments) >= size - used)
		memcpy(problem->text + size - sizeof "...", "...", sizeof "...");
}

PRINTF_LIKE(3, 0)
static void report(const char *file, size_t line, const char *format, va_list arguments)
{
	struct problem problem;

	describe(&problem, file, line, format, arguments);
	progress_clear();
	flockfile(stderr);
	fprintf(stderr, "%s: ", program_invocation_short_name);
	put_terminal(stderr, problem.text);
	fputc('\n', stderr);
	funlockfile(stderr);
}

/* Only one thread may call exit(). The lock is never released, so others that fail wait here. */
static _Noreturn void exit_with_error(void)
{
	flockfile(stderr);
	exit(STATUS_ERROR);
}

void notice(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(NULL, 0, format, arguments);
	va_end(arguments);
}

void fail(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(NULL, 0, format, arguments);
	va_end(arguments);
	exit_with_error();
}

void fail_at(const char *file, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	report(file, line, format, arguments);
	va_end(arguments);
	exit_with_error();
}

void must(int result, const char *action)
{
	if (result != 0)
		fail("cannot %s: %s", action, strerror(abs(result)));
}

bool problem_at(struct problem *problem, const char *file, size_t line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	describe(problem, file, line, format, arguments);
	va_end(arguments);
	return false;
}

void remark_add(char **remark, const char *format, ...)
{
	struct problem added;
	char *earlier = *remark;
	va_list arguments;

	va_start(arguments, format);
	describe(&added, NULL, 0, format, arguments);
	va_end(arguments);
	*remark = earlier ? xasprintf("%s; also, %s", earlier, added.text) : xstrdup(added.text);
	free(earlier);
}
