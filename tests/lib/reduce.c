#include "support/tasks.h"

TestSuite(reductions, .timeout = TIMEOUT);

static int add_reciprocals(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)at;
	(void)unused;
	for (int64_t i = span->begin; i < span->end; i++)
		*(float *)span->partial += 1.0F / (float)i;
	return 0;
}

static void add_floats(void *into, const void *from, void *unused)
{
	(void)unused;
	*(float *)into += *(const float *)from;
}

Test(reductions, repeat_to_the_bit_on_every_pool)
{
	for (uint64_t grain = 0; grain < 20; grain += 13) {
		float first = 0;
		FOR_POOLS(trial, ALL_POOLS) {
			float sum = 0;
			CHECK_OK(wpool_reduce(trial.pool, 1, 100001, grain, add_reciprocals,
					      add_floats, NULL, &sum, sizeof sum));
			first = first == 0 ? sum : first;
			CHECK(sum == first);
		}
		cr_assert_float_eq(first, 12.090146, 1e-3);
	}
}

/* Joining stretches is not commutative: it breaks unless the second begins where the first ends. */
struct stretch {
	int64_t begin, end;
	bool broken;
	char padding[300];
};

static void join_stretches(void *into, const void *from, void *unused)
{
	(void)unused;
	struct stretch *left = into;
	const struct stretch *right = from;
	if (left->begin == left->end)
		left->begin = left->end = right->begin;
	left->broken |= right->broken || left->end != right->begin;
	left->end = right->end;
}

static int add_stretch(wpool_cursor *at, const wpool_span *span, void *fail_at)
{
	(void)at;
	join_stretches(span->partial, &(struct stretch){.begin = span->begin, .end = span->end},
		       NULL);
	return (uintptr_t)span->partial % 64 != 0 || (fail_at && span->end == *(int64_t *)fail_at);
}

static uintptr_t reduce_with_cursor(wpool_cursor *at, uintptr_t value)
{
	return (uintptr_t)wpool_reduce_at(at, -5, 50000, 3, add_stretch, join_stretches, NULL,
					  (void *)value, sizeof(struct stretch));
}

Test(reductions, combine_from_left_to_right)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct stretch all = {0};
		uintptr_t status = 1;
		CHECK_OK(wpool_run(trial.pool, reduce_with_cursor, (uintptr_t)&all, &status));
		CHECK_OK(status);
		CHECK(all.begin == -5 && all.end == 50000 && !all.broken);
	}
}

Test(reductions, leave_the_value_alone_if_empty_or_stopped)
{
	FOR_POOLS(trial, ALL_POOLS) {
		struct stretch all = {.begin = 8, .end = 8};
		int64_t fail_at = 500;
		CHECK_OK(wpool_reduce(trial.pool, 3, 3, 0, add_stretch, join_stretches, NULL, &all,
				      sizeof all));
		CHECK_EQ(wpool_reduce(trial.pool, 0, 1000, 1, add_stretch, join_stretches, &fail_at,
				      &all, sizeof all),
			 1);
		CHECK_EQ(wpool_reduce(trial.pool, 0, 9, 1, add_stretch, NULL, NULL, &all,
				      sizeof all),
			 -EINVAL);
		CHECK(all.begin == 8 && all.end == 8);
	}
}
