#include "plain_ring.h"

#include <string.h>

/* Sides are 0 for next and 1 for previous. A UID of 0 is no message. */
struct note {
	uint64_t uid, hops;
	bool out;
};

struct member {
	uint64_t uid, phase, least, leaves;
	bool awake, leads;
	struct note to[2], from[2];
};

struct rules {
	void (*start)(struct member *member, uint64_t first_round);
	void (*step)(struct member *member, uint64_t round);
};

static void put(struct member *member, unsigned side, struct note note)
{
	if (note.uid > member->to[side].uid)
		member->to[side] = note;
}

static void lcr_start(struct member *member, uint64_t first_round)
{
	(void)first_round;
	put(member, 0, (struct note){.uid = member->uid});
}

static void lcr_step(struct member *member, uint64_t round)
{
	(void)round;
	member->leads |= member->from[1].uid == member->uid;
	if (member->from[1].uid > member->uid)
		put(member, 0, member->from[1]);
}

static void hs_start(struct member *member, uint64_t first_round)
{
	(void)first_round;
	for (unsigned side = 0; side < 2; side++)
		put(member, side, (struct note){member->uid, UINT64_C(1) << member->phase, true});
	member->phase++;
}

static void hs_step(struct member *member, uint64_t round)
{
	bool both_back = true;

	for (unsigned side = 0; side < 2; side++) {
		struct note note = member->from[side];

		both_back &= note.uid == member->uid && !note.out;
		member->leads |= note.uid == member->uid && note.out;
		if (note.out && note.uid > member->uid && note.hops == 1)
			put(member, side, (struct note){note.uid, 1, false});
		if (note.out && note.uid > member->uid && note.hops > 1)
			put(member, !side, (struct note){note.uid, note.hops - 1, true});
		if (!note.out && note.uid != member->uid)
			put(member, !side, note);
	}
	if (both_back)
		hs_start(member, round + 1);
}

static void speeds_start(struct member *member, uint64_t first_round)
{
	member->least = member->uid;
	member->leaves = first_round - 1 + (UINT64_C(1) << member->uid);
}

static void speeds_step(struct member *member, uint64_t round)
{
	uint64_t uid = member->from[1].uid;

	member->leads |= uid == member->uid && uid == member->least;
	if (uid && uid < member->least) {
		member->least = uid;
		member->leaves = round + (UINT64_C(1) << uid);
	}
}

static struct rules rules_of(const char *name)
{
	if (strcmp(name, "lcr") == 0)
		return (struct rules){lcr_start, lcr_step};
	if (strcmp(name, "hs") == 0)
		return (struct rules){hs_start, hs_step};
	return (struct rules){speeds_start, speeds_step};
}

struct ring {
	const struct election *election;
	struct rules rules;
	struct member members[PLAIN_MAX_PROCESSES];
	struct plain_result result;
	uint64_t round;
};

static bool has_crashed(const struct ring *ring, uint32_t v)
{
	return ring->election->crashes[v] && ring->election->crashes[v] <= ring->round;
}

static bool is_lost(const struct ring *ring, uint32_t v, unsigned side)
{
	for (size_t i = 0; i < ring->election->loss_count; i++)
		if (ring->election->losses[i].round == ring->round &&
		    ring->election->losses[i].arc == 2 * v + side)
			return true;
	return false;
}

static void wake(const struct ring *ring, struct member *member, uint64_t first_round)
{
	if (!member->awake)
		ring->rules.start(member, first_round);
	member->awake = true;
}

static void send_notes(struct ring *ring, uint32_t v)
{
	uint32_t n = ring->election->network->n;
	struct member *member = &ring->members[v];

	if (ring->election->wakes[v] == ring->round)
		wake(ring, member, ring->round);
	if (member->leaves == ring->round)
		put(member, 0, (struct note){.uid = member->least});
	for (unsigned side = 0; side < 2; side++) {
		if (!member->to[side].uid)
			continue;
		ring->result.messages++;
		ring->result.last_round = ring->round;
		if (!is_lost(ring, v, side))
			ring->members[(side ? v + n - 1 : v + 1) % n].from[!side] =
				member->to[side];
		member->to[side] = (struct note){0};
	}
}

static void take_step(struct ring *ring, uint32_t v)
{
	struct member *member = &ring->members[v];

	if (!member->from[0].uid && !member->from[1].uid)
		return;
	wake(ring, member, ring->round + 1);
	ring->rules.step(member, ring->round);
	member->from[0] = member->from[1] = (struct note){0};
	ring->result.leads[v] = member->leads;
	if (member->leads && !ring->result.decided)
		ring->result.decided = ring->round;
}

struct plain_result play_plainly(const struct election *election, uint64_t rounds)
{
	struct ring ring = {.election = election, .rules = rules_of(election->algorithm->name)};
	uint32_t n = election->network->n;

	for (uint32_t v = 0; v < n; v++)
		ring.members[v].uid = election->uids[v];
	for (ring.round = 1; ring.round <= rounds; ring.round++) {
		for (uint32_t v = 0; v < n; v++)
			if (!has_crashed(&ring, v))
				send_notes(&ring, v);
		for (uint32_t v = 0; v < n; v++)
			if (!has_crashed(&ring, v))
				take_step(&ring, v);
	}
	return ring.result;
}
