/* Exit statuses, and errors of one line: "program: file:line: what is wrong". */
#ifndef COMMON_ERROR_H
#define COMMON_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(string, first) __attribute__((format(printf, string, first)))

enum exit_status {
	STATUS_DONE = 0,
	STATUS_BAD_NEWS = 1, /* done, but the answer is unwelcome */
	STATUS_ERROR = 2,    /* bad usage or input, or out of resources */
};

/*
 * Print one line on standard error, from any thread. Control characters are escaped, so users'
 * text may be passed as it is. A NULL file or a line of 0 is left out. The fail calls then
 * exit with STATUS_ERROR, which removes unfinished output files.
 */
void notice(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
_Noreturn void fail_at(const char *file, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Fail with "cannot ACTION: reason" unless result, 0 or a negative errno value, is 0. */
void must(int result, const char *action);

/* An error kept for the caller, so that readers can be tested and fuzzed without exiting. */
struct problem {
	char text[1024]; /* "file:line: what is wrong"; report it with fail("%s", text) */
};

/* Describe a problem. Returns false, for `return problem_at(...)`. */
bool problem_at(struct problem *problem, const char *file, size_t line, const char *format, ...)
	PRINTF_LIKE(4, 5);

/* Add to what the user is to be told of a result. *remark starts as NULL; the caller frees it. */
void remark_add(char **remark, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
