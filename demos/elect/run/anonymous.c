/* The network's side of an anonymous run: how batches reach their receivers. */
#include "run/anonymous.h"

#include <stdlib.h>

#include "common/progress.h"
#include "run/models.h"

enum {
	MESSAGES_PER_CHARGE = 1024
};

/* Count the node's messages against the budget, now and then. False once that is spent. */
static bool charge(struct node *node)
{
	struct anonymous_run *run = node->run;

	if (node->uncharged >= MESSAGES_PER_CHARGE) {
		atomic_fetch_add_explicit(&run->charged, node->uncharged, memory_order_relaxed);
		progress_advance(node->uncharged);
		node->uncharged = 0;
	}
	return atomic_load_explicit(&run->charged, memory_order_relaxed) <= run->election->budget;
}

/*
 * Running freely. A node stays on one worker, so its turns never overlap, and the pool's order
 * between two workers is the order on a link.
 */

static uint32_t worker_of(const struct node *node)
{
	return (uint32_t)((uint64_t)node->position * node->run->workers / node_count(node));
}

static int deliver(wpool_context *context, void *arg);

static int run_node(wpool_context *context, void *arg)
{
	struct node *node = arg;

	(void)context;
	node_take_turn(node);
	if (!charge(node))
		return 0;
	for (struct port *port = node->ports; port < node->ports + node->degree; port++) {
		struct batch *batch = port->packing;

		port->packing = NULL;
		if (batch)
			engine_address(node->run->group, worker_of(batch->receiver), deliver,
				       batch);
	}
	return 0;
}

static int deliver(wpool_context *context, void *arg)
{
	struct batch *batch = arg;

	node_accept(batch);
	batch->receiver->ports[batch->port - 1].arrived += batch->messages;
	return run_node(context, batch->receiver);
}

static void run_freely(struct anonymous_run *run, wpool *pool)
{
	uint32_t n = run->election->network->n;

	run->workers = (uint32_t)lesser(wpool_workers(pool), n);
	must(wpool_group_create(&run->group, pool, NULL), "start the election");
	for (uint32_t v = 0; v < n; v++)
		engine_address(run->group, worker_of(&run->nodes[v]), run_node, &run->nodes[v]);
	must(wpool_group_wait(run->group), "run the election");
	wpool_group_destroy(run->group);
}

/* Running by a clock, which no node sees. All delays are drawn between turns, so a run repeats. */

static void send_message(struct node *sender, unsigned port, const struct batch *batch,
			 struct message message)
{
	struct anonymous_run *run = sender->run;
	const struct election *election = run->election;
	struct transit transit = {.sender = sender->position,
				  .arc = network_arc(election->network, sender->position, port)};

	if (election->observer.see)
		transit.text = run->rules->describe(message.contents, message.size);

	uint64_t arrival = links_send(&run->links, run->tick, transit);

	observe(&election->observer, (struct event){.kind = EVENT_SEND,
						    .round = run->tick + 1,
						    .position = sender->position,
						    .receiver = batch->receiver->position,
						    .port = port,
						    .arrival = arrival,
						    .text = transit.text});
}

static void send_batches(struct node *node)
{
	for (unsigned port = 1; port <= node->degree; port++) {
		struct batch *batch = node->ports[port - 1].packing;

		if (!batch)
			continue;
		for (size_t offset = 0; offset < batch->size;)
			send_message(node, port, batch, batch_read(batch, &offset));
		node->ports[port - 1].packing = NULL;
		node_accept(batch);
	}
}

static void receive_message(struct anonymous_run *run, struct transit transit)
{
	const struct network *network = run->election->network;
	struct node *receiver = &run->nodes[network->heads[transit.arc]];

	run->tick = transit.arrival;
	receiver->ports[network->back[transit.arc] - 1].arrived++;
	if (!receiver->listed && receiver->verdict == UNDECIDED) {
		receiver->listed = true;
		run->due[run->due_count++] = receiver->position;
	}
	observe(&run->election->observer,
		(struct event){.kind = EVENT_RECEIVE,
			       .round = run->tick,
			       .position = transit.sender,
			       .receiver = receiver->position,
			       .port = network_port(network, transit.sender, transit.arc),
			       .arrival = run->tick,
			       .text = transit.text});
	free(transit.text);
}

