/* Telling all agents that the run is suspended, or over. Both wait outside the event loop. */
#include <signal.h>

#include "common/clock.h"
#include "flow/run/runner.h"

/* For an agent to stop its jobs and remove its folder. */
static const double GOODBYE_SECONDS = 5;

static const double SUSPEND_SECONDS = 2;

/* The word must be on its way before we stop, but a link that is full does not keep us for long. */
void sites_suspend(struct runner *runner, bool suspended)
{
	double deadline = clock_seconds() + SUSPEND_SECONDS;

	for (struct site *site = runner->sites; site < runner->sites + runner->site_count; site++) {
		struct pollfd room = {.fd = site->launcher.to_agent, .events = POLLOUT};
		struct wire *wire = &site->peer.wire;

		if (!is_connected(site) || !site->peer.introduced)
			continue;
		wire_put(wire, suspended ? FRAME_SUSPEND : FRAME_RESUME, 0, NULL, 0);
		while (wire_write(wire, room.fd) && wire_unwritten(wire) && suspended &&
		       clock_seconds() < deadline)
			poll(&room, 1, 10);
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
	while (run_clock() < deadline) {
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
	await_goodbyes(runner, run_clock() + GOODBYE_SECONDS);

	double deadline = clock_seconds() + 1;

	for (struct site *site = runner->sites; site < end; site++) {
		if (site->has_agent) {
			site->health = LOST;
			launcher_hang_up(&site->launcher);
			launcher_end(&site->launcher, deadline);
			peer_free(&site->peer);
		}
	}
}
