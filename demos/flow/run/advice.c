/*
 * What would have shortened a real run. Simulations of the jobs, nodes and links that were observed
 * say what the slots allow; the jobs' CPU time says what the cores do.
 */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/run/runner.h"

/* More slots cost nothing, so they are advised once they save this share of the makespan. */
static const double WORTH_MORE_SLOTS = 0.12;

/* Of this machine's cores, what our jobs could claim however busy other programs keep it. */
static const double LEAST_CORE_SHARE = 0.25;

/* A run that needs all its slots and all its cores at once is 9% slower than either allows. */
static const double CONTENTION_POWER = 8;

/* Jobs that start together take turns on the cores, and then drift apart. */
static const double CROWDED_ROUNDS = 1.5;

enum experiment {
	AS_RUN,
	TWICE_THE_SLOTS,
	LONGEST_JOB_HALVED,
	EXPERIMENTS
};

/* Of the jobs of one machine, or of all. */
struct load {
	double seconds, cpu_seconds, cores;
};

static void observe_transfers(const struct runner *runner, struct observation *seen)
{
	for (size_t i = 0; i < runner->site_count; i++) {
		const struct traffic *total = runner->sites[i].total;

		for (int way = 0; way < DIRECTIONS; way++)
			if (total[way].seconds > 0)
				seen->platform.nodes[i].rate[way] =
					total[way].bytes / total[way].seconds;
	}
	for (size_t job = 0; job < seen->workload.count; job++)
		seen->workload.jobs[job].bytes[RETURN] = runner->results[job].output_bytes;
}

/* This machine comes after the nodes. */
static size_t machine_of(const struct runner *runner, size_t node)
{
	return runner->sites[node].node->launcher ? node : runner->site_count;
}

static struct load *measure_loads(const struct runner *runner)
{
	struct load *loads = xcalloc(runner->site_count + 1, sizeof(*loads)),
		    *here = &loads[runner->site_count];
	const struct machine_sample *first = &runner->monitor.first, *last = &runner->monitor.last;

	for (size_t job = 0; job < runner->outcome.jobs; job++) {
		const struct job_result *result = &runner->results[job];
		struct load *load = &loads[machine_of(runner, result->node)];

		load->seconds += result->verdict.seconds;
		load->cpu_seconds += result->verdict.cpu_seconds;
		load->cores = runner->sites[result->node].cores;
	}

	double others = (last->busy_seconds - first->busy_seconds - here->cpu_seconds) /
			(last->time - first->time);

	here->cores = greater(here->cores - greater(others, 0), LEAST_CORE_SHARE * here->cores);
	return loads;
}

/* How many times longer CPU work took for want of a core: as in a queue with that many servers. */
static double slowdown(const struct load *load, double makespan)
{
	double capacity = load->cores * makespan, use = lesser(load->cpu_seconds / capacity, 0.999);

	return greater(lesser(load->seconds / capacity, 1 / (1 - pow(use, load->cores))), 1);
}

/* The jobs as they would be with a core each. */
static struct workload uncrowded_jobs(const struct runner *runner, const struct load *loads)
{
	const struct run_outcome *outcome = &runner->outcome;
	struct workload jobs = {xmalloc(outcome->jobs, sizeof(struct job)), outcome->jobs};

	for (size_t i = 0; i < jobs.count; i++) {
		struct verdict verdict = runner->results[i].verdict;
		const struct load *load = &loads[machine_of(runner, runner->results[i].node)];
		double queued =
			verdict.cpu_seconds * (slowdown(load, outcome->history.makespan) - 1);

		jobs.jobs[i] = outcome->seen.workload.jobs[i];
		if (verdict.seconds > verdict.cpu_seconds)
			jobs.jobs[i].true_work *=
				greater(verdict.seconds - queued, verdict.cpu_seconds) /
				verdict.seconds;
	}
	return jobs;
}

static struct workload with_job_halved(struct workload given, size_t job)
{
	struct workload jobs = {xmalloc(given.count + 1, sizeof(struct job)), given.count + 1};

	for (size_t i = 0; i < jobs.count; i++)
		jobs.jobs[i] = given.jobs[i - (i > job)];
	for (struct job *half = &jobs.jobs[job]; half <= &jobs.jobs[job + 1]; half++)
		*half = (struct job){half->work,
				     half->true_work / 2,
				     {half->bytes[SEND] / 2, half->bytes[RETURN] / 2}};
	return jobs;
}

/* Nodes that did nothing useful are left out. This view shares the observation's memory. */
static struct platform useful_nodes(const struct runner *runner, const struct load *loads,
				    size_t factor)
{
	const struct run_outcome *outcome = &runner->outcome;
	struct platform useful = outcome->seen.platform;

	useful.nodes = xmalloc(runner->site_count, sizeof(struct node));
	useful.node_count = 0;
	for (size_t i = 0; i < runner->site_count; i++) {
		struct node node = outcome->seen.platform.nodes[i];
		double slots = (double)runner->sites[i].most_slots;

		if (runner->plan->tune_slots)
			slots = lesser(slots, ceil(loads[runner->site_count].seconds /
						   outcome->history.makespan));
		node.slots = factor * (size_t)greater(slots, 1);
		if (runner->sites[i].proven || !outcome->succeeded)
			useful.nodes[useful.node_count++] = node;
	}
	return useful;
}

