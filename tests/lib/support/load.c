#include "support/load.h"

#include "os/clock.h"
#include "support/require.h"

#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
	TASKS_IN_A_STRAND = 2,
	NAP_NS = 100000
};

struct strand {
	struct load *load;
	unsigned worker;
	wpool_group *group;
	wpool_future *last_link;
};

/* The stages of a measurement. Tasks count as younger only once the submit has returned. */
enum {
	SUBMITTING,
	QUEUED,
	STARTED
};

struct load {
	wpool *pool;
	enum load_kind kind;
	int64_t task_ns;
	unsigned workers;
	wpool_group *starters;
	wpool_worklist *list;
	pthread_barrier_t all_started;
	bool takes_least;
	atomic_bool ends;
	atomic_int stage;
	atomic_long steps, helpers_steps, all_passed, give_up_at, result;
	atomic_long *passed; /* by each worker */
	struct strand strands[];
};

const char *load_name(enum load_kind kind)
{
	static const char *const names[LOAD_KINDS] = {
		"spawns",  "futures",       "chains",          "a worklist", "addressed tasks",
		"submits", "serial groups", "joinable groups", "a pipeline", "a loop",
	};
	return names[kind];
}

void take_time(int64_t nanoseconds)
{
	struct timespec nap = wp_timespec(nanoseconds);
	if (nanoseconds >= NAP_NS)
		nanosleep(&nap, NULL);
	else if (nanoseconds > 0)
		for (int64_t end = wp_now() + nanoseconds; wp_now() < end;)
			continue;
}

/* Returns whether to go on. The load gives up on a starved task, so that its count is reported. */
static bool step(struct load *load, int worker)
{
	load->steps++;
	load->helpers_steps += worker > 0;
	if (load->stage == QUEUED && (worker > 0 || load->kind < LOAD_PIPELINE)) {
		load->passed[worker]++;
		if (++load->all_passed > load->give_up_at)
			load->ends = true;
	}
	take_time(load->task_ns);
	return !load->ends;
}

static wpool_task_fn step_and_extend;

static int extend(wpool_context *context, struct strand *strand)
{
	wpool_submit_options addressed = WPOOL_SUBMIT_OPTIONS_INIT;
	wpool_future *before = strand->last_link;
	switch (strand->load->kind) {
	case LOAD_SPAWNS:
		return wpool_spawn(context, step_and_extend, strand);
	case LOAD_FUTURES:
		return wpool_async(NULL, strand->group, step_and_extend, strand, NULL, 0);
	case LOAD_CHAINS:
		REQUIRE_OK(wpool_async(&strand->last_link, strand->group, step_and_extend, strand,
				       &before, 1));
		wpool_future_release(before);
		return 0;
	case LOAD_ADDRESSED:
		addressed.worker = strand->worker;
		return wpool_submit_with(strand->group, step_and_extend, strand, &addressed);
	case LOAD_WORKLIST:
		return wpool_worklist_add(strand->load->list, "", 1, 0, WPOOL_ANY_WORKER);
	default:
		return wpool_submit(strand->group, step_and_extend, strand);
	}
}

static int step_and_extend(wpool_context *context, void *arg)
{
	struct strand *strand = arg;
	return step(strand->load, wpool_worker_index(context)) ? extend(context, strand) : 0;
}

static int step_and_emit(wpool_context *context, wpool_chunk *chunk, void *load)
{
	if (step(load, wpool_worker_index(context)))
		for (size_t i = 0; i < chunk->count; i++)
			*(char *)wpool_emit(chunk, 0, WPOOL_ANY_WORKER) = 0;
	return 0;
}

static int make_token(wpool_cursor *at, wpool_token *token, void *load)
{
	(void)at;
	token->end = ((struct load *)load)->ends;
	return 0;
}

static int step_in_stage(wpool_cursor *at, wpool_token *token, void *load)
{
	(void)token;
	step(load, wpool_worker_index_at(at));
	return 0;
}

static int step_in_loop(wpool_cursor *at, const wpool_span *span, void *load)
{
	(void)span;
	return !step(load, wpool_worker_index_at(at));
}

static int start_strand(wpool_context *context, void *arg)
{
	static const wpool_stage stages[] = {{make_token, false, NULL},
					     {step_in_stage, true, NULL}};
	struct strand *strand = arg;
	struct load *load = strand->load;
	if (load->kind == LOAD_PIPELINE)
		return wpool_pipeline(load->pool, stages, 2, NULL, 0, (size_t)4 * load->workers,
				      load);
	if (load->kind == LOAD_LOOP)
		return wpool_for(load->pool, 0, INT64_C(1) << 30, 1, step_in_loop, load) != 1;

	pthread_barrier_wait(&load->all_started);
	/* A chain starts behind a gate, so that no link runs while this task extends it. */
	wpool_future *gate = NULL;
	if (load->kind == LOAD_CHAINS) {
		REQUIRE_OK(wpool_promise_create(&gate, strand->group));
		REQUIRE_OK(wpool_async(&strand->last_link, strand->group, step_and_extend, strand,
				       &gate, 1));
	}
	for (int i = 0; i < TASKS_IN_A_STRAND; i++)
		REQUIRE_OK(extend(context, strand));
	REQUIRE(!gate || wpool_promise_complete(gate, 0) == 0);
	wpool_future_release(gate);
	return 0;
}

