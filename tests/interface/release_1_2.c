/*
 * A program written against release 1.2. It uses every call and option that is new in it, and is
 * frozen: if it stops compiling or passing, mend the library.
 */
#include <workpool/workpool.h>

#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) require(condition, __LINE__)

static void require(bool condition, int line)
{
	if (condition)
		return;
	fprintf(stderr, "release_1_2.c:%d failed\n", line);
	abort();
}

#if WPOOL_VERSION < 10200
#error "these headers are older than the program"
#endif

int main(void)
{
	REQUIRE(wpool_version() >= 10200);
	wpool *pool = wpool_shared();
	REQUIRE(pool && pool == wpool_shared());
	REQUIRE(wpool_destroy(pool) == -EINVAL);
	return 0;
}
