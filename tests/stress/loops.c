/* Loops, reductions and wpool_apply(), from outside and nested, some of which fail. */
#include "activities.h"
#include "host.h"
#include "lineage.h"
#include "stall.h"

#include <stdlib.h>

enum {
	BODY_FAILURE = 6
};

struct loop {
	struct lineage lineage;
	int64_t begin, end, fails_at;
	uint64_t grain, seed, whim_odds;
	unsigned nested_bits, most; /* a limit is for wpool_apply_limited() */
	bool reduces, applies;
	const void *thread_of[MOST_WORKERS];
	uint8_t visits[];
};

/* Joining stretches is not commutative, so it shows a partial that is combined out of order. */
struct stretch {
	int64_t begin, end;
};

static void join_stretches(void *into, const void *from, void *unused)
{
	(void)unused;
	struct stretch *earlier = into;
	const struct stretch *later = from;
	expect(earlier);
	if (earlier->begin == earlier->end)
		earlier->begin = later->begin;
	else
		expect(earlier->end == later->begin);
	earlier->end = later->end;
}

static void check_span(struct loop *loop, const wpool_span *span)
{
	expect(loop->begin <= span->begin && span->begin < span->end && span->end <= loop->end);
	expect(!loop->grain || span->end == loop->end ||
	       (uint64_t)(span->end - span->begin) == loop->grain);
	expect(span->participant < wpool_max_workers(trial.pool));
	expect(!loop->most || span->participant < loop->most);
	const void **thread = &loop->thread_of[span->participant];
	expect(!*thread || *thread == &present_work);
	*thread = &present_work;
}

static void follow_whim(wpool_cursor *at, const struct loop *loop, uint64_t *random)
{
	if (at)
		digress_at(at, random, loop->nested_bits);
	else if (loop->nested_bits > 0 && one_in(random, 2))
		nest_loop(NULL, random, loop->nested_bits);
	else
		stall(random);
}

static int visit(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct loop *loop = arg;
	struct lineage body = {.parent = &loop->lineage};
	const struct lineage *outer = lineage_enter(&body);
	check_span(loop, span);
	for (int64_t i = span->begin; i < span->end; i++)
		loop->visits[i - loop->begin]++;
	if (loop->reduces)
		join_stretches(span->partial, &(struct stretch){span->begin, span->end}, NULL);
	uint64_t random = loop->seed + (uint64_t)span->begin;
	if (random_below(&random, loop->whim_odds) < (uint64_t)(span->end - span->begin))
		follow_whim(at, loop, &random);
	lineage_leave(outer);
	return span->begin <= loop->fails_at && loop->fails_at < span->end ? BODY_FAILURE : 0;
}

static void visit_index(size_t index, unsigned participant, void *loop)
{
	int64_t begin = ((struct loop *)loop)->begin + (int64_t)index;
	visit(NULL, &(wpool_span){begin, begin + 1, participant, NULL}, loop);
}

static int run(wpool_cursor *at, struct loop *loop, struct stretch *whole)
{
	int64_t begin = loop->begin, end = loop->end;
	if (loop->most > 0) {
		wpool_apply_limited(trial.pool, loop->most, (size_t)(end - begin), visit_index,
				    loop);
		return 0;
	}
	if (loop->applies) {
		wpool_apply(trial.pool, (size_t)(end - begin), visit_index, loop);
		return 0;
	}
	if (!loop->reduces)
		return at ? wpool_for_at(at, begin, end, loop->grain, visit, loop)
			  : wpool_for(trial.pool, begin, end, loop->grain, visit, loop);
	return at ? wpool_reduce_at(at, begin, end, loop->grain, visit, join_stretches, loop, whole,
				    sizeof *whole)
		  : wpool_reduce(trial.pool, begin, end, loop->grain, visit, join_stretches, loop,
				 whole, sizeof *whole);
}

static void check_result(wpool_cursor *at, const struct loop *loop, int status,
			 struct stretch whole)
{
	if (status == -ECANCELED)
		expect(at ? wpool_cancelled_at(at) : loop->lineage.parent != NULL);
	else if (!host_caused(status))
		expect(status == (loop->fails_at < loop->end ? BODY_FAILURE : 0));
	uint64_t visited = 0;
	for (int64_t i = 0; i < loop->end - loop->begin; i++) {
		expect(loop->visits[i] == 1 || (loop->visits[i] == 0 && status != 0));
		visited += loop->visits[i];
	}
	expect(status != -ENOMEM || visited == 0);
	if (loop->reduces && status == 0)
		expect(whole.begin == loop->begin && whole.end == loop->end);
	else
		expect(whole.begin == 0 && whole.end == 0);
	add_to(&totals.iterations, visited);
}

void nest_loop(wpool_cursor *at, uint64_t *random, unsigned size_bits)
{
	uint32_t count = random_size(random, size_bits);
	struct loop *loop = zeroed(1, sizeof *loop + count);
	loop->lineage.parent = present_work;
	loop->begin = (int64_t)random_next(random) / 2;
	loop->end = loop->begin + count;
	loop->applies = one_in(random, 4);
	loop->most = loop->applies && one_in(random, 2) ? random_size(random, 3) : 0;
	loop->fails_at = !loop->applies && one_in(random, 8)
				 ? loop->begin + (int64_t)random_below(random, count)
				 : loop->end;
	loop->grain = loop->applies || one_in(random, 2) ? 0 : random_size(random, 8);
	loop->seed = random_next(random);
	loop->whim_odds = 1 + count / random_size(random, 2);
	loop->nested_bits = size_bits / 3;
	loop->reduces = !loop->applies && one_in(random, 3);

	struct stretch whole = {0, 0};
	const struct lineage *outer = lineage_enter(&loop->lineage);
	int status = run(at, loop, &whole);
	lineage_leave(outer);
	check_result(at, loop, status, whole);
	free(loop);
}

/* Several in a row, so that helpers who linger after one meet the next. */
void use_loop(uint64_t *random)
{
	for (uint32_t left = random_size(random, 3); left > 0; left--)
		nest_loop(NULL, random, left == 1 ? trial.size_bits * 3 / 4 : 5);
}