static void await_more(atomic_long *count, long more)
{
	for (long wanted = *count + more; *count < wanted;)
		take_time(NAP_NS);
}

struct load *load_start(wpool *pool, enum load_kind kind, wpool_priority priority, int64_t task_ns)
{
	unsigned workers = wpool_workers(pool);
	struct load *load = calloc(1, sizeof *load + workers * sizeof(struct strand));
	REQUIRE(load);
	*load = (struct load){.pool = pool, .kind = kind, .task_ns = task_ns, .workers = workers};
	load->passed = calloc(wpool_max_workers(pool), sizeof *load->passed);
	REQUIRE(load->passed);
	REQUIRE_OK(pthread_barrier_init(&load->all_started, NULL, workers));
	REQUIRE_OK(wpool_group_create(&load->starters, pool, NULL));
	REQUIRE_OK(wpool_worklist_create(
		&load->list, pool, 1, step_and_emit, load,
		&(wpool_worklist_options){.size = sizeof(wpool_worklist_options),
					  .chunk_items = 1}));

	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.priority = priority;
	options.max_running = kind == LOAD_SERIAL_GROUPS;
	options.joinable = kind == LOAD_JOINABLE_GROUPS;
	for (unsigned i = 0; i < (kind < LOAD_PIPELINE ? workers : 1); i++) {
		struct strand *strand = &load->strands[i];
		*strand = (struct strand){.load = load, .worker = i};
		REQUIRE_OK(wpool_group_create(&strand->group, pool, &options));
		wpool_submit_options addressed = WPOOL_SUBMIT_OPTIONS_INIT;
		addressed.worker = i;
		REQUIRE_OK(wpool_submit_with(load->starters, start_strand, strand, &addressed));
	}
	await_more(&load->steps, 4L * workers);
	return load;
}

static long most_that_may_pass(const struct load *load, wpool_priority priority)
{
	/* A loop's helper leaves by the clock, which bounds the count only if iterations are long.
	 */
	if (load->kind == LOAD_LOOP)
		return load->task_ns >= NAP_NS && priority != WPOOL_PRIORITY_LOW ? 200 : LONG_MAX;
	bool fills_queues = load->kind >= LOAD_SUBMITS && load->kind <= LOAD_JOINABLE_GROUPS;
	long queues = 1 + (fills_queues ? (long)load->workers : 0);
	long older = TASKS_IN_A_STRAND * (long)load->workers;
	return (priority == WPOOL_PRIORITY_LOW ? 1500 : 100) * queues + older;
}

/*
 * The count is that of the worker that starts the task. But it is the least of all where the task
 * may be left to one that the system holds up: in transit between masters or buffers, or when a
 * helper sees that another worker is free.
 */
static int note_turn(wpool_context *context, void *arg)
{
	struct load *load = arg;
	load->stage = STARTED;
	long passed = load->passed[wpool_worker_index(context)];
	for (unsigned i = load->kind < LOAD_PIPELINE ? 0 : 1; i < load->workers; i++)
		if (load->takes_least && load->passed[i] < passed)
			passed = load->passed[i];
	load->result = passed;
	return 0;
}

struct turn load_measure_turn(struct load *load, wpool_topology topology, wpool_priority priority,
			      bool is_serial)
{
	load->takes_least =
		topology == WPOOL_TREE || topology == WPOOL_LINE || load->kind >= LOAD_PIPELINE;
	long most = most_that_may_pass(load, priority);
	load->give_up_at = most == LONG_MAX ? most : 8 * most * (long)load->workers;
	load->stage = SUBMITTING;
	load->all_passed = 0;
	for (unsigned i = 0; i < wpool_max_workers(load->pool); i++)
		load->passed[i] = 0;

	wpool_group *group;
	wpool_group_options options = WPOOL_GROUP_OPTIONS_INIT;
	options.priority = priority;
	options.max_running = is_serial;
	REQUIRE_OK(wpool_group_create(&group, load->pool, &options));
	REQUIRE_OK(wpool_submit(group, note_turn, load));
	atomic_compare_exchange_strong(&load->stage, &(int){SUBMITTING}, QUEUED);
	REQUIRE_OK(wpool_group_destroy(group));
	return (struct turn){load->result, most};
}

void load_await_helper(struct load *load)
{
	for (long before = load->helpers_steps; load->helpers_steps == before && !load->ends;)
		take_time(NAP_NS);
}

void load_stop(struct load *load)
{
	load->ends = true;
	REQUIRE_OK(wpool_group_wait(load->starters));
	REQUIRE_OK(wpool_group_destroy(load->starters));
	REQUIRE_OK(wpool_worklist_wait(load->list));
	REQUIRE_OK(wpool_worklist_destroy(load->list));
	for (unsigned i = 0; i < load->workers && load->strands[i].group; i++) {
		REQUIRE_OK(wpool_group_wait(load->strands[i].group));
		REQUIRE_OK(wpool_group_destroy(load->strands[i].group));
		wpool_future_release(load->strands[i].last_link);
	}
	pthread_barrier_destroy(&load->all_started);
	free(load->passed);
	free(load);
}
