/* What programs that come from pools of their own rely on, each as a small program. */
#include "support/futures.h"
#include "support/load.h"

#include <sched.h>

TestSuite(migration, .timeout = TIMEOUT);

/* A compressor posts each finished block to one thread, and has a few buffers to reuse. */

enum {
	BLOCKS = 100 + SCALED(2000),
	BUFFERS = 8
};

struct writer {
	long file[BLOCKS];
	atomic_long written;
	struct buffer {
		struct writer *writer;
		long block;
	} buffers[BUFFERS];
};

static void write_block(void *arg)
{
	const struct buffer *buffer = arg;
	buffer->writer->file[buffer->writer->written] = buffer->block;
	buffer->writer->written++;
}

static void check_writer(wpool_group *group)
{
	struct writer writer = {0};
	for (long block = 0; block < BLOCKS; block++) {
		if (block - writer.written >= BUFFERS)
			CHECK_OK(wpool_group_wait(group));
		writer.buffers[block % BUFFERS] = (struct buffer){&writer, block};
		CHECK_OK(wpool_post(group, write_block, &writer.buffers[block % BUFFERS]));
	}
	FINISH(group, 0);
	CHECK_EQ(writer.written, BLOCKS);
	for (long block = 0; block < BLOCKS; block++)
		CHECK_EQ(writer.file[block], block);
}

Test(migration, an_ordered_writer_on_one_worker_or_in_a_serial_group)
{
	FOR_POOLS(trial, ALL_POOLS) {
		if (trial.workers == 1) {
			check_writer(make_group(trial.pool, NULL));
			check_writer(GROUP(trial.pool, .max_queued = 3));
		}
		check_writer(GROUP(trial.pool, .max_running = 1));
	}
}

/*
 * A physics engine enqueues work and finishes it by its handle. Its loops overlap, and index
 * scratch space by worker. Its solver is a task for each worker, and the later ones spin until the
 * first is done.
 */

enum {
	BODIES = 64,
	MOST_WORKERS = 16
};

struct world {
	wpool *pool;
	wpool_group *group;
	bool scratch_in_use[MOST_WORKERS];
	atomic_long solved_steps;
};

struct job {
	struct world *world;
	long step;
	bool is_first;
	int moves[BODIES];
};

static int move_bodies(wpool_cursor *at, const wpool_span *span, void *arg)
{
	struct job *job = arg;
	int worker = wpool_worker_index_at(at);
	REQUIRE(worker >= 0 && !job->world->scratch_in_use[worker]);
	job->world->scratch_in_use[worker] = true;
	take_time(2000);
	for (int64_t body = span->begin; body < span->end; body++)
		job->moves[body]++;
	job->world->scratch_in_use[worker] = false;
	return 0;
}

static int run_loop(wpool_context *context, void *job)
{
	return wpool_for(wpool_pool_of(context), 0, BODIES, 4, move_bodies, job);
}

static int solve(wpool_context *context, void *arg)
{
	(void)context;
	const struct job *job = arg;
	job->world->solved_steps += job->is_first;
	while (job->world->solved_steps <= job->step)
		sched_yield();
	return 0;
}

static void step_world(struct world *world, long step, unsigned solvers)
{
	struct job jobs[2 + MOST_WORKERS];
	wpool_future *handles[2 + MOST_WORKERS];
	for (unsigned i = 0; i < 2 + solvers; i++) {
		jobs[i] = (struct job){world, step, i == 2};
		handles[i] =
			async_after(world->group, i < 2 ? run_loop : solve, &jobs[i], NULL, NULL);
	}
	for (unsigned i = 0; i < 2 + solvers; i++)
		CHECK_OK(finish_future(handles[i]));
	for (int body = 0; body < BODIES; body++)
		CHECK(jobs[0].moves[body] == 1 && jobs[1].moves[body] == 1);
}

Test(migration, hooks_that_enqueue_and_finish_with_more_solvers_than_workers)
{
	FOR_POOLS(trial, ALL_POOLS) {
		if (trial.workers > 1 && trial.options.topology > WPOOL_CENTRAL)
			continue;
		struct world world = {trial.pool, make_group(trial.pool, NULL)};
		for (long step = 0; step < 10 + SCALED(60); step++)
			step_world(&world, step, step % 2 ? trial.workers : 4);
		FINISH(world.group, 0);
	}
}

