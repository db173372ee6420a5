/* The event loop of a real run, and the executor that it gives the scheduler. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "common/progress.h"
#include "flow/run/runner.h"
#include "flow/system/files.h"

static const double TICK_SECONDS = 0.5;

/* The first node to answer should not get the heaviest jobs just for that. Later ones join in. */
static const double ROLL_CALL_SECONDS = 2;

/* After a stop signal, a reader that takes no output does not keep us for longer. */
static const double LAST_OUTPUT_SECONDS = 3;

static struct site *site_of(const struct runner *runner, size_t attempt)
{
	return &runner->sites[scheduler_attempt(runner->scheduler, attempt)->node];
}

static double now(void *self)
{
	return clock_seconds() - ((const struct runner *)self)->origin;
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

static bool needs_staging(const struct run_plan *plan)
{
	for (size_t i = 0; i < plan->list->workload.count; i++)
		if (plan->list->texts[i].files[RETURN].count)
			return run_has_agents(plan);
	return false;
}

static void open_sites(struct runner *runner)
{
	const struct run_plan *plan = runner->plan;
	size_t files = SPARE_FILES;

	for (size_t i = 0; i < runner->site_count; i++) {
		const struct node *node = &plan->platform->nodes[i];
		bool has_agent = node_needs_agent(plan, node) && plan->list->workload.count;

		runner->sites[i] =
			(struct site){.node = node, .has_agent = has_agent, .health = WELL};
		files += has_agent ? 2 : STREAMS * node->slots;
	}
	if (!allow_open_files(files))
		fail("these slots need %zu open files; raise 'ulimit -n', or use fewer", files);
	for (size_t i = 0; i < runner->site_count; i++) {
		if (runner->sites[i].has_agent)
			site_connect(runner, &runner->sites[i]);
		else
			scheduler_skip_prefetch(runner->scheduler, i);
	}
}

static void open_runner(struct runner *runner, const struct run_plan *plan)
{
	struct workload workload = plan->list->workload;

	*runner = (struct runner){.plan = plan,
				  .site_count = plan->platform->node_count,
				  .slot_count = platform_slots(plan->platform),
				  .results = xcalloc(workload.count, sizeof(struct job_result)),
				  .has_news = true};
	runner->sites = xcalloc(runner->site_count, sizeof(struct site));
	runner->slots = xcalloc(runner->slot_count, sizeof(struct local_slot));
	for (size_t i = 0; i < runner->slot_count; i++)
		runner->slots[i].attempt = NONE;
	runner->scheduler =
		scheduler_create(workload, plan->platform, plan->strategy,
				 (struct executor){runner, now, send_input, compute, cancel,
						   input_left, output_left, allows});
	runner->printer =
		printer_create(&(struct printer_options){.jobs = workload.count,
							 .keep_order = plan->keep_order,
							 .fds = {plan->output_fd, STDERR_FILENO},
							 .printed = conclude_printed,
							 .context = runner});
	runner->origin = runner->waiter.now = clock_seconds();
	open_sites(runner);
}

static void show_progress(struct runner *runner)
{
	double loads[RESOURCES];
	char failures[48] = "", left[48] = "";

	if (!printer_is_at_line_start(runner->printer))
		return;
	scheduler_loads(runner->scheduler, loads);

	enum resource bottleneck = greatest_resource(loads);
	unsigned long seconds = (unsigned long)lesser(ceil(loads[bottleneck]), 1e9);

	if (runner->failed)
		snprintf(failures, sizeof(failures), ", %zu failed", runner->failed);
	if (runner->succeeded)
		snprintf(left, sizeof(left), ", %lu:%02lu:%02lu left", seconds / 3600,
			 seconds / 60 % 60, seconds % 60);
	progress_show("%zu of %zu jobs done%s%s, bottleneck: %s",
		      runner->succeeded + runner->failed, runner->plan->list->workload.count,
		      failures, left, resource_names[bottleneck]);
}

static void tick(struct runner *runner)
{
	for (size_t i = 0; i < runner->site_count; i++)
		site_tick(runner, &runner->sites[i], TICK_SECONDS);
	journal_sync(runner->plan->journal);
	show_progress(runner);
}

static void stop(struct runner *runner)
{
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
	       (scheduler_unsent(runner->scheduler) && !runner->closed && !is_out_of_nodes(runner));
}

static void wait_for_events(struct runner *runner, double deadline)
{
	waiter_reset(&runner->waiter);
	waiter_until(&runner->waiter, deadline);
	local_watch(runner);
	for (size_t i = 0; i < runner->site_count; i++)
		site_watch(runner, &runner->sites[i]);
	printer_watch(runner->printer, &runner->waiter);
	waiter_wait(&runner->waiter);
}

static void run_loop(struct runner *runner)
{
	double next_tick = runner->origin + TICK_SECONDS, timer = INFINITY;
	bool roll_called = false, stopped = false;

	while (has_work(runner)) {
		roll_called |= !health_count(runner, CONNECTING) || now(runner) > ROLL_CALL_SECONDS;
		if (roll_called && (runner->has_news || runner->waiter.now >= timer)) {
			runner->has_news = false;
			timer = runner->origin + scheduler_decide(runner->scheduler);
		}
		wait_for_events(runner, lesser(next_tick, timer));
		if (stop_signal() && !stopped) {
			stopped = true;
			stop(runner);
		}
		local_update(runner);
		for (size_t i = 0; i < runner->site_count; i++)
			site_update(runner, &runner->sites[i]);
		if (runner->waiter.now >= next_tick) {
			tick(runner);
			next_tick = clock_seconds() + TICK_SECONDS;
		}
		health_end_rests(runner);
		printer_write(runner->printer);
	}
}

static void finish_printing(struct runner *runner)
{
	double deadline = INFINITY;

	printer_release(runner->printer);
	for (;;) {
		printer_write(runner->printer);
		if (stop_signal())
			deadline = lesser(deadline, clock_seconds() + LAST_OUTPUT_SECONDS);
		if (printer_is_idle(runner->printer) || clock_seconds() >= deadline)
			return;
		waiter_reset(&runner->waiter);
		waiter_until(&runner->waiter, deadline);
		printer_watch(runner->printer, &runner->waiter);
		waiter_wait(&runner->waiter);
	}
}

struct run_outcome run_jobs(const struct run_plan *plan)
{
	struct runner runner;

	signals_catch();
	guard_start(needs_staging(plan), plan->journal->fd);
	progress_begin("jobs", 0);
	open_runner(&runner, plan);
	run_loop(&runner);

	struct run_outcome outcome = {.results = runner.results,
				      .out_of_nodes = is_out_of_nodes(&runner) &&
						      scheduler_unsent(runner.scheduler)};

	sites_disconnect(&runner);
	finish_printing(&runner);
	progress_end();
	printer_destroy(runner.printer);
	guard_stop();
	outcome.history = scheduler_finish(runner.scheduler);
	add_hindsight(&runner, &outcome);
	waiter_free(&runner.waiter);
	free(runner.sites);
	free(runner.slots);
	return outcome;
}

void run_outcome_free(struct run_outcome *outcome)
{
	for (size_t i = 0; i < outcome->seen.workload.count; i++)
		free(outcome->results[i].failed_on);
	free(outcome->results);
	observation_free(&outcome->seen);
	history_free(&outcome->history);
}
