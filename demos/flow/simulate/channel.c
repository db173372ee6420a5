/*
 * Any number of results may queue on a link, and thousands of links may be busy, so an event must
 * not touch each of them. Under fair sharing all of a link's transfers advance alike, which one
 * counter records; under ordered sharing only its oldest does. A link's counters are brought up to
 * date only when its rate changes.
 *
 * Entries are not taken out of the heaps when they go out of date, but skipped at the top.
 */
#include "flow/simulate/channel.h"

#include <math.h>
#include <stdlib.h>

#include "common/alloc.h"
#include "common/heap.h"

/* Ends that differ by less than this share of the time are one event. */
static const double SAME_TIME = 1e-13;

/* A limit has been reached if less than this share of it is spare. */
static const double ROUNDING = 1e-9;

struct transfer {
	double goal;    /* the link's `served` at which it ends; INFINITY once it is removed */
	int64_t serial; /* older transfers have lower ones */
	size_t node, older, newer;
};

struct link {
	double limit;
	double rate;  /* of each transfer that advances */
	double end;   /* of the first of them */
	double since; /* when the next two were right */
	double served,
		backlog; /* bytes that fair sharing has given each transfer; all that are left */
	size_t oldest, newest, count;
	struct heap by_goal;
	bool saturated, listed;
};

struct channel {
	double total, spare, now;
	bool fair, stale, saturated; /* stale: rates must be worked out again */
	struct link *links;
	size_t link_count, transfer_count;
	struct heap ends; /* links, by `end` */
	struct heap
		waiting; /* ordered sharing: links below their limit, by their oldest transfer */
	struct link **listed; /* fair sharing: the links with transfers, and some that had */
	size_t listed_count;
	struct transfer *transfers;
	size_t transfer_capacity;
	int64_t serials;
	struct step *steps, *next_step;
};

struct channel *channel_create(const struct platform *platform, enum resource direction)
{
	struct channel *channel = xmalloc(1, sizeof(*channel));
	size_t count = platform->node_count;

	*channel = (struct channel){.total = platform->rate[direction],
				    .spare = platform->rate[direction],
				    .links = xcalloc(count, sizeof(struct link)),
				    .link_count = count,
				    .listed = xcalloc(count, sizeof(struct link *)),
				    .steps = platform_steps(platform, direction)};
	channel->next_step = channel->steps;
	for (size_t i = 0; i < count; i++)
		channel->links[i] = (struct link){.limit = platform->nodes[i].rate[direction],
						  .end = INFINITY,
						  .oldest = NONE,
						  .newest = NONE};
	channel_advance(channel, 0);
	return channel;
}

void channel_destroy(struct channel *channel)
{
	for (size_t i = 0; i < channel->link_count; i++)
		free(channel->links[i].by_goal.entries);
	free(channel->links);
	free(channel->ends.entries);
	free(channel->waiting.entries);
	free(channel->listed);
	free(channel->transfers);
	free(channel->steps);
	free(channel);
}

static double advancing(const struct channel *channel, const struct link *link)
{
	return channel->fair ? (double)link->count : 1;
}

/* What each advancing transfer has got that the counters do not show yet. */
static double uncounted(const struct channel *channel, const struct link *link)
{
	return link->rate * (channel->now - link->since);
}

static void update_counters(struct channel *channel, struct link *link)
{
	double bytes = uncounted(channel, link);

	if (channel->fair)
		link->served += bytes;
	else if (link->count)
		channel->transfers[link->oldest].goal -= bytes;
	link->backlog -= bytes * advancing(channel, link);
	link->since = channel->now;
}

static void push_goal(struct channel *channel, struct link *link, size_t id)
{
	heap_push(&link->by_goal,
		  (struct timed){real_time_key(channel->transfers[id].goal), (int)id});
}

static size_t first_to_end(const struct channel *channel, struct link *link)
{
	const struct timed *first = link->by_goal.entries;

	if (!channel->fair)
		return link->oldest;
	while (first->time != real_time_key(channel->transfers[first->id].goal))
		heap_pop(&link->by_goal);
	return (size_t)first->id;
}

