#include "flow/run/agents.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/clock.h"
#include "flow/remote/launcher.h"
#include "flow/template/shell.h"

/* Smaller transfers are added up, as each alone would measure only the latency. */
static const double SAMPLE_BYTES = 64 * 1024;

/* For an agent to stop its jobs, send their output and remove its folder. */
static const double GOODBYE_SECONDS = 5;

static const double SUSPEND_SECONDS = 2;

struct link {
	size_t node;
	bool has_agent, connected;
	struct launcher launcher;
	struct peer peer;
	double silent_seconds;
	struct traffic unsampled[DIRECTIONS];
};

struct agents {
	const struct run_context *run;
	struct health *health;
	struct ledger *ledger;
	double leave_by; /* 0 until they are stopped */
	struct link *end, links[];
};

static const char *name_of(const struct agents *agents, const struct link *link)
{
	return agents->run->plan->platform->nodes[link->node].name;
}

static void abandon(struct agents *agents, struct link *link, uint32_t attempt)
{
	peer_cancel(&link->peer, attempt);
	ledger_abandon(agents->ledger, attempt);
}

static void lose(struct agents *agents, struct link *link, const char *why)
{
	if (!stop_signal() && !agents->leave_by) /* the signal may have reached the agent too */
		printer_note(agents->run->printer, "node %.60s is given up: %s",
			     name_of(agents, link), why);
	for (const struct assignment *any; (any = assignments_any(&link->peer.assignments));)
		abandon(agents, link, any->id);
	link->connected = false;
	health_set(agents->health, link->node, LOST);
	launcher_hang_up(&link->launcher);
	launcher_signal(&link->launcher, SIGTERM);
}

struct agents *agents_create(const struct run_context *run, struct health *health,
			     struct ledger *ledger)
{
	size_t count = run->plan->platform->node_count;
	struct agents *agents = xcalloc(1, sizeof(*agents) + count * sizeof(struct link));

	*agents = (struct agents){run, health, ledger, 0, agents->links + count};
	for (size_t i = 0; i < count; i++) {
		const struct node *node = &run->plan->platform->nodes[i];
		struct link *link = &agents->links[i];
		char why[128];

		if (!node_needs_agent(run->plan, node) || !run->plan->list->workload.count)
			continue;
		*link = (struct link){i, true, true, .peer.tasks = run->tasks};
		health_set(health, i, CONNECTING);

		int result = launcher_start(&link->launcher, node);

		snprintf(why, sizeof(why), "cannot start its launcher %.60s: %s",
			 node->launcher ? *node->launcher : "wpool-flow", strerror(-result));
		if (result)
			lose(agents, link, why);
	}
	return agents;
}

struct peer *agents_peer(struct agents *agents, size_t node)
{
	return agents->links[node].has_agent ? &agents->links[node].peer : NULL;
}

/* bash exports its functions as variables, which a launcher such as ssh does not pass on. */
static char **with_functions(char **arguments)
{
	struct words words = {0};

	for (char **variable = environ; *variable; variable++) {
		if (strncmp(*variable, "BASH_FUNC_", strlen("BASH_FUNC_")) != 0)
			continue;
		if (!words.count)
			words_add(&words, xstrdup("env"));
		words_add(&words, xstrdup(*variable));
	}
	for (char **word = arguments; *word; word++)
		words_add(&words, *word);
	free(arguments);
	return words.list;
}

void agents_send(struct agents *agents, size_t attempt)
{
	const struct run_plan *plan = agents->run->plan;
	const struct attempt *own = scheduler_attempt(agents->run->scheduler, attempt);
	const struct path_list *files = plan->list->texts[own->job].files;
	struct order order = {.arguments = job_arguments(plan->list, own->job, own->slot),
			      .caching = xcalloc(files[SEND].count + 1, 1),
			      .timeout = plan->timeout,
			      .line_buffer = passes_lines_on(agents->run, own->job)};

	if (plan->list->shell)
		order.arguments = with_functions(order.arguments);
	for (int way = 0; way < DIRECTIONS; way++)
		order.files[way] = (struct path_list){
			words_copy(files[way].paths, files[way].count), files[way].count};
	for (size_t i = 0; i < files[SEND].count; i++)
		order.caching[i] =
			input_users(plan, files[SEND].paths[i]) > 1 ? TO_CACHE : NOT_CACHED;
	peer_send(&agents->links[own->node].peer, (uint32_t)attempt, order,
		  plan->list->workload.jobs[own->job].bytes[SEND], run_clock());
}

