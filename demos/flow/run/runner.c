/* The event loop of a real run, and the executor that it gives the scheduler. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "flow/run/agents.h"
#include "flow/run/local.h"
#include "flow/run/stream.h"

static const double TICK_SECONDS = 0.5;

/* The first node to answer should not get the heaviest jobs just for that. Later ones join in. */
static const double CONNECT_SECONDS = 2;

/* After a stop signal, a reader that takes no output does not keep us for longer. */
static const double LAST_OUTPUT_SECONDS = 3;

struct runner {
	struct run_context run;
	struct health *health;
	struct monitor *monitor;
	struct ledger *ledger;
	struct local *local;
	struct agents *agents;
	struct stream *stream;
	struct waiter waiter;
	double origin; /* run_clock() at the start */
	bool stopped;
};

static struct peer *peer_of(const struct runner *runner, size_t attempt)
{
	return agents_peer(runner->agents, scheduler_attempt(runner->run.scheduler, attempt)->node);
}

static double now(void *self)
{
	return run_clock() - ((const struct runner *)self)->origin;
}

static bool send_input(void *self, size_t attempt)
{
	if (peer_of(self, attempt))
		agents_send(((struct runner *)self)->agents, attempt);
	return !peer_of(self, attempt);
}

static void compute(void *self, size_t attempt)
{
	if (peer_of(self, attempt))
		peer_start(peer_of(self, attempt), (uint32_t)attempt);
	else
		local_start(((struct runner *)self)->local, attempt);
}

/* Without an agent a job starts at once and has no copy, so it is never cancelled or in flight. */
static void cancel(void *self, size_t attempt)
{
	peer_cancel(peer_of(self, attempt), (uint32_t)attempt);
}

static double input_left(void *self, size_t attempt)
{
	return peer_input_left(peer_of(self, attempt), (uint32_t)attempt);
}

static double output_left(void *self, size_t node)
{
	const struct peer *peer = agents_peer(((struct runner *)self)->agents, node);

	return peer ? peer->output_left : 0;
}

static bool allows(void *self, size_t job, size_t node)
{
	return health_allows(((struct runner *)self)->health, job, node);
}

static void printed(void *self, size_t job)
{
	ledger_record(((struct runner *)self)->ledger, job);
	stream_forget(((struct runner *)self)->stream, job);
}

static struct run_outcome first_outcome(const struct run_plan *plan)
{
	size_t count = plan->list->workload.count;
	struct run_outcome outcome = {
		.results = xcalloc(count, sizeof(struct job_result)),
		.nodes = xcalloc(plan->platform->node_count, sizeof(struct node_record))};

	for (; !plan->stream && outcome.jobs < count; outcome.jobs++)
		outcome.results[outcome.jobs].turn = outcome.jobs;
	for (size_t i = 0; i < plan->platform->node_count; i++) {
		outcome.nodes[i].slots = plan->platform->nodes[i].slots;
		outcome.nodes[i].cores = i ? outcome.nodes->cores : wpool_usable_cpus();
	}
	return outcome;
}

static void open_parts(struct runner *runner)
{
	struct run_context *run = &runner->run;
	const struct run_plan *plan = run->plan;
	/* Beside starting a process, looking at each slot a few times costs nothing. */
	size_t plan_budget = 4 * platform_slots(plan->platform) + 256;

	runner->origin = runner->waiter.now = run_clock();
	run->scheduler =
		scheduler_create(plan->list->workload, plan->platform, plan->strategy,
				 (struct executor){runner, now, send_input, compute, cancel,
						   input_left, output_left, allows, plan_budget});
	run->printer = printer_create(&(struct printer_options){plan->list->workload.count,
								plan->keep_order,
								{plan->output_fd, STDERR_FILENO},
								plan->results,
								run->tasks,
								printed,
								runner});
	plan->journal->tasks = run->tasks;
	runner->stream = stream_create(run);
	runner->health = health_create(run);
	runner->monitor = monitor_create(run, runner->health);
	runner->ledger = ledger_create(run, runner->health, runner->monitor);
	runner->local = local_create(run, runner->ledger);
	runner->agents = agents_create(run, runner->health, runner->ledger);
	for (size_t i = 0; i < plan->platform->node_count; i++) {
		if (!agents_peer(runner->agents, i)) {
			scheduler_skip_prefetch(run->scheduler, i);
			health_set(runner->health, i, WELL);
		}
	}
}

static void stop_if_asked(struct runner *runner)
{
	const struct run_plan *plan = runner->run.plan;

	if (runner->stopped ||
	    !(stop_signal() || (plan->halt_now && runner->run.outcome->failed >= plan->halt_after)))
		return;
	runner->stopped = true;
	health_close(runner->health);
	local_stop(runner->local);
	agents_stop(runner->agents);
}

static bool has_jobs_to_start(const struct runner *runner)
{
	return (scheduler_unsent(runner->run.scheduler) || stream_is_open(runner->stream)) &&
	       !health_is_closed(runner->health);
}