static void set_rate(struct channel *channel, struct link *link, double rate)
{
	update_counters(channel, link);
	link->rate = rate;
	link->saturated = rate * advancing(channel, link) >= link->limit * (1 - ROUNDING);
	link->end = INFINITY;
	if (rate > 0)
		link->end =
			channel->now + channel_left(channel, first_to_end(channel, link)) / rate;
}

static void push_end(struct channel *channel, const struct link *link)
{
	if (isfinite(link->end))
		heap_push(&channel->ends,
			  (struct timed){real_time_key(link->end), (int)(link - channel->links)});
}

/* Have a link, which must have transfers and no rate, take part in the next sharing. */
static void enlist(struct channel *channel, struct link *link)
{
	if (!channel->fair)
		heap_push(&channel->waiting, (struct timed){channel->transfers[link->oldest].serial,
							    (int)(link - channel->links)});
	if (!link->listed)
		channel->listed[channel->listed_count++] = link;
	link->listed = channel->stale = true;
}

/* Take all rates back, after a change of the limits or of the way of sharing. */
static void share_anew(struct channel *channel, bool fair)
{
	for (size_t i = 0; i < channel->listed_count; i++)
		set_rate(channel, channel->listed[i], 0);
	channel->fair = fair;
	channel->spare = channel->total;
	channel->waiting.count = 0;
	for (size_t i = 0; i < channel->listed_count; i++) {
		struct link *link = channel->listed[i];

		if (link->count) {
			push_goal(channel, link, link->oldest); /* ordered sharing has moved it */
			enlist(channel, link);
		}
	}
}

void channel_share(struct channel *channel, bool fair)
{
	if (fair != channel->fair)
		share_anew(channel, fair);
}

bool channel_add(struct channel *channel, size_t id, size_t node, double bytes)
{
	struct link *link = &channel->links[node];

	if (bytes == 0 || (isinf(link->limit) && isinf(channel->total)))
		return false;
	update_counters(channel, link);
	if (!link->count) {
		link->served = link->backlog = 0;
		link->by_goal.count = 0;
	}
	channel->transfers = xgrow(channel->transfers, &channel->transfer_capacity, id + 1,
				   sizeof(struct transfer));
	channel->transfers[id] = (struct transfer){link->served + bytes, channel->serials++, node,
						   link->newest, NONE};
	*(link->count ? &channel->transfers[link->newest].newer : &link->oldest) = id;
	link->newest = id;
	link->backlog += bytes;
	push_goal(channel, link, id);
	if (!channel->transfer_count++)
		channel->spare = channel->total; /* drops what rounding has added up */
	if (!link->count++)
		enlist(channel, link);
	channel->stale = true;
	return true;
}

void channel_remove(struct channel *channel, size_t id)
{
	struct transfer *all = channel->transfers, *transfer = &all[id];
	struct link *link = &channel->links[transfer->node];
	bool led = !channel->fair && id == link->oldest;

	update_counters(channel, link);
	link->backlog -= channel_left(channel, id);
	*(transfer->older == NONE ? &link->oldest : &all[transfer->older].newer) = transfer->newer;
	*(transfer->newer == NONE ? &link->newest : &all[transfer->newer].older) = transfer->older;
	transfer->goal = INFINITY;
	link->count--;
	channel->transfer_count--;
	channel->stale = true;
	if (led)
		channel->spare += link->rate;
	set_rate(channel, link, led || !link->count ? 0 : link->rate);
	push_end(channel, link);
	if (led && link->count)
		enlist(channel, link);
}

/* A link only ever moves back in the order, so no link that has a rate need give any of it up. */
static void share_in_order(struct channel *channel)
{
	while (channel->waiting.count && channel->spare > 0) {
		struct timed first = channel->waiting.entries[0];
		struct link *link = &channel->links[first.id];

		if (link->count && channel->transfers[link->oldest].serial == first.time) {
			double wanted = link->limit - link->rate;
			bool filled = wanted <= channel->spare;

			set_rate(channel, link, filled ? link->limit : link->rate + channel->spare);
			push_end(channel, link);
			channel->spare = filled ? channel->spare - wanted : 0;
			if (!filled)
				return;
		}
		heap_pop(&channel->waiting);
	}
}

