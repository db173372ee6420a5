#include "broadcast/planners/tree.h"

#include <stdlib.h>
#include <string.h>

#include "common/alloc.h"

static bool is_served_before(const struct place *a, const struct place *b)
{
	if (a->tail != b->tail)
		return a->tail > b->tail;
	return a->cost != b->cost ? a->cost < b->cost : a->node < b->node;
}

static void link_to_parent(struct tree *tree, int child)
{
	struct place *places = tree->places;
	int *link = &places[places[child].parent].first_child;

	for (; *link != NO_NODE && is_served_before(&places[*link], &places[child]); tree->steps++)
		link = &places[*link].next_sibling;
	places[child].next_sibling = *link;
	*link = child;
}

static void unlink_from_parent(struct tree *tree, int child)
{
	struct place *places = tree->places;
	int *link = &places[places[child].parent].first_child;

	while (*link != child)
		link = &places[*link].next_sibling;
	*link = places[child].next_sibling;
}

/* From its children, which are up to date and in order. */
static void add_up(struct tree *tree, struct place *place)
{
	int64_t busy = 0, tail = 0, end_sum = 0;
	int size = needs_message(tree->network, place->node);

	for (int at = place->first_child; at != NO_NODE; at = tree->places[at].next_sibling) {
		const struct place *child = &tree->places[at];

		if (!child->size)
			continue;
		busy += child->cost;
		tail = busy + child->tail > tail ? busy + child->tail : tail;
		end_sum += busy * child->size + child->end_sum;
		size += child->size;
		tree->steps++;
	}
	place->tail = tail;
	place->end_sum = end_sum;
	place->size = size;
}

static void update_up_to_root(struct tree *tree, int at)
{
	add_up(tree, &tree->places[at]);
	while (tree->places[at].parent != NO_NODE) {
		unlink_from_parent(tree, at);
		link_to_parent(tree, at);
		at = tree->places[at].parent;
		add_up(tree, &tree->places[at]);
	}
}

bool tree_move(struct tree *tree, int node, int new_parent)
{
	int moved = tree->place_of[node], target = tree->place_of[new_parent];
	struct place *place = &tree->places[moved];
	int64_t cost = link_cost(tree->network, new_parent, node);

	if (cost == NO_LINK)
		return false;
	for (int at = target; at != NO_NODE; at = tree->places[at].parent, tree->steps++)
		if (at == moved)
			return false;
	if (place->parent != NO_NODE) {
		unlink_from_parent(tree, moved);
		update_up_to_root(tree, place->parent);
	}
	place->parent = target;
	place->cost = cost;
	link_to_parent(tree, moved);
	update_up_to_root(tree, target);
	return true;
}

void tree_trim(struct tree *tree, int node)
{
	struct place *place = &tree->places[tree->place_of[node]];

	while (place->parent != NO_NODE && place->first_child == NO_NODE && !place->size) {
		struct place *parent = &tree->places[place->parent];

		unlink_from_parent(tree, tree->place_of[place->node]);
		place->parent = NO_NODE;
		place = parent;
	}
}

static void swap_holders(struct tree *tree, int first, int second)
{
	int first_place = tree->place_of[first], second_place = tree->place_of[second];

	tree->places[first_place].node = second;
	tree->places[second_place].node = first;
	tree->place_of[first] = second_place;
	tree->place_of[second] = first_place;
}

static int64_t cost_from_parent(const struct tree *tree, const struct place *place)
{
	return link_cost(tree->network, tree->places[place->parent].node, place->node);
}

static bool has_its_links(struct tree *tree, int node)
{
	const struct place *place = &tree->places[tree->place_of[node]];
	int at = place->first_child;

	for (; at != NO_NODE && cost_from_parent(tree, &tree->places[at]) != NO_LINK; tree->steps++)
		at = tree->places[at].next_sibling;
	return at == NO_NODE && cost_from_parent(tree, place) != NO_LINK;
}

