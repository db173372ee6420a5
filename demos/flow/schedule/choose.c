/*
 * Finding the best slot for a job without trying each. A node's slots are equal, so under every
 * rule its best is the one that is free first, which a heap gives. Nodes are the leaves of a tree,
 * with like ones together. Each branch holds the best figures of the nodes below it, which bound
 * what any of them can offer.
 */
#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/heap.h"
#include "flow/schedule/policies.h"

enum {
	MAX_STEPS = 128,        /* of one search; it has met the most promising nodes by then */
	STEPS_PER_BOOKING = 16, /* in the cost of a plan */
	SLOT_NUMBERS = 2 * MAX_SLOTS /* the advice tries twice the slots */
};

struct branch {
	struct outlook best;
	size_t first_node;
};

/* Compared in this order, so that ties favour earlier nodes. */
struct offer {
	double time, free;
	size_t node;
};

struct chooser {
	struct forecast *forecast;
	const struct placement *placement;
	struct branch *tree;
	size_t leaves;
	struct timed *order; /* of the nodes */
	bool only_empty;
	struct {
		struct heap by_free;
		size_t leaf;
	} nodes[];
};

struct search {
	const struct chooser *chooser;
	size_t job;
	enum slot_rule rule;
	struct offer best;
	size_t steps;
};

struct chooser *chooser_create(struct forecast *forecast)
{
	size_t count = forecast->placement->node_count;
	struct chooser *chooser = xcalloc(1, sizeof(*chooser) + count * sizeof(*chooser->nodes));

	*chooser = (struct chooser){forecast, forecast->placement, .leaves = 1};
	while (chooser->leaves < count)
		chooser->leaves *= 2;
	chooser->tree = xmalloc(2 * chooser->leaves, sizeof(struct branch));
	chooser->order = xcalloc(count, sizeof(struct timed));
	for (size_t i = 0; i < count; i++)
		chooser->order[i].id = (int)i;
	return chooser;
}

void chooser_free(struct chooser *chooser)
{
	for (size_t i = 0; i < chooser->placement->node_count; i++)
		free(chooser->nodes[i].by_free.entries);
	free(chooser->tree);
	free(chooser->order);
	free(chooser);
}

/* Among slots that are free at once, the one that holds fewer jobs comes first. */
static struct timed slot_entry(const struct chooser *chooser, size_t slot)
{
	return (struct timed){real_time_key(chooser->forecast->slots[slot].free),
			      (int)(chooser->placement->slots[slot].count * SLOT_NUMBERS + slot)};
}

static size_t first_slot(const struct chooser *chooser, size_t node)
{
	return (size_t)chooser->nodes[node].by_free.entries[0].id % SLOT_NUMBERS;
}

static struct branch leaf_of(const struct chooser *chooser, size_t node)
{
	if (node == NONE || !chooser->nodes[node].by_free.count)
		return (struct branch){
			{INFINITY, INFINITY, {INFINITY, {INFINITY, INFINITY}, INFINITY, INFINITY}},
			NONE};
	return (struct branch){slot_outlook(chooser->forecast, first_slot(chooser, node)), node};
}

static void join(struct branch *tree, size_t at)
{
	const struct branch *left = &tree[2 * at], *right = left + 1;
	const struct node_forecast *a = &left->best.node, *b = &right->best.node;

	tree[at] = (struct branch){
		{lesser(left->best.free, right->best.free),
		 lesser(left->best.stretch, right->best.stretch),
		 {lesser(a->seconds_per_work, b->seconds_per_work),
		  {lesser(a->seconds_per_byte[SEND], b->seconds_per_byte[SEND]),
		   lesser(a->seconds_per_byte[RETURN], b->seconds_per_byte[RETURN])},
		  lesser(a->link_free, b->link_free),
		  lesser(a->return_free, b->return_free)}},
		left->first_node < right->first_node ? left->first_node : right->first_node};
}

/* The logarithm, in steps of about 3%. The factor keeps round numbers away from a step's edge. */
static uint32_t magnitude(double seconds)
{
	return (uint32_t)(real_time_key(1.01 * seconds) >> 47);
}