static double limit_per_transfer(const struct link *link)
{
	return link->limit / (double)link->count;
}

/* Drop the idle links, and sort the rest: by insertion, as an event moves few. */
static void sort_listed(struct channel *channel)
{
	struct link **listed = channel->listed;
	size_t kept = 0;

	for (size_t i = 0; i < channel->listed_count; i++) {
		struct link *link = listed[i];
		size_t k = kept;

		link->listed = link->count > 0;
		if (!link->listed)
			continue;
		for (; k && limit_per_transfer(listed[k - 1]) > limit_per_transfer(link); k--)
			listed[k] = listed[k - 1];
		listed[k] = link;
		kept++;
	}
	channel->listed_count = kept;
}

/* Shares go first to the links that can use least. Any event changes them all. */
static void share_fairly(struct channel *channel)
{
	double takers = (double)channel->transfer_count, first_end = INFINITY;

	sort_listed(channel);
	channel->spare = channel->total;
	for (size_t i = 0; i < channel->listed_count; i++) {
		struct link *link = channel->listed[i];

		set_rate(channel, link, lesser(limit_per_transfer(link), channel->spare / takers));
		channel->spare = greater(channel->spare - link->rate * (double)link->count, 0);
		takers -= (double)link->count;
		first_end = lesser(first_end, link->end);
	}
	channel->ends.count = 0;
	for (size_t i = 0; i < channel->listed_count; i++)
		if (channel->listed[i]->end <= first_end * (1 + SAME_TIME))
			push_end(channel, channel->listed[i]);
}

/* The link on which a transfer ends first, or NULL. */
static struct link *next_to_end(struct channel *channel)
{
	for (; channel->ends.count; heap_pop(&channel->ends)) {
		struct timed first = channel->ends.entries[0];

		if (first.time == real_time_key(channel->links[first.id].end))
			return &channel->links[first.id];
	}
	return NULL;
}

double channel_next_end(struct channel *channel)
{
	if (channel->stale) {
		(channel->fair ? share_fairly : share_in_order)(channel);
		channel->saturated = channel->spare < channel->total * ROUNDING;
		channel->stale = false;
	}

	const struct link *link = next_to_end(channel);

	return lesser(link ? link->end : INFINITY, channel->next_step->change.time);
}

void channel_advance(struct channel *channel, double now)
{
	channel_next_end(channel);
	channel->now = now;
	if (channel->next_step->change.time > now)
		return;
	for (struct step *step; (step = channel->next_step)->change.time <= now;
	     channel->next_step++)
		*(step->node == NONE ? &channel->total : &channel->links[step->node].limit) =
			step->change.value;
	share_anew(channel, channel->fair);
}

bool channel_take_ended(struct channel *channel, struct ended_transfer *ended)
{
	struct link *link = next_to_end(channel);

	if (!link || link->end > channel->now * (1 + SAME_TIME))
		return false;
	*ended = (struct ended_transfer){
		first_to_end(channel, link), (size_t)(link - channel->links),
		link->saturated ? link->limit : 0, channel->saturated ? channel->total : 0};
	channel_remove(channel, ended->id);
	return true;
}

double channel_left(const struct channel *channel, size_t id)
{
	const struct transfer *transfer = &channel->transfers[id];
	const struct link *link = &channel->links[transfer->node];
	double more = channel->fair || id == link->oldest ? uncounted(channel, link) : 0;

	return greater(transfer->goal - link->served - more, 0);
}

double channel_backlog(const struct channel *channel, size_t node)
{
	const struct link *link = &channel->links[node];

	if (!link->count)
		return 0;
	return greater(link->backlog - uncounted(channel, link) * advancing(channel, link), 0);
}
