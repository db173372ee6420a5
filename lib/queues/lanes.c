#include "queues/lanes.h"

#include "os/clock.h"

static bool holds_tasks(enum wp_lane lane)
{
	return lane < WP_FIRST_INVITATION_LANE;
}

static bool has_work_in_lane(struct wp_run_queue *queue, enum wp_lane lane)
{
	return holds_tasks(lane) ? wp_fifo_has_tasks(&queue->inbox[lane])
				 : wp_invitations_places(wp_invitations_of(queue, lane)) > 0;
}

static bool take_from_lane(struct wp_handle *handle, struct wp_run_queue *queue, enum wp_lane lane,
			   bool waits, struct wp_task *task)
{
	if (holds_tasks(lane))
		return wp_handle_take_one(handle, queue, (enum wp_priority)lane, waits, task);
	return wp_invitations_accept(wp_invitations_of(queue, lane), waits, task);
}

/* *now is 0 until the clock has been read. */
static void unlist_if_old(struct wp_run_queue *queue, enum wp_lane lane, int64_t *now)
{
	*now = *now ? *now : wp_now();
	if (holds_tasks(lane) && wp_listing_is_old(&queue->inbox[lane].listing, *now))
		wp_fifo_unlist_if_empty(&queue->inbox[lane]);
	if (!holds_tasks(lane) && wp_listing_is_old(&wp_invitations_of(queue, lane)->listing, *now))
		wp_invitations_unlist_if_empty(wp_invitations_of(queue, lane));
}

static struct wp_run_queue *nearest_of(const struct wp_handle *handle, enum wp_lane lane)
{
	return holds_tasks(lane) ? handle->by_priority : handle->for_invitations;
}

/* Looks at the queues after *last, and stores the number of each that it tries to take from. */
static struct wp_run_queue *take_after(struct wp_handle *handle, enum wp_lane lane, unsigned *last,
				       unsigned most, struct wp_task *task)
{
	struct wp_network *network = handle->network;
	const struct wp_roster *roster = &network->rosters[lane];
	if (wp_roster_count(roster) == 0)
		return NULL;
	unsigned after = *last + 1;
	unsigned ranges[2][2] = {{after, roster->size}, {0, after}};
	if (!network->topology->moves_work) {
		ranges[0][0] = nearest_of(handle, lane)->number;
		ranges[0][1] = ranges[0][0] + 1;
		ranges[1][1] = 0;
	}
	bool insists = most == UINT_MAX || lane == WP_HIGH_TASKS || lane == WP_HIGH_GROUPS;
	struct wp_run_queue *contended = NULL;
	int64_t now = 0;
	for (int i = 0; i < 2; i++) {
		for (unsigned number = ranges[i][0], end = ranges[i][1];
		     most > 0 && (number = wp_roster_next(roster, number, end)) < end;
		     number++, most--) {
			struct wp_run_queue *queue = &network->queues[number];
			if (task)
				*last = number;
			if (!has_work_in_lane(queue, lane))
				unlist_if_old(queue, lane, &now);
			else if (!task || take_from_lane(handle, queue, lane, false, task))
				return queue;
			else
				contended = queue;
		}
	}
	/* Workers that queued for the first lock that they met would leave the other queues
	 * unserved. */
	return contended && insists && take_from_lane(handle, contended, lane, true, task)
		       ? contended
		       : NULL;
}

struct wp_run_queue *wp_lane_take_next(struct wp_handle *handle, enum wp_lane lane, unsigned most,
				       struct wp_task *task)
{
	return take_after(handle, lane, &handle->last_served[lane], most, task);
}

struct wp_run_queue *wp_lane_take_nearest(struct wp_handle *handle, enum wp_lane lane,
					  unsigned hint, unsigned most, struct wp_task *task)
{
	struct wp_network *network = handle->network;
	struct wp_run_queue *queue = nearest_of(handle, lane);
	if (!wp_lane_is_listed(handle, lane))
		return NULL;
	if (take_from_lane(handle, queue, lane, true, task))
		return queue;
	unsigned *last = &handle->last_tried[lane];
	queue = &network->queues[hint < network->queue_count ? hint : *last];
	if (network->topology->moves_work && take_from_lane(handle, queue, lane, false, task))
		return queue;
	/* Workers that all went on from the queue that they had emptied would crowd at the next. */
	if (handle->has_found[lane])
		*last = wp_random_below(&handle->poller.random, wp_network_active(network));
	queue = take_after(handle, lane, last, most, task);
	handle->has_found[lane] = queue != NULL;
	return queue;
}
