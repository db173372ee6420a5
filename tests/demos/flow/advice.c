/* The verdict for one machine, and --slots auto. */
#include <math.h>
#include <string.h>

#include "common/alloc.h"
#include "common/random.h"
#include "fixtures.h"
#include "flow/run/run.h"
#include "flow/run/tuner.h"
#include "flow/template/shell.h"

FLOW_SUITE(advice);

struct recording {
	const double *seconds; /* of each job, ending with 0 */
	double cpu_share;
	size_t slots[2]; /* of one node or two */
	unsigned cores;
	double send_seconds; /* of each job */
};

/* The advice for a run that went as recorded. No clock has a part in it. */
static struct run_outcome advise_on(struct recording recorded)
{
	struct job listed[32], real[32];
	struct job_list list = {.workload = {listed, 0}};
	struct platform platform = platform_create(recorded.slots[1] ? 2 : 1);
	struct run_plan plan = {.list = &list,
				.platform = &platform,
				.strategy = {POLICY_AUTO, false, 1},
				.wants_advice = true};
	struct run_outcome outcome = {.results = xcalloc(32, sizeof(struct job_result)),
				      .nodes = xcalloc(2, sizeof(struct node_record))};

	for (size_t i = 0; i < platform.node_count; i++) {
		outcome.nodes[i].slots = platform.nodes[i].slots = recorded.slots[i];
		outcome.nodes[i].cores = recorded.cores;
		platform.nodes[i].rate[SEND] = 1;
	}
	for (size_t i = 0; recorded.seconds[i]; i++) {
		listed[i] = (struct job){.work = 1, .true_work = 1};
		real[i] = (struct job){.work = 1, .true_work = recorded.seconds[i]};
		listed[i].bytes[SEND] = real[i].bytes[SEND] = recorded.send_seconds;
		outcome.succeeded = outcome.jobs = ++list.workload.count;
		outcome.busy_seconds += recorded.cpu_share * recorded.seconds[i];
	}
	outcome.history = simulate(
		&(struct scenario){{real, outcome.jobs}, &platform, {POLICY_FIFO, false, 1}});
	for (size_t i = 0; i < outcome.history.attempt_count; i++) {
		const struct attempt *attempt = &outcome.history.attempts[i];
		double seconds = recorded.seconds[attempt->job];

		outcome.results[attempt->job] = (struct job_result){
			.state = JOB_SUCCEEDED,
			.node = attempt->node,
			.verdict = {EXITED, 0, seconds, recorded.cpu_share * seconds}};
	}
	cr_assert_eq(wpool_create(&plan.pool, NULL), 0);
	run_advise(&plan, &outcome);
	cr_assert_eq(wpool_destroy(plan.pool), 0);

	struct run_outcome figures = outcome;

	run_outcome_free(&outcome, 0);
	platform_free(&platform);
	return figures;
}

#define SECONDS(...) ((const double[]){__VA_ARGS__, 0})

Test(advice, sleeping_jobs_need_more_slots)
{
	struct advice advice =
		advise_on((struct recording){SECONDS(3, 3, 3, 3, 3, 3), 0, {1}, 2, 0}).advice;

	cr_assert(advice.remedy == MORE_SLOTS && advice.slots == 2);
	cr_assert_float_eq(advice.saving, 9, 0.1);
}

Test(advice, busy_jobs_need_more_cores)
{
	struct recording crowded = {SECONDS(4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4), 0.25, {4}, 1, 0};

	cr_assert_eq(advise_on(crowded).advice.remedy, MORE_CORES);
}

Test(advice, jobs_that_wait_for_their_inputs_need_a_faster_link)
{
	struct advice advice = advise_on((struct recording){SECONDS(1, 1, 1), 0, {1}, 2, 8}).advice;

	cr_assert_eq(advice.remedy, FASTER_SEND);
	cr_assert_float_eq(advice.saving, 12, 0.1);
}

/* Without estimates, the node that got the long job looks slow. */
Test(advice, job_that_outlasts_the_rest_should_be_split)
{
	const double *seconds = SECONDS(1, 15, 1, 1, 1, 1, 1);

	for (size_t first = 1; first <= 3; first++) {
		struct advice advice =
			advise_on((struct recording){seconds, 0, {first, 3 - first}, 2, 0}).advice;

		cr_assert(advice.remedy == SPLIT_LONGEST_JOB && advice.longest_job == 1);
		cr_assert(advice.saving > 6 && advice.saving <= 7.5, "%g", advice.saving);
	}
}

Test(advice, never_promises_less_than_the_longest_job_takes)
{
	uint64_t random = 1;

	for (int round = 0; round < 200; round++) {
		double seconds[12] = {0}, longest = 0;

		for (size_t i = 0; i < 11; i++)
			longest = fmax(longest, seconds[i] = 0.1 / (0.01 + random_unit(&random)));

		struct run_outcome outcome = advise_on(
			(struct recording){seconds,
					   0.2 * (round % 2),
					   {1 + random_below(&random, 3), random_below(&random, 3)},
					   8,
					   0});
		double least = outcome.advice.remedy == SPLIT_LONGEST_JOB ? longest / 2 : longest;

		cr_assert_geq(outcome.history.makespan - outcome.advice.saving, least - 1e-9);
		cr_assert_geq(outcome.history.makespan - outcome.savings[COMPUTE],
			      longest / 2 - 1e-9);
	}
}

/* Which advice a real run gets depends on the machine, so only its presence is checked. */
Test(advice, local_summary_and_chart_have_only_what_means_something_there)
{
	struct run run =
		FLOW("run", "-j2", "--gantt=g.svg", "--command=sleep", ":::", "0.4", "0.4");
	struct advice advice = {.remedy = MORE_SLOTS, .saving = 0.001, .slots = 2, .cores = 2};
	struct platform platform = platform_local(1);
	FILE *file = fopen("brief", "we");

	assert_contains(run.err, "node   slots     jobs     busy\nlocal      2        2 ");
	assert_contains(run.err, "Advice: ");
	cr_assert_not(matches("speed|send|return|bottleneck", run.err), "%s", run.err);
	cr_assert_not(matches("send|return|bottleneck|-bound|failed", read_svg("g.svg")));
	report_print(file, &(struct report){.scenario.platform = &platform,
					    .advice = &advice,
					    .history = &(struct history){.makespan = 0.002},
					    .is_local = true,
					    .lower_bound = NAN});
	fclose(file);
	cr_assert_not(matches("Advice|cores", read_file("brief")));
	platform_free(&platform);
}

Test(advice, jobs_that_queue_for_a_lock_get_no_more_slots)
{
	write_numbers("items", 32);

	json_t *json = run_json(
		FLOW("run", "items", "--json", "-j4", "--command=flock lock sleep 0.1; : {}"), 0);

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
