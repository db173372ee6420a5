/* The event loop of a real run, and the executor that it gives the scheduler. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/progress.h"
#include "flow/run/runner.h"

static const double TICK_SECONDS = 0.5;

/* The first node to answer should not get the heaviest jobs just for that. Later ones join in. */
static const double CONNECT_SECONDS = 2;

/* After a stop signal, a reader that takes no output does not keep us for longer. */
static const double LAST_OUTPUT_SECONDS = 3;

static struct site *site_of(const struct runner *runner, size_t attempt)
{
	return &runner->sites[scheduler_attempt(runner->scheduler, attempt)->node];
}

static double now(void *self)
{
	return run_clock() - ((const struct runner *)self)->origin;
}

static bool send_input(void *self, size_t attempt)
{
	struct site *site = site_of(self, attempt);

	if (site->has_agent)
		site_send(self, site, attempt);
	return !site->has_agent;
}

static void compute(void *self, size_t attempt)
{
	struct site *site = site_of(self, attempt);

	if (site->has_agent)
		peer_start(&site->peer, (uint32_t)attempt);
	else
		local_start(self, attempt);
}

/* Without an agent a job starts at once and has no copy, so it is never cancelled or in flight. */
static void cancel(void *self, size_t attempt)
{
	peer_cancel(&site_of(self, attempt)->peer, (uint32_t)attempt);
}

static double input_left(void *self, size_t attempt)
{
	return peer_input_left(&site_of(self, attempt)->peer, (uint32_t)attempt);
}

static double output_left(void *self, size_t node)
{
	return ((const struct runner *)self)->sites[node].peer.output_left;
}

static bool allows(void *self, size_t job, size_t node)
{
	return health_allows(self, job, node);
}

static void open_sites(struct runner *runner)
{
	const struct run_plan *plan = runner->plan;

	for (size_t i = 0; i < runner->site_count; i++) {
		const struct node *node = &plan->platform->nodes[i];

		runner->sites[i] = (struct site){
			.node = node,
			.has_agent = node_needs_agent(plan, node) && plan->list->workload.count,
			.slots = node->slots,
			.most_slots = node->slots,
			.cores = i ? runner->sites->cores : wpool_usable_cpus()};
	}
	monitor_open(runner);
	for (size_t i = 0; i < runner->site_count; i++) {
		if (runner->sites[i].has_agent) {
			site_connect(runner, &runner->sites[i]);
		} else {
			scheduler_skip_prefetch(runner->scheduler, i);
			health_set(runner, &runner->sites[i], WELL);
		}
	}
}

static void open_runner(struct runner *runner, const struct run_plan *plan)
{
	struct workload workload = plan->list->workload;
	size_t slots = platform_slots(plan->platform);

	*runner = (struct runner){.plan = plan,
				  .tasks = tasks_open(plan->pool),
				  .sites = xcalloc(plan->platform->node_count, sizeof(struct site)),
				  .site_count = plan->platform->node_count,
				  .slots = xcalloc(slots, sizeof(struct local_slot)),
				  .results = xcalloc(workload.count, sizeof(struct job_result))};
	for (size_t i = 0; i < slots; i++)
		runner->slots[i].attempt = NONE;
	/* Beside starting a process, looking at each slot a few times costs nothing. */
	runner->scheduler = scheduler_create(workload, plan->platform, plan->strategy,
					     (struct executor){runner, now, send_input, compute,
							       cancel, input_left, output_left,
							       allows, 4 * slots + 256});
	runner->printer =
		printer_create(&(struct printer_options){.turns = workload.count,
							 .keep_order = plan->keep_order,
							 .fds = {plan->output_fd, STDERR_FILENO},
							 .tasks = &runner->tasks,
							 .printed = conclude_printed,
							 .context = runner});
	plan->journal->tasks = &runner->tasks;
	if (plan->stream)
		stream_open(runner);
	for (; !plan->stream && runner->outcome.jobs < workload.count; runner->outcome.jobs++)
		runner->results[runner->outcome.jobs].turn = runner->outcome.jobs;
	runner->origin = runner->waiter.now = run_clock();
	open_sites(runner);
}

static void tick(struct runner *runner)
{
	for (size_t i = 0; i < runner->site_count; i++)
		site_tick(runner, &runner->sites[i], TICK_SECONDS);
	journal_sync(runner->plan->journal);
}

static void stop(struct runner *runner)
{
	runner->stopped = true;
	runner_close(runner);
	local_stop(runner);
	for (size_t i = 0; i < runner->site_count; i++)
		site_abandon_attempts(runner, &runner->sites[i]);
}

static bool is_out_of_nodes(const struct runner *runner)
{
	return health_count(runner, LOST) == runner->site_count;
}

