/*
 * The inside of a run in rounds, which alternates between two phases:
 *
 * - Each process that is due has its *turn* (process.c). Turns run side by side. One touches only
 *   its own record, letters and outboxes.
 * - The *network* (rounds.c) carries what they sent into the inboxes of the next round, or loses
 *   it, and works out who is due then. It runs alone, in an order that no engine affects, so all
 *   counts and events repeat exactly.
 *
 * With delays a round is a tick, and a message stays on its link (links.h) until it arrives.
 *
 * Letters and outboxes last for one round, so they are laid out afresh in the order of its turns.
 * That keeps them in the cache, and only the records are scattered.
 */
#ifndef ELECT_ROUNDS_H
#define ELECT_ROUNDS_H

#include "run/links.h"
#include "run/states.h"

/* In each field that holds a round, 0 means none. */
struct record {
	uint64_t uid;
	uint64_t alarm;
	uint64_t held_until;
	struct token held;
	uint64_t scheduled; /* the round of its entry in `later`; any others are stale */
	uint32_t held_port;
	uint32_t incoming_arcs;
	uint32_t turn; /* its place among the coming turns, from 1; 0 if it is not due */
	bool awake, announced, halted;
	uint64_t state[];
};

struct turn {
	uint32_t first_letter, letters;
	uint32_t first_outbox, first_arc, ports;
	/* What it did. */
	uint32_t state_bits;
	bool woke_by_itself, woke_by_letter, stepped, sent, decided, halted;
	bool wants_next_round; /* to announce, as a link was taken in this one */
};

/* The turns of one round. */
struct turn_list {
	uint32_t *positions;
	struct turn *turns;
	uint32_t count;
	uint32_t letter_room, outbox_room; /* handed out so far */
};

struct outbox {
	struct token token;
	bool full, contested;
};

/* Under delays, in place of a process's outboxes: all that it sent, with the ports to leave by. */
struct send_queue {
	struct letter *letters;
	size_t count, capacity;
};

struct rounds {
	const struct election *election;
	const struct network *network;
	struct outcome *outcome;
	uint64_t round;

	char *records;
	size_t record_size;
	struct turn_list due;
	struct outbox *outboxes;        /* one for each port of those due */
	struct letter *letters;         /* room for one from each of their incoming arcs */
	struct send_queue *send_queues; /* by position; NULL without delays */

	/* The network's own. */
	struct turn_list next;
	struct heap later;          /* turns after the next round */
	struct heap unseen_crashes; /* by the observer */
	struct told_states told;
	struct links links; /* only with delays */
	uint64_t favourite_uid;
	uint64_t work_since_progress;
	bool is_plain; /* no faults, delays or observer: messages take a short cut */
	bool begun, stopped;
	struct problem *problem;
};

static inline struct record *record_of(const struct rounds *run, uint32_t position)
{
	return (struct record *)(run->records + position * run->record_size);
}

/* On a large network nearly every record is a cache miss, so they are fetched some turns early. */
enum {
	TURNS_AHEAD = 8
};

static inline void prefetch_record(const struct rounds *run, uint32_t position)
{
	__builtin_prefetch(record_of(run, position));
	__builtin_prefetch(record_of(run, position)->state);
}

static inline unsigned token_bits(struct token token)
{
	return bit_length(token.uid) + bit_length(token.hops) + bit_length(token.kind);
}

/* A verdict given on starting, before round 1, belongs to round 1. */
static inline uint64_t round_of_step(const struct rounds *run)
{
	return greater(run->round, 1);
}

/* A turn, as a schedule's: data is the struct rounds. */
void process_take_turn(void *data, uint32_t position);

/* rounds_events.c: for a run with an observer. Each first tells of the crashes up to its round. */

/* What a turn's step did, in this round; and what else changes before the next round's sends. */
void tell_step(struct rounds *run, uint32_t position, const struct turn *turn);
void tell_start_of_round(struct rounds *run, uint32_t position, const struct turn *turn);

/* The event of a message, which gets its text here. */
void tell_message(struct rounds *run, enum event_kind kind, struct event event, struct token token);
void tell_crashes(struct rounds *run, uint64_t round);

#endif
