/* The network's side of a run in rounds: carrying messages, faults, and who is due when. */
#include "run/rounds.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/graph/bulk.h"
#include "common/progress.h"
#include "common/random.h"
#include "run/models.h"

enum {
	TURNS_PER_PROGRESS = 4096
};

static bool is_alive(const struct rounds *run, uint32_t position, uint64_t round)
{
	const uint64_t *crashes = run->election->crashes;

	return !crashes || crashes[position] == 0 || round < crashes[position];
}

/* A random loss depends on the seed, the round and the arc, and on nothing else that happened. */
static bool is_lost(const struct election *election, struct loss loss)
{
	if (election->loss_rate > 0) {
		uint64_t random =
			random_stream(random_stream(election->seed, loss.round), loss.arc);

		if (random_unit(&random) < election->loss_rate)
			return true;
	}
	return election->loss_count &&
	       bsearch(&loss, election->losses, election->loss_count, sizeof(loss), compare_losses);
}

static void count_loss(struct rounds *run, struct event event)
{
	struct outcome *outcome = run->outcome;

	if (outcome->lost++ == 0 ||
	    (event.uid == run->favourite_uid && outcome->worst_loss.uid != event.uid))
		outcome->worst_loss = event;
}

/* A process's turn in the next round, which is added if it has none. */
static struct turn *list_as_due(struct rounds *run, uint32_t position)
{
	struct record *record = record_of(run, position);
	struct turn_list *next = &run->next;

	if (record->turn == 0) {
		unsigned ports = network_degree(run->network, position);

		next->positions[next->count] = position;
		next->turns[next->count] = (struct turn){
			.first_letter = next->letter_room,
			.first_outbox = next->outbox_room,
			.first_arc = run->network->first[position],
			.ports = ports,
		};
		next->letter_room += record->incoming_arcs;
		next->outbox_room += ports;
		record->turn = ++next->count;
	}
	return &next->turns[record->turn - 1];
}

static inline void deliver(struct rounds *run, uint32_t arc, struct token token)
{
	const struct network *network = run->network;
	struct turn *turn = list_as_due(run, network->heads[arc]);

	run->letters[turn->first_letter + turn->letters++] =
		(struct letter){token, network->back ? network->back[arc] : 0};
}

static struct event message_event(const struct rounds *run, const struct transit *message,
				  uint64_t round, enum fate fate)
{
	return (struct event){
		.round = round,
		.position = message->sender,
		.receiver = run->network->heads[message->arc],
		.port = network_port(run->network, message->sender, message->arc),
		.fate = fate,
		.arrival = message->arrival,
		.uid = message->token.uid,
	};
}

static enum fate fate_on_arrival(const struct rounds *run, const struct transit *message)
{
	return is_alive(run, run->network->heads[message->arc], message->arrival)
		       ? DELIVERED
		       : RECEIVER_CRASHED;
}

static inline void arrive(struct rounds *run, const struct transit *message, enum fate fate)
{
	if (fate == DELIVERED)
		deliver(run, message->arc, message->token);
	if (run->election->observer.see)
		tell_message(run, fate == DELIVERED ? EVENT_RECEIVE : EVENT_LOSE,
			     message_event(run, message, message->arrival, fate), message->token);
}

static inline void count_message(struct outcome *outcome, struct token token, uint64_t arrival)
{
	if (token.kind == ANNOUNCEMENT) {
		outcome->announcements++;
		return;
	}

	unsigned bits = token_bits(token);

	outcome->messages++;
	outcome->last_round = greater(outcome->last_round, arrival);
	outcome->message_bits = greater(outcome->message_bits, bits);
	outcome->total_bits += bits;
}

static void carry(struct rounds *run, uint32_t sender, unsigned port, const struct outbox *outbox)
{
	uint64_t round = run->round + 1;
	struct transit message = {
		.arrival = round,
		.sender = sender,
		.arc = network_arc(run->network, sender, port),
		.token = outbox->token,
	};
	bool lost = is_lost(run->election, (struct loss){round, message.arc});
	bool delayed = run->election->max_delay && !lost;

	if (delayed)
		message.arrival = links_send(&run->links, run->round, message);

	enum fate fate = lost ? LOST_ON_LINK : fate_on_arrival(run, &message);

	count_message(run->outcome, message.token, message.arrival);
	if (fate != DELIVERED)
		count_loss(run, message_event(run, &message, round, fate));
	if (run->election->observer.see) {
		struct event event = message_event(run, &message, round, fate);

		if (outbox->contested)
			tell_message(run, EVENT_CONFLICT, event, message.token);
		tell_message(run, EVENT_SEND, event, message.token);
	}
	if (!delayed)
		arrive(run, &message, fate);
}

