/* The verdict for one machine, and --slots auto. */
#include <math.h>
#include <string.h>

#include "fixtures.h"
#include "flow/run/tuner.h"

FLOW_SUITE(advice);

static json_t *run_items(size_t count, const char *slots, const char *command)
{
	write_numbers("items", count);
	return run_json(FLOW("run", "items", "--json", slots, command), 0);
}

Test(advice, sleeping_jobs_need_more_slots)
{
	json_t *json = run_items(6, "-j1", "--command=sleep 0.3; : {}");

	cr_assert_str_eq(string_at(json, "advice"), "more slots");
	cr_assert_float_eq(number_at(json, "advice_saving") / number_at(json, "makespan"), 0.5,
			   0.12);
	assert_contains(FLOW("run", "items", "-j3", "--command=sleep 0.3; : {}").err,
			"Advice: more slots. Running 6 jobs at a time");
}

Test(advice, busy_jobs_need_more_cores)
{
	keep_to_one_cpu();
	cr_assert_str_eq(
		string_at(run_items(16, "-j8", "--command=head -c 10M /dev/zero | md5sum; : {}"),
			  "advice"),
		"more cores");
}

Test(advice, job_that_outlasts_the_rest_should_be_split)
{
	write_file("jobs", "true\nsleep 1.5\ntrue\n");
	assert_contains(FLOW("run", "jobs", "-j4").err,
			"Advice: split the longest job. Running the job of line 2 ");
}

Test(advice, jobs_that_queue_for_a_lock_get_no_more_slots)
{
	json_t *json = run_items(32, "-j4", "--command=flock lock sleep 0.1; : {}");

	cr_assert(json_is_null(json_object_get(json, "advice")));
}

/* The jobs end only when 12 run at once. Quick ones come first, to show that they need no CPU. */
Test(advice, auto_raises_the_slots_up_to_its_ceiling)
{
	const char *command = "--command=test {} -lt 3 && exec sleep 0.5; echo {%} >> on; test "
			      "$(wc -l < on) -lt 12 || touch go; "
			      "while ! test -e go; do sleep 0.5; done";

	keep_to_one_cpu();
	write_numbers("items", 30);
	assert_status(RUN("env", ("LD_PRELOAD=" IDLE_MACHINE),
			  "ASAN_OPTIONS=verify_asan_link_order=0:abort_on_error=1", PROGRAM, "run",
			  "items", "-jauto", "--max-slots=12", command),
		      0);
	cr_assert_str_eq(RUN("sh", "-c", "sort -n on | tail -n 1").out, "12\n");
}

/* A made-up machine with 4 cores and 8 GB, whose jobs never end. Returns the slots after a while.
 */
static size_t settle(struct tuner *tuner, double cpu_share, double job_bytes, bool locking)
{
	for (int step = 0; step < 60; step++) {
		double running = tuner->slots, wanted = running * cpu_share;
		struct machine_sample sample = {tuner->last.time + 1,
						tuner->last.busy_seconds + fmin(wanted, 4),
						wanted / 4,
						8e9,
						8e9 - running * job_bytes,
						locking ? running - 1 : 0};

		tuner_step(tuner, &sample, running);
	}
	return (size_t)tuner->slots;
}

#define TUNER (&(struct tuner){.cores = 4, .ceiling = 512, .slots = 4, .last.free_memory = 8e9})

Test(advice, tuner_fills_the_cores_and_no_more)
{
	struct tuner *tuner = TUNER;

	cr_assert_eq(settle(TUNER, 1, 0, false), 4);
	cr_assert_eq(settle(TUNER, 0.1, 0, false), 40);
	cr_assert_leq(settle(TUNER, 0.001, 0, true), 5);
	cr_assert_eq(settle(tuner, 0.001, 0, false), 512);
	cr_assert_leq(settle(tuner, 1, 0, false), 16);
}

Test(advice, tuner_stays_within_memory_and_backs_off)
{
	struct tuner *tuner = TUNER;
	size_t slots = settle(tuner, 0.001, 1e8, false);

	cr_assert(slots > 60 && slots <= 72, "%zu", slots);
	slots = settle(tuner, 0.001, 1e9, false);
	cr_assert(slots >= 5 && slots <= 7, "%zu", slots);
}

Test(advice, memory_is_that_of_the_tightest_cgroup)
{
	struct machine_sample sample;

	assert_status(RUN("mkdir", "-p", "proc/self", "sys/fs/cgroup/a/b", "sys/fs/cgroup/memory"),
		      0);
	write_file("proc/meminfo", "MemTotal: 1000 kB\nMemFree: 1 kB\nMemAvailable: 500 kB\n");
	write_file("proc/self/cgroup", "4:memory:/elsewhere\n0::/a/b\n");
	write_file("sys/fs/cgroup/a/b/memory.max", "max\n");
	sample_memory(&sample, ".");
	cr_assert(sample.memory == 1024000 && sample.free_memory == 512000);
	write_file("sys/fs/cgroup/a/memory.max", "9000\n");
	write_file("sys/fs/cgroup/a/memory.current", "8000\n");
	write_file("sys/fs/cgroup/a/memory.stat", "active_file 7\ninactive_file 2000\n");
	sample_memory(&sample, ".");
	cr_assert(sample.memory == 9000 && sample.free_memory == 3000);
	write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "700\n");
	write_file("sys/fs/cgroup/memory/memory.usage_in_bytes", "600\n");
	sample_memory(&sample, ".");
	cr_assert(sample.memory == 700 && sample.free_memory == 100);
}