/* An agent is left unread while we could not keep up with it. It is then not taken for silent. */
static bool is_heard(const struct run_context *run, const struct link *link)
{
	return link->connected && !peer_is_storing(&link->peer) &&
	       !(run->plan->line_buffer && printer_is_congested(run->printer));
}

/* A failed write is not acted on: the end of the agent's output says that its jobs are dead. */
void agents_watch(struct agents *agents, struct waiter *waiter)
{
	for (struct link *link = agents->links; link < agents->end; link++) {
		struct wire *wire = &link->peer.wire;

		for (bool again = link->connected; again;) {
			peer_send_inputs(&link->peer);

			bool had_bytes = wire_unwritten(wire) > 0;

			if (!wire_write(wire, link->launcher.to_agent))
				break;
			if (wire_unwritten(wire))
				waiter_add(waiter, link->launcher.to_agent, POLLOUT);
			again = had_bytes && !wire_unwritten(wire);
		}
		if (is_heard(agents->run, link))
			waiter_add(waiter, link->launcher.from_agent, POLLIN);
	}
}

static void learn_rate(const struct run_context *run, struct link *link, enum resource direction,
		       const struct peer_event *event)
{
	struct traffic *recent = &link->unsampled[direction],
		       *total = &run->outcome->nodes[link->node].traffic[direction];

	if (event->bytes == 0)
		return;
	recent->bytes += event->bytes;
	recent->seconds += event->seconds;
	if (recent->bytes < SAMPLE_BYTES)
		return;
	scheduler_observe_rate(run->scheduler, link->node, direction,
			       recent->bytes / recent->seconds);
	total->bytes += recent->bytes;
	total->seconds += recent->seconds;
	*recent = (struct traffic){0};
}

static void take_results(struct ledger *ledger, struct link *link, struct assignment *assignment)
{
	struct delivery delivery = {.attempt = assignment->id,
				    .verdict = assignment->note.verdict,
				    .bytes = (double)assignment->bundle.moved,
				    .staged = assignment->bundle};

	if (verdict_is_success(delivery.verdict) && assignment->bundle.error)
		delivery.verdict =
			verdict_with(delivery.verdict, OUTPUT_LOST, assignment->bundle.error);
	if (*assignment->note.undeclared)
		delivery.undeclared = xstrdup(assignment->note.undeclared);
	for (int i = 0; i < STREAMS; i++)
		delivery.streams[i] = spool_take(&assignment->bundle.parts[i]);
	assignment->bundle = (struct bundle){0};
	peer_forget(&link->peer, assignment);
	ledger_deliver(ledger, delivery);
}

static void take_lines(const struct run_context *run, const struct frame *frame)
{
	struct spool streams[STREAMS] = {{0}, {0}};

	spool_buffer(&streams[frame->payload[frame->size - 1]], frame->payload, frame->size - 1);
	pass_on(run, job_of(run, frame->id), streams, false);
}

static void welcome(struct agents *agents, struct link *link)
{
	const struct run_plan *plan = agents->run->plan;
	struct node_record *record = &agents->run->outcome->nodes[link->node];
	size_t capacity = link->peer.capacity;

	if (capacity < record->slots) {
		if (!plan->flexible_slots && capacity < plan->list->workload.count)
			printer_note(agents->run->printer, "node %.60s: " FEW_FILES,
				     name_of(agents, link), capacity, record->slots);
		record->slots = capacity;
	}
	record->cores = (unsigned)link->peer.cores;
	health_set(agents->health, link->node, WELL);
}

/* Returns false if there was none. */
static bool handle_event(struct agents *agents, struct link *link, double now)
{
	const struct run_context *run = agents->run;
	struct peer_event event = peer_next_event(&link->peer, now);

	switch (event.news) {
	case PEER_NOTHING:
		return false;
	case PEER_BROKEN:
		lose(agents, link,
		     "what it says is not the protocol of this wpool-flow's agent; both must be of "
		     "one release");
		return false;
	case PEER_GREETED:
		welcome(agents, link);
		break;
	case PEER_ARRIVED:
		learn_rate(run, link, SEND, &event);
		scheduler_arrived(run->scheduler, event.assignment->id);
		break;
	case PEER_PRINTED:
		take_lines(run, &event.frame);
		break;
	case PEER_WAITING:
		tell_straggler(run, event.frame.id,
			       xstrndup((const char *)event.frame.payload, event.frame.size));
		break;
	case PEER_COMPUTED:
		ledger_computed(agents->ledger, event.assignment->id,
				event.assignment->note.verdict);
		break;
	case PEER_RETURNED:
		learn_rate(run, link, RETURN, &event);
		take_results(agents->ledger, link, event.assignment);
		break;
	}
	return true;
}

