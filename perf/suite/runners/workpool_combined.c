/* workpool: the works that use futures, pipelines and blocking regions. */
#include "workpool.h"

static wpool *pool;
static wpool_group *group;
static const task_graph *running;

static void drain(void)
{
	require(wpool_group_wait(group), "wpool_group_wait");
}

static int run_task(wpool_context *context, void *task)
{
	(void)context;
	running->run(task);
	return 0;
}

static int build(wpool_context *context, void *arg)
{
	(void)context, (void)arg;
	const task_graph graph = *running;
	wpool_future **writers = calloc(graph.data_count, sizeof(wpool_future *));

	if (!writers)
		err(EXIT_FAILURE, "futures");
	for (graph_task *task = graph.tasks; task < graph.tasks + graph.task_count; task++) {
		wpool_future *after[MOST_READS + 1], *earlier = writers[task->writes];
		size_t count = 0;

		for (; count < task->read_count; count++)
			after[count] = writers[task->reads[count]];
		if (earlier)
			after[count++] = earlier;
		require(wpool_async(&writers[task->writes], group, run_task, task, after, count),
			"wpool_async");
		wpool_future_release(earlier);
	}
	for (size_t i = 0; i < graph.data_count; i++)
		wpool_future_release(writers[i]);
	free(writers);
	return 0;
}

static void run_graph(const task_graph *graph)
{
	running = graph;
	build(NULL, NULL);
	drain();
}

static void run_graph_inside(const task_graph *graph)
{
	running = graph;
	require(wpool_submit(group, build, NULL), "wpool_submit");
	drain();
}

static void backlog_waiting(size_t count)
{
	wpool_future *gate;

	require(wpool_promise_create(&gate, group), "wpool_promise_create");
	for (size_t i = 0; i < count; i++)
		require(wpool_async(NULL, group, empty_task, NULL, &gate, 1), "wpool_async");
	require(wpool_promise_complete(gate, 0), "wpool_promise_complete");
	wpool_future_release(gate);
	drain();
}

struct stream {
	_Alignas(128) uint64_t tokens;
	_Alignas(128) uint64_t in_order;
};

static int first_stage(wpool_cursor *at, wpool_token *token, void *stream)
{
	(void)at;
	token->end = token->number == ((struct stream *)stream)->tokens;
	*(uint64_t *)token->slot = token->number;
	return 0;
}

static int middle_stage(wpool_cursor *at, wpool_token *token, void *stream)
{
	(void)at, (void)token, (void)stream;
	return 0;
}

static int last_stage(wpool_cursor *at, wpool_token *token, void *arg)
{
	(void)at;
	struct stream *stream = arg;

	stream->in_order += *(uint64_t *)token->slot == stream->in_order;
	return 0;
}

static uint64_t pipeline(uint64_t tokens)
{
	const wpool_stage stages[] = {
		{.fn = first_stage}, {.fn = middle_stage, .parallel = true}, {.fn = last_stage}};
	_Alignas(128) uint64_t slots[PIPELINE_SLOTS][16];
	struct stream stream = {.tokens = tokens};

	require(wpool_pipeline(pool, stages, 3, slots, sizeof *slots, PIPELINE_SLOTS, &stream),
		"wpool_pipeline");
	return stream.in_order;
}

static int blocking_task(wpool_context *context, void *arg)
{
	(void)context;
	bool (*block)(void) = (bool (*)(void))(uintptr_t)arg;

	for (bool again = true; again;) {
		wpool_blocking_begin();
		again = block();
		wpool_blocking_end();
	}
	return 0;
}

static void submit_blocking(bool (*block)(void))
{
	require(wpool_submit(group, blocking_task, (void *)(uintptr_t)block), "wpool_submit");
}

void offer_combined(wpool *on, wpool_group *own_group, bool inside, runtime *offered)
{
	pool = on;
	group = own_group;
	offered->run_graph = inside ? run_graph_inside : run_graph;
	offered->backlog_waiting = backlog_waiting;
	offered->pipeline = pipeline;
	offered->submit_blocking = submit_blocking;
	offered->drain_blocking = drain;
}