/* For a node that is new to its place: price its links, and sort its children again. */
static void settle_in(struct tree *tree, int node)
{
	struct place *place = &tree->places[tree->place_of[node]];
	int next = place->first_child;

	place->cost = cost_from_parent(tree, place);
	place->first_child = NO_NODE;
	while (next != NO_NODE) {
		int child = next;

		next = tree->places[child].next_sibling;
		tree->places[child].cost = cost_from_parent(tree, &tree->places[child]);
		link_to_parent(tree, child);
	}
	update_up_to_root(tree, tree->place_of[node]);
}

/* Put a relay from outside the tree in the place of another. */
static bool replace_relay(struct tree *tree, int inside, int outside)
{
	if (needs_message(tree->network, inside))
		return false;
	swap_holders(tree, inside, outside);
	if (!has_its_links(tree, outside)) {
		swap_holders(tree, inside, outside);
		return false;
	}
	settle_in(tree, outside);
	return true;
}

bool tree_exchange(struct tree *tree, int first, int second)
{
	if (!tree_has(tree, first))
		return replace_relay(tree, second, first);
	if (!tree_has(tree, second))
		return replace_relay(tree, first, second);
	swap_holders(tree, first, second);
	bool possible = has_its_links(tree, first) && has_its_links(tree, second);

	if (!possible) {
		swap_holders(tree, first, second);
		return false;
	}
	/* Numbers break ties among siblings, and all lists must be in order before any is used. */
	unlink_from_parent(tree, tree->place_of[first]);
	unlink_from_parent(tree, tree->place_of[second]);
	link_to_parent(tree, tree->place_of[first]);
	link_to_parent(tree, tree->place_of[second]);
	settle_in(tree, first);
	settle_in(tree, second);
	return true;
}

struct tree tree_from_schedule(const struct network *network, const struct schedule *schedule)
{
	struct tree tree = {
		.network = network,
		.places = xmalloc((size_t)network->nodes, sizeof(struct place)),
		.place_of = xmalloc((size_t)network->nodes, sizeof(int)),
	};

	for (int node = 0; node < network->nodes; node++) {
		tree.places[node] =
			(struct place){.node = node, .parent = NO_NODE, .first_child = NO_NODE};
		tree.place_of[node] = node;
	}
	/* Backwards, a node's own transfers come before the one that informs it. */
	for (int i = schedule->count - 1; i >= 0; i--) {
		const struct transfer *transfer = &schedule->transfers[i];
		struct place *place = &tree.places[transfer->to];

		place->parent = transfer->from;
		place->cost = cost_from_parent(&tree, place);
		add_up(&tree, place);
		if (place->size)
			link_to_parent(&tree, transfer->to);
		else
			place->parent = NO_NODE;
	}
	add_up(&tree, &tree.places[network->root]);
	return tree;
}

void tree_free(struct tree *tree)
{
	free(tree->places);
	free(tree->place_of);
}

void tree_copy(struct tree *copy, const struct tree *tree)
{
	size_t nodes = (size_t)tree->network->nodes;

	memcpy(copy->places, tree->places, nodes * sizeof *tree->places);
	memcpy(copy->place_of, tree->place_of, nodes * sizeof *tree->place_of);
}

static int by_number(const void *a, const void *b)
{
	return *(const int *)a - *(const int *)b;
}

struct schedule tree_schedule(const struct tree *tree)
{
	struct schedule schedule = schedule_new(tree->network);
	int *senders = xmalloc((size_t)tree->network->nodes, sizeof *senders);
	size_t count = 1;

	senders[0] = tree->network->root;
	for (size_t next = 0; next < count; next++) {
		int at = tree->places[tree->place_of[senders[next]]].first_child;
		size_t first = count;

		for (; at != NO_NODE; at = tree->places[at].next_sibling) {
			if (!tree->places[at].size)
				continue;
			schedule_add(&schedule, tree->network, senders[next],
				     tree->places[at].node);
			senders[count++] = tree->places[at].node;
		}
		qsort(&senders[first], count - first, sizeof *senders, by_number);
	}
	free(senders);
	return schedule;
}
