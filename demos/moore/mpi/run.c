#include "moore/mpi/run.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "common/clock.h"
#include "common/output.h"
#include "moore/mpi/check.h"
#include "moore/mpi/job.h"
#include "moore/mpi/paths.h"
#include "moore/mpi/solve.h"
#include "moore/mpi/table.h"
#include "moore/report.h"

enum {
	/* More would spread the work better, and send more of a road map's arcs between ranks. */
	STRIPES_A_RANK = 8,
	/* For a format that declares no count of vertices. Too many only narrows the stripes. */
	FILE_BYTES_A_VERTEX = 256
};

/* Each rank reads all of the file. Returns its size, or 0 for the reader to say what is wrong. */
static int64_t check_file(const char *path)
{
	struct problem problem;
	struct stat file = {.st_mode = S_IFREG};
	bool is_stream =
		strcmp(path, "-") == 0 ||
		(stat(path, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISCHR(file.st_mode)));

	job_require(
		!is_stream || job_ranks == 1 ||
			problem_at(&problem, path, 0,
				   "only one rank could read this; expected a file that all can"),
		&problem);
	return -job_least(-file.st_size);
}

static bool is_same_everywhere(int64_t value)
{
	return !job_any(job_least(value) != value);
}

static void load_share(struct loaded *loaded, struct request *request, wpool *pool)
{
	struct graph_share *share = &request->reading.share;
	const struct graph *graph = &loaded->graph;
	double start = clock_seconds();
	struct problem problem;

	*share = (struct graph_share){(uint32_t)job_rank, (uint32_t)job_ranks,
				      .stripes_a_part = STRIPES_A_RANK};
	if (request->path)
		share_fit(share, (uint64_t)check_file(request->path) / FILE_BYTES_A_VERTEX);
	job_require(load(loaded, request, pool, &problem), &problem);
	loaded->seconds = clock_seconds() - start;

	const int64_t traits[] = {graph->vertices,
				  (int64_t)graph->listed_arcs,
				  graph->kind,
				  graph->places,
				  graph->share.stripe_bits,
				  real_to_bits(graph->lightest),
				  real_to_bits(graph->heaviest),
				  loaded->source,
				  loaded->target};

	for (size_t i = 0; i < sizeof traits / sizeof *traits; i++)
		job_require(is_same_everywhere(traits[i]) ||
				    problem_at(&problem, loaded->name, 0,
					       "the ranks read different graphs; expected the same "
					       "file on every machine"),
			    &problem);
}

/* Derive all that the request asks of a solution. The caller frees the result's path. */
static struct result conclude(const struct request *request, const struct loaded *loaded,
			      const struct solution *solution, wpool *pool)
{
	struct part part = {&loaded->graph, pool, loaded->source, solution->distances};
	struct result result = {.loaded = loaded,
				.effort = solution->effort,
				.verified = request->verify,
				.cycle = solution->cycle};
	bool has_cycle = solution->cycle.vertices;
	bool wants_parents = request->target || request->output || request->verify;
	uint32_t *parents = wants_parents && !has_cycle ? derive_own_parents(&part) : NULL;
	struct problem problem;

	if (request->verify)
		job_require((has_cycle ? cycle_is_right(&part, solution->cycle)
				       : distances_are_right(&part, parents)) ||
				    problem_at(&problem, loaded->name, 0, "the result is wrong"),
			    &problem);
	if (has_cycle)
		weigh_in_parts(part.graph, solution->cycle, &result.cycle_weight);
	else
		result.summary = summarize_parts(&part);
	if (parents && request->target)
		result.path = trace_in_parts(&part, parents, loaded->target, &result.path_length);
	if (result.path)
		result.target_distance = distance_in_parts(&part, loaded->target);
	if (parents && request->output)
		write_table(request->output, &part, parents);
	free(parents);
	return result;
}

/* Ends the leader's pool, whose statistics are part of the report. */
static void report(const struct request *request, const struct result *result,
		   const struct traffic *traffic, uint64_t workers, wpool *pool)
{
	report_remarks(result->loaded);
	if (request->json) {
		json_t *extra = json_pack(
			"{sI si s{sI sI sI}}", "workers", (json_int_t)workers, "ranks", job_ranks,
			"traffic", "messages", (json_int_t)traffic->messages, "bytes",
			(json_int_t)traffic->bytes, "offers", (json_int_t)traffic->offers);

		pool_finish(pool, &request->pool, extra, NULL);
		report_json(stdout, result, extra);
	} else {
		FILE *text = request_takes_stdout(request) ? stderr : stdout;

		report_text(text, result);
		fprintf(text,
			"ranks      %d; workers %" PRIu64 ", messages %" PRIu64 ", bytes %" PRIu64
			"\n",
			job_ranks, workers, traffic->messages, traffic->bytes);
		pool_finish(pool, &request->pool, NULL, text);
	}
	output_close(stdout);
}

static wpool *start_pool(struct pool_flags *flags)
{
	unsigned cpus = job_cpus();
	wpool *pool = NULL;

	if (!flags->options.workers)
		flags->options.workers = cpus;
	/* The leader tries first, so that a pool too large for any rank gives one message. */
	if (job_lead())
		pool = pool_start(flags);
	job_rejoin();
	return pool ? pool : pool_start(&(struct pool_flags){.options = flags->options});
}

int run_on_ranks(struct request *request)
{
	wpool *pool = start_pool(&request->pool);
	struct loaded loaded;
	struct solution solution;
	struct traffic traffic;
	struct problem problem;

	load_share(&loaded, request, pool);

	struct solve_options options = {ALGORITHM_OWNER, loaded.source, request->delta, pool};

	job_require(solve_in_parts(&loaded.graph, &options, &solution, &traffic) ||
			    problem_at(&problem, loaded.name, 0, DISTANCE_TOO_GREAT),
		    &problem);

	struct result result = conclude(request, &loaded, &solution, pool);
	int status = result.cycle.vertices ? STATUS_BAD_NEWS : STATUS_DONE;
	uint64_t workers = job_sum(wpool_workers(pool));

	if (job_lead())
		report(request, &result, &traffic, workers, pool);
	else
		wpool_destroy(pool);
	job_rejoin();
	free(result.path);
	solution_free(&solution);
	graph_free(&loaded.graph);
	return status;
}
