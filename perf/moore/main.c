/* Measures wpool-moore against its targets. docs/moore-algorithms.md has the figures. */
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"
#include "common/alloc.h"

struct graph make_graph(const struct bench *bench, struct recipe recipe)
{
	struct graph graph;
	struct problem problem;

	recipe.seed = 1;
	if (!graph_generate(&graph, &recipe, &(struct graph_options){.pool = bench->pool},
			    &problem))
		fail("%s", problem.text);
	return graph;
}

static void bench_files(struct bench *bench)
{
	char *path = xasprintf("%s/grid-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
	const char *save[] = {PROGRAM, "--generate", grid_shape(bench), "--save", path, NULL};
	int fd = mkstemp(path);
	perf_usage usage;

	if (fd < 0)
		fail_at(path, 0, "cannot create the file");
	close(fd);
	if (perf_selected(&bench->harness, "load") || perf_selected(&bench->harness, "memory-file"))
		perf_check(&bench->harness, perf_child_exec(save, NULL, &usage), "saving the grid");
	bench_whole_runs(bench, path);
	bench_loading(bench, path);
	unlink(path);
	free(path);
}

int main(int argc, char **argv)
{
	wpool_options options = WPOOL_OPTIONS_INIT;
	struct bench bench;

	perf_init(&bench.harness, argc, argv, NULL, NULL);
	options.workers = WORKERS;
	must(wpool_create(&bench.pool, &options), "start the pool");
	bench_files(&bench);
	bench_solving(&bench);
#ifdef HAVE_BOOST
	bench_queries(&bench);
#endif
	wpool_destroy(bench.pool);
	return perf_finish(&bench.harness);
}
