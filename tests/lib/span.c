/*
 * Work and span. A nap can last any time longer than was asked, so only lower bounds are asserted:
 * on the span, which shows that no dependency is lost, and on the work off it, which shows that
 * none is made up.
 */
#include "support/futures.h"
#include "support/shapes.h"

TestSuite(span, .timeout = TIMEOUT);

/* A wait for a CPU is left out of the work, and may overlap the start of a nap. */
enum {
	NAP_MICROSECONDS = 5000,
	LEAST_NAP_NS = 4500000
};

static wpool *traced_pool(unsigned workers, bool no_guests)
{
	wpool *pool;
	CHECK_OK(wpool_create(&pool, &(wpool_options){sizeof(wpool_options), .workers = workers,
						      .no_guests = no_guests}));
	await_asleep(pool);
	/* Work and span do not depend on the room for events. */
	CHECK_OK(wpool_trace_start(pool, 1));
	return pool;
}

static wpool_pool_stats stop_and_destroy(wpool *pool, char **report)
{
	wpool_pool_stats stats = WPOOL_POOL_STATS_INIT;
	CHECK_OK(wpool_trace_stop(pool, NULL));
	CHECK_OK(wpool_stats_of_pool(pool, &stats));
	if (report) {
		FILE *out = open_memstream(report, &(size_t){0});
		CHECK_OK(wpool_report(pool, out));
		fclose(out);
	}
	CHECK_OK(wpool_destroy(pool));
	return stats;
}

/* Time outside the pool can be on the span and not in the work, so that is measured from the floor.
 */
static void check_naps(const char *what, wpool_pool_stats stats, uint64_t on_span,
		       uint64_t off_span)
{
	cr_assert(stats.span_floor_ns >= on_span * LEAST_NAP_NS &&
			  stats.span_ns >= stats.span_floor_ns &&
			  stats.work_ns >= stats.span_floor_ns + off_span * LEAST_NAP_NS,
		  "%s: work %.1f ms, span %.1f to %.1f ms", what, (double)stats.work_ns / 1e6,
		  (double)stats.span_floor_ns / 1e6, (double)stats.span_ns / 1e6);
}

static void check_nesting(char outer, char inner, unsigned workers, bool no_guests)
{
	char shape[16];
	snprintf(shape, sizeof shape, "%c2 %c3", outer, inner);
	uint64_t chain = (strchr(SHAPES_ONE_BY_ONE, outer) ? 2UL : 1) *
			 (strchr(SHAPES_ONE_BY_ONE, inner) ? 3 : 1);
	bool has_team = outer == 'M' || inner == 'M';
	wpool *pool = traced_pool(workers, no_guests);
	run_shape(pool, shape, NAP_MICROSECONDS);
	wpool_pool_stats stats = stop_and_destroy(pool, NULL);
	/* A larger team might divide any of its work. */
	check_naps(shape, stats, has_team ? 0 : chain, 6 - chain);
	cr_assert(stats.span_ns >= chain * LEAST_NAP_NS, "%s", shape);
}

static void check_nestings(unsigned workers, bool no_guests)
{
	static const char kinds[] = SHAPES_SIDE_BY_SIDE SHAPES_ONE_BY_ONE;
	for (const char *outer = kinds; *outer; outer++)
		for (const char *inner = kinds; *inner; inner++) {
			bool guest_would_wait = strchr("POLFM", *outer) && strchr("TSUQC", *inner);
			if ((no_guests || !guest_would_wait) && (*outer != 'R' || *inner != 'R'))
				check_nesting(*outer, *inner, workers, no_guests);
		}
}

Test(span, follows_each_pattern_inside_each_on_one_worker)
{
	check_nestings(1, true);
}

Test(span, follows_each_pattern_inside_each_on_many_workers)
{
	check_nestings(5, true);
}

Test(span, follows_each_pattern_inside_each_with_a_guest)
{
	check_nestings(4, false);
}

Test(span, of_a_team_goes_through_its_barriers_and_is_no_limit)
{
	wpool *pool = traced_pool(2, false);
	run_shape(pool, "B3 M1", NAP_MICROSECONDS);
	wpool_pool_stats stats = stop_and_destroy(pool, NULL);
	CHECK(stats.span_ns >= stats.span_floor_ns + 3UL * LEAST_NAP_NS);
}

Test(span, of_a_loop_with_a_piece_for_each_worker_is_no_limit)
{
	wpool *pool = traced_pool(2, false);
	run_shape(pool, "R3 L2", NAP_MICROSECONDS);
	wpool_pool_stats stats = stop_and_destroy(pool, NULL);
	CHECK(stats.span_ns >= stats.span_floor_ns + 2UL * LEAST_NAP_NS);
}

static void nap_in_turn(wpool_member *member, void *unused)
{
	(void)unused;
	for (unsigned turn = 0; turn < 4; turn++) {
		if (turn % member->size == member->rank)
			nap_microseconds(NAP_MICROSECONDS);
		wpool_team_barrier(member);
	}
}

Test(span, of_a_team_that_cannot_grow_is_certain)
{
	wpool *pool = traced_pool(3, false);
	CHECK_EQ(wpool_team(pool, 2, nap_in_turn, NULL), 2);
	check_naps("turns", stop_and_destroy(pool, NULL), 4, 0);
}

static int nap_task(wpool_context *context, void *label)
{
	wpool_trace_label(context, label);
	nap_microseconds(NAP_MICROSECONDS);
	return 0;
}

