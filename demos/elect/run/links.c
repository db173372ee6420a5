#include "run/links.h"

#include <stdlib.h>

#include "common/random.h"

struct link {
	struct transit *first, *last;
};

struct links links_create(const struct election *election)
{
	return (struct links){
		.by_arc = xcalloc(election->network->arcs, sizeof(struct link)),
		.max_delay = greater(election->max_delay, 1),
		.random = random_stream(election->seed, 0),
	};
}

uint64_t links_send(struct links *links, uint64_t tick, struct transit message)
{
	struct link *link = &links->by_arc[message.arc];
	struct transit *queued = xmalloc(1, sizeof(*queued));

	*queued = message;
	queued->next = NULL;
	queued->arrival = tick + 1 + random_below(&links->random, links->max_delay);
	if (link->first) {
		queued->arrival = greater(queued->arrival, link->last->arrival + 1);
		link->last->next = queued;
	} else {
		link->first = queued;
	}
	heap_push(&links->arrivals, timed_at(queued->arrival, message.arc));
	link->last = queued;
	return queued->arrival;
}

struct transit links_receive(struct links *links)
{
	struct link *link = &links->by_arc[heap_pop(&links->arrivals).id];
	struct transit message = *link->first;

	free(link->first);
	link->first = message.next;
	return message;
}

void links_free(struct links *links)
{
	while (links->arrivals.count)
		free(links_receive(links).text);
	free(links->arrivals.entries);
	free(links->by_arc);
}
