/*
 * Any number of results may queue on a link, so an event must not touch each of them. Under fair
 * sharing all of a link's transfers advance alike, which one counter records; under ordered
 * sharing only its oldest does. So a link keeps a list by age and a heap by bytes left.
 */
#include "flow/simulate/channel.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"

/* Ends that differ by less than this share of the time are one event. */
static const double SAME_TIME = 1e-13;

struct transfer {
	double goal;   /* the link's `served` at which it ends */
	size_t serial; /* older transfers have lower ones */
	size_t node, older, newer, heap_index;
};

struct link {
	double limit;
	double served; /* bytes that fair sharing has given each transfer */
	double rate;   /* of each transfer that advances */
	double end;    /* of the first of them */
	size_t oldest, newest;
	size_t *heap, count, capacity;
};

struct channel {
	double total, now, backlog, next_end;
	bool fair, stale; /* stale: rates must be worked out again */
	struct link *links;
	size_t link_count;
	struct link **active; /* links with transfers, in the order that they are served */
	size_t active_count;
	struct transfer *transfers;
	size_t transfer_capacity, serials;
};

struct channel *channel_create(const struct platform *platform, enum resource direction)
{
	struct channel *channel = xmalloc(1, sizeof(*channel));
	size_t count = platform->node_count;

	*channel = (struct channel){.total = platform->rate[direction],
				    .next_end = INFINITY,
				    .links = xcalloc(count, sizeof(struct link)),
				    .link_count = count,
				    .active = xcalloc(count, sizeof(struct link *))};
	for (size_t i = 0; i < count; i++)
		channel->links[i] = (struct link){.limit = platform->nodes[i].rate[direction],
						  .oldest = NONE,
						  .newest = NONE};
	return channel;
}

void channel_destroy(struct channel *channel)
{
	for (size_t i = 0; i < channel->link_count; i++)
		free(channel->links[i].heap);
	free(channel->links);
	free(channel->active);
	free(channel->transfers);
	free(channel);
}

static void heap_put(struct channel *channel, struct link *link, size_t index, size_t id)
{
	link->heap[index] = id;
	channel->transfers[id].heap_index = index;
}

/* Put a transfer at an index of the heap, and sift it up or down. */
static void heap_settle(struct channel *channel, struct link *link, size_t index, size_t id)
{
	const struct transfer *all = channel->transfers;

	for (; index && all[id].goal < all[link->heap[(index - 1) / 2]].goal;
	     index = (index - 1) / 2)
		heap_put(channel, link, index, link->heap[(index - 1) / 2]);
	for (size_t child; (child = 2 * index + 1) < link->count; index = child) {
		if (child + 1 < link->count &&
		    all[link->heap[child + 1]].goal < all[link->heap[child]].goal)
			child++;
		if (all[link->heap[child]].goal >= all[id].goal)
			break;
		heap_put(channel, link, index, link->heap[child]);
	}
	heap_put(channel, link, index, id);
}

void channel_share(struct channel *channel, bool fair)
{
	channel->stale |= channel->fair != fair;
	channel->fair = fair;
}

bool channel_add(struct channel *channel, size_t id, size_t node, double bytes)
{
	struct link *link = &channel->links[node];

	if (bytes == 0 || (isinf(link->limit) && isinf(channel->total)))
		return false;
	if (!link->count) {
		link->served = 0;
		channel->active[channel->active_count++] = link;
	}
	channel->transfers = xgrow(channel->transfers, &channel->transfer_capacity, id + 1,
				   sizeof(struct transfer));
	channel->transfers[id] = (struct transfer){
		.goal = link->served + bytes, .node = node, .older = link->newest, .newer = NONE};
	*(link->count ? &channel->transfers[link->newest].newer : &link->oldest) = id;
	link->newest = id;
	link->heap = xgrow(link->heap, &link->capacity, ++link->count, sizeof(size_t));
	heap_settle(channel, link, link->count - 1, id);
	channel->transfers[id].serial = channel->serials++;
	channel->backlog += bytes;
	channel->stale = true;
	return true;
}

