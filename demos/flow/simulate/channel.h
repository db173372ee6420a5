/* One direction of a modelled network: transfers that share links and a total. */
#ifndef FLOW_CHANNEL_H
#define FLOW_CHANNEL_H

#include <stdbool.h>

#include "flow/model/model.h"

struct channel;

struct channel *channel_create(const struct platform *platform, enum resource direction);
void channel_destroy(struct channel *channel);

/* Max-min shares, or else the oldest transfer first. */
void channel_share(struct channel *channel, bool fair);

/* Begin a transfer, named by a small number. Returns false, and does not, if it takes no time. */
bool channel_add(struct channel *channel, size_t id, size_t node, double bytes);
void channel_remove(struct channel *channel, size_t id);

/* When the next transfer ends or a rate changes, or INFINITY. */
double channel_next_end(struct channel *channel);

/* Let time pass, at most up to channel_next_end(). */
void channel_advance(struct channel *channel, double now);

struct ended_transfer {
	size_t id, node;
	/* What a coordinator could measure: the limits that the traffic reached. 0 for the others.
	 */
	double link_rate, total_rate;
};

/* Remove a transfer that has ended. Returns false if none has. */
bool channel_take_ended(struct channel *channel, struct ended_transfer *ended);

/* Bytes still to go, of one transfer and of all on a link. */
double channel_left(const struct channel *channel, size_t id);
double channel_backlog(const struct channel *channel, size_t node);

#endif