/* What the cores add to a simulation, in which each slot has one. */
static double with_cores(const struct variant *experiment, const struct load *all, double cores)
{
	const struct scenario *scenario = &experiment->scenario;
	double jobs = (double)scenario->workload.count;
	double first_jobs = lesser((double)platform_slots(scenario->platform), jobs);
	double by_slots = experiment->makespan + CROWDED_ROUNDS *
							 greater(first_jobs / cores - 1, 0) *
							 all->cpu_seconds / jobs;
	double by_cores =
		all->cpu_seconds / cores + greater(all->seconds - all->cpu_seconds, 0) / jobs;

	return pow(pow(by_slots, CONTENTION_POWER) + pow(by_cores, CONTENTION_POWER),
		   1 / CONTENTION_POWER);
}

static void choose_remedy(struct run_outcome *outcome, const struct variant *experiments,
			  const struct load *all)
{
	struct advice *advice = &outcome->advice;
	double before = with_cores(&experiments[AS_RUN], all, all->cores),
	       makespan = outcome->history.makespan;
	double after[] = {[MORE_SLOTS] = with_cores(&experiments[TWICE_THE_SLOTS], all, all->cores),
			  [MORE_CORES] =
				  with_cores(&experiments[TWICE_THE_SLOTS], all, 2 * all->cores),
			  [SPLIT_LONGEST_JOB] =
				  with_cores(&experiments[LONGEST_JOB_HALVED], all, all->cores)};
	double savings[REMEDIES] = {
		[FASTER_SEND] = outcome->savings[SEND], [FASTER_RETURN] = outcome->savings[RETURN]};

	for (size_t i = 0; i < COUNT_OF(after); i++)
		savings[i] =
			advice->jobs_queue ? 0 : greater(makespan * (1 - after[i] / before), 0);
	/* Cores come with slots, so they must earn more than the slots would alone. */
	if (savings[MORE_SLOTS] >= WORTH_MORE_SLOTS * makespan ||
	    savings[MORE_CORES] - savings[MORE_SLOTS] < 0.02 * makespan)
		savings[MORE_CORES] = 0;
	advice->remedy = SPLIT_LONGEST_JOB;
	for (enum remedy remedy = MORE_SLOTS; remedy < REMEDIES; remedy++)
		if (savings[remedy] > savings[advice->remedy] + 0.001 * makespan)
			advice->remedy = remedy;
	advice->saving = savings[advice->remedy];
	if (advice->jobs_queue && advice->remedy == SPLIT_LONGEST_JOB)
		advice->remedy = NO_REMEDY;
}

static void advise(struct runner *runner, const struct load *loads)
{
	struct run_outcome *outcome = &runner->outcome;
	struct advice *advice = &outcome->advice;
	struct workload jobs = uncrowded_jobs(runner, loads);
	struct load all = {0};

	for (size_t i = 0; i <= runner->site_count; i++) {
		all.cpu_seconds += loads[i].cpu_seconds;
		all.cores += loads[i].cores;
	}
	for (size_t i = 0; i < jobs.count; i++) {
		all.seconds += jobs.jobs[i].true_work /
			       outcome->seen.platform.nodes[runner->results[i].node].speed;
		if (jobs.jobs[i].true_work > jobs.jobs[advice->longest_job].true_work)
			advice->longest_job = i;
	}

	struct strategy strategy = runner->plan->strategy;
	struct platform same = useful_nodes(runner, loads, 1),
			wider = useful_nodes(runner, loads, 2);
	struct workload split = with_job_halved(jobs, advice->longest_job);
	struct variant experiments[EXPERIMENTS] = {
		[AS_RUN] = {.scenario = {jobs, &same, strategy}},
		[TWICE_THE_SLOTS] = {.scenario = {jobs, &wider, strategy}},
		[LONGEST_JOB_HALVED] = {
			.scenario = {split, jobs.count > 1 ? &same : &wider, strategy}}};
	struct history history = what_if(
		runner->plan->pool, &(struct scenario){outcome->seen.workload, &same, strategy},
		outcome->savings, experiments, EXPERIMENTS);

	advice->slots = platform_slots(&wider);
	advice->busy_cores = all.cpu_seconds / outcome->history.makespan;
	advice->cores = runner->site_count == 1 ? runner->sites->cores : 0;
	advice->jobs_queue =
		runner->monitor.lock_waiters > 0.6 * runner->monitor.possible_waiters &&
		runner->monitor.possible_waiters > 0;
	choose_remedy(outcome, experiments, &all);
	history_free(&history);
	free(same.nodes);
	free(wider.nodes);
	free(split.jobs);
	free(jobs.jobs);
}

void add_advice(struct runner *runner)
{
	const struct run_plan *plan = runner->plan;
	struct run_outcome *outcome = &runner->outcome;

	outcome->advice.remedy = NO_REMEDY;
	if (plan->stream)
		return;
	outcome->seen =
		observe(&(struct scenario){plan->list->workload, plan->platform, plan->strategy},
			&outcome->history);
	observe_transfers(runner, &outcome->seen);
	if (plan->flexible_slots && runner->slots_used)
		outcome->seen.platform.nodes->slots = runner->slots_used;
	/* Whoever stops a run wants no wait. */
	if (!plan->wants_advice || stop_signal() || !(outcome->succeeded + outcome->failed))
		return;

	struct load *loads = measure_loads(runner);

	advise(runner, loads);
	free(loads);
}
