/*
 * Views as strings. A view of depth 0 is "()". A deeper one holds between its brackets, for each
 * port in order, the port, a dot, and the *transfer* that came in on it: the neighbour's port and
 * the neighbour's view. Ports are binary. Any thread may work on strings of its own.
 */
#ifndef ELECT_VIEW_H
#define ELECT_VIEW_H

#include "algorithms/algorithm.h"

enum {
	BITS_PER_SYMBOL = 3
};

/* Starts as zeros. Once anything is added, `symbols` ends in NUL, and is its owner's to free. */
struct string {
	char *symbols;
	size_t length, capacity;
};

void string_add(struct string *string, const char *symbols, size_t length);

/* Build a view, in place of what the string held. */
void view_open(struct string *view);
void view_add(struct string *view, unsigned port, const char *transfer, size_t length);
void view_close(struct string *view);

/* Make `transfer` what a node with this view sends on this port. */
void view_transfer(struct string *transfer, unsigned port, const struct string *view);

/* The verdict of the node that has this view, of depth 2n - 2. */
enum verdict view_verdict(const struct string *view, unsigned n);

/* The symbols in all transfers of an exchange, or some number over `cap` if they are more. */
uint64_t view_traffic(const struct network *network, uint64_t cap);

#endif