static bool has_work(const struct runner *runner)
{
	return scheduler_under_way(runner->scheduler) ||
	       ((scheduler_unsent(runner->scheduler) || runner->stream.open) && !runner->closed &&
		!is_out_of_nodes(runner));
}

/* Ctrl-Z. A job that is being launched has no group to stop yet, so that is waited for. */
static void suspend_if_asked(struct runner *runner)
{
	if (!suspension_requested() || local_is_launching(runner))
		return;
	guard_suspend_jobs(true);
	sites_suspend(runner, true);
	progress_clear();
	suspend_self();
	guard_suspend_jobs(false);
	sites_suspend(runner, false);
}

static void begin_wait(struct runner *runner, double deadline)
{
	suspend_if_asked(runner);
	waiter_reset(&runner->waiter);
	waiter_until(&runner->waiter, deadline);
	tasks_watch(&runner->tasks, &runner->waiter);
}

static void end_wait(struct runner *runner)
{
	waiter_wait(&runner->waiter);
	tasks_collect(&runner->tasks, &runner->waiter);
}

static void handle_events(struct runner *runner, double deadline)
{
	begin_wait(runner, deadline);
	local_watch(runner);
	for (size_t i = 0; i < runner->site_count; i++)
		site_watch(runner, &runner->sites[i]);
	stream_watch(runner);
	monitor_watch(runner);
	printer_watch(runner->printer, &runner->waiter);
	end_wait(runner);
	if (stop_signal() && !runner->stopped)
		stop(runner);
	local_update(runner);
	for (size_t i = 0; i < runner->site_count; i++)
		site_update(runner, &runner->sites[i]);
	stream_update(runner);
	health_end_rests(runner);
	if (runner->must_stop && !runner->stopped)
		stop(runner);
}

/* Returns when to decide again, if no event comes first. */
static double decide(struct runner *runner, double timer)
{
	while (stream_feed(runner) || runner->has_news || runner->waiter.now >= timer) {
		runner->has_news = false;
		timer = runner->origin + scheduler_decide(runner->scheduler);
		if (!runner->plan->stream)
			break;
	}
	return timer;
}

static void run_loop(struct runner *runner)
{
	double next_tick = runner->origin + TICK_SECONDS, timer = INFINITY;
	bool connected = false, progress_due = false;

	for (;;) {
		connected |= !health_count(runner, CONNECTING) || now(runner) > CONNECT_SECONDS;
		if (connected && (!suspension_requested() || !local_is_launching(runner)))
			timer = decide(runner, timer);
		if (!has_work(runner))
			return;
		handle_events(runner, lesser(next_tick, timer));
		if (runner->waiter.now >= next_tick) {
			tick(runner);
			next_tick = run_clock() + TICK_SECONDS;
			progress_due = true;
		}
		if (progress_due && printer_is_at_line_start(runner->printer)) {
			show_progress(runner);
			progress_due = false;
		}
	}
}

static void await_tasks(struct runner *runner)
{
	while (runner->tasks.pending) {
		begin_wait(runner, INFINITY);
		end_wait(runner);
	}
}

static void finish_printing(struct runner *runner)
{
	double deadline = INFINITY;

	printer_release(runner->printer);
	while (!printer_is_idle(runner->printer) && run_clock() < deadline) {
		if (stop_signal())
			deadline = lesser(deadline, run_clock() + LAST_OUTPUT_SECONDS);
		begin_wait(runner, deadline);
		printer_watch(runner->printer, &runner->waiter);
		end_wait(runner);
		journal_sync(runner->plan->journal);
	}
	await_tasks(runner);
}

struct run_outcome run_jobs(const struct run_plan *plan)
{
	struct runner runner;

	progress_begin("jobs", 0);
	open_runner(&runner, plan);
	run_loop(&runner);
	sample_cpus(&runner.monitor.last);
	if (is_out_of_nodes(&runner) && (scheduler_unsent(runner.scheduler) || runner.stream.open))
		problem_at(&runner.outcome.problem, NULL, 0,
			   "no node is left to run the remaining jobs");
	await_tasks(&runner);
	sites_disconnect(&runner);
	finish_printing(&runner);
	progress_end();
	printer_destroy(runner.printer);
	plan->journal->tasks = NULL;
	tasks_close(&runner.tasks);
	guard_stop();
	runner.outcome.results = runner.results;
	runner.outcome.history = scheduler_finish(runner.scheduler);
	add_advice(&runner);
	waiter_free(&runner.waiter);
	free(runner.stream.unused);
	free(runner.sites);
	free(runner.slots);
	return runner.outcome;
}

void run_outcome_free(struct run_outcome *outcome, size_t entries)
{
	for (size_t i = 0; i < entries; i++)
		free(outcome->results[i].failed_on);
	free(outcome->results);
	observation_free(&outcome->seen);
	history_free(&outcome->history);
}
