#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench.h"
#include "common/alloc.h"
#include "flow/system/files.h"

json_t *run_for_json(const char *const *argv, perf_usage *usage)
{
	return perf_child_exec(argv, "result.json", usage) ? json_load_file("result.json", 0, NULL)
							   : NULL;
}

int main(int argc, char **argv)
{
	static const struct argp help = {
		.doc = "Measure wpool-flow. The rows are makespan/*, load-test, trivial, sleeping, "
		       "demo/* and scale/*."};
	char folder[] = "/tmp/perf-flow-XXXXXX";
	perf_session session;

	perf_init(&session, argc, argv, &help, NULL);
	must(mkdtemp(folder) && chdir(folder) == 0 ? 0 : -errno, "make a scratch folder");
	setenv("PARALLEL_HOME", folder, 1); /* not the user's own */
	bench_makespans(&session);
	bench_load_test(&session);
	bench_trivial_commands(&session);
	bench_sleeping_jobs(&session);
	bench_demos(&session);
	bench_scale(&session);
	remove_tree(folder);
	return perf_finish(&session);
}