static void deactivate(struct channel *channel, const struct link *link)
{
	size_t kept = 0;

	for (size_t i = 0; i < channel->active_count; i++)
		if (channel->active[i] != link)
			channel->active[kept++] = channel->active[i];
	channel->active_count = kept;
}

void channel_remove(struct channel *channel, size_t id)
{
	struct transfer *all = channel->transfers, *transfer = &all[id];
	struct link *link = &channel->links[transfer->node];

	channel->backlog -= channel_left(channel, id);
	*(transfer->older == NONE ? &link->oldest : &all[transfer->older].newer) = transfer->newer;
	*(transfer->newer == NONE ? &link->newest : &all[transfer->newer].older) = transfer->older;
	if (transfer->heap_index < --link->count)
		heap_settle(channel, link, transfer->heap_index, link->heap[link->count]);
	if (!link->count)
		deactivate(channel, link);
	channel->stale = true;
}

/* Fair shares go first to the links that can use least. */
static double precedence(const struct channel *channel, const struct link *link)
{
	return channel->fair ? link->limit / (double)link->count
			     : (double)channel->transfers[link->oldest].serial;
}

/* By insertion, as an event moves few links. */
static void sort_active(struct channel *channel)
{
	for (size_t i = 1; i < channel->active_count; i++) {
		struct link *link = channel->active[i];
		double key = precedence(channel, link);
		size_t k = i;

		for (; k && precedence(channel, channel->active[k - 1]) > key; k--)
			channel->active[k] = channel->active[k - 1];
		channel->active[k] = link;
	}
}

static size_t first_to_end(const struct channel *channel, const struct link *link)
{
	return channel->fair ? link->heap[0] : link->oldest;
}

static void share_out(struct channel *channel)
{
	double spare = channel->total, takers = 0;

	sort_active(channel);
	for (size_t i = 0; i < channel->active_count; i++)
		takers += (double)channel->active[i]->count;
	channel->next_end = INFINITY;
	for (size_t i = 0; i < channel->active_count; i++) {
		struct link *link = channel->active[i];
		double advancing = channel->fair ? (double)link->count : 1;
		double left = channel_left(channel, first_to_end(channel, link));

		link->rate =
			lesser(link->limit / advancing, channel->fair ? spare / takers : spare);
		spare = greater(spare - link->rate * advancing, 0);
		takers -= advancing;
		link->end = left > 0 ? channel->now + left / link->rate : channel->now;
		channel->next_end = lesser(channel->next_end, link->end);
	}
	channel->stale = false;
}

double channel_next_end(struct channel *channel)
{
	if (channel->stale)
		share_out(channel);
	return channel->next_end;
}

void channel_advance(struct channel *channel, double now)
{
	channel_next_end(channel);
	for (size_t i = 0; i < channel->active_count; i++) {
		struct link *link = channel->active[i];
		size_t id = first_to_end(channel, link);
		struct transfer *first = &channel->transfers[id];
		bool ends = link->end <= now * (1 + SAME_TIME);
		double bytes = ends ? channel_left(channel, id) : link->rate * (now - channel->now);

		if (channel->fair) {
			link->served = ends ? first->goal : link->served + bytes;
			channel->backlog -= bytes * (double)link->count;
		} else if (bytes > 0) {
			first->goal = ends ? link->served : first->goal - bytes;
			heap_settle(channel, link, first->heap_index, id);
			channel->backlog -= bytes;
		}
	}
	channel->now = now;
}

size_t channel_take_ended(struct channel *channel)
{
	for (size_t i = 0; i < channel->active_count; i++) {
		size_t id = channel->active[i]->heap[0];

		if (channel_left(channel, id) == 0) {
			channel_remove(channel, id);
			return id;
		}
	}
	return NONE;
}

double channel_left(const struct channel *channel, size_t id)
{
	const struct transfer *transfer = &channel->transfers[id];

	return greater(transfer->goal - channel->links[transfer->node].served, 0);
}

double channel_backlog(const struct channel *channel)
{
	return channel->active_count ? greater(channel->backlog, 0) : 0;
}