/* Ctrl-Z. A job that is being launched has no group to stop yet, so that is waited for. */
static void suspend_if_asked(struct runner *runner)
{
	if (!suspension_requested() || local_is_launching(runner->local))
		return;
	guard_suspend_jobs(true);
	if (runner->agents)
		agents_suspend(runner->agents, true);
	progress_clear();
	suspend_self();
	guard_suspend_jobs(false);
	if (runner->agents)
		agents_suspend(runner->agents, false);
}

static void begin_wait(struct runner *runner, double deadline)
{
	suspend_if_asked(runner);
	journal_flush(runner->run.plan->journal);
	waiter_reset(&runner->waiter);
	waiter_until(&runner->waiter, deadline);
	tasks_watch(runner->run.tasks, &runner->waiter);
}

static void end_wait(struct runner *runner)
{
	waiter_wait(&runner->waiter);
	tasks_collect(runner->run.tasks, &runner->waiter);
}

static void handle_events(struct runner *runner, double deadline)
{
	struct waiter *waiter = &runner->waiter;

	begin_wait(runner, deadline);
	local_watch(runner->local, waiter);
	agents_watch(runner->agents, waiter);
	stream_watch(runner->stream, waiter);
	monitor_watch(runner->monitor, waiter);
	printer_watch(runner->run.printer, waiter);
	end_wait(runner);
	stop_if_asked(runner);
	local_update(runner->local, waiter);
	agents_update(runner->agents, waiter);
	stream_update(runner->stream, waiter);
	health_end_rests(runner->health, waiter->now);
	stop_if_asked(runner);
}

/* Returns when to decide again, if no event comes first. */
static double decide(struct runner *runner, double timer)
{
	while ((!health_is_closed(runner->health) && stream_feed(runner->stream)) ||
	       scheduler_has_news(runner->run.scheduler) || runner->waiter.now >= timer) {
		timer = runner->origin + scheduler_decide(runner->run.scheduler);
		if (!runner->run.plan->stream)
			break;
	}
	return timer;
}

static void run_loop(struct runner *runner)
{
	struct run_context *run = &runner->run;
	double next_tick = runner->origin + TICK_SECONDS, timer = INFINITY;
	bool connected = false, progress_due = false;

	for (;;) {
		connected |=
			!health_count(runner->health, CONNECTING) || now(runner) > CONNECT_SECONDS;
		if (connected && (!suspension_requested() || !local_is_launching(runner->local)))
			timer = decide(runner, timer);
		if (!scheduler_under_way(run->scheduler) &&
		    (!has_jobs_to_start(runner) ||
		     health_count(runner->health, LOST) == run->plan->platform->node_count))
			return;
		handle_events(runner, lesser(next_tick, timer));
		if (runner->waiter.now >= next_tick) {
			agents_tick(runner->agents, TICK_SECONDS);
			journal_sync(run->plan->journal);
			next_tick = run_clock() + TICK_SECONDS;
			progress_due = true;
		}
		if (progress_due && printer_is_at_line_start(run->printer)) {
			run_progress_show(run->plan, run->outcome, run->scheduler,
					  monitor_slots(runner->monitor));
			progress_due = false;
		}
	}
}

static void await_tasks(struct runner *runner)
{
	while (runner->run.tasks->pending) {
		begin_wait(runner, INFINITY);
		end_wait(runner);
	}
}

static void finish_printing(struct runner *runner)
{
	struct printer *printer = runner->run.printer;
	double deadline = INFINITY;

	printer_release(printer);
	while (!printer_is_idle(printer) && run_clock() < deadline) {
		if (stop_signal())
			deadline = lesser(deadline, run_clock() + LAST_OUTPUT_SECONDS);
		begin_wait(runner, deadline);
		printer_watch(printer, &runner->waiter);
		end_wait(runner);
		journal_sync(runner->run.plan->journal);
	}
	await_tasks(runner);
}

struct run_outcome run_jobs(const struct run_plan *plan)
{
	struct run_outcome outcome = first_outcome(plan);
	struct tasks tasks = tasks_open(plan->pool);
	struct runner runner = {.run = {.plan = plan, .outcome = &outcome, .tasks = &tasks}};

	progress_begin("jobs", 0);
	open_parts(&runner);
	run_loop(&runner);
	if (has_jobs_to_start(&runner))
		problem_at(&outcome.problem, NULL, 0, "no node is left to run the remaining jobs");
	await_tasks(&runner);
	monitor_finish(runner.monitor);
	agents_finish(runner.agents, &runner.waiter);
	runner.agents = NULL;
	finish_printing(&runner);
	progress_end();
	printer_destroy(runner.run.printer);
	plan->journal->tasks = NULL;
	tasks_close(&tasks);
	guard_stop();
	outcome.history = scheduler_finish(runner.run.scheduler);
	waiter_free(&runner.waiter);
	free(runner.stream);
	free(runner.local);
	free(runner.ledger);
	free(runner.health);
	return outcome;
}

void job_result_free(struct job_result *result)
{
	free(result->failed_on);
	free(result->undeclared);
	*result = (struct job_result){0};
}

void run_outcome_free(struct run_outcome *outcome, size_t entries)
{
	for (size_t i = 0; i < entries; i++)
		job_result_free(&outcome->results[i]);
	free(outcome->results);
	free(outcome->nodes);
	observation_free(&outcome->seen);
	history_free(&outcome->history);
}