static void carry_queue(struct rounds *run, uint32_t sender)
{
	struct send_queue *queue = &run->send_queues[sender];

	for (size_t i = 0; i < queue->count; i++)
		carry(run, sender, queue->letters[i].port,
		      &(struct outbox){.token = queue->letters[i].token});
	queue->count = 0;
}

/* Arrange a process's next turn. That for a held token is in the round before it leaves. */
static void schedule_turn(struct rounds *run, uint32_t position)
{
	struct record *record = record_of(run, position);
	uint64_t round = record->alarm, scheduled = record->scheduled;

	if (record->held_until && (round == 0 || record->held_until <= round))
		round = record->held_until - 1;
	record->scheduled = 0;
	if (round == 0 || !is_alive(run, position, round))
		return;
	if (round == run->round + 1) {
		list_as_due(run, position);
		return;
	}
	record->scheduled = round;
	if (round != scheduled)
		heap_push(&run->later, timed_at(round, position));
}

static void close_turn(struct rounds *run, uint32_t position, const struct turn *turn)
{
	struct outbox *outbox = run->outboxes + turn->first_outbox;
	struct outcome *outcome = run->outcome;
	bool survives = is_alive(run, position, run->round + 1);

	outcome->state_bits = greater(outcome->state_bits, turn->state_bits);
	if (turn->decided && outcome->verdicts[position] == LEADER) {
		outcome->decided = outcome->decided ? outcome->decided : round_of_step(run);
		outcome->last_round = greater(outcome->last_round, round_of_step(run));
	}
	if (turn->halted) {
		outcome->halted++;
		outcome->last_halt = round_of_step(run);
	}
	if (survives && run->election->observer.see)
		tell_start_of_round(run, position, turn);
	if (survives && run->send_queues)
		carry_queue(run, position);
	for (unsigned port = 1; turn->sent && port <= turn->ports; port++, outbox++) {
		if (outbox->full && run->is_plain) {
			count_message(outcome, outbox->token, run->round + 1);
			deliver(run, turn->first_arc + port - 1, outbox->token);
		} else if (outbox->full && survives) {
			carry(run, position, port, outbox);
		}
		outbox->full = false;
	}
	schedule_turn(run, position);
	if (survives && turn->wants_next_round)
		list_as_due(run, position);
}

/* What closing later turns will touch: first their arcs, and then where those lead. */
static void prefetch_after(const struct rounds *run, uint32_t index)
{
	const struct network *network = run->network;
	uint32_t soon = index + TURNS_AHEAD, later = soon + TURNS_AHEAD;

	if (later >= run->due.count)
		return;
	prefetch_record(run, run->due.positions[later]);
	__builtin_prefetch(network->heads + run->due.turns[later].first_arc);
	if (network->back)
		__builtin_prefetch(network->back + run->due.turns[later].first_arc);

	const struct turn *turn = &run->due.turns[soon];

	for (unsigned i = 0; turn->sent && i < turn->ports; i++) {
		if (run->outboxes[turn->first_outbox + i].full) {
			prefetch_record(run, network->heads[turn->first_arc + i]);
			__builtin_prefetch(network->first + network->heads[turn->first_arc + i]);
		}
	}
}

static void close_round(struct rounds *run)
{
	const struct turn_list *due = &run->due;

	/* What the steps did is told before the next round's messages. */
	for (size_t i = 0; run->election->observer.see && i < due->count; i++)
		tell_step(run, due->positions[i], &due->turns[i]);
	for (uint32_t i = 0; i < due->count; i++) {
		prefetch_after(run, i);
		close_turn(run, due->positions[i], &due->turns[i]);
	}

	run->work_since_progress += due->count;
	if (run->work_since_progress >= TURNS_PER_PROGRESS) {
		run->work_since_progress = 0;
		progress_show("%s: round %" PRIu64 ", %" PRIu64 " messages",
			      run->election->algorithm->name, run->round, run->outcome->messages);
	}
}

static void list_those_due(struct rounds *run)
{
	while (is_due_by(&run->later, run->round)) {
		struct timed turn = heap_pop(&run->later);

		if (record_of(run, (uint32_t)turn.id)->scheduled == round_of(turn))
			list_as_due(run, (uint32_t)turn.id);
	}
	while (is_due_by(&run->links.arrivals, run->round)) {
		struct transit message = links_receive(&run->links);

		arrive(run, &message, fate_on_arrival(run, &message));
	}
}

