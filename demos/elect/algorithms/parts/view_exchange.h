/*
 * The view exchange of Yamashita and Kameda, apart from how a transfer crosses its link. These are
 * called by a node, as the calls of node.h are.
 */
#ifndef ELECT_VIEW_EXCHANGE_H
#define ELECT_VIEW_EXCHANGE_H

#include "algorithms/parts/view.h"

typedef void transmit_fn(struct node *self, unsigned port, const char *transfer, size_t length);

struct exchange {
	transmit_fn *transmit;
	struct string view; /* open while its transfers come in */
	unsigned depth;
	unsigned port; /* on which the next transfer is awaited */
};

void exchange_start(struct node *self, struct exchange *exchange, transmit_fn *transmit);

/* Take in a whole transfer from the awaited port. */
void exchange_receive(struct node *self, struct exchange *exchange, const char *transfer,
		      size_t length);

uint64_t exchange_bits(const struct exchange *exchange);

/* The caller frees the words. */
char *exchange_describe(const struct exchange *exchange);

/* In bits, with a transfer as one message. */
struct bounds exchange_bounds(const struct facts *facts);

#endif
