/*
 * A program written against release 1.2. It uses every call and option that is new in it, and is
 * frozen: if it stops compiling or passing, mend the library.
 */
#include <workpool/workpool.h>

#include <stdatomic.h>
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

static void meet(wpool_member *member, void *arrived)
{
	REQUIRE(member->rank < member->size);
	++*(atomic_uint *)arrived;
	wpool_team_barrier(member);
	REQUIRE(*(atomic_uint *)arrived == member->size);
}

static void add_index(size_t index, unsigned participant, void *sum)
{
	REQUIRE(participant < 2);
	*(atomic_uint *)sum += (unsigned)index;
}

static void use_threads(wpool *pool)
{
	atomic_uint arrived = 0, sum = 0;
	unsigned size = wpool_team(pool, 2, meet, &arrived);
	REQUIRE(size >= 1 && size <= 2 && size == arrived);
	wpool_apply_limited(pool, 2, 100, add_index, &sum);
	REQUIRE(sum == 4950);
}

static void count_post(void *count)
{
	++*(atomic_uint *)count;
}

static int count_task(wpool_context *context, void *count)
{
	(void)context;
	count_post(count);
	return 0;
}

static void post_and_delay(wpool *pool)
{
	wpool_group *group;
	atomic_uint count = 0;
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.delay_ns = 1000000;
	REQUIRE(wpool_group_create(&group, pool, NULL) == 0);
	REQUIRE(wpool_post(group, count_post, &count) == 0);
	REQUIRE(wpool_submit_with(group, count_task, &count, &options) == 0);
	REQUIRE(wpool_group_wait(group) == 0 && count == 2);
	REQUIRE(wpool_group_destroy(group) == 0);
}

int main(void)
{
	REQUIRE(wpool_version() >= 10200);
	wpool *pool = wpool_shared();
	REQUIRE(pool && pool == wpool_shared());
	REQUIRE(wpool_destroy(pool) == -EINVAL);
	use_threads(pool);
	post_and_delay(pool);
	return 0;
}
