/*
 * What would have shortened a real run. Simulations of the jobs, nodes and links that were observed
 * say what the slots allow; the jobs' CPU time says what the cores do.
 */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/run/run.h"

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

static void observe_transfers(struct run_outcome *outcome)
{
	struct observation *seen = &outcome->seen;

	for (size_t i = 0; i < seen->platform.node_count; i++) {
		const struct traffic *total = outcome->nodes[i].traffic;

		for (int way = 0; way < DIRECTIONS; way++)
			if (total[way].seconds > 0)
				seen->platform.nodes[i].rate[way] =
					total[way].bytes / total[way].seconds;
	}
	for (size_t job = 0; job < seen->workload.count; job++)
		seen->workload.jobs[job].bytes[RETURN] = outcome->results[job].output_bytes;
}

/* This machine comes after the nodes. */
static size_t machine_of(const struct platform *platform, size_t node)
{
	return platform->nodes[node].launcher ? node : platform->node_count;
}

static struct load *measure_loads(const struct platform *platform,
				  const struct run_outcome *outcome)
{
	struct load *loads = xcalloc(platform->node_count + 1, sizeof(*loads)),
		    *here = &loads[platform->node_count];

	for (size_t job = 0; job < outcome->jobs; job++) {
		const struct job_result *result = &outcome->results[job];
		struct load *load = &loads[machine_of(platform, result->node)];

		load->seconds += result->verdict.seconds;
		load->cpu_seconds += result->verdict.cpu_seconds;
		load->cores = outcome->nodes[result->node].cores;
	}

	double others = (outcome->busy_seconds - here->cpu_seconds) / outcome->history.makespan;

	here->cores = greater(here->cores - greater(others, 0), LEAST_CORE_SHARE * here->cores);
	return loads;
}

/* How many times longer CPU work took for want of a core: as in a queue with that many servers. */
static double slowdown(const struct load *load, double makespan)
{
	double capacity = load->cores * makespan, use = lesser(load->cpu_seconds / capacity, 0.999);

	return greater(lesser(load->seconds / capacity, 1 / (1 - pow(use, load->cores))), 1);
}

/*
 * The jobs as they would be with a core each, with seconds for their true work. A long job cannot
 * be told from a slow node, so no job is assumed to be quicker anywhere else.
 */
