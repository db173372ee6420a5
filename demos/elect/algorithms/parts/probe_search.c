/*
 * The search has two stages.
 *
 * Counting: for each route b within n/2 hops, compare its end with that of every earlier route a.
 * If none is equal, b shows a new view. More than n/2 views can only be n, as all classes of equal
 * views have one size; if the routes run out first, no leader is possible.
 *
 * Challenging: with b empty, compare the end of each route a within n - 1 hops with this node. It
 * leads if none has a smaller view.
 *
 * Two views are compared by following the same paths from both ends, shortest first, until the
 * answers differ.
 */
#include "algorithms/parts/probe_search.h"

#include <stdio.h>
#include <string.h>

#include "network/network.h"

enum order {
	LESS,
	EQUAL,
	GREATER
};

/* In place of the answer for a route that was already found to exist. */
enum {
	FOUND = 1
};

static void walk_reset(struct walk *walk, unsigned limit)
{
	walk->length = walk->goal = 0;
	walk->limit = (uint8_t)limit;
}

static void walk_extend(struct walk *walk, unsigned back)
{
	walk->ports[walk->length] = 0;
	walk->back[walk->length++] = (uint8_t)back;
}

/* Go on to the next route to ask about, given the answer for this one. False if there is none. */
static bool walk_advance(struct walk *walk, unsigned arrival)
{
	if (arrival == NO_HOP)
		walk->length--;
	else if (walk->length < walk->goal)
		walk_extend(walk, arrival);
	if (walk->length == 0) {
		if (walk->goal == walk->limit)
			return false;
		walk->goal++;
		walk_extend(walk, 0);
	}

	unsigned last = walk->length - 1U;

	if (++walk->ports[last] == walk->back[last])
		walk->ports[last]++;
	return true;
}

static bool walk_arrived(const struct walk *walk, unsigned arrival)
{
	return arrival != NO_HOP && walk->length == walk->goal;
}

static bool same_route(const struct walk *a, const struct walk *b)
{
	return a->length == b->length && memcmp(a->ports, b->ports, a->length) == 0;
}

static bool is_counting(const struct search *search)
{
	return 2 * search->distinct <= search->n;
}

static enum verdict ask(struct search *search, enum question question)
{
	search->question = question;
	return UNDECIDED;
}

/* While counting, a stops at b. So it runs out only when no challenger is left. */
static enum verdict next_a(struct search *search, unsigned arrival)
{
	return walk_advance(&search->a, arrival) ? ask(search, END_OF_A) : LEADER;
}

static enum verdict next_b(struct search *search, unsigned arrival)
{
	return walk_advance(&search->b, arrival) ? ask(search, END_OF_B) : IMPOSSIBLE;
}

static enum verdict count_new_view(struct search *search)
{
	search->distinct++;
	if (is_counting(search))
		return next_b(search, FOUND);
	walk_reset(&search->b, 0);
	walk_reset(&search->a, search->n - 1U);
	return next_a(search, FOUND);
}

static enum verdict compared(struct search *search, enum order order)
{
	if (is_counting(search))
		return order == EQUAL ? next_b(search, FOUND) : next_a(search, FOUND);
	return order == LESS ? FOLLOWER : next_a(search, FOUND);
}

static enum verdict next_path(struct search *search, unsigned arrival)
{
	return walk_advance(&search->path, arrival) ? ask(search, PATH_FROM_A)
						    : compared(search, EQUAL);
}

static enum verdict compare(struct search *search)
{
	walk_reset(&search->path, search->n - 1U);
	return next_path(search, FOUND);
}

enum verdict search_start(struct search *search, unsigned n)
{
	*search = (struct search){.n = (uint8_t)n};
	walk_reset(&search->b, n / 2);
	return count_new_view(search); /* this node's own */
}

enum verdict search_answer(struct search *search, unsigned arrival)
{
	unsigned from_a = search->answer_from_a;

