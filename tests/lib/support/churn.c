#include "support/churn.h"

#include "support/load.h"
#include "support/require.h"

#include <pthread.h>
#include <stdatomic.h>

struct state {
	const struct churn *churn;
	pthread_barrier_t all_held;
	wpool_group *group, *joinable;
	wpool_future *open_promise, *read_ahead;
	_Atomic int64_t task_ns;
	long growth;
};

static int work(wpool_context *context, void *state)
{
	(void)context;
	take_time(((struct state *)state)->task_ns);
	return 0;
}

static wpool_group *new_group(const struct state *state, wpool_group_options options)
{
	wpool_group *group;
	options.size = sizeof options;
	options.priority = state->churn->priority;
	REQUIRE_OK(wpool_group_create(&group, state->churn->pool, &options));
	return group;
}

static wpool_future *new_future(struct state *state, wpool_future *const *after, size_t count)
{
	wpool_future *future;
	REQUIRE_OK(wpool_async(&future, state->group, work, state, after, count));
	return future;
}

static void finish(wpool_future *future, int status)
{
	REQUIRE_EQ(wpool_future_wait(future), status);
	wpool_future_release(future);
}

static void cancel_and_destroy(wpool_group *group)
{
	wpool_group_cancel(group);
	REQUIRE_OK(wpool_group_destroy(group));
}

static void cancel_ready_future(struct state *state)
{
	wpool_future *future = new_future(state, NULL, 0);
	/* A spare may have started it. */
	finish(future, wpool_future_cancel(future) ? -ECANCELED : 0);
}

static void cancel_dependent(struct state *state)
{
	wpool_future *future = new_future(state, &state->open_promise, 1);
	REQUIRE(wpool_future_cancel(future));
	finish(future, -ECANCELED);
}

static void fail_one_of_two_prerequisites(struct state *state)
{
	wpool_future *after[] = {state->open_promise, NULL};
	REQUIRE_OK(wpool_promise_create(&after[1], state->group));
	wpool_future *future = new_future(state, after, 2);
	REQUIRE_OK(wpool_promise_complete(after[1], 1));
	wpool_future_release(after[1]);
	finish(future, -ECANCELED);
}

static void cancel_group_of_futures(struct state *state)
{
	wpool_group *group = new_group(state, (wpool_group_options){0});
	REQUIRE_OK(wpool_async(NULL, group, work, state, NULL, 0));
	REQUIRE_OK(wpool_async(NULL, group, work, state, &state->open_promise, 1));
	cancel_and_destroy(group);
}

static void cancel_serial_group(struct state *state)
{
	wpool_group *group =
		new_group(state, (wpool_group_options){.max_running = 1, .joinable = true});
	REQUIRE_OK(wpool_submit(group, work, state));
	cancel_and_destroy(group);
}

static void cancel_delayed_task(struct state *state)
{
	wpool_group *group = new_group(state, (wpool_group_options){0});
	wpool_submit_options options = WPOOL_SUBMIT_OPTIONS_INIT;
	options.delay_ns = INT64_C(3600000000000);
	REQUIRE_OK(wpool_submit_with(group, work, state, &options));
	cancel_and_destroy(group);
}

static void work_in_team(wpool_member *member, void *state)
{
	work(NULL, state);
	wpool_team_barrier(member);
}

static void run_team(struct state *state)
{
	REQUIRE(wpool_team(state->churn->pool, 0, work_in_team, state) >= 1);
}

static int work_in_stage(wpool_cursor *at, wpool_token *token, void *state)
{
	(void)at;
	if (token->number == 2)
		token->end = true;
	return work(NULL, state);
}

static void run_pipeline(struct state *state)
{
	static const wpool_stage stages[] = {{work_in_stage, false, NULL},
					     {work_in_stage, true, NULL},
					     {work_in_stage, false, NULL}};
	REQUIRE_OK(wpool_pipeline(state->churn->pool, stages, 3, NULL, 0, 4, state));
}

static void work_in_loop(size_t index, unsigned participant, void *state)
{
	(void)index, (void)participant;
	work(NULL, state);
}

static void run_loop(struct state *state)
{
	wpool_apply(state->churn->pool, 4, work_in_loop, state);
}

static uintptr_t work_in_fork(wpool_cursor *at, uintptr_t state)
{
	(void)at;
	return (uintptr_t)work(NULL, (void *)state);
}

static uintptr_t fork_once(wpool_cursor *at, uintptr_t state)
{
	work_in_fork(wpool_fork(at, work_in_fork, state), state);
	return wpool_join(at, NULL) ? 0 : work_in_fork(at, state);
}

