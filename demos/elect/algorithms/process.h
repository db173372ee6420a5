/*
 * All that a process with a UID can see and do in a run in rounds.
 *
 * In a round every process first sends, then takes one step on what was sent to it in that round.
 * So what a step sends leaves in the next round. Starting counts as a step in the round before the
 * process's first.
 *
 * Only an algorithm's start() and step() may make these calls, on the handle that they were given.
 * None blocks. A port that does not exist, or a delay or bound of 0, fails the program.
 */
#ifndef ELECT_PROCESS_H
#define ELECT_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct process;

/* Ports count from 1. These are a ring's. */
enum {
	NEXT = 1,
	PREVIOUS = 2
};

static inline unsigned opposite(unsigned port)
{
	return port == NEXT ? PREVIOUS : NEXT;
}

/* The kind of the tokens that --announce adds. No step sees one, or may send one. */
#define ANNOUNCEMENT UINT32_MAX

/* A message. The algorithm gives `hops` and `kind` their meaning, or leaves them 0. */
struct token {
	uint64_t uid;
	uint32_t hops;
	uint32_t kind;
};

struct letter {
	struct token token;
	unsigned port; /* leads back to the sender; 0 in a network with one-way links */
};

/* Why a step is taken: there are letters, at most one a link, or the alarm rang, or both. */
struct inbox {
	const struct letter *letters;
	size_t count;
	bool alarm;
};

uint64_t process_uid(const struct process *self);
unsigned process_ports(const struct process *self);

/* Common knowledge, for the algorithms that assume it: n, and a bound on the diameter. */
uint64_t process_count(const struct process *self);
uint64_t process_diameter(const struct process *self);

/* False under --delay, where rounds are only ticks of a clock, and a token may take many. */
bool process_has_rounds(const struct process *self);

/* A random number from 0 to bound - 1, which is the same on every engine for one --seed. */
uint64_t process_random(struct process *self, uint64_t bound);

/*
 * Send in the next round. Of two tokens that want one link, that with the greater UID goes; under
 * --delay both do, in order.
 */
void process_send(struct process *self, unsigned port, struct token token);
void process_send_all(struct process *self, struct token token);

/* Send `delay` rounds from now. A process holds one such token: this discards an earlier one. */
void process_send_after(struct process *self, uint64_t delay, unsigned port, struct token token);

/* Take a step `delay` rounds from now, letters or not. This replaces an earlier alarm. */
void process_set_alarm(struct process *self, uint64_t delay);

/* Discard the held token and the alarm. */
void process_cancel(struct process *self);

/* Only a process's first verdict counts. It goes on taking steps. */
void process_declare_leader(struct process *self);
void process_declare_follower(struct process *self);

#endif
