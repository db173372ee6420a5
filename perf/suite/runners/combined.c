/* Works whose tasks depend on each other or block: graphs, pipelines and spare workers. */
#include "works.h"

#include "../kernels/cholesky.h"

#include <semaphore.h>
#include <time.h>

static void time_graph(const runtime *on, task_graph graph, perf_trial *trial)
{
	OFFERED(on->run_graph);
	perf_start(trial);
	on->run_graph(&graph);
	perf_stop(trial);
	free(graph.tasks);
}

static void time_empty_graph(const runtime *on, task_graph graph, perf_trial *trial)
{
	time_graph(on, graph, trial);
	trial->value /= (double)graph.task_count;
	expect(trial->answer = tally_take(), graph.task_count);
}

static void wavefront(const runtime *on, work_input input, perf_trial *trial)
{
	time_empty_graph(on, graph_wavefront((uint32_t)input.size), trial);
}

static void chain(const runtime *on, work_input input, perf_trial *trial)
{
	time_empty_graph(on, graph_chain((uint32_t)input.size), trial);
}

static void random_graph(const runtime *on, work_input input, perf_trial *trial)
{
	time_empty_graph(on, graph_random((uint32_t)input.size), trial);
}

/* This also shows that run_graph() keeps the order, which empty tasks cannot. */
static void cholesky(const runtime *on, work_input input, perf_trial *trial)
{
	if (!input.detail)
		errx(EXIT_FAILURE, "cholesky needs the side of a tile as its --detail");
	time_graph(on, cholesky_begin((uint32_t)input.size, (uint32_t)input.detail), trial);
	expect(cholesky_end(), 0);
}

static void pipeline(const runtime *on, work_input input, perf_trial *trial)
{
	OFFERED(on->pipeline);
	perf_start(trial);
	trial->answer = on->pipeline(input.size);
	perf_stop(trial);
	trial->value /= (double)input.size;
	expect(trial->answer, input.size);
}

static double count_allocations(const runtime *on, uint64_t tokens, perf_trial *trial)
{
	uint64_t before = on->allocations();

	pipeline(on, (work_input){.size = tokens}, trial);
	return (double)(on->allocations() - before);
}

static void pipeline_allocations(const runtime *on, work_input input, perf_trial *trial)
{
	OFFERED(on->allocations);
	double few = count_allocations(on, input.size / 10, trial);

	trial->value = count_allocations(on, input.size, trial) - few;
}

static sem_t began, released;

static bool sleep_throughout(void)
{
	sem_post(&began);
	sem_wait(&released);
	return false;
}

static bool sleep_10_ms(void)
{
	static _Thread_local bool again;

	if (!again)
		sem_post(&began);
	nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
	return again = sem_trywait(&released) != 0;
}

static void compute(size_t index)
{
	tally_add(burn_steps(index, 10000));
}

static void compute_beside(const runtime *on, bool (*block)(void), work_input input,
			   perf_trial *trial)
{
	/* The serial twin only computes. */
	size_t blocked = on->submit_blocking ? input.detail : 0;

	if (sem_init(&began, 0, 0) || sem_init(&released, 0, 0))
		err(EXIT_FAILURE, "sem_init");
	for (size_t i = 0; i < blocked; i++) {
		on->submit_blocking(block);
		sem_wait(&began);
	}
	OFFERED(on->spawn_each);
	perf_start(trial);
	on->spawn_each(input.size, compute);
	perf_stop(trial);
	for (size_t i = 0; i < blocked; i++)
		sem_post(&released);
	if (blocked)
		on->drain_blocking();
	trial->answer = tally_take();
}

static void blocked(const runtime *on, work_input input, perf_trial *trial)
{
	compute_beside(on, sleep_throughout, input, trial);
}

static void blocked_waking(const runtime *on, work_input input, perf_trial *trial)
{
	compute_beside(on, sleep_10_ms, input, trial);
}

const work combined_works[] = {
	{"wavefront", wavefront, .warm_up_size = 64},
	{"chain", chain, .warm_up_size = 64},
	{"random-graph", random_graph, .warm_up_size = 64},
	{"cholesky", cholesky, .warm_up_size = 256},
	{"pipeline", pipeline, .warm_up_size = 2000},
	{"pipeline-allocations", pipeline_allocations, .warm_up_size = 2000, .counted = true},
	{"blocked", blocked, .warm_up_size = 100, .blocks = true},
	{"blocked-waking", blocked_waking, .warm_up_size = 100, .blocks = true},
	{0},
};
