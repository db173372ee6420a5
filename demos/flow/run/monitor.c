/* Samples of this machine, taken by a task while the jobs run: for the advice, and for the tuner.
 */
#include <math.h>

#include "flow/run/runner.h"

static const double TUNING_SECONDS = 0.2, ADVICE_SECONDS = 0.5;

static void take_sample(void *arg)
{
	struct runner *runner = arg;
	struct machine_sample *sample = &runner->monitor.sample;

	*sample = (struct machine_sample){0};
	sample_locks(sample);
	if (runner->plan->tune_slots) {
		sample_cpus(sample);
		sample_memory(sample, "");
	}
}

static void tune(struct runner *runner, double running)
{
	struct monitor *monitor = &runner->monitor;
	struct site *site = runner->sites;

	monitor->tuner.ceiling = (double)site->most_slots;

	size_t slots = tuner_step(&monitor->tuner, &monitor->sample, running);

	if (monitor->tuner.short_of_memory && !monitor->told_of_memory)
		printer_note(runner->printer, "memory is short, so fewer jobs run at once");
	monitor->told_of_memory |= monitor->tuner.short_of_memory;
	if (slots != site->slots) {
		site->slots = slots;
		health_set(runner, site, site->health);
	}
}

static void use_sample(void *arg)
{
	struct runner *runner = arg;
	struct monitor *monitor = &runner->monitor;
	double running = (double)scheduler_under_way(runner->scheduler);

	monitor->lock_waiters += monitor->sample.lock_waiters;
	monitor->possible_waiters += greater(running - 1, 0);
	monitor->next = run_clock() + (runner->plan->tune_slots ? TUNING_SECONDS : ADVICE_SECONDS);
	if (runner->plan->tune_slots)
		tune(runner, running);
}

void monitor_open(struct runner *runner)
{
	struct monitor *monitor = &runner->monitor;
	const struct run_plan *plan = runner->plan;

	monitor->next =
		plan->tune_slots || plan->wants_advice ? run_clock() + TUNING_SECONDS : INFINITY;
	sample_cpus(&monitor->first);
	if (!plan->tune_slots)
		return;
	sample_memory(&monitor->first, "");
	monitor->tuner = (struct tuner){.cores = runner->sites->cores, .last = monitor->first};
	monitor->tuner.slots = lesser(monitor->tuner.cores, (double)runner->sites->slots);
	runner->sites->slots = (size_t)monitor->tuner.slots;
}

void monitor_watch(struct runner *runner)
{
	static const struct task_kind kind = {"sample the machine", take_sample, use_sample};

	if (runner->waiter.now >= runner->monitor.next) {
		runner->monitor.next = INFINITY;
		tasks_submit(&runner->tasks, &kind, runner);
	}
	waiter_until(&runner->waiter, runner->monitor.next);
}