static int nap_and_spawn(wpool_context *context, void *left)
{
	nap_task(context, "link");
	return left ? wpool_spawn(context, nap_and_spawn, (void *)((uintptr_t)left - 1)) : 0;
}

Test(span, follows_a_spawn_from_where_it_was_made_and_names_its_labels)
{
	wpool *pool = traced_pool(2, false);
	wpool_group *group = make_group(pool, NULL);
	CHECK_OK(wpool_submit(group, nap_and_spawn, (void *)19));
	CHECK_OK(wpool_submit(group, nap_task, "aside"));
	FINISH(group, 0);
	char *report;
	check_naps("spawns", stop_and_destroy(pool, &report), 20, 1);
	CHECK(strstr(report, "On the span: ") && strstr(report, "\"link\" "));
	CHECK(strstr(report, "  64 workers "));
	free(report);
}

static void nap_posted(void *unused)
{
	(void)unused;
	nap_microseconds(NAP_MICROSECONDS);
}

Test(span, has_posts_delays_and_the_time_between_calls)
{
	wpool *pool = traced_pool(2, false);
	wpool_group *group = make_group(pool, NULL);
	CHECK_OK(wpool_post(group, nap_posted, NULL));
	CHECK_OK(wpool_group_wait(group));
	await_asleep(pool);
	nap_microseconds(2L * NAP_MICROSECONDS);
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.delay_ns = 3000L * NAP_MICROSECONDS;
	CHECK_OK(wpool_submit_with(group, nap_task, NULL, &options));
	FINISH(group, 0);
	check_naps("delay", stop_and_destroy(pool, NULL), 7, 0);
}

static int nap_and_keep_promise(wpool_context *context, void *promise)
{
	nap_task(context, NULL);
	return wpool_promise_complete(promise, 0);
}

Test(span, goes_through_a_promise)
{
	wpool *pool = traced_pool(2, false);
	wpool_group *group = make_group(pool, NULL);
	wpool_future *promise;
	CHECK_OK(wpool_promise_create(&promise, group));
	CHECK_OK(wpool_async(NULL, group, nap_task, NULL, &promise, 1));
	CHECK_OK(wpool_submit(group, nap_and_keep_promise, promise));
	FINISH(group, 0);
	wpool_future_release(promise);
	check_naps("promise", stop_and_destroy(pool, NULL), 2, 0);
}

static int nap_and_count(wpool_context *context, void *count)
{
	return nap_task(context, NULL) + count_task(context, count);
}

Test(span, takes_no_callers_own_wait_for_serial_work)
{
	wpool *pool = traced_pool(1, false);
	wpool_group *group = make_group(pool, NULL);
	atomic_long done = 0;
	for (int i = 0; i < 16; i++)
		CHECK_OK(wpool_submit(group, nap_and_count, &done));
	await_count(&done, 16);
	CHECK_OK(wpool_submit(group, nap_task, NULL));
	FINISH(group, 0);
	check_naps("own wait", stop_and_destroy(pool, NULL), 1, 14);
}

Test(span, has_a_groups_limit_but_not_as_a_floor)
{
	wpool *pool = traced_pool(8, false);
	wpool_group *group = GROUP(pool, .max_running = 2);
	for (int i = 0; i < 12; i++)
		CHECK_OK(wpool_submit(group, nap_task, NULL));
	FINISH(group, 0);
	wpool_pool_stats stats = stop_and_destroy(pool, NULL);
	check_naps("limit", stats, 1, 11);
	CHECK(stats.span_ns >= 6UL * LEAST_NAP_NS);
}

Test(span, leaves_the_result_of_forks_too_fine_to_time_right)
{
	for (unsigned workers = 1; workers <= 3; workers++) {
		wpool *pool = traced_pool(workers, false);
		CHECK_EQ(wpool_invoke(pool, fib, 27), 196418);
		wpool_pool_stats stats = stop_and_destroy(pool, NULL);
		CHECK(stats.span_floor_ns < stats.span_ns);
	}
}

static void check_discarded(wpool_task_fn *fn, void *arg, void *count)
{
	if (fn == count_task && arg == count)
		count_task(NULL, count);
}

Test(span, leaves_discards_and_completions_their_own_arguments)
{
	for (unsigned max_running = 0; max_running <= 1; max_running++) {
		struct hold hold;
		atomic_long count = 0;
		wpool *pool = traced_pool(1, false);
		wpool_group *group = GROUP(pool, .collect = true, .on_discard = check_discarded,
					   .discard_arg = &count, .max_running = max_running);
		CHECK_OK(wpool_submit(group, count_task, &count));
		CHECK_OK(wpool_group_wait(group));
		hold_workers(&hold, pool, 1);
		CHECK_OK(wpool_submit(group, count_task, &count));
		wpool_group_cancel(group);
		release_workers(&hold);
		CHECK_EQ(wpool_group_wait(group), -ECANCELED);
		CHECK_EQ(count, 2);
		wpool_completion ended[2];
		size_t collected;
		CHECK_OK(wpool_group_collect(group, ended, 2, &collected));
		CHECK_EQ(collected, 2);
		for (int i = 0; i < 2; i++)
			CHECK(ended[i].fn == count_task && ended[i].arg == &count);
		CHECK_OK(wpool_group_destroy(group));
		stop_and_destroy(pool, NULL);
	}
}
