/* Each mistake stops a checked program on its first run, and the message gives its place. */
#define WPOOL_CHECK
#include "support/futures.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

TestSuite(misuse, .timeout = TIMEOUT);

/* Prints the place that the message must give, and then makes the call. */
#define BLAME(call) (fprintf(stderr, "%s:%d\n", __FILE__, __LINE__), (call))

static uintptr_t nothing(wpool_cursor *at, uintptr_t arg)
{
	(void)at;
	return arg;
}

static uintptr_t fork_twice_at_one_cursor(wpool_cursor *at, uintptr_t arg)
{
	wpool_fork(at, nothing, arg);
	return !BLAME(wpool_fork(at, nothing, arg));
}

static uintptr_t fork_at_a_joined_forks_cursor(wpool_cursor *at, uintptr_t arg)
{
	wpool_cursor *next = wpool_fork(at, nothing, arg);
	wpool_join(at, NULL);
	return !BLAME(wpool_fork(next, nothing, arg));
}

static uintptr_t loop_at_a_stale_cursor(wpool_cursor *at, uintptr_t arg)
{
	atomic_long count = 0;
	wpool_fork(at, nothing, arg);
	return (uintptr_t)BLAME(wpool_for_at(at, 0, 9, 1, count_span, &count));
}

static uintptr_t join_twice(wpool_cursor *at, uintptr_t arg)
{
	wpool_fork(at, nothing, arg);
	wpool_join(at, NULL);
	return BLAME(wpool_join(at, NULL));
}

static uintptr_t join_the_returned_cursor(wpool_cursor *at, uintptr_t arg)
{
	wpool_cursor *next = wpool_fork(at, nothing, arg);
	return BLAME(wpool_join(next, NULL));
}

static uintptr_t join_the_oldest_first(wpool_cursor *at, uintptr_t arg)
{
	wpool_fork(wpool_fork(at, nothing, arg), nothing, arg);
	return BLAME(wpool_join(at, NULL));
}

static uintptr_t forget_a_join(wpool_cursor *at, uintptr_t arg)
{
	return !BLAME(wpool_fork(at, nothing, arg));
}

static int forget_in_a_span(wpool_cursor *at, const wpool_span *span, void *unused)
{
	(void)unused;
	return span->begin == 2 && forget_a_join(at, 0);
}

static uintptr_t forget_in_a_loop(wpool_cursor *at, uintptr_t arg)
{
	return (uintptr_t)wpool_for_at(at, 0, 9, 1, forget_in_a_span, &arg);
}

static uintptr_t forget_in_an_element(wpool_cursor *at, uintptr_t arg)
{
	return wpool_fork_each(at, forget_a_join, &arg, sizeof arg, 1);
}

static int forget_in_a_stage(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)unused;
	token->end = token->number == 3;
	return token->number == 1 && forget_a_join(at, 0);
}

static uintptr_t forget_in_a_pipeline(wpool_cursor *at, uintptr_t arg)
{
	return (uintptr_t)wpool_pipeline(wpool_pool_at(at), &(wpool_stage){forget_in_a_stage}, 1,
					 NULL, 0, 1, &arg);
}

static void *use_cursor(void *at)
{
	return BLAME(wpool_fork((wpool_cursor *)at, nothing, 0));
}

static uintptr_t lend_the_cursor(wpool_cursor *at, uintptr_t arg)
{
	return arg + (uintptr_t)join_thread(start_thread(use_cursor, at));
}

static void *use_context(void *context)
{
	return (void *)(intptr_t)BLAME(wpool_spawn((wpool_context *)context, status_task, NULL));
}

static int call_or_lend_the_context(wpool_context *context, void *fn)
{
	return (int)(fn ? wpool_call(context, (wpool_fork_fn *)(uintptr_t)fn, 0)
			: (uintptr_t)join_thread(start_thread(use_context, context)));
}

enum entry {
	BY_RUN,
	BY_INVOKE,
	BY_TASK
};

static void misuse_pool(const wpool_options *options, enum entry entry, wpool_fork_fn *fn)
{
	wpool *pool;
	setrlimit(RLIMIT_CORE, &(struct rlimit){0});
	CHECK_OK(wpool_create(&pool, options));
	if (entry == BY_TASK || !fn)
		run_task(pool, call_or_lend_the_context, (void *)(uintptr_t)fn);
	else if (entry == BY_RUN)
		wpool_run(pool, fn, 0, NULL);
	else
		wpool_invoke(pool, fn, 0);
}

static void check_message(FILE *said, const char *words)
{
	char place[256] = "", message[512] = "";
	rewind(said);
	CHECK(fgets(place, sizeof place, said) && fgets(message, sizeof message, said));
	place[strcspn(place, "\n")] = ':';
	cr_assert(strncmp(message, place, strlen(place)) == 0 && strstr(message, words),
		  "wanted \"%s\" at %s but got %s", words, place, message);
}

static void check_stopped(wpool_fork_fn *fn, const char *words)
{
	FOR_OPTIONS(trial, ALL_POOLS) {
		for (enum entry entry = BY_RUN; entry <= BY_TASK; entry++) {
			FILE *said = tmpfile();
			CHECK(said);
			pid_t child = fork();
			if (child == 0) {
				dup2(fileno(said), STDERR_FILENO);
				misuse_pool(&trial.options, entry, fn);
				_exit(0);
			}
			int status = 0;
			CHECK_EQ(waitpid(child, &status, 0), child);
			CHECK(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
			check_message(said, words);
			fclose(said);
		}
	}
}

Test(misuse, of_a_stale_cursor)
{
	check_stopped(fork_twice_at_one_cursor, "stale cursor");
	check_stopped(fork_at_a_joined_forks_cursor, "stale cursor");
	check_stopped(loop_at_a_stale_cursor, "stale cursor");
}

Test(misuse, of_a_join)
{
	check_stopped(join_twice, "has no fork");
	check_stopped(join_the_returned_cursor, "has no fork");
	check_stopped(join_the_oldest_first, "not the newest");
}

Test(misuse, by_a_forgotten_join)
{
	check_stopped(forget_a_join, "without joining");
	check_stopped(forget_in_a_loop, "without joining");
	check_stopped(forget_in_an_element, "without joining");
	check_stopped(forget_in_a_pipeline, "without joining");
}

Test(misuse, on_another_thread)
{
	check_stopped(lend_the_cursor, "cursor used on another thread");
	check_stopped(NULL, "context used on another thread");
}

/* fib() was compiled without the checks, and its forks lie among the checked ones. */
static uintptr_t sum_fibs(wpool_cursor *at, uintptr_t count)
{
	if (count == 0)
		return fib(at, 15);
	uintptr_t one, rest = sum_fibs(wpool_fork(at, fib, 5), count - 1);
	return rest + (wpool_join(at, &one) ? one : fib(at, 5));
}

Test(misuse, is_not_seen_in_a_right_program)
{
	FOR_POOLS(trial, ALL_POOLS)
		CHECK_EQ(wpool_invoke(trial.pool, sum_fibs, 2000), 610 + 5 * 2000);
}
