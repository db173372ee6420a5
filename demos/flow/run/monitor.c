#include "flow/run/monitor.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "flow/run/tuner.h"

static const double TUNING_SECONDS = 0.2, ADVICE_SECONDS = 0.5;

/* The jobs queue for a lock if this share of those that could wait for one do. */
static const double QUEUEING_SHARE = 0.6;

struct monitor {
	const struct run_context *run;
	struct health *health;
	double next;
	struct machine_sample first, sample;   /* the task fills in `sample` */
	double lock_waiters, possible_waiters; /* sums over the samples */
	struct tuner tuner;
	bool tunes, told_of_memory;
};

static void take_sample(void *arg)
{
	struct monitor *monitor = arg;

	monitor->sample = (struct machine_sample){0};
	sample_locks(&monitor->sample);
	if (monitor->tunes) {
		sample_cpus(&monitor->sample);
		sample_memory(&monitor->sample, "");
	}
}

static void use_sample(void *arg)
{
	struct monitor *monitor = arg;
	double running = (double)scheduler_under_way(monitor->run->scheduler);

	monitor->lock_waiters += monitor->sample.lock_waiters;
	monitor->possible_waiters += greater(running - 1, 0);
	monitor->next = run_clock() + (monitor->tunes ? TUNING_SECONDS : ADVICE_SECONDS);
	if (!monitor->tunes)
		return;
	monitor->tuner.ceiling = (double)monitor->run->outcome->nodes->slots;
	health_limit(monitor->health, 0, tuner_step(&monitor->tuner, &monitor->sample, running));
	if (monitor->tuner.short_of_memory && !monitor->told_of_memory)
		printer_note(monitor->run->printer, "memory is short, so fewer jobs run at once");
	monitor->told_of_memory |= monitor->tuner.short_of_memory;
}

struct monitor *monitor_create(const struct run_context *run, struct health *health)
{
	struct monitor *monitor = xmalloc(1, sizeof(*monitor));
	const struct node_record *node = run->outcome->nodes;

	*monitor = (struct monitor){.run = run, .health = health, .tunes = run->plan->tune_slots};
	monitor->next =
		monitor->tunes || run->plan->wants_advice ? run_clock() + TUNING_SECONDS : INFINITY;
	sample_cpus(&monitor->first);
	if (!monitor->tunes)
		return monitor;
	sample_memory(&monitor->first, "");
	monitor->tuner = (struct tuner){.cores = node->cores,
					.slots = lesser(node->cores, (double)node->slots),
					.last = monitor->first};
	health_limit(health, 0, monitor_slots(monitor));
	return monitor;
}

void monitor_watch(struct monitor *monitor, struct waiter *waiter)
{
	static const struct task_kind kind = {"sample the machine", take_sample, use_sample, true};

	if (waiter->now >= monitor->next) {
		monitor->next = INFINITY;
		tasks_submit(monitor->run->tasks, &kind, monitor);
	}
	waiter_until(waiter, monitor->next);
}

void monitor_note_job(struct monitor *monitor, struct verdict verdict)
{
	tuner_note_job(&monitor->tuner, verdict.cpu_seconds, verdict.seconds);
}

size_t monitor_slots(const struct monitor *monitor)
{
	return (size_t)monitor->tuner.slots;
}

void monitor_finish(struct monitor *monitor)
{
	struct run_outcome *outcome = monitor->run->outcome;

	sample_cpus(&monitor->sample);
	outcome->busy_seconds = monitor->sample.busy_seconds - monitor->first.busy_seconds;
	outcome->jobs_queue = monitor->possible_waiters > 0 &&
			      monitor->lock_waiters > QUEUEING_SHARE * monitor->possible_waiters;
	free(monitor);
}