void agents_update(struct agents *agents, const struct waiter *waiter)
{
	for (struct link *link = agents->links; link < agents->end; link++) {
		bool ready = link->connected && waiter_ready(waiter, link->launcher.from_agent) &&
			     !peer_is_storing(&link->peer);

		if (ready && !wire_read(&link->peer.wire, link->launcher.from_agent))
			lose(agents, link,
			     link->peer.greeted ? "its agent has gone"
						: "its launcher ended before the agent answered");
		while (link->connected && handle_event(agents, link, waiter->now))
			continue;
		if (ready && link->peer.introduced)
			link->silent_seconds = 0;
	}
}

void agents_tick(struct agents *agents, double seconds)
{
	double limit = agents->run->plan->node_timeout;
	bool is_late = agents->leave_by && run_clock() > agents->leave_by;
	char why[64];

	snprintf(why, sizeof(why), "no answer for %g s", limit);
	for (struct link *link = agents->links; link < agents->end; link++) {
		link->silent_seconds += is_heard(agents->run, link) ? seconds : 0;
		if (link->connected && (is_late || link->silent_seconds > limit))
			lose(agents, link, why);
	}
}

/* Of a job's two attempts, the older has printed more. */
static bool is_late_copy(const struct scheduler *scheduler, size_t id)
{
	const struct attempt *attempt = scheduler_attempt(scheduler, id);

	return attempt->twin != NONE &&
	       scheduler_attempt(scheduler, attempt->twin)->began[SENDING] <
		       attempt->began[SENDING];
}

void agents_stop(struct agents *agents)
{
	if (agents->leave_by)
		return;
	agents->leave_by = run_clock() + GOODBYE_SECONDS;
	for (struct link *link = agents->links; link < agents->end; link++) {
		for (struct assignment *held = link->peer.assignments.held.first, *next; held;
		     held = next) {
			next = held->next;
			if (is_late_copy(agents->run->scheduler, held->id))
				abandon(agents, link, held->id);
		}
		if (link->connected && link->peer.introduced) {
			wire_put(&link->peer.wire, FRAME_QUIT, 0, NULL, 0);
		} else if (link->connected) {
			printer_note(agents->run->printer, "node %.60s never answered",
				     name_of(agents, link));
			lose(agents, link, "");
		}
	}
}

/* The word must be on its way before we stop, but a link that is full does not keep us for long. */
void agents_suspend(struct agents *agents, bool suspended)
{
	double deadline = clock_seconds() + SUSPEND_SECONDS;

	for (struct link *link = agents->links; link < agents->end; link++) {
		struct pollfd room = {.fd = link->launcher.to_agent, .events = POLLOUT};
		struct wire *wire = &link->peer.wire;

		if (!link->connected || !link->peer.introduced)
			continue;
		wire_put(wire, suspended ? FRAME_SUSPEND : FRAME_RESUME, 0, NULL, 0);
		while (wire_write(wire, room.fd) && wire_unwritten(wire) && suspended &&
		       clock_seconds() < deadline)
			poll(&room, 1, 10);
	}
}

/* Returns false once the agent has closed its end. */
static bool say_goodbye(struct link *link, struct waiter *waiter)
{
	struct wire *wire = &link->peer.wire;

	if (!link->connected || !wire_read(wire, link->launcher.from_agent))
		return false;
	wire->in.start = wire->in.end; /* nothing that it says matters now */
	if (wire_write(wire, link->launcher.to_agent) && wire_unwritten(wire))
		waiter_add(waiter, link->launcher.to_agent, POLLOUT);
	waiter_add(waiter, link->launcher.from_agent, POLLIN);
	return true;
}

void agents_finish(struct agents *agents, struct waiter *waiter)
{
	agents_stop(agents);
	for (bool waiting = true; waiting && run_clock() < agents->leave_by;) {
		waiting = false;
		waiter_reset(waiter);
		waiter_until(waiter, agents->leave_by);
		for (struct link *link = agents->links; link < agents->end; link++)
			waiting |= say_goodbye(link, waiter);
		if (waiting)
			waiter_wait(waiter);
	}

	double deadline = clock_seconds() + 1;

	for (struct link *link = agents->links; link < agents->end; link++) {
		if (link->has_agent) {
			launcher_hang_up(&link->launcher);
			launcher_end(&link->launcher, deadline);
			peer_free(&link->peer);
		}
	}
	free(agents);
}
