/* A circular doubly linked list, whose links live inside the listed objects. */
#ifndef WP_UTIL_LIST_H
#define WP_UTIL_LIST_H

#include "os/cpu.h"

#include <stdbool.h>

/* A list is a link that belongs to no object. */
struct wp_link {
	struct wp_link *next, *previous;
};

#define WP_FOR_EACH(object, list, member)                                        \
	for (struct wp_link *link_ = (list)->next;                               \
	     link_ != (list) &&                                                  \
	     ((object) = wp_container_of(link_, __typeof__(*(object)), member)); \
	     link_ = link_->next)

static inline void wp_list_init(struct wp_link *list)
{
	list->next = list->previous = list;
}

/* Of an object's link: whether it is in no list. */
static inline bool wp_list_is_empty(const struct wp_link *list)
{
	return list->next == list;
}

static inline void wp_list_prepend(struct wp_link *list, struct wp_link *link)
{
	*link = (struct wp_link){list->next, list};
	list->next->previous = link;
	list->next = link;
}

static inline void wp_list_append(struct wp_link *list, struct wp_link *link)
{
	wp_list_prepend(list->previous, link);
}

/* Removing it again does nothing. */
static inline void wp_list_remove(struct wp_link *link)
{
	link->previous->next = link->next;
	link->next->previous = link->previous;
	wp_list_init(link);
}

#endif