	switch (search->question) {
	case END_OF_B:
		if (!walk_arrived(&search->b, arrival))
			return next_b(search, arrival);
		walk_reset(&search->a, search->n / 2U);
		return compare(search);
	case END_OF_A:
		if (!walk_arrived(&search->a, arrival))
			return next_a(search, arrival);
		return same_route(&search->a, &search->b) ? count_new_view(search)
							  : compare(search);
	case PATH_FROM_A:
		search->answer_from_a = (uint8_t)arrival;
		return ask(search, PATH_FROM_B);
	case PATH_FROM_B:
		break;
	}
	if (from_a == arrival)
		return next_path(search, arrival);
	if (arrival == NO_HOP || (from_a != NO_HOP && from_a < arrival))
		return compared(search, LESS);
	return compared(search, GREATER);
}

unsigned search_route(const struct search *search, uint8_t route[PROBE_MAX_ROUTE])
{
	enum question question = search->question;
	const struct walk *to =
		question == END_OF_A || question == PATH_FROM_A ? &search->a : &search->b;
	unsigned beyond = question == END_OF_A || question == END_OF_B ? 0 : search->path.length;

	for (unsigned hop = 0; hop < to->length; hop++)
		route[hop] = to->ports[hop];
	for (unsigned hop = 0; hop < beyond; hop++)
		route[to->length + hop] = search->path.ports[hop];
	return to->length + beyond;
}

char *search_describe(const struct search *search)
{
	uint8_t route[PROBE_MAX_ROUTE];
	char ports[PROBE_MAX_ROUTE * sizeof("255") + 1] = "", *end = ports;
	unsigned length = search_route(search, route);

	for (unsigned hop = 0; hop < length; hop++)
		end += sprintf(end, " %u", route[hop]);
	if (is_counting(search))
		return xasprintf("views found %u, asks%s", search->distinct, ports);
	return xasprintf("seeks a smaller view, asks%s", ports);
}

static uint64_t walk_bits(const struct walk *walk)
{
	uint64_t bits = bit_length(walk->length) + bit_length(walk->goal);

	for (unsigned hop = 0; hop < walk->length; hop++)
		bits += bit_length(walk->ports[hop]) + bit_length(walk->back[hop]);
	return bits;
}

uint64_t search_bits(const struct search *search)
{
	return walk_bits(&search->a) + walk_bits(&search->b) + walk_bits(&search->path) +
	       bit_length(PATH_FROM_B) + bit_length(search->answer_from_a) +
	       bit_length(search->distinct);
}

uint64_t search_most_bits(const struct facts *facts)
{
	/* While counting, a and b have up to n/2 hops; then a has n - 1, and b none. */
	uint64_t n = facts->n, hops = n + (n - 1);

	return hops * hop_bits(facts->degree) + 6 * (uint64_t)bit_length(n - 1) +
	       bit_length(PATH_FROM_B) + bit_length(facts->degree) + bit_length(n);
}

/* Answer a question by looking at the network, and count what a probe would cost. */
static unsigned look(const struct network *network, uint32_t at, const struct search *search,
		     uint64_t *messages)
{
	uint8_t route[PROBE_MAX_ROUTE];
	unsigned length = search_route(search, route), arrival = NO_HOP;

	for (unsigned hop = 0; hop < length; hop++) {
		if (route[hop] > network_degree(network, at))
			return NO_HOP;

		uint32_t arc = network_arc(network, at, route[hop]);

		at = network->heads[arc];
		arrival = network->back[arc];
		*messages += 2;
	}
	return arrival;
}

uint64_t search_traffic(const struct network *network, uint64_t cap)
{
	uint64_t messages = 0;

	for (uint32_t origin = 0; origin < network->n; origin++) {
		struct search search;
		enum verdict verdict = search_start(&search, network->n);

		while (verdict == UNDECIDED && messages <= cap)
			verdict = search_answer(&search, look(network, origin, &search, &messages));
	}
	return messages;
}
