/* Nodes with agents: their pipes, their news, and their loss. */
#include <signal.h>
#include <string.h>

#include "common/clock.h"
#include "flow/run/runner.h"
#include "flow/system/files.h"

/* Smaller transfers are added up, as each alone would measure only the latency. */
static const double SAMPLE_BYTES = 64 * 1024;

/* For an agent to stop its jobs and remove its folder. */
static const double GOODBYE_SECONDS = 5;

static bool is_connected(const struct site *site)
{
	return site->has_agent && site->health != LOST;
}

void site_abandon_attempts(struct runner *runner, struct site *site)
{
	for (struct errand *errand; (errand = errands_any(&site->peer.errands));) {
		uint32_t attempt = errand->id;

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

	health_set(runner, site, CONNECTING);
	if (result) {
		snprintf(why, sizeof(why), "cannot start its launcher: %s", strerror(-result));
		lose(runner, site, why);
	}
}

void site_send(struct runner *runner, struct site *site, size_t attempt)
{
	const struct job_text *text =
		&runner->plan->list->texts[scheduler_attempt(runner->scheduler, attempt)->job];
	struct order order = {.command = text->key.command,
			      .item = text->key.item,
			      .files = {text->files[SEND], text->files[RETURN]},
			      .timeout = runner->plan->timeout};

	peer_send(&site->peer, (uint32_t)attempt, &order, clock_seconds());
}

/* A failed write is not acted on: the end of the agent's output says that its jobs are dead. */
void site_watch(struct runner *runner, struct site *site)
{
	if (!is_connected(site))
		return;

	bool more = peer_send_inputs(&site->peer);

	if (wire_write(&site->peer.wire, site->launcher.to_agent) &&
	    (more || wire_unwritten(&site->peer.wire)))
		waiter_add(&runner->waiter, site->launcher.to_agent, POLLOUT);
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

/* The paths are the job's own; the agent has only filled the staged files. */
static int place_outputs(const struct errand *errand)
{
	int result = 0;

	for (size_t i = STREAMS; !result && i < errand->parcel.count; i++) {
		const char *path = errand->order.files[RETURN].paths[i - STREAMS];

		result = make_parents(path);
		if (!result)
			result = move_file(errand->parcel.parts[i].path, path);
	}
	return -result;
}

static void take_results(struct runner *runner, struct site *site, struct errand *errand)
{
	struct verdict verdict = errand->note.verdict;
	struct spool streams[STREAMS];
	size_t attempt = errand->id;
	double bytes = (double)errand->parcel.moved;

	if (verdict_is_success(verdict)) {
		int error = errand->parcel.error ? errand->parcel.error : place_outputs(errand);

		if (error)
			verdict = (struct verdict){OUTPUT_LOST, error, verdict.seconds};
	}
	for (int i = 0; i < STREAMS; i++)
		streams[i] = spool_take(&errand->parcel.parts[i]);
	peer_forget(&site->peer, errand);
	conclude_attempt(runner, attempt, verdict, streams, bytes);
}

/* Returns false if there was none. */
static bool handle_event(struct runner *runner, struct site *site)
{
	struct peer_event event = peer_next_event(&site->peer, runner->waiter.now);

	switch (event.news) {
	case PEER_NOTHING:
		return false;
	case PEER_BROKEN:
		lose(runner, site, "what it says is not the protocol of this wpool-flow's agent");
		return false;
	case PEER_GREETED:
		health_set(runner, site, WELL);
		break;
	case PEER_ARRIVED:
		learn_rate(runner, site, SEND, &event);
		scheduler_arrived(runner->scheduler, event.errand->id);
		break;
	case PEER_COMPUTED:
		conclude_computing(runner, event.errand->id, event.errand->note.verdict);
		break;
	case PEER_RETURNED:
		learn_rate(runner, site, RETURN, &event);
		take_results(runner, site, event.errand);
		break;
	}
	runner->has_news = true;
	return true;
}

void site_update(struct runner *runner, struct site *site)
{
	if (!is_connected(site) || !waiter_ready(&runner->waiter, site->launcher.from_agent))
		return;
	if (!wire_read(&site->peer.wire, site->launcher.from_agent)) {
		lose(runner, site,
		     site->peer.greeted ? "its agent has gone"
					: "its launcher ended before the agent answered");
		return;
	}
	while (handle_event(runner, site))
		continue;
	if (site->peer.greeted)
		site->silent_seconds = 0;
}

/* Silence is counted in ticks, so time for which we were suspended is not held against a node. */
void site_tick(struct runner *runner, struct site *site, double seconds)
{
	char why[64];

	if (!is_connected(site))
		return;
	site->silent_seconds += seconds;
	if (site->silent_seconds > runner->plan->node_timeout) {
		snprintf(why, sizeof(why), "no answer for %g s", runner->plan->node_timeout);
		lose(runner, site, why);
	}
}

/* Returns false once the agent has closed its end. */
static bool say_goodbye(struct waiter *waiter, struct site *site)
{
	struct wire *wire = &site->peer.wire;

	if (!wire_read(wire, site->launcher.from_agent))
		return false;
	wire->in.start = wire->in.end; /* nothing that it says matters now */
	if (wire_write(wire, site->launcher.to_agent) && wire_unwritten(wire))
		waiter_add(waiter, site->launcher.to_agent, POLLOUT);
	waiter_add(waiter, site->launcher.from_agent, POLLIN);
	return true;
}

static void await_goodbyes(struct runner *runner, double deadline)
{
	while (clock_seconds() < deadline) {
		bool waiting = false;

		waiter_reset(&runner->waiter);
		waiter_until(&runner->waiter, deadline);
		for (size_t i = 0; i < runner->site_count; i++)
			if (is_connected(&runner->sites[i]))
				waiting |= say_goodbye(&runner->waiter, &runner->sites[i]);
		if (!waiting)
			return;
		waiter_wait(&runner->waiter);
	}
}

void sites_disconnect(struct runner *runner)
{
	struct site *end = runner->sites + runner->site_count;

	for (struct site *site = runner->sites; site < end; site++) {
		if (site->health == CONNECTING) {
			printer_note(runner->printer, "node %.60s never answered",
				     site->node->name);
			site->health = LOST;
			launcher_signal(&site->launcher, SIGTERM);
		} else if (is_connected(site)) {
			wire_put(&site->peer.wire, FRAME_QUIT, 0, NULL, 0);
		}
	}
	await_goodbyes(runner, clock_seconds() + GOODBYE_SECONDS);

	double deadline = clock_seconds() + 1;

	for (struct site *site = runner->sites; site < end; site++) {
		if (site->has_agent) {
			launcher_hang_up(&site->launcher);
			launcher_end(&site->launcher, deadline);
			peer_free(&site->peer);
		}
	}
}
