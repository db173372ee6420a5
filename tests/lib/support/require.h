/* A check that needs no test runner. */
#ifndef TESTS_REQUIRE_H
#define TESTS_REQUIRE_H

#include <stdio.h>
#include <stdlib.h>

/* CHECK_EQ() for any thread: it aborts. */
#define REQUIRE_EQ(actual, expected) \
	require_equal((long long)(actual), (long long)(expected), #actual, __FILE__, __LINE__)
#define REQUIRE_OK(call) REQUIRE_EQ(call, 0)
#define REQUIRE(condition) require_equal(!!(condition), 1, #condition, __FILE__, __LINE__)

static inline void require_equal(long long actual, long long expected, const char *text,
				 const char *file, int line)
{
	if (actual == expected)
		return;
	fprintf(stderr, "%s:%d: %s is %lld, not %lld\n", file, line, text, actual, expected);
	abort();
}

#endif