static void tell_turn(struct anonymous_run *run, const struct node *node)
{
	struct event event = {.round = greater(run->tick, 1),
			      .position = node->position,
			      .verdict = node->verdict};
	struct process_state state = {.variables = node->state,
				      .verdict = node->verdict,
				      .halted = node->verdict != UNDECIDED};

	if (run->tick == 0) {
		event.kind = EVENT_WAKE;
		tell_state(&run->told, event, state);
	}
	if (node->verdict != UNDECIDED) {
		event.kind = EVENT_VERDICT;
		observe(&run->election->observer, event);
	}
	event.kind = EVENT_STATE;
	tell_state(&run->told, event, state);
}

static void close_tick(struct anonymous_run *run)
{
	for (size_t i = 0; i < run->due_count; i++) {
		run->nodes[run->due[i]].listed = false;
		if (run->election->observer.see)
			tell_turn(run, &run->nodes[run->due[i]]);
	}
	for (size_t i = 0; i < run->due_count; i++)
		if (charge(&run->nodes[run->due[i]]))
			send_batches(&run->nodes[run->due[i]]);
	run->due_count = 0;
}

static size_t advance(void *data, const uint32_t **due)
{
	struct anonymous_run *run = data;

	*due = run->due;
	if (!run->nodes[0].started) {
		for (uint32_t v = 0; v < run->election->network->n; v++)
			run->due[run->due_count++] = v;
		return run->due_count;
	}
	close_tick(run);
	while (is_due_by(&run->links.arrivals, run->due_count ? run->tick : UINT64_MAX))
		receive_message(run, links_receive(&run->links));
	return run->due_count;
}

static void take_turn(void *data, uint32_t position)
{
	struct anonymous_run *run = data;

	node_take_turn(&run->nodes[position]);
}

static void run_by_clock(struct anonymous_run *run, const struct engine *engine)
{
	run->due = xmalloc(run->election->network->n, sizeof(*run->due));
	run->links = links_create(run->election);
	run->told = told_states_create(run->election);
	engine->drive(engine, &(struct schedule){run, advance, take_turn});
	free(run->due);
	links_free(&run->links);
	told_states_free(&run->told);
}

bool run_anonymously(const struct election *election, const struct engine *engine,
		     struct outcome *outcome, struct problem *problem)
{
	const struct network *network = election->network;
	struct port *ports = xcalloc(network->arcs, sizeof(*ports));
	struct anonymous_run run = {
		.election = election,
		.rules = &election->algorithm->anonymous,
		.nodes = xcalloc(network->n, sizeof(struct node)),
	};

	for (uint32_t v = 0; v < network->n; v++)
		run.nodes[v] = (struct node){
			.run = &run,
			.ports = ports + network->first[v],
			.state = xcalloc(1, election->algorithm->state_size),
			.position = v,
			.random = stream_of_process(election, v),
			.degree = network_degree(network, v),
		};
	/* Events need times, so a run that is watched goes by the clock too. */
	if (election->max_delay || election->observer.see)
		run_by_clock(&run, engine);
	else
		run_freely(&run, engine->pool);

	outcome->last_round = run.tick;
	for (struct node *node = run.nodes; node < run.nodes + network->n; node++) {
		outcome->verdicts[node->position] = node->verdict;
		outcome->messages += node->sent;
		outcome->total_bits += node->total_bits;
		outcome->message_bits = greater(outcome->message_bits, node->message_bits);
		outcome->state_bits = greater(outcome->state_bits, node->state_bits);
		outcome->unread += node_release(node);
	}
	free(run.nodes);
	free(ports);
	return outcome->messages <= election->budget || over_budget(election, "messages", problem);
}