static void run_invoke(struct state *state)
{
	REQUIRE_OK(wpool_invoke(state->churn->pool, fork_once, (uintptr_t)state));
}

/* The one that is waited for is never the newest, so it cannot just be popped. */
static void read_ahead(struct state *state)
{
	wpool_future *present = state->read_ahead;
	state->read_ahead = new_future(state, NULL, 0);
	if (present)
		finish(present, 0);
}

static void await_graph(struct state *state)
{
	wpool_future *sides[] = {new_future(state, NULL, 0), new_future(state, NULL, 0)};
	finish(new_future(state, sides, 2), 0);
	finish(sides[0], 0);
	finish(sides[1], 0);
}

static void fill_and_join(struct state *state, wpool_group *group)
{
	REQUIRE_OK(wpool_submit(group, work, state));
	REQUIRE_OK(wpool_async(NULL, group, work, state, NULL, 0));
	REQUIRE_OK(wpool_group_wait(group));
}

static void join_new_group(struct state *state)
{
	wpool_group *group = new_group(state, (wpool_group_options){.joinable = true});
	fill_and_join(state, group);
	REQUIRE_OK(wpool_group_destroy(group));
}

static void join_same_group(struct state *state)
{
	fill_and_join(state, state->joinable);
}

static void time_out_then_cancel(struct state *state)
{
	wpool_future *future = new_future(state, &state->open_promise, 1);
	REQUIRE_EQ(wpool_future_wait_for(state->open_promise, 1, NULL), -ETIMEDOUT);
	REQUIRE_EQ(wpool_future_wait_for(future, 1, NULL), -ETIMEDOUT);
	REQUIRE(wpool_future_cancel(future));
	finish(future, -ECANCELED);
}

static const struct {
	const char *name;
	void (*round)(struct state *state);
} kinds[CHURN_KINDS] = {
	{"cancelled ready futures", cancel_ready_future},
	{"cancelled dependents", cancel_dependent},
	{"dependents of failures", fail_one_of_two_prerequisites},
	{"cancelled groups of futures", cancel_group_of_futures},
	{"cancelled serial groups", cancel_serial_group},
	{"cancelled delays", cancel_delayed_task},
	{"pipelines", run_pipeline},
	{"loops", run_loop},
	{"invokes", run_invoke},
	{"teams", run_team},
	{"awaited futures", read_ahead},
	{"awaited graphs", await_graph},
	{"joinable groups", join_new_group},
	{"one joinable group", join_same_group},
	{"timed waits", time_out_then_cancel},
};

const char *churn_name(enum churn_kind kind)
{
	return kinds[kind].name;
}

static void run_rounds(struct state *state)
{
	const struct churn *churn = state->churn;
	long peak = 0;
	for (long round = 0; round < CHURN_ROUNDS; round++) {
		state->task_ns = round % 1000 == 0 ? churn->task_ns : 0;
		kinds[churn->kind].round(state);
		long rise = churn->bytes_held() - peak;
		if (rise > 0) {
			peak += rise;
			state->growth += round >= CHURN_ROUNDS / 2 ? rise : 0;
		}
	}
}

/* The workers and the outside thread all come here, and one of them churns meanwhile. */
static int hold(wpool_context *context, void *arg)
{
	struct state *state = arg;
	pthread_barrier_wait(&state->all_held);
	if (state->churn->in_task ? context && wpool_worker_index(context) == 0 : !context)
		run_rounds(state);
	pthread_barrier_wait(&state->all_held);
	return 0;
}

long churn_growth(const struct churn *churn)
{
	struct state state = {.churn = churn};
	unsigned workers = wpool_workers(churn->pool);
	REQUIRE_OK(pthread_barrier_init(&state.all_held, NULL, workers + 1));
	state.group = new_group(&state, (wpool_group_options){.keep_going = true});
	state.joinable = new_group(&state, (wpool_group_options){.joinable = true});
	REQUIRE_OK(wpool_promise_create(&state.open_promise, state.group));
	wpool_submit_options addressed = WPOOL_SUBMIT_OPTIONS_INIT;
	for (addressed.worker = 0; addressed.worker < workers; addressed.worker++)
		REQUIRE_OK(wpool_submit_with(state.group, hold, &state, &addressed));
	hold(NULL, &state);

	wpool_future_release(state.open_promise);
	REQUIRE_OK(wpool_group_destroy(state.group));
	REQUIRE_OK(wpool_group_destroy(state.joinable));
	wpool_future_release(state.read_ahead);
	pthread_barrier_destroy(&state.all_held);
	return state.growth;
}
