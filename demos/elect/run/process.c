/* A process's side of a run in rounds: its turn, and the calls of algorithms/process.h. */
#include "run/models.h"
#include "run/rounds.h"

/* It lasts for one turn. */
struct process {
	const struct rounds *run;
	struct record *record;
	struct turn *turn;
	struct outbox *outboxes;
	enum verdict *verdict;
	uint32_t position;
	uint64_t draws; /* of random numbers */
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

bool process_has_rounds(const struct process *self)
{
	return has_rounds(self->run->election);
}

/* A draw depends on the position, the round and the draws before it, so no state is kept. */
uint64_t process_random(struct process *self, uint64_t bound)
{
	const struct election *election = self->run->election;
	uint64_t turn =
		random_stream(stream_of_process(election, self->position), self->run->round);
	uint64_t random = random_stream(turn, self->draws++);

	return draw_below(election, &random, bound);
}

static void check_send(const struct process *self, unsigned port, struct token token)
{
	if (token.kind == ANNOUNCEMENT)
		fail("%s sent a token of kind %u, which is kept for --announce; expected a lower "
		     "kind",
		     self->run->election->algorithm->name, token.kind);
	if (port < 1 || port > self->turn->ports)
		fail("%s sent on port %u; expected a port from 1 to %u",
		     self->run->election->algorithm->name, port, self->turn->ports);
}

/* Out of line, so that a send in rounds stays a few instructions. */
static __attribute__((noinline)) void enqueue(struct send_queue *queue, struct letter letter)
{
	queue->letters = xgrow(queue->letters, &queue->capacity, queue->count + 1, sizeof(letter));
	queue->letters[queue->count++] = letter;
}

static inline void put_on_port(struct process *self, unsigned port, struct token token)
{
	struct outbox *outbox = &self->outboxes[port - 1];

	if (self->run->send_queues) {
		enqueue(&self->run->send_queues[self->position], (struct letter){token, port});
		return;
	}
	if (!outbox->full || token.uid > outbox->token.uid)
		outbox->token = token;
	outbox->contested = outbox->full;
	outbox->full = true;
	self->turn->sent = true;
}

void process_send(struct process *self, unsigned port, struct token token)
{
	check_send(self, port, token);
	put_on_port(self, port, token);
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
	check_send(self, port, token);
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

static inline void follow_algorithm(struct process *self, const struct inbox *inbox)
{
	const struct round_rules *rules = &self->run->election->algorithm->rounds;
	struct record *record = self->record;

	if (inbox->alarm)
		record->alarm = 0;
	if (self->turn->woke_by_letter || self->turn->woke_by_itself)
		rules->start(self, record->state);
	if (self->turn->stepped)
		rules->step(self, record->state, inbox);
	if (record->held_until == self->run->round + 1) {
		record->held_until = 0;
		put_on_port(self, record->held_port, record->held);
	}
}

/* Once for each process: to the next on a ring, and on any other network to all neighbours. */
static void announce(struct process *self, uint64_t leader)
{
	bool on_ring = self->run->election->algorithm->rounds.runs_on == ON_A_RING;
	unsigned ports = self->record->announced ? 0 : on_ring ? NEXT : self->turn->ports;

	for (unsigned port = 1; port <= ports; port++)
		put_on_port(self, port, (struct token){.uid = leader, .kind = ANNOUNCEMENT});
	self->record->announced = true;
}

static void halt(struct process *self)
{
	process_cancel(self);
	self->record->halted = self->turn->halted = true;
}

/* Whoever hears the announcement passes it on and halts. So does the leader, when it comes back. */
static void follow_with_announcement(struct process *self, const struct inbox *inbox)
{
	if (self->record->halted)
		return;
	for (size_t i = 0; i < inbox->count; i++) {
		if (inbox->letters[i].token.kind == ANNOUNCEMENT) {
			declare(self, FOLLOWER);
			announce(self, inbox->letters[i].token.uid);
			halt(self);
			return;
		}
	}
	follow_algorithm(self, inbox);
	if (*self->verdict != LEADER || self->record->announced)
		return;
	/* It waits for the algorithm's own token, which it might otherwise push off the link. */
	if (self->turn->sent)
		self->turn->wants_next_round = true;
	else if (self->turn->ports > 0)
		announce(self, self->record->uid);
	else
		halt(self);
}

void process_take_turn(void *data, uint32_t position)
{
	const struct rounds *run = data;
	struct record *record = record_of(run, position);
	struct turn *turn = &run->due.turns[record->turn - 1];
	struct process self = {
		.run = run,
		.record = record,
		.turn = turn,
		.outboxes = run->outboxes + turn->first_outbox,
		.verdict = run->outcome->verdicts + position,
		.position = position,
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
	turn->stepped = inbox.count > 0 || inbox.alarm;
	record->turn = 0;
	record->awake = true;
	if (run->election->announce)
		follow_with_announcement(&self, &inbox);
	else
		follow_algorithm(&self, &inbox);
	turn->state_bits = state_bits(run, record);
}
