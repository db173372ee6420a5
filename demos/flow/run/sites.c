/* Nodes with agents: their pipes, their news, and their loss. */
#include <signal.h>
#include <string.h>

#include "common/alloc.h"
#include "flow/run/runner.h"
#include "flow/template/shell.h"

/* Smaller transfers are added up, as each alone would measure only the latency. */
static const double SAMPLE_BYTES = 64 * 1024;

void site_abandon_attempts(struct runner *runner, struct site *site)
{
	for (struct assignment *assignment;
	     (assignment = assignments_any(&site->peer.assignments));) {
		uint32_t attempt = assignment->id;

		peer_cancel(&site->peer, attempt);
		conclude_abandoned(runner, attempt);
	}
}

static void lose(struct runner *runner, struct site *site, const char *why)
{
	if (!stop_signal()) /* Ctrl-C reaches the launchers too */
		printer_note(runner->printer, "node %.60s is given up: %s", site->node->name, why);
	site_abandon_attempts(runner, site);
	health_set(runner, site, LOST);
	launcher_hang_up(&site->launcher);
	launcher_signal(&site->launcher, SIGTERM);
}

void site_connect(struct runner *runner, struct site *site)
{
	int result = launcher_start(&site->launcher, site->node);
	char why[128];

	site->peer.tasks = &runner->tasks;
	health_set(runner, site, CONNECTING);
	if (result) {
		snprintf(why, sizeof(why), "cannot start its launcher %.60s: %s",
			 site->node->launcher ? *site->node->launcher : "wpool-flow",
			 strerror(-result));
		lose(runner, site, why);
	}
}

void site_send(struct runner *runner, struct site *site, size_t id)
{
	const struct run_plan *plan = runner->plan;
	const struct attempt *attempt = scheduler_attempt(runner->scheduler, id);
	const struct job_text *text = &plan->list->texts[attempt->job];
	const struct path_list *files = text->files;
	struct order order = {.arguments = job_arguments(plan->list->form, text, attempt->slot),
			      .caching = xcalloc(files[SEND].count + 1, 1),
			      .timeout = plan->timeout,
			      .line_buffer = passes_lines_on(runner, attempt->job)};

	for (int way = 0; way < DIRECTIONS; way++)
		order.files[way] = (struct path_list){
			words_copy(files[way].paths, files[way].count), files[way].count};
	for (size_t i = 0; i < files[SEND].count; i++)
		order.caching[i] =
			json_object_get(plan->shared, files[SEND].paths[i]) ? TO_CACHE : NOT_CACHED;
	peer_send(&site->peer, (uint32_t)id, order,
		  plan->list->workload.jobs[attempt->job].bytes[SEND], run_clock());
}

/* An agent is left unread while we could not keep up with it. It is then not taken for silent. */
static bool is_heard(const struct runner *runner, const struct site *site)
{
	return !peer_is_storing(&site->peer) &&
	       !(runner->plan->line_buffer && printer_is_congested(runner->printer));
}

/* A failed write is not acted on: the end of the agent's output says that its jobs are dead. */
void site_watch(struct runner *runner, struct site *site)
{
	struct wire *wire = &site->peer.wire;

	if (!is_connected(site))
		return;
	for (bool again = true; again;) {
		peer_send_inputs(&site->peer);

		bool had_bytes = wire_unwritten(wire) > 0;

		if (!wire_write(wire, site->launcher.to_agent))
			break;
		if (wire_unwritten(wire))
			waiter_add(&runner->waiter, site->launcher.to_agent, POLLOUT);
		again = had_bytes && !wire_unwritten(wire);
	}
	if (is_heard(runner, site))
		waiter_add(&runner->waiter, site->launcher.from_agent, POLLIN);
}

static void learn_rate(struct runner *runner, struct site *site, enum resource direction,
		       const struct peer_event *event)
{
	struct traffic *recent = &site->unsampled[direction], *total = &site->total[direction];

	if (event->bytes == 0)
		return;
	recent->bytes += event->bytes;
	recent->seconds += event->seconds;
	if (recent->bytes < SAMPLE_BYTES)
		return;
	scheduler_observe_rate(runner->scheduler, (size_t)(site - runner->sites), direction,
			       recent->bytes / recent->seconds);
	total->bytes += recent->bytes;
	total->seconds += recent->seconds;
	*recent = (struct traffic){0};
}

