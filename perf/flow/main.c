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
		       "demo/*, scale/*, slots/*, advice/* and auto/*."};
	char folder[] = "/tmp/perf-flow-XXXXXX";
	perf_harness harness;

	perf_init(&harness, argc, argv, &help, NULL);
	must(mkdtemp(folder) && chdir(folder) == 0 ? 0 : -errno, "make a scratch folder");
	setenv("PARALLEL_HOME", folder, 1); /* not the user's own */
	bench_makespans(&harness);
	bench_load_test(&harness);
	bench_trivial_commands(&harness);
	bench_sleeping_jobs(&harness);
	bench_demos(&harness);
	bench_scale(&harness);
	bench_many_slots(&harness);
	bench_advice(&harness);
	bench_auto_slots(&harness);
	remove_tree(folder);
	return perf_finish(&harness);
}
