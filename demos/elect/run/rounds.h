/*
 * The inside of a run in rounds, which alternates between two phases:
 *
 * - Each process that is due has its *turn* (process.c). Turns run side by side. One touches only
 *   its own record, its own inbox and the outboxes of its own arcs.
 * - The *network* (rounds.c) carries what they sent into the inboxes of the next round, or loses
 *   it, and works out who is due then. It runs alone, in an order that no engine affects, so all
 *   counts and events repeat exactly.
 */
#ifndef ELECT_ROUNDS_H
#define ELECT_ROUNDS_H

#include "run/agenda.h"
#include "run/election.h"

/* In each field that holds a round, 0 means none. */
struct record {
	uint64_t uid;
	uint64_t alarm;
	uint64_t held_until;
	struct token held;
	uint64_t booked; /* the round of its entry on the agenda; any other entries are stale */
	uint32_t held_port;
	uint32_t letters;
	uint32_t state_bits;
	bool awake : 1;
	bool listed : 1; /* as due in the next round */
	/* What its last turn did. */
	bool woke_by_itself : 1, woke_by_letter : 1, sent : 1, decided : 1;
	uint64_t state[];
};

struct outbox {
	struct token token;
	bool full, contested;
};

struct rounds {
	const struct election *election;
	const struct network *network;
	struct outcome *outcome;
	uint64_t round;

	char *records;
	size_t record_size;
	struct outbox *outboxes; /* by arc */
	struct letter *letters;  /* room for one from each incoming arc */
	uint32_t *first_letter;  /* by position */

	/* The network's own. */
	uint32_t *due, *next_due;
	size_t due_count, next_count;
	struct agenda agenda;
	struct agenda unseen_crashes; /* by the observer */
	uint64_t favourite_uid;
	uint64_t work_since_progress;
	bool begun, stopped;
	struct problem *problem;
};

static inline struct record *record_of(const struct rounds *run, uint32_t position)
{
	return (struct record *)(run->records + position * run->record_size);
}

static inline unsigned token_bits(struct token token)
{
	return bit_length(token.uid) + bit_length(token.hops) + bit_length(token.kind);
}

/* A turn, as a schedule's. */
void process_take_turn(void *run, uint32_t position);

#endif