static struct workload uncrowded_jobs(const struct platform *platform,
				      const struct run_outcome *outcome, const struct load *loads)
{
	struct workload jobs = {xmalloc(outcome->jobs, sizeof(struct job)), outcome->jobs};

	for (size_t i = 0; i < jobs.count; i++) {
		struct verdict verdict = outcome->results[i].verdict;
		size_t node = outcome->results[i].node;
		double factor =
			slowdown(&loads[machine_of(platform, node)], outcome->history.makespan);

		jobs.jobs[i] = outcome->seen.workload.jobs[i];
		jobs.jobs[i].true_work /= outcome->seen.platform.nodes[node].speed;
		if (verdict.seconds > verdict.cpu_seconds)
			jobs.jobs[i].true_work *=
				greater(verdict.seconds - verdict.cpu_seconds * (factor - 1),
					verdict.cpu_seconds) /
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
static struct platform useful_nodes(const struct run_outcome *outcome, double most_slots)
{
	struct platform useful = outcome->seen.platform;
	bool *proven = xcalloc(useful.node_count, sizeof(bool));

	for (size_t job = 0; job < outcome->jobs; job++)
		proven[outcome->results[job].node] |= outcome->results[job].state == JOB_SUCCEEDED;
	useful.nodes = xmalloc(useful.node_count, sizeof(struct node));
	useful.node_count = 0;
	for (size_t i = 0; i < outcome->seen.platform.node_count; i++) {
		struct node node = outcome->seen.platform.nodes[i];

		node.slots =
			(size_t)greater(lesser((double)outcome->nodes[i].slots, most_slots), 1);
		if (proven[i] || !outcome->succeeded)
			useful.nodes[useful.node_count++] = node;
	}
	free(proven);
	return useful;
}

/* The same nodes, for uncrowded_jobs(). */
static struct platform equal_nodes(struct platform given, double assumed_speed, size_t factor)
{
	struct platform equal = given;

	equal.nodes = xmalloc(given.node_count, sizeof(struct node));
	for (size_t i = 0; i < given.node_count; i++) {
		equal.nodes[i] = given.nodes[i];
		equal.nodes[i].speed = 1;
		equal.nodes[i].assumed_speed = assumed_speed;
		equal.nodes[i].slots *= factor;
	}
	return equal;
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

/* No remedy makes a run shorter than its longest job then is. */
static void limit_savings(struct run_outcome *outcome, struct workload uncrowded,
			  double savings[REMEDIES])
{
	double makespan = outcome->history.makespan;

	for (size_t i = 0; i < outcome->jobs; i++) {
		double seconds = outcome->results[i].verdict.seconds;
		double least[REMEDIES] = {seconds, seconds, seconds, seconds, seconds};

		least[MORE_CORES] = uncrowded.jobs[i].true_work;
		least[SPLIT_LONGEST_JOB] /= i == outcome->advice.longest_job ? 2 : 1;
		for (int k = 0; k < REMEDIES; k++)
			savings[k] = greater(lesser(savings[k], makespan - least[k]), 0);
		for (int k = 0; k < RESOURCES; k++)
			outcome->savings[k] = lesser(
				outcome->savings[k],
				greater(makespan - (k == COMPUTE ? seconds / 2 : seconds), 0));
	}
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

	for (size_t i = 0; !advice->jobs_queue && i < COUNT_OF(after); i++)
		savings[i] = makespan * (1 - after[i] / before);
	limit_savings(outcome, experiments[AS_RUN].scenario.workload, savings);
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

static void advise(const struct run_plan *plan, struct run_outcome *outcome)
{
	size_t count = plan->platform->node_count;
	struct load *loads = measure_loads(plan->platform, outcome), all = {0};
	struct workload jobs = uncrowded_jobs(plan->platform, outcome, loads);
	struct advice *advice = &outcome->advice;
	double work = 0, makespan = outcome->history.makespan;

	for (size_t i = 0; i <= count; i++) {
		all.cpu_seconds += loads[i].cpu_seconds;
		all.cores += loads[i].cores;
	}
	for (size_t i = 0; i < jobs.count; i++) {
		work += jobs.jobs[i].work;
		all.seconds += jobs.jobs[i].true_work;
		if (jobs.jobs[i].true_work > jobs.jobs[advice->longest_job].true_work)
			advice->longest_job = i;
	}

	double speed = work > 0 && all.seconds > 0 ? work / all.seconds : 1;
	struct platform seen = useful_nodes(
		outcome, plan->tune_slots ? ceil(loads[count].seconds / makespan) : INFINITY);
	struct platform same = equal_nodes(seen, speed, 1), wider = equal_nodes(seen, speed, 2);
	struct workload split = with_job_halved(jobs, advice->longest_job);
	struct variant experiments[EXPERIMENTS] = {
		[AS_RUN] = {.scenario = {jobs, &same, plan->strategy}},
		[TWICE_THE_SLOTS] = {.scenario = {jobs, &wider, plan->strategy}},
		[LONGEST_JOB_HALVED] = {
			.scenario = {split, jobs.count > 1 ? &same : &wider, plan->strategy}}};
	struct history history = what_if(
		plan->pool, &(struct scenario){outcome->seen.workload, &seen, plan->strategy},
		outcome->savings, experiments, EXPERIMENTS);

	advice->slots = platform_slots(&wider);
	advice->busy_cores = all.cpu_seconds / makespan;
	advice->cores = count == 1 ? outcome->nodes->cores : 0;
	advice->jobs_queue = outcome->jobs_queue;
	choose_remedy(outcome, experiments, &all);
	history_free(&history);
	free(seen.nodes);
	free(same.nodes);
	free(wider.nodes);
	free(split.jobs);
	free(jobs.jobs);
	free(loads);
}

void run_advise(const struct run_plan *plan, struct run_outcome *outcome)
{
	outcome->advice.remedy = NO_REMEDY;
	if (plan->stream)
		return;
	outcome->seen =
		observe(&(struct scenario){plan->list->workload, plan->platform, plan->strategy},
			&outcome->history);
	observe_transfers(outcome);
	if (plan->flexible_slots && outcome->slots_used)
		outcome->seen.platform.nodes->slots = outcome->slots_used;
	if (plan->wants_advice && outcome->succeeded + outcome->failed)
		advise(plan, outcome);
}