static void take_results(struct runner *runner, struct site *site, struct assignment *assignment)
{
	struct delivery delivery = {.attempt = assignment->id,
				    .verdict = assignment->note.verdict,
				    .bytes = (double)assignment->bundle.moved,
				    .staged = assignment->bundle};

	if (verdict_is_success(delivery.verdict) && assignment->bundle.error)
		delivery.verdict =
			verdict_with(delivery.verdict, OUTPUT_LOST, assignment->bundle.error);
	for (int i = 0; i < STREAMS; i++)
		delivery.streams[i] = spool_take(&assignment->bundle.parts[i]);
	assignment->bundle = (struct bundle){0};
	peer_forget(&site->peer, assignment);
	deliver(runner, delivery);
}

static void take_lines(struct runner *runner, const struct frame *frame)
{
	struct spool streams[STREAMS] = {{0}, {0}};

	spool_buffer(&streams[frame->payload[frame->size - 1]], frame->payload, frame->size - 1);
	pass_on(runner, scheduler_attempt(runner->scheduler, frame->id)->job, streams);
}

static void take_exit(struct runner *runner, const struct site *site,
		      const struct assignment *assignment)
{
	size_t job = scheduler_attempt(runner->scheduler, assignment->id)->job;

	if (*assignment->note.undeclared && !runner->told_of_undeclared) {
		runner->told_of_undeclared = true;
		printer_note(runner->printer,
			     "job %.100s, on %.60s, wrote '%s', which is thrown away, as are all "
			     "files that are not declared; name it with --return or under outputs",
			     job_name(&runner->plan->list->texts[job]), site->node->name,
			     assignment->note.undeclared);
	}
	conclude_computing(runner, assignment->id, assignment->note.verdict);
}

static void welcome(struct runner *runner, struct site *site)
{
	size_t capacity = site->peer.capacity;

	if (capacity < site->most_slots) {
		if (!runner->plan->flexible_slots && capacity < runner->plan->list->workload.count)
			printer_note(runner->printer,
				     "node %.60s: its limit on open files lets only %zu jobs run "
				     "at once, "
				     "not %zu; 'ulimit -n' raises it",
				     site->node->name, capacity, site->most_slots);
		site->most_slots = capacity;
	}
	if (site->slots > site->most_slots)
		site->slots = site->most_slots;
	site->cores = (unsigned)site->peer.cores;
	health_set(runner, site, WELL);
}

/* Returns false if there was none. */
static bool handle_event(struct runner *runner, struct site *site)
{
	struct peer_event event = peer_next_event(&site->peer, runner->waiter.now);

	switch (event.news) {
	case PEER_NOTHING:
		return false;
	case PEER_BROKEN:
		lose(runner, site,
		     "what it says is not the protocol of this wpool-flow's agent; both must be of "
		     "one release");
		return false;
	case PEER_GREETED:
		welcome(runner, site);
		break;
	case PEER_ARRIVED:
		learn_rate(runner, site, SEND, &event);
		scheduler_arrived(runner->scheduler, event.assignment->id);
		break;
	case PEER_COMPUTED:
		take_exit(runner, site, event.assignment);
		break;
	case PEER_PRINTED:
		take_lines(runner, &event.lines);
		return true;
	case PEER_RETURNED:
		learn_rate(runner, site, RETURN, &event);
		take_results(runner, site, event.assignment);
		break;
	}
	runner->has_news = true;
	return true;
}

void site_update(struct runner *runner, struct site *site)
{
	if (!is_connected(site))
		return;

	bool ready = waiter_ready(&runner->waiter, site->launcher.from_agent) &&
		     !peer_is_storing(&site->peer);

	if (ready && !wire_read(&site->peer.wire, site->launcher.from_agent)) {
		lose(runner, site,
		     site->peer.greeted ? "its agent has gone"
					: "its launcher ended before the agent answered");
		return;
	}
	while (handle_event(runner, site))
		continue;
	if (ready && site->peer.introduced)
		site->silent_seconds = 0;
}

/* Silence is counted in ticks, so time for which we were suspended is not held against a node. */
void site_tick(struct runner *runner, struct site *site, double seconds)
{
	char why[64];

	if (!is_connected(site) || !is_heard(runner, site))
		return;
	site->silent_seconds += seconds;
	if (site->silent_seconds > runner->plan->node_timeout) {
		snprintf(why, sizeof(why), "no answer for %g s", runner->plan->node_timeout);
		lose(runner, site, why);
	}
}
