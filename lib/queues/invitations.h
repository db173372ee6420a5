/*
 * An invitation asks workers to come to something that keeps its own work: a group with its own
 * queue, or a seat of a crew. It is part of that object, so posting it needs no memory, and it can
 * be withdrawn. It has a number of places, and each worker that accepts takes one.
 */
#ifndef WP_QUEUES_INVITATIONS_H
#define WP_QUEUES_INVITATIONS_H

#include "os/lock.h"
#include "queues/roster.h"
#include "queues/task.h"
#include "util/list.h"

/* Starts as zero, but for its task. One thread at a time may post or withdraw it. */
struct wp_invitation {
	struct wp_task task;         /* what a worker that accepts runs */
	struct wp_invitations *list; /* where it was last posted */
	struct wp_link in_list;      /* these two are under that list's lock */
	unsigned places;
};

/* The invitations of one kind at one run queue. They take turns. */
struct wp_invitations {
	alignas(WP_CACHE_LINE) struct wp_lock lock;
	_Atomic unsigned places;
	struct wp_link all;
	struct wp_listing listing;
};

/* Adds one place. An invitation that has places already stays in the list where it is. */
void wp_invitation_post(struct wp_invitation *invitation, struct wp_invitations *list);

/* Removes up to `most` places, and returns how many there were to remove. */
unsigned wp_invitation_withdraw(struct wp_invitation *invitation, unsigned most);

/* Unless it `waits`, it also fails if another thread is using the list. */
bool wp_invitations_accept(struct wp_invitations *list, bool waits, struct wp_task *task);
void wp_invitations_unlist_if_empty(struct wp_invitations *list);

/* A hint, unless the caller has fenced. */
static inline unsigned wp_invitations_places(const struct wp_invitations *list)
{
	return atomic_load_explicit(&list->places, memory_order_relaxed);
}

#endif
