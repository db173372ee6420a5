/* A list of names that can be searched quickly. */
#ifndef BROADCAST_NAMES_H
#define BROADCAST_NAMES_H

#include <stddef.h>

enum {
	NO_NAME = -1
};

/* Starts zeroed. */
struct names {
	char **items;
	int count;
	int *buckets;    /* a hash table of positions, blind to letter case; twice the capacity */
	size_t capacity; /* a power of two */
};

/* Append a copy, even of a name that is there already, and return its position. */
int names_add(struct names *names, const char *name);

/* Append the items of a list such as: a,b,"c, d". Empty ones are left out. */
void names_add_list(struct names *names, const char *list);

/* The first that is spelled so; failing that, the only one that differs in case; or NO_NAME. */
int names_find(const struct names *names, const char *name);

void names_free(struct names *names);

/* For a message: 'a', 'b' and 'c', or the first few and how many more. */
struct names_text {
	char text[320];
};

struct names_text names_text(const struct names *names);

#endif