/* A tensor library computes a graph layer by layer, on as many threads as it gets. */

enum {
	WIDTH = 48,
	LAYERS = 20
};

struct graph {
	unsigned values[2][WIDTH];
};

static void compute_layers(wpool_member *member, void *arg)
{
	struct graph *graph = arg;
	for (unsigned layer = 0; layer < LAYERS; layer++) {
		const unsigned *in = graph->values[layer % 2];
		for (unsigned i = member->rank; i < WIDTH; i += member->size)
			graph->values[1 - layer % 2][i] =
				3 * in[(i + 1) % WIDTH] + in[i * 7 % WIDTH] + i;
		wpool_team_barrier(member);
	}
}

static int compute_graphs(wpool_context *context, void *expected)
{
	for (int i = 0; i < 3 + SCALED(5); i++) {
		struct graph graph = {0};
		wpool_team(wpool_pool_of(context), 0, compute_layers, &graph);
		REQUIRE_OK(memcmp(&graph, expected, sizeof graph));
	}
	return 0;
}

Test(migration, teams_with_barriers_from_several_tasks_at_once)
{
	struct graph expected = {0};
	wpool_team(NULL, 1, compute_layers, &expected);
	CHECK(expected.values[0][0] != 0);
	FOR_POOLS(trial, ALL_POOLS) {
		wpool_group *group = make_group(trial.pool, NULL);
		for (int tasks = 2; tasks <= 3; tasks++) {
			for (int i = 0; i < tasks; i++)
				CHECK_OK(wpool_submit(group, compute_graphs, &expected));
			CHECK_OK(wpool_group_wait(group));
		}
		FINISH(group, 0);
	}
}

/* An aligner reads batches, maps each with scratch space for a few threads, and writes in order. */

enum {
	BATCHES = 12,
	READS = 20,
	THREADS = 3,
	SLOTS = 3
};

struct batch {
	uint64_t first_read, mapped[READS];
	bool scratch_in_use[THREADS];
};

struct aligner {
	wpool *pool;
	uint64_t written;
};

static int read_batch(wpool_cursor *at, wpool_token *token, void *unused)
{
	(void)at, (void)unused;
	token->end = token->number == BATCHES;
	*(struct batch *)token->slot = (struct batch){token->number * READS};
	return 0;
}

static void map_read(size_t index, unsigned participant, void *arg)
{
	struct batch *batch = arg;
	REQUIRE(participant < THREADS && !batch->scratch_in_use[participant]);
	batch->scratch_in_use[participant] = true;
	take_time(index % 8 ? 0 : 100000);
	batch->mapped[index] += batch->first_read + index + 1;
	batch->scratch_in_use[participant] = false;
}

static int map_batch(wpool_cursor *at, wpool_token *token, void *aligner)
{
	(void)at;
	wpool_apply_limited(((struct aligner *)aligner)->pool, THREADS, READS, map_read,
			    token->slot);
	return 0;
}

static int write_batch(wpool_cursor *at, wpool_token *token, void *aligner)
{
	(void)at;
	for (int i = 0; i < READS; i++)
		REQUIRE_EQ(((struct batch *)token->slot)->mapped[i],
			   ++((struct aligner *)aligner)->written);
	return 0;
}

Test(migration, a_limited_loop_inside_a_pipelines_stage)
{
	FOR_POOLS(trial, ALL_POOLS) {
		for (int parallel = 0; parallel < 2; parallel++) {
			const wpool_stage stages[] = {
				{read_batch}, {map_batch, parallel}, {write_batch}};
			struct batch slots[SLOTS];
			struct aligner aligner = {trial.pool};
			CHECK_OK(wpool_pipeline(trial.pool, stages, 3, slots, sizeof *slots, SLOTS,
						&aligner));
			CHECK_EQ(aligner.written, BATCHES * READS);
		}
	}
}