/* Bits of speed and of send rate in turn (a Z-order), so that neighbours are alike in both. */
static uint32_t likeness_of(const struct node_forecast *node)
{
	uint32_t key = 0;
	uint32_t halves[] = {magnitude(node->seconds_per_byte[SEND]),
			     magnitude(node->seconds_per_work)};

	for (int i = 0; i < 2; i++) {
		uint32_t bits = halves[i];

		bits = (bits | bits << 8) & 0x00ff00ff;
		bits = (bits | bits << 4) & 0x0f0f0f0f;
		bits = (bits | bits << 2) & 0x33333333;
		key |= ((bits | bits << 1) & 0x55555555) << i;
	}
	return key;
}

/* By insertion, as few estimates change between two plans. */
static void sort_nodes(struct chooser *chooser)
{
	struct timed *order = chooser->order;

	for (size_t i = 0; i < chooser->placement->node_count; i++) {
		struct timed node = {likeness_of(&chooser->forecast->nodes[order[i].id]),
				     order[i].id};
		size_t k = i;

		for (; k && comes_before(node, order[k - 1]); k--)
			order[k] = order[k - 1];
		order[k] = node;
	}
}

void offer_slots(struct chooser *chooser, bool only_empty)
{
	const struct placement *placement = chooser->placement;

	sort_nodes(chooser);
	for (size_t index = 0; index < placement->node_count; index++) {
		const struct node_state *node = &placement->nodes[index];

		chooser->nodes[index].by_free.count = 0;
		for (size_t i = node->first_slot; i < node->first_slot + node->open_slots; i++)
			if (!only_empty || slot_is_empty(&placement->slots[i]))
				heap_push(&chooser->nodes[index].by_free, slot_entry(chooser, i));
	}
	for (size_t i = 0; i < chooser->leaves; i++) {
		size_t node = i < placement->node_count ? (size_t)chooser->order[i].id : NONE;

		chooser->tree[chooser->leaves + i] = leaf_of(chooser, node);
		if (node != NONE)
			chooser->nodes[node].leaf = chooser->leaves + i;
	}
	for (size_t at = chooser->leaves - 1; at; at--)
		join(chooser->tree, at);
	chooser->only_empty = only_empty;
}

void book_chosen(struct chooser *chooser, const struct booking *booking)
{
	size_t node = chooser->placement->slots[booking->slot].node;

	book(chooser->forecast, booking);
	if (chooser->only_empty)
		heap_pop(&chooser->nodes[node].by_free);
	else
		heap_replace_first(&chooser->nodes[node].by_free,
				   slot_entry(chooser, booking->slot));
	chooser->tree[chooser->nodes[node].leaf] = leaf_of(chooser, node);
	for (size_t at = chooser->nodes[node].leaf / 2; at; at /= 2)
		join(chooser->tree, at);
}

static bool is_better(struct offer a, struct offer b)
{
	if (a.time != b.time)
		return a.time < b.time;
	return a.free != b.free ? a.free < b.free : a.node < b.node;
}

static struct offer best_possible(const struct search *search, size_t at)
{
	const struct branch *branch = &search->chooser->tree[at];

	if (branch->first_node == NONE)
		return (struct offer){INFINITY, INFINITY, NONE};
	if (search->rule == EARLIEST_FREE)
		return (struct offer){branch->best.free, 0, branch->first_node};

	struct booking booking =
		predict_from(search->chooser->forecast, search->job, &branch->best);

	if (search->rule == EARLIEST_START)
		return (struct offer){booking.start, branch->best.free, branch->first_node};
	return (struct offer){booking.finish, 0, branch->first_node};
}

static void descend(struct search *search, size_t at, struct offer bound)
{
	if (!is_better(bound, search->best) ||
	    (search->steps++ > MAX_STEPS && search->best.node != NONE))
		return;
	if (at >= search->chooser->leaves) {
		if (job_allowed(search->chooser->placement, search->job, bound.node))
			search->best = bound;
		return;
	}

	struct offer offers[] = {best_possible(search, 2 * at), best_possible(search, 2 * at + 1)};
	size_t first = is_better(offers[1], offers[0]);

	descend(search, 2 * at + first, offers[first]);
	descend(search, 2 * at + !first, offers[!first]);
}

struct booking choose_slot(struct chooser *chooser, size_t job, enum slot_rule rule,
			   double deadline)
{
	struct search search = {chooser, job, rule, {deadline, -INFINITY, NONE}, 0};

	descend(&search, 1, best_possible(&search, 1));
	chooser->forecast->cost += search.steps / STEPS_PER_BOOKING;
	if (search.best.node == NONE)
		return (struct booking){.slot = NONE};
	return predict(chooser->forecast, job, first_slot(chooser, search.best.node));
}
