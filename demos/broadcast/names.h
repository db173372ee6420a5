/* A list of names that can be searched quickly. */
#ifndef BROADCAST_NAMES_H
#define BROADCAST_NAMES_H

#include "common/graph/names.h"

enum {
	NO_NAME = -1
};

/* Starts zeroed. */
struct name_list {
	char **items;
	int count;
	size_t capacity;
	struct vertex_names *keys; /* the items in lower case */
};

/* Append a copy if the name is new, and return its position. */
int name_list_add(struct name_list *names, const char *name);

/* Append the new items of a list such as: a,b,"c, d". Empty ones are left out. */
void name_list_add_all(struct name_list *names, const char *list);

/* Its position, whatever the letter case, or NO_NAME. */
int name_list_find(const struct name_list *names, const char *name);

void name_list_free(struct name_list *names);

#endif