/* Move on to the next round in which anyone is due, over any number of silent ones. */
static void open_round(struct rounds *run)
{
	run->round++;
	list_those_due(run);
	while (run->next.count == 0 && (run->later.count || run->links.arrivals.count)) {
		run->round =
			lesser(first_round_in(&run->later), first_round_in(&run->links.arrivals));
		list_those_due(run);
	}
}

static bool within_limits(const struct rounds *run)
{
	const struct election *election = run->election;

	if (run->outcome->last_round > LAST_ROUND || (run->next.count && run->round > LAST_ROUND))
		return problem_at(
			run->problem, NULL, 0,
			"%s would run past the limit of 2^63 - 1 rounds; use smaller UIDs "
			"or earlier wake-ups",
			election->algorithm->name);
	if (run->outcome->messages > election->budget)
		return over_budget(election, "messages", run->problem);
	if (run->outcome->busy_rounds > plus(times(election->budget, 2), 1))
		return over_budget(election, "messages, with two busy rounds for each",
				   run->problem);
	return true;
}

static size_t advance(void *data, const uint32_t **due)
{
	struct rounds *run = data;
	struct turn_list spare = {.positions = run->due.positions, .turns = run->due.turns};

	if (run->begun) {
		close_round(run);
		run->outcome->busy_rounds += run->round > 0;
	}
	/* Those who wake for round 1 are listed at the outset, and start in round 0. */
	if (run->begun || run->next.count == 0)
		open_round(run);
	run->begun = true;
	run->stopped = !within_limits(run);
	run->due = run->next;
	run->next = spare;
	*due = run->due.positions;
	return run->stopped ? 0 : run->due.count;
}

static struct turn_list new_turn_list(uint32_t n)
{
	return (struct turn_list){.positions = xmalloc(n, sizeof(uint32_t)),
				  .turns = xmalloc(n, sizeof(struct turn))};
}

static void turn_list_free(struct turn_list *roll)
{
	free(roll->positions);
	free(roll->turns);
}

/* A process starts in the round before its first. */
static void add_process(struct rounds *run, uint32_t position)
{
	const struct election *election = run->election;
	struct record *record = record_of(run, position);
	uint64_t first_round = election->wakes ? election->wakes[position] : 1;

	record->uid = election->uids[position];
	if (election->crashes && election->crashes[position] && election->observer.see)
		heap_push(&run->unseen_crashes, timed_at(election->crashes[position], position));
	if (first_round == 0 || !is_alive(run, position, first_round))
		return;
	record->scheduled = first_round - 1;
	if (record->scheduled == 0)
		list_as_due(run, position);
	else
		heap_push(&run->later, timed_at(record->scheduled, position));
}

bool run_in_rounds(const struct election *election, const struct engine *engine,
		   struct outcome *outcome, struct problem *problem)
{
	uint32_t n = election->network->n;
	size_t words = (election->algorithm->state_size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
	struct rounds run = {
		.election = election,
		.network = election->network,
		.outcome = outcome,
		.record_size = sizeof(struct record) + words * sizeof(uint64_t),
		.outboxes = xcalloc(election->network->arcs, sizeof(struct outbox)),
		.letters = xmalloc(election->network->arcs, sizeof(struct letter)),
		.due = new_turn_list(n),
		.next = new_turn_list(n),
		.favourite_uid = election->uids[election_favourite(election)],
		.is_plain = !election_has_faults(election) && !election->max_delay &&
			    !election->observer.see,
		.told = told_states_create(election),
		.problem = problem,
	};

	run.records = memset(bulk_alloc(n, run.record_size), 0, n * run.record_size);
	if (election->max_delay) {
		run.send_queues = xcalloc(n, sizeof(*run.send_queues));
		run.links = links_create(election);
	}
	for (uint32_t arc = 0; arc < run.network->arcs; arc++)
		record_of(&run, run.network->heads[arc])->incoming_arcs++;
	for (uint32_t v = 0; v < n; v++)
		add_process(&run, v);
	engine->drive(engine, &(struct schedule){&run, advance, process_take_turn});
	tell_crashes(&run, LAST_ROUND);

	for (uint32_t v = 0; run.send_queues && v < n; v++)
		free(run.send_queues[v].letters);
	free(run.send_queues);
	links_free(&run.links);
	told_states_free(&run.told);
	free(run.records);
	free(run.outboxes);
	free(run.letters);
	turn_list_free(&run.due);
	turn_list_free(&run.next);
	free(run.later.entries);
	free(run.unseen_crashes.entries);
	return !run.stopped;
}
