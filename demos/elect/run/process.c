/* A process's side of a run in rounds: its turn, and the calls of algorithms/process.h. */
#include "run/rounds.h"

/* It lasts for one turn. */
struct process {
	const struct rounds *run;
	struct record *record;
	struct turn *turn;
	struct outbox *outboxes;
	enum verdict *verdict;
};

uint64_t process_uid(const struct process *self)
{
	return self->record->uid;
}

unsigned process_ports(const struct process *self)
{
	return self->turn->ports;
}

uint64_t process_count(const struct process *self)
{
	return self->run->network->n;
}

uint64_t process_diameter(const struct process *self)
{
	const struct election *election = self->run->election;

	if (!election->algorithm->rounds.needs_diameter)
		fail("%s asked for the diameter; expected it to set needs_diameter",
		     election->algorithm->name);
	return election->diameter;
}

static void check_port(const struct process *self, unsigned port)
{
	if (port < 1 || port > self->turn->ports)
		fail("%s sent on port %u; expected a port from 1 to %u",
		     self->run->election->algorithm->name, port, self->turn->ports);
}

void process_send(struct process *self, unsigned port, struct token token)
{
	check_port(self, port);

	struct outbox *outbox = &self->outboxes[port - 1];

	if (!outbox->full || token.uid > outbox->token.uid)
		outbox->token = token;
	outbox->contested = outbox->full;
	outbox->full = true;
	self->turn->sent = true;
}

void process_send_all(struct process *self, struct token token)
{
	for (unsigned port = 1; port <= self->turn->ports; port++)
		process_send(self, port, token);
}

/* However long the delay, the result does not wrap: it lies past LAST_ROUND. */
static uint64_t round_after(const struct process *self, uint64_t delay)
{
	if (delay == 0)
		fail("%s asked for a delay of 0 rounds; expected at least 1",
		     self->run->election->algorithm->name);
	return plus(self->run->round, delay);
}

void process_send_after(struct process *self, uint64_t delay, unsigned port, struct token token)
{
	check_port(self, port);
	self->record->held = token;
	self->record->held_port = port;
	self->record->held_until = round_after(self, delay);
}

void process_set_alarm(struct process *self, uint64_t delay)
{
	self->record->alarm = round_after(self, delay);
}

void process_cancel(struct process *self)
{
	self->record->alarm = self->record->held_until = 0;
}

static void declare(struct process *self, enum verdict verdict)
{
	if (*self->verdict == UNDECIDED) {
		*self->verdict = verdict;
		self->turn->decided = true;
	}
}

void process_declare_leader(struct process *self)
{
	declare(self, LEADER);
}

void process_declare_follower(struct process *self)
{
	declare(self, FOLLOWER);
}

/* All that the process carries into the next round: UID, variables, held token and countdowns. */
static unsigned state_bits(const struct rounds *run, const struct record *record)
{
	size_t words = (run->record_size - sizeof(*record)) / sizeof(record->state[0]);
	unsigned bits = bit_length(record->uid);

	for (size_t word = 0; word < words; word++)
		bits += bit_length(record->state[word]);
	if (record->held_until)
		bits += token_bits(record->held) + bit_length(record->held_until - run->round);
	if (record->alarm)
		bits += bit_length(record->alarm - run->round);
	return bits;
}

void process_take_turn(void *data, uint32_t position)
{
	const struct rounds *run = data;
	const struct round_rules *rules = &run->election->algorithm->rounds;
	struct record *record = record_of(run, position);
	struct turn *turn = &run->due.turns[record->turn - 1];
	struct process self = {
		.run = run,
		.record = record,
		.turn = turn,
		.outboxes = run->outboxes + turn->first_outbox,
		.verdict = run->outcome->verdicts + position,
	};
	struct inbox inbox = {
		.letters = run->letters + turn->first_letter,
		.count = turn->letters,
		.alarm = record->awake && record->alarm == run->round,
	};

	if (record->turn + TURNS_AHEAD < run->due.count)
		prefetch_record(run, run->due.positions[record->turn + TURNS_AHEAD]);
	turn->woke_by_letter = !record->awake && inbox.count > 0;
	turn->woke_by_itself = !record->awake && inbox.count == 0;
	record->turn = 0;
	if (inbox.alarm)
		record->alarm = 0;
	if (!record->awake) {
		record->awake = true;
		rules->start(&self, record->state);
	}
	if (inbox.count > 0 || inbox.alarm)
		rules->step(&self, record->state, &inbox);
	if (record->held_until == run->round + 1) {
		record->held_until = 0;
		process_send(&self, record->held_port, record->held);
	}
	turn->state_bits = state_bits(run, record);
}
